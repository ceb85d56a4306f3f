"""The published network, with its encodings, its own operators and polish."""
