"""The individual and its operators, one family a file."""
