"""The designed prior of the `tuned` preset: fixed detectors, which every genome starts with.

They tell the head which letters were found, which were ruled out, and which letter was green or
yellow at each position. They do not say what to do about it: with all tied values at zero, every
word scores 0. That is left to the ties, in `tied.py`.
"""

from functools import lru_cache

import numpy as np

from deap_wordle.game.feedback import GREEN, GREY, YELLOW
from deap_wordle.game.words import Vocabulary
from deap_wordle.networks.published.encodings.tiles import WATCHED, tile_counts
from deap_wordle.networks.published.layers import (
    ALPHABET,
    ENCODED,
    TILE,
    TURNS_SEEN,
    WEIGHTS,
    WORD_LENGTH,
    Layer,
    split_layers,
)
from deap_wordle.networks.published.spelling import CODE, LETTER_CODES, SPELLING
from deap_wordle.policy.network import Floats

LIFT = 64.0  # keeps the signed spelling evidence clear of ReLU's kink

# Encoder units: a code and its gate for each position, then one for each common tile.
GREEN_UNITS = np.arange(WORD_LENGTH * (CODE + 1)).reshape(WORD_LENGTH, CODE + 1)
TILE_UNITS = np.arange(GREEN_UNITS.size, 128)
# An encoded turn: the evidence on each letter, on each position's code, and a constant 1.
SPELLING_OUT = ALPHABET + np.arange(SPELLING)
PLAYED_OUT = ENCODED - 1
# First trunk layer: four ramps for each letter, the spelling evidence, and the turns played.
RAMPS = np.arange(4 * ALPHABET).reshape(4, ALPHABET)
SPELLING_FIRST = RAMPS.size + np.arange(SPELLING)
TURNS_FIRST = SPELLING_FIRST[-1] + 1 + np.arange(TURNS_SEEN)
# Second trunk layer: each letter's status, then the same two.
FOUND, RULED_OUT, UNTRIED = np.arange(3 * ALPHABET).reshape(3, ALPHABET)
SPELLING_SECOND = UNTRIED[-1] + 1 + np.arange(SPELLING)
TURNS_SECOND = SPELLING_SECOND[-1] + 1 + np.arange(TURNS_SEEN)

# A tile's unit gives one number, so its colour is told by size. Summed over turns, a letter's
# greys stay below one green; and only a yellow weighs much against the tile's position.
_LEVEL = {GREY: 1 / 64, GREEN: 1 / 8, YELLOW: 1.0}
# A green pulls against a yellow. Were its sign left to chance too, half of all runs would settle
# where both pull the same way, and no small step leads out of there.
_GREEN_PULL = 4.0
_BY_FREQUENCY = "earotilsnucyhdpgmbfkwvxzqj"


def common_tiles(words: Vocabulary) -> tuple[int, ...]:
    """The 88 most common of the 130 (position, letter) pairs, as `26 * position + letter`."""
    rarity = np.array([_BY_FREQUENCY.index(chr(ord("a") + i)) for i in range(ALPHABET)])
    order = np.argsort((rarity - ALPHABET * tile_counts(words)).ravel(), kind="stable")
    return tuple(np.sort(order[:WATCHED]).tolist())


@lru_cache(maxsize=2)
def wired_weights(tiles: tuple[int, ...]) -> Floats:
    """The detectors, with a unit for each of `tiles`, read-only: shape (150272,)."""
    weights = np.zeros(WEIGHTS, np.float32)
    hidden, encoded, first, second, _ = split_layers(weights).values()
    _wire_greens(hidden, encoded)
    _wire_tiles(hidden, encoded, tiles)
    encoded.bias[PLAYED_OUT] = 1
    _wire_trunk(first, second)
    weights.flags.writeable = False
    return weights


def _wire_greens(hidden: Layer, encoded: Layer) -> None:
    """If a position is green, its units give the letter's code plus 1, and its gate gives 1."""
    for position, (*units, gate) in enumerate(GREEN_UNITS):
        start = TILE * position
        hidden.weight[start : start + ALPHABET, units] = LETTER_CODES + 1
        hidden.weight[start + ALPHABET + GREEN, units] = 2
        hidden.bias[units] = -2
        hidden.weight[start + ALPHABET + GREEN, gate] = 1
        outputs = SPELLING_OUT.reshape(-1, CODE)[position]
        encoded.weight[units, outputs], encoded.weight[gate, outputs] = -_GREEN_PULL, _GREEN_PULL


def _wire_tiles(hidden: Layer, encoded: Layer, tiles: tuple[int, ...]) -> None:
    """A tile's unit gives its colour's level if its letter stands at its position."""
    for unit, tile in zip(TILE_UNITS, tiles, strict=True):
        position, letter = divmod(tile, ALPHABET)
        hidden.weight[TILE * position + letter, unit], hidden.bias[unit] = 2, -2
        for colour, level in _LEVEL.items():
            hidden.weight[TILE * position + ALPHABET + colour, unit] = level
        encoded.weight[unit, letter] = 1
        encoded.weight[unit, SPELLING_OUT.reshape(-1, CODE)[position]] = LETTER_CODES[letter]


def _wire_trunk(first: Layer, second: Layer) -> None:
    """Sum the turns' evidence, and sort each letter into found, ruled out or untried."""
    for turn, weight in enumerate(first.weight.reshape(TURNS_SEEN, ENCODED, -1)):
        weight[np.arange(ALPHABET), RAMPS] = 1 / _LEVEL[GREY]
        weight[SPELLING_OUT, SPELLING_FIRST] = 1
        weight[PLAYED_OUT, TURNS_FIRST[turn]] = 1
    # The difference of two ramps is a step: one at the first grey, and one at the first colour.
    colour = _LEVEL[GREEN] / _LEVEL[GREY]
    first.bias[RAMPS] = -np.array([0, 1, colour - 1, colour])[:, None]
    for units, signs in (
        (FOUND, (0, 0, 1, -1)),
        (RULED_OUT, (1, -1, -1, 1)),
        (UNTRIED, (-4, 4, 0, 0)),
    ):
        second.weight[RAMPS, units] = np.array(signs)[:, None]
    second.bias[UNTRIED] = 1
    first.bias[SPELLING_FIRST] = LIFT
    second.weight[SPELLING_FIRST, SPELLING_SECOND] = 1
    second.weight[TURNS_FIRST, TURNS_SECOND] = 1
