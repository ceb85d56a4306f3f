"""Whole jobs, such as train and resume."""
