"""Lineage statistics, plots and the HTML page."""
