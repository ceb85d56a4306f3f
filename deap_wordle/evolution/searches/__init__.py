"""Searches: the ways in which `ea_curriculum` breeds a generation."""
