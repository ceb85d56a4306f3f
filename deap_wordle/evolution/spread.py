"""A shard's reach: how many words each cell of the grid is tested on.

A spread takes the vocabulary's history, a list of (generation, words) that starts with the first
words, then the generation and the number of cells. It returns a count for each cell.
"""

from collections.abc import Sequence

import numpy as np

from deap_wordle.evolution.grid import grid_columns, neighbourhood
from deap_wordle.game.words import Ints

History = Sequence[tuple[int, int]]


def spread_everywhere(history: History, generation: int, size: int) -> Ints:
    """Every cell is tested on a shard at once: shape (size,)."""
    return np.full(size, history[-1][1])


def spread_in_rings(history: History, generation: int, size: int, *, every: int = 2) -> Ints:
    """A shard starts at the grid's middle cell, and gains a ring each `every` generations.

    All shards start at one cell, so none overtakes an older one. Returns shape (size,).
    """
    columns = grid_columns(size)
    middle = (size // columns // 2 * columns + columns // 2) % size
    exposure = np.full(size, history[0][1])
    for released, words in history[1:]:
        radius = min((generation - released) // every, columns)
        exposure[list(neighbourhood(size, middle, radius))] = words
    return exposure
