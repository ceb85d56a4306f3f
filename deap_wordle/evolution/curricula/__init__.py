"""Curricula: which words come when, and how often each is played. One to a file."""
