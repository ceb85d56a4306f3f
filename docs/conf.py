"""Sphinx builds the manual, and the API reference from the docstrings."""

project = "deap-wordle"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
exclude_patterns = ["_build"]
default_role = "code"
myst_heading_anchors = 3
nb_execution_mode = "off"  # the tests run the tutorial, and the manual shows its saved output
autodoc_member_order = "bysource"
autodoc_preserve_defaults = True
