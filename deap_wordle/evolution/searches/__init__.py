"""Searches that keep state: objects with DEAP's `generate` and `update`, one to a file."""
