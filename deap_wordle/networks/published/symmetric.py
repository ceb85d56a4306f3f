"""The `symmetric` encoding: a network that knows the game's symmetry, and no colour's meaning.

Fixed units remember the colour in which each letter was seen, and where. Genes centred on zero
say what that is worth, and the latent is linear in them. Each worth is the sum of a gene that all
letters or positions share and a finer gene of its own.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from string import ascii_lowercase
from typing import Any, Self

import numpy as np

from deap_wordle.errors import check_number
from deap_wordle.game.words import Vocabulary
from deap_wordle.networks.published.layers import (
    ALPHABET,
    CODE,
    CODES_OUT,
    FINE,
    GATED_UNITS,
    LETTER_CODES,
    LETTERS,
    PLAYED_OUT,
    SPELLING,
    TILE_STARTS,
    TILE_UNITS,
    TURNS_SEEN,
    WEIGHTS,
    WORD_LENGTH,
    Sparse,
    Wired,
    layers_of_places,
    split_layers,
    with_room,
)
from deap_wordle.typing import Doubles, Ints

_COLOURS = ("green", "yellow", "grey")  # names for the three colour inputs, and nothing more
_STATUSES = (*_COLOURS, "untried")
# Each group of genes, with the labels along its axes. The last three are the fine ones.
_GROUPS: dict[str, list[Sequence[str]]] = {
    "precedence": [_COLOURS],
    "letters": [_STATUSES],
    "here": [_COLOURS],
    "elsewhere": [_COLOURS],
    "turn": ["123456"],
    "letter": [_STATUSES, ascii_lowercase],
    "position": [_COLOURS, "12345", "12345"],
    "spelling": ["12345", "1234567"],
}
_ENDS = np.cumsum([len([*product(*axes)]) for axes in _GROUPS.values()])

# A tile's unit gives one number, so its colour is told by size, from the lowest precedence up.
# A letter has at most 15 tiles in a board, so their sum still shows the highest colour.
_LEVELS = np.array([1, 16, 256])

# First trunk layer: the spelling evidence, the turns, and two ramps for each level and letter.
_CODES = CODES_OUT - ALPHABET
_TURNS = SPELLING + np.arange(TURNS_SEEN)
_RAMPS = _TURNS[-1] + 1 + np.arange(6 * ALPHABET).reshape(2, 3, ALPHABET)
# Second trunk layer: the same two, then whether each letter has reached each level.
_STEPS = _RAMPS[0]


class Symmetric(Wired):
    """233 standard normal genes, which treat the three colours alike.

    `tiles` are the 88 (position, letter) pairs that get a unit, as `26 * position + letter`.
    The 214 genes of single letters and positions are multiplied by `fine`, which is 1 for a stored
    encoding that does not name it.
    """

    name = "symmetric"
    names = tuple("_".join(name) for key, axes in _GROUPS.items() for name in product([key], *axes))

    def __init__(self, tiles: Sequence[int], fine: float = 1.0) -> None:
        check_number("fine", fine, 0, real=True)
        super().__init__(tiles)
        self._fine = self.arguments["fine"] = fine

    @classmethod
    def for_words(cls, words: Vocabulary, **arguments: Any) -> Self:
        return super().for_words(words, **{"fine": FINE} | arguments)

    def decode(self, genes: Doubles) -> Sparse:
        """The weights for genes (233,)."""
        precedence, letters, here, elsewhere, turn, rest = np.split(genes, _ENDS[:5])
        letter, position, spelling = np.split(self._fine * rest, _ENDS[5:7] - _ENDS[4])
        fixed, slots, rows, codes = _wiring(self._tiles)
        values = fixed.values.copy()
        order = precedence.argsort(kind="stable")  # the low, middle and top colour
        values[slots["levels"][order]] = _LEVELS[:, None]
        values[slots["gates"][order[1]]] = 2

        # How far a tile draws its letter to each position. The gated units serve the middle
        # colour, and the tiles' units the top one. No units are left for the third.
        shared = np.where(np.eye(WORD_LENGTH), here[:, None, None], elsewhere[:, None, None])
        pulls = (shared + position.reshape(shared.shape))[order[1:]]
        values[slots["evidence"]] = pulls.reshape(-1, WORD_LENGTH, 1)[rows] * codes
        # No board's evidence is below minus the lift, so ReLU lets all of it through.
        values[slots["lift"]] = lift = TURNS_SEEN * np.abs(pulls).sum((0, 1)).max()
        values[slots["spelling"]] = spelling - lift

        worths = (letters[:, None] + letter.reshape(-1, ALPHABET))[[-1, *order]]  # untried first
        values[slots["untried"]] = worths[0] + turn[0]
        values[slots["steps"]] = np.diff(worths, axis=0)
        values[slots["turns"]] = np.diff(turn)[:, None]
        return Sparse(fixed.pattern, values)


@lru_cache(maxsize=8)
def _wiring(tiles: tuple[int, ...]) -> tuple[Sparse, dict[str, Ints], Ints, Doubles]:
    """The weights that no gene moves, of which none reads a colour, and where genes write.

    Then, for each of the 128 encoder units, its row of the pulls, and the code (1, 7) that an
    output of 1 stands for.
    """
    positions, letters = np.divmod(tiles, ALPHABET)
    weights = np.zeros(WEIGHTS, np.float32)
    hidden, encoded, first, second, head = split_layers(weights).values()
    for start, units in zip(TILE_STARTS, GATED_UNITS[:, :CODE], strict=True):
        hidden.weight[start : start + ALPHABET, units] = LETTER_CODES
    hidden.weight[TILE_STARTS[positions] + letters, TILE_UNITS] = _LEVELS[-1]
    hidden.bias[GATED_UNITS] = -1
    hidden.bias[TILE_UNITS] = -_LEVELS[-1]
    encoded.weight[TILE_UNITS, letters] = encoded.bias[PLAYED_OUT] = 1
    for unit, weight in zip(_TURNS, np.split(first.weight, TURNS_SEEN), strict=True):
        weight[LETTERS, _RAMPS] = weight[CODES_OUT, _CODES] = weight[PLAYED_OUT, unit] = 1
    # The difference of two ramps, one apart, is a step.
    first.bias[_RAMPS] = np.array([1 - _LEVELS, -_LEVELS])[:, :, None]
    second.weight[_RAMPS[0], _STEPS] = 1
    second.weight[_RAMPS[1], _STEPS] = -1
    second.weight[_CODES, _CODES] = second.weight[_TURNS, _TURNS] = 1
    head.weight[_CODES, CODES_OUT] = 1

    hidden, encoded, first, _, head = layers_of_places()
    colours = TILE_STARTS + ALPHABET + np.arange(3)[:, None]
    moved = {
        "levels": hidden.weight[colours[:, positions], TILE_UNITS],
        "gates": hidden.weight[colours[:, :, None], GATED_UNITS],
        "evidence": encoded.weight[:, CODES_OUT],
        "lift": first.bias[_CODES],
        "spelling": head.bias[CODES_OUT.ravel()],
        "untried": head.bias[LETTERS],
        "steps": head.weight[_STEPS, LETTERS],
        "turns": head.weight[_TURNS, :ALPHABET],
    }
    fixed = with_room(weights, [*moved.values()])
    # An open gate gives 1, and the units beside it give their value of the code plus 1.
    gated_codes = np.tile(np.vstack([np.eye(CODE), -np.ones(CODE)]), (WORD_LENGTH, 1))
    return (
        fixed,
        {name: fixed.places.searchsorted(some) for name, some in moved.items()},
        np.append(np.arange(WORD_LENGTH).repeat(CODE + 1), WORD_LENGTH + positions),
        np.vstack([gated_codes, LETTER_CODES[letters] / _LEVELS[-1]])[:, None],
    )
