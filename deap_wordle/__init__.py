"""Breed neural networks that play Wordle, with DEAP.

The public names are listed in `__init__.pyi`. Each loads on first use, so that commands and
workers start quickly.
"""

import lazy_loader

from deap_wordle.version import __version__ as __version__

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
