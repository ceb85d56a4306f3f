"""Words, feedback and the bundled list."""
