"""The published network's shape, its inputs, its weights' two forms, and what wirings share."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, combinations, pairwise
from typing import Any, NamedTuple, Self

import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.game.feedback import tile_colours
from deap_wordle.game.words import Vocabulary
from deap_wordle.operators.encoding import Encoding
from deap_wordle.policy.model import Model
from deap_wordle.typing import Floats, Ints

WORD_LENGTH = 5
ALPHABET = 26
MAX_GUESSES = 6
CODES = 3**WORD_LENGTH
TILE = ALPHABET + 3  # one position's inputs: a letter, then a colour
TURN = WORD_LENGTH * TILE
TURNS_SEEN = MAX_GUESSES - 1
ENCODED = 64
LATENT = 64
TAIL = LATENT - ALPHABET
TILE_STARTS = TILE * np.arange(WORD_LENGTH)
#: Each layer's inputs and outputs.
LAYERS = {
    "encoder_hidden": (TURN, 128),
    "encoder_output": (128, ENCODED),
    "trunk_first": (TURNS_SEEN * ENCODED, 256),
    "trunk_second": (256, 128),
    "head": (128, LATENT),
}
_ENDS = [0, *accumulate((inputs + 1) * outputs for inputs, outputs in LAYERS.values())]
#: Where each layer, its weights and then its biases, lies in the flat vector.
SPANS = {name: slice(*span) for name, span in zip(LAYERS, pairwise(_ENDS), strict=True)}
WEIGHTS = _ENDS[-1]

CODE = 7  # the values of a tail that spell one position
SPELLING = WORD_LENGTH * CODE
# Pairs out of eight, less their mean, give 28 vectors at equal angles. A Hadamard matrix turns them
# into seven dimensions with exact arithmetic.
_HADAMARD = np.array([[(-1) ** (i & j).bit_count() for j in range(1, 8)] for i in range(8)])
_PAIRS = np.array([*combinations(_HADAMARD, 2)]).sum(1)
#: A unit vector for each letter, any two at a cosine of ±1/3: shape (26, 7). Spelled tails, a
#: designed prior, have one for each position.
LETTER_CODES = (_PAIRS[:ALPHABET] / np.sqrt(12)).astype(np.float32)


class Layer(NamedTuple):
    """A weight matrix of shape (inputs, outputs) and a bias of shape (outputs,)."""

    weight: Floats
    bias: Floats


def split_layers(weights: Floats) -> dict[str, Layer]:
    """Views, by name, of the layers in a flat vector of shape (150272,)."""
    layers = {}
    for name, (inputs, outputs) in LAYERS.items():
        block = weights[SPANS[name]].reshape(inputs + 1, outputs)
        layers[name] = Layer(block[:-1], block[-1])
    return layers


def turn_inputs(letters: Ints, codes: Ints) -> Floats:
    """The inputs (146, ...) for guesses (..., 5) and codes (...). The last is 1, for the biases."""
    inputs = np.zeros((TURN + 1, *codes.shape), np.float32)
    inputs[-1] = 1
    boards = np.arange(codes.size)
    for values in letters, tile_colours(codes, WORD_LENGTH) + ALPHABET:
        units = values.reshape(-1, WORD_LENGTH).T + TILE_STARTS[:, None]
        inputs.ravel()[units * len(boards) + boards] = 1
    return inputs


def check_published(model: Model, what: str, remedy: str) -> None:
    """Raise an error unless the model's network is the published one."""
    name = model.network.name
    if name != "published":
        raise InputError(f"{what} is for the published network, not for {name}: {remedy}")


@dataclass(eq=False)
class Sparse:
    """The `values` (n,) at some places, and zeros elsewhere. `np.asarray` gives them all.

    A `tuned` genome uses 3,369 of its 150,272 weights, and this form spares it the rest.
    """

    #: The bytes of `places`, which can be the key of a cache.
    pattern: bytes
    values: Floats

    @property
    def places(self) -> Ints:
        """They rise: shape (n,)."""
        return np.frombuffer(self.pattern, np.intp)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        dense = np.zeros(WEIGHTS, dtype or np.float32)
        dense[self.places] = self.values
        return dense


def to_sparse(weights: Any) -> Any:
    """The same bits as a `Sparse`, if over three quarters are zero; otherwise `weights` itself."""
    if not isinstance(weights, np.ndarray):
        return weights
    is_set = weights.view(np.int32) != 0
    if np.count_nonzero(is_set) >= WEIGHTS / 4:
        return weights
    return Sparse(np.flatnonzero(is_set).tobytes(), weights[is_set])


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
        self.arguments = {"tiles": list(self._tiles)}

    @classmethod
    def for_words(cls, words: Vocabulary, **arguments: Any) -> Self:
        """The encoding that watches the list's most common tiles."""
        counts = words.tiles().sum(0).reshape(-1, ALPHABET)
        order = np.argsort(_RARITY - ALPHABET * counts, None, "stable")
        return cls(sorted(order[:WATCHED]), **arguments)


def with_room(fixed: Floats, moved: Sequence[Any]) -> Sparse:
    """Fixed weights (150272,), with room at the places that genes move."""
    is_set = fixed != 0
    is_set[np.concatenate(moved, axis=None)] = True
    return Sparse(np.flatnonzero(is_set).tobytes(), fixed[is_set])
