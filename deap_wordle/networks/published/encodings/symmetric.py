"""The `symmetric` encoding: a network that knows the game's symmetry, and no colour's meaning.

Fixed units remember the colour in which each letter was seen, and where. Genes centred on zero
say what that is worth, and the latent is linear in them. Each worth is the sum of a gene that all
letters or positions share and a gene of its own.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from math import prod
from string import ascii_lowercase
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from deap_wordle.game.words import Ints, Vocabulary
from deap_wordle.networks.published.encodings.tiles import WATCHED, checked_tiles, tile_counts
from deap_wordle.networks.published.layers import (
    ALPHABET,
    ENCODED,
    TILE,
    TURNS_SEEN,
    WEIGHTS,
    WORD_LENGTH,
    split_layers,
)
from deap_wordle.networks.published.sparse import Pattern, Sparse
from deap_wordle.networks.published.spelling import CODE, LETTER_CODES, SPELLING
from deap_wordle.operators.encoding import Encoding, Genes
from deap_wordle.policy.network import Floats

_COLOURS = ("green", "yellow", "grey")  # names for the three colour inputs, and nothing more
_POSITIONS = range(1, WORD_LENGTH + 1)

# Each group of genes, with the labels along its axes.
_GROUPS: dict[str, tuple[Sequence[Any], ...]] = {
    "precedence": (_COLOURS,),
    "letters": ((*_COLOURS, "untried"),),
    "here": (_COLOURS,),
    "elsewhere": (_COLOURS,),
    "turn": (range(1, TURNS_SEEN + 2),),
    "letter": ((*_COLOURS, "untried"), ascii_lowercase),
    "position": (_COLOURS, _POSITIONS, _POSITIONS),
    "spelling": (_POSITIONS, range(1, CODE + 1)),
}

# A tile's unit gives one number, so its colour is told by size, from the lowest precedence up.
# A letter has at most 15 tiles in a board, so their sum still shows the highest colour.
_LEVELS = np.array([1, 16, 256])

# Encoder units: a code and its gate for each position, then one for each common tile.
_GATED = np.arange(WORD_LENGTH * (CODE + 1)).reshape(WORD_LENGTH, CODE + 1)
_TILES = np.arange(_GATED.size, 128)
# An encoded turn: each letter's level, the evidence on the spelling, and a constant 1.
_LETTERS = np.arange(ALPHABET)
_SPELLING_OUT = ALPHABET + np.arange(SPELLING)
_PLAYED_OUT = ENCODED - 1
# First trunk layer: that evidence, the turns played, and two ramps for each level and letter.
_SPELLING = np.arange(SPELLING)
_TURNS = SPELLING + np.arange(TURNS_SEEN)
_RAMPS = _TURNS[-1] + 1 + np.arange(2 * len(_LEVELS) * ALPHABET).reshape(2, -1, ALPHABET)
# Second trunk layer: the same two, then whether each letter has reached each level.
_STEPS = _RAMPS[0]

_STARTS = TILE * np.arange(WORD_LENGTH)
_SAME_POSITION = np.eye(WORD_LENGTH, dtype=bool)


class Symmetric(Encoding):
    """233 standard normal genes, which treat the three colours alike.

    `tiles` are the 88 (position, letter) pairs that get a unit, as `26 * position + letter`.
    """

    name = "symmetric"
    names = tuple(
        "_".join(map(str, labels))
        for group, axes in _GROUPS.items()
        for labels in product([group], *axes)
    )

    def __init__(self, tiles: Sequence[int]) -> None:
        self._tiles = checked_tiles(self.name, tiles)

    @classmethod
    def for_words(cls, words: Vocabulary) -> Self:
        """The encoding that watches the list's most common tiles."""
        counts = tile_counts(words)
        commonest = np.lexsort((np.tile(-counts.sum(0), WORD_LENGTH), -counts.ravel()))
        return cls(sorted(commonest[:WATCHED].tolist()))

    @property
    def arguments(self) -> dict[str, Any]:
        """The tiles."""
        return {"tiles": list(self._tiles)}

    def decode(self, genes: Genes) -> Sparse:
        """The weights for genes (233,)."""
        gene, wiring = _by_group(genes), _wire(self._tiles)
        values, slots = wiring.fixed.values.copy(), wiring.slots
        order = gene["precedence"].argsort(kind="stable")  # the low, middle and top colour
        values[slots["levels"][order]] = _LEVELS[:, None]
        values[slots["gates"][order[1]]] = 2

        # How far a tile draws its letter to each position. The gated units serve the middle
        # colour, and the tiles' units the top one. No units are left for the third.
        here, elsewhere = gene["here"][:, None, None], gene["elsewhere"][:, None, None]
        pulls = (np.where(_SAME_POSITION, here, elsewhere) + gene["position"])[order[1:]]
        values[slots["evidence"]] = pulls.reshape(-1, WORD_LENGTH, 1)[wiring.rows] * wiring.codes
        # No board's evidence is below minus the lift, so ReLU lets all of it through.
        values[slots["lift"]] = lift = TURNS_SEEN * np.abs(pulls).sum((0, 1)).max()
        values[slots["spelling"]] = gene["spelling"].ravel() - lift

        worths = (gene["letters"][:, None] + gene["letter"])[[-1, *order]]  # untried comes first
        values[slots["untried"]] = worths[0] + gene["turn"][0]
        values[slots["steps"]] = np.diff(worths, axis=0)
        values[slots["turns"]] = np.diff(gene["turn"])[:, None]
        return Sparse(wiring.fixed.pattern, values)


def _by_group(genes: Genes) -> dict[str, Genes]:
    groups, rest = {}, np.asarray(genes, np.float64)
    for group, axes in _GROUPS.items():
        shape = [len(axis) for axis in axes]
        groups[group], rest = rest[: prod(shape)].reshape(shape), rest[prod(shape) :]
    return groups


class _Wiring(NamedTuple):
    fixed: Sparse  # with zeros where the genes write
    slots: dict[str, Ints]  # where they write, among its values
    rows: Ints  # (128,): each encoder unit's row of pulls
    codes: NDArray[np.float64]  # (128, 1, 7): the code that an output of 1 stands for


@lru_cache(maxsize=8)
def _wire(tiles: tuple[int, ...]) -> _Wiring:
    positions, letters = np.divmod(tiles, ALPHABET)
    numbers: Any = np.arange(WEIGHTS)
    hidden, encoded, first, _, head = split_layers(numbers).values()
    colours = _STARTS + ALPHABET + np.arange(len(_COLOURS))[:, None]
    moved: dict[str, Any] = {
        "levels": hidden.weight[colours[:, positions], _TILES],
        "gates": hidden.weight[colours[:, :, None], _GATED],
        "evidence": encoded.weight[:, _SPELLING_OUT.reshape(WORD_LENGTH, CODE)],
        "lift": first.bias[_SPELLING],
        "spelling": head.bias[_SPELLING_OUT],
        "untried": head.bias[_LETTERS],
        "steps": head.weight[_STEPS, _LETTERS],
        "turns": head.weight[_TURNS, :ALPHABET],
    }
    weights = _fixed_weights(positions, letters)
    places = np.union1d(np.flatnonzero(weights), np.concatenate(list(moved.values()), axis=None))
    # An open gate gives 1, and the units beside it give their value of the code plus 1.
    gated_codes = np.tile(np.vstack([np.eye(CODE), -np.ones(CODE)]), (WORD_LENGTH, 1))
    return _Wiring(
        Sparse(Pattern.of(places), weights[places]),
        {name: np.searchsorted(places, some) for name, some in moved.items()},
        np.concatenate([np.arange(WORD_LENGTH).repeat(CODE + 1), WORD_LENGTH + positions]),
        np.vstack([gated_codes, LETTER_CODES[letters] / _LEVELS[-1]])[:, None],
    )


def _fixed_weights(positions: Ints, letters: Ints) -> Floats:
    """The weights (150272,) that no gene moves, for tiles (88,). None of them reads a colour."""
    weights = np.zeros(WEIGHTS, np.float32)
    hidden, encoded, first, second, head = split_layers(weights).values()
    for start, units in zip(_STARTS, _GATED[:, :CODE], strict=True):
        hidden.weight[start : start + ALPHABET, units] = LETTER_CODES
    hidden.bias[_GATED] = -1
    hidden.weight[_STARTS[positions] + letters, _TILES] = _LEVELS[-1]
    hidden.bias[_TILES] = -_LEVELS[-1]
    encoded.weight[_TILES, letters] = encoded.bias[_PLAYED_OUT] = 1
    for turn, weight in enumerate(first.weight.reshape(TURNS_SEEN, ENCODED, -1)):
        weight[_LETTERS, _RAMPS] = weight[_SPELLING_OUT, _SPELLING] = 1
        weight[_PLAYED_OUT, _TURNS[turn]] = 1
    # The difference of two ramps, one apart, is a step.
    first.bias[_RAMPS] = np.array([1 - _LEVELS, -_LEVELS])[:, :, None]
    second.weight[_RAMPS[0], _STEPS], second.weight[_RAMPS[1], _STEPS] = 1, -1
    second.weight[_SPELLING, _SPELLING] = second.weight[_TURNS, _TURNS] = 1
    head.weight[_SPELLING, _SPELLING_OUT] = 1
    return weights
