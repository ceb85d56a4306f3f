"""The (position, letter) pairs that get an encoder unit each, as `26 * position + letter`."""

from collections.abc import Sequence

import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.game.words import Ints, Vocabulary
from deap_wordle.networks.published.layers import ALPHABET, WORD_LENGTH

WATCHED = 88  # of the 130; the other 40 units carry a code for each position


def tile_counts(words: Vocabulary) -> Ints:
    """How many of the words have each tile: shape (5, 26)."""
    counts: Ints = (words.letters[:, :, None] == np.arange(ALPHABET)).sum(0)
    return counts


def checked_tiles(encoding: str, tiles: Sequence[int]) -> tuple[int, ...]:
    """An encoding's argument, which may come from a model file."""
    if not len(tiles) == len(set(tiles) & set(range(WORD_LENGTH * ALPHABET))) == WATCHED:
        raise InputError(f"the {encoding} encoding needs {WATCHED} different tiles from 0 to 129")
    return tuple(map(int, tiles))
