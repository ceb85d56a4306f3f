"""A shard's reach: how many words each cell of the grid is tested on.

A spread takes the vocabulary's history, a list of (generation, words) that starts with the first
words, then the generation and the number of cells. For each cell it returns either how many of
the first words it is tested on, or a flag for each entry of the history.
"""

from collections.abc import Sequence
from itertools import compress, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from deap_wordle.evolution.torus import grid_columns, neighbourhood
from deap_wordle.game.words import Ints, Vocabulary
from deap_wordle.operators.context import Purpose, derive_stream

History = Sequence[tuple[int, int]]
#: So many of the first words, or the (start, stop) of each stretch of words.
Exposure = int | tuple[tuple[int, int], ...]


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


def spread_from_centres(
    history: History, generation: int, size: int, *, every: int = 2, seed: int = 0
) -> NDArray[np.bool_]:
    """The published reach: each shard gains rings around a cell of its own, drawn from `seed`.

    A cell is tested on the first words and all the shards that reach it: shape (size, history).
    """
    reached = np.zeros((size, len(history)), bool)
    reached[:, 0] = True
    for shard, (released, _) in enumerate(history[1:], 1):
        centre = int(derive_stream(seed, Purpose.SPREAD, shard).integers(size))
        radius = min((generation - released) // every, grid_columns(size))
        reached[list(neighbourhood(size, centre, radius)), shard] = True
    return reached


def exposures(spread: Any, history: History) -> list[Exposure]:
    """Each cell's exposure, from what a spread returned."""
    if np.ndim(spread) == 1:
        return [int(words) for words in spread]
    stretches = list(pairwise([0, *(words for _, words in history)]))
    return [tuple(compress(stretches, flags)) for flags in spread]


def exposure_size(exposure: Exposure) -> int:
    """The number of words in an exposure."""
    return exposure if isinstance(exposure, int) else sum(stop - start for start, stop in exposure)


def exposed_answers(vocabulary: Vocabulary, exposure: Exposure) -> Ints:
    """The places of those of an exposure's words that can be the answer."""
    stretches = [(0, exposure)] if isinstance(exposure, int) else exposure
    answers = vocabulary.answers
    return np.concatenate([answers[slice(*answers.searchsorted(ends))] for ends in stretches])
