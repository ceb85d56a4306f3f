"""A model, its play and its file, for any network."""
