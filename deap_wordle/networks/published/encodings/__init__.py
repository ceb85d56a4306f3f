"""The published network's designed encodings, one a file."""
