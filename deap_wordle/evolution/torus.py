"""The shape of the toroidal grid that a population lives on."""

from functools import lru_cache
from math import isqrt

import numpy as np


def grid_columns(size: int) -> int:
    """The width of a grid of `size` cells, which are numbered row by row."""
    return isqrt(size - 1) + 1


@lru_cache(maxsize=65_536)
def neighbourhood(size: int, cell: int, radius: int) -> tuple[int, ...]:
    """The cells within `radius` rows and columns of `cell`, itself included, each once.

    A grid whose last row is short wraps as a helix: each row's end joins the next row's start.
    """
    columns = grid_columns(size)
    steps = np.arange(-min(radius, columns), min(radius, columns) + 1)
    column = cell % columns
    across = steps if size % columns else (column + steps) % columns - column
    return tuple(np.unique((cell + columns * steps[:, None] + across) % size).tolist())
