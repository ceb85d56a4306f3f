"""Encodings, which turn genes into weights."""
