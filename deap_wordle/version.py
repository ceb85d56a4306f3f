"""The package's version, apart so that any module may read it."""

__version__ = "0.3.0"
