"""What the two designed encodings share: the encoder's units, and weights that are mostly fixed."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.game.words import Vocabulary
from deap_wordle.networks.published.layers import (
    ALPHABET,
    CODE,
    ENCODED,
    SPELLING,
    WEIGHTS,
    WORD_LENGTH,
    Sparse,
    split_layers,
)
from deap_wordle.operators.encoding import Encoding
from deap_wordle.typing import Floats, Ints

#: The reach of a gene for one letter or position, against one that all share.
FINE = 0.15
#: A tile is a (position, letter) pair, as `26 * position + letter`. So many of the 130 have a unit.
WATCHED = 88
# Encoder units: a letter's code and its gate for each position, then one for each watched tile.
GATED_UNITS = np.arange(128 - WATCHED).reshape(WORD_LENGTH, CODE + 1)
TILE_UNITS = np.arange(128 - WATCHED, 128)
# An encoded turn: the evidence on each letter and on each position's code, and a constant 1.
LETTERS = np.arange(ALPHABET)
CODES_OUT = ALPHABET + np.arange(SPELLING).reshape(WORD_LENGTH, CODE)
PLAYED_OUT = ENCODED - 1
_RARITY = np.argsort([*"earotilsnucyhdpgmbfkwvxzqj"])  # of the letters in English


def layers_of_places() -> Any:
    """The five layers, with each weight's place in the flat vector for its value."""
    return split_layers(np.arange(WEIGHTS)).values()  # type: ignore[arg-type]


class Wired(Encoding):
    """An encoding whose `tiles`, as `26 * position + letter`, are the 88 that get a unit."""

    def __init__(self, tiles: Sequence[int]) -> None:
        # They may come from a model file.
        if not len(tiles) == len(set(tiles) & set(range(WORD_LENGTH * ALPHABET))) == WATCHED:
            raise InputError(f"{self.name} needs {WATCHED} different tiles from 0 to 129")
        self._tiles = tuple(map(int, tiles))

    @classmethod
    def for_words(cls, words: Vocabulary, **arguments: Any) -> Self:
        """The encoding that watches the list's most common tiles."""
        counts = words.tiles().sum(0).reshape(-1, ALPHABET)
        order = np.argsort(_RARITY - ALPHABET * counts, None, "stable")
        return cls(sorted(order[:WATCHED]), **arguments)


def with_room(fixed: Floats, moved: Sequence[Ints]) -> Sparse:
    """Fixed weights (150272,), with room at the places that genes move."""
    places = np.union1d(np.flatnonzero(fixed), np.concatenate(moved, axis=None))
    return Sparse(places.tobytes(), fixed[places])
