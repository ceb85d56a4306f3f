"""Lineage statistics, plots and the HTML page.

The public names are listed in `__init__.pyi`. Each loads on first use, so that reading a run does
not wait for Matplotlib.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
