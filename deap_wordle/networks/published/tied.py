"""The `tied` encoding: the designed prior of `tuned`, and groups of weights that move together.

Fixed detectors tell the head which letters were found, which were ruled out, and which letter was
green or yellow at each position. They do not say what to do about it: with all genes at zero,
every word scores 0.

Wordle treats all letters alike, so a change that helps one letter helps 26. A tie is a direction
in the space of all weights, and its gene says how far to go. The directions are the same for every
word list, so any toolbox can evolve any saved model.
"""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from string import ascii_lowercase
from typing import Any, NamedTuple

import numpy as np

from deap_wordle.game.feedback import GREEN, GREY, YELLOW
from deap_wordle.game.words import Vocabulary
from deap_wordle.networks.published.layers import (
    ALPHABET,
    CODE,
    CODES_OUT,
    ENCODED,
    FINE,
    GATED_UNITS,
    LETTER_CODES,
    LETTERS,
    PLAYED_OUT,
    SPELLING,
    TAIL,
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
from deap_wordle.networks.published.penalty import PENALTY
from deap_wordle.operators.encoding import PENALISED
from deap_wordle.policy.model import Model
from deap_wordle.policy.network import default_network
from deap_wordle.typing import Doubles, Floats, Ints

GENES = 97  # without those of the penalty
_LIFT = 64.0  # keeps the signed spelling evidence clear of ReLU's kink

# First trunk layer: four ramps for each letter, the spelling evidence, and the turns played.
_RAMPS = np.arange(4 * ALPHABET).reshape(4, ALPHABET)
_CODES_FIRST = CODES_OUT + 3 * ALPHABET
_TURNS_FIRST = _CODES_FIRST.max() + 1 + np.arange(TURNS_SEEN)
# Second trunk layer: each letter's status, then the same two.
_FOUND, _RULED_OUT, _UNTRIED = _STATUSES = _RAMPS[:3]
_CODES_SECOND = _CODES_FIRST - ALPHABET
_TURNS_SECOND = _TURNS_FIRST - ALPHABET

# A tile's unit gives one number, so its colour is told by size. Summed over turns, a letter's
# greys stay below one green; and only a yellow weighs much against the tile's position.
_LEVELS = {GREY: 1 / 64, GREEN: 1 / 8, YELLOW: 1.0}
# A green pulls against a yellow. Were its sign left to chance too, half of all runs would settle
# where both pull the same way, and no small step leads out of there.
_GREEN_PULL = 4.0


class Tied(Wired):
    """97 genes on the wiring for some `tiles`. Guess-only words add six for their penalty."""

    name = "tied"

    def __init__(self, tiles: Sequence[int], penalised: bool = False) -> None:
        super().__init__(tiles)
        self._penalised = penalised
        self.names = _table(penalised).names
        if penalised:
            self.arguments[PENALISED] = True

    def with_price(self) -> "Tied":
        return Tied(self._tiles, penalised=True)

    def decode(self, genes: Doubles) -> Sparse:
        fixed, slots = _wiring(self._tiles, self._penalised)
        table = _table(self._penalised)
        moves = np.bincount(slots, table.gains * genes[table.genes], len(fixed.values))
        return Sparse(fixed.pattern, (fixed.values + moves).astype(np.float32))

    @staticmethod
    def tail_step(step: Doubles, words: Vocabulary) -> Floats | None:
        """The last five of the 97 genes weigh each position's code in the tails."""
        scale = np.zeros(TAIL, np.float32)
        scale[:SPELLING] = np.repeat(step[GENES - WORD_LENGTH : GENES] * FINE / 2, CODE)
        return scale * default_network().shared_tails(words) if scale.any() else None


def move_ties(model: Model, step: Doubles) -> None:
    """Move the weights and tails of any model, in place, by a step of shape (97,)."""
    table = _table(False)
    model.weights[:] += np.bincount(table.places, table.gains * step[table.genes], WEIGHTS)
    tail_step = Tied.tail_step(step, model.vocabulary)
    if tail_step is not None:
        model.tails += tail_step


def _ties(penalised: bool) -> Iterator[tuple[Any, ...]]:
    """Each gene's name, and then pairs of places in the flat weights and how far they move."""
    _, encoded, first, second, head = layers_of_places()
    coded = encoded.weight[GATED_UNITS[:, :-1], CODES_OUT]
    gates = encoded.weight[GATED_UNITS[:, -1:], CODES_OUT]
    heeded = head.weight[_CODES_SECOND, CODES_OUT]
    biases = head.bias[CODES_OUT]
    untried = head.weight[_UNTRIED, LETTERS]

    # Shared by all letters: the worth of each status, of any letter, of greens and of positions.
    yield "found", (head.weight[_FOUND, LETTERS], 1)
    yield "ruled_out", (head.weight[_RULED_OUT, LETTERS], 2)
    yield "untried", (untried, 1)
    yield "any_letter", (head.bias[LETTERS], 1)
    yield "greens", (coded, 2), (gates, -2)
    yield "positions", (heeded, 1), (biases, -_LIFT)
    for turn in range(TURNS_SEEN):  # how those change as the game goes on
        yield f"untried_after_{turn + 1}", (second.weight[_TURNS_FIRST[turn], _UNTRIED], FINE)
        yield f"any_letter_after_{turn + 1}", (head.weight[_TURNS_SECOND[turn], LETTERS], FINE)
        evidence = first.weight[ENCODED * turn + CODES_OUT, _CODES_FIRST]
        yield f"positions_in_row_{turn + 1}", (evidence, FINE)
    for at in range(WORD_LENGTH):
        yield f"green_{at + 1}", (coded[at], 2 * FINE), (gates[at], -2 * FINE)
        yield f"position_{at + 1}", (heeded[at], FINE), (biases[at], -FINE * _LIFT)
    for letter, place in zip(ascii_lowercase, untried, strict=True):  # which are worth trying
        yield f"untried_{letter}", (place, FINE)
    for (at, value), place in np.ndenumerate(biases):  # and where
        yield f"code_{at + 1}_{value + 1}", (place, FINE)
    for at in range(WORD_LENGTH):
        yield (f"tail_{at + 1}",)
    if penalised:
        yield "price", (head.bias[-1], -PENALTY)
        for turn, place in enumerate(head.weight[_TURNS_SECOND, -1], 1):
            yield f"price_after_{turn}", (place, -PENALTY / 2)


class _Table(NamedTuple):
    """The genes' names, and each weight that a gene moves: its place, that gene, and how far."""

    names: tuple[str, ...]
    places: Ints
    genes: Ints
    gains: Floats


@cache
def _table(penalised: bool) -> _Table:
    ties = list(_ties(penalised))
    entries = [
        (place, gene, gain)
        for gene, (_, *parts) in enumerate(ties)
        for places, gain in parts
        for place in np.ravel(places)
    ]
    return _Table(tuple(tie[0] for tie in ties), *map(np.array, zip(*entries, strict=True)))


@lru_cache(maxsize=4)
def _wiring(tiles: tuple[int, ...], penalised: bool) -> tuple[Sparse, Ints]:
    """The weights where all genes are zero, and where the tied ones stand among their values."""
    weights = np.zeros(WEIGHTS, np.float32)
    hidden, encoded, first, second, _ = split_layers(weights).values()

    # If a position is green, its units give the letter's code plus 1, and its gate gives 1.
    for start, (*units, gate), outputs in zip(TILE_STARTS, GATED_UNITS, CODES_OUT, strict=True):
        hidden.weight[start : start + ALPHABET, units] = LETTER_CODES + 1
        hidden.weight[start + ALPHABET + GREEN, [*units, gate]] = [2] * CODE + [1]
        hidden.bias[units] = -2
        encoded.weight[units, outputs] = -_GREEN_PULL
        encoded.weight[gate, outputs] = _GREEN_PULL

    # A tile's unit gives its colour's level if its letter stands at its position.
    positions, letters = np.divmod(tiles, ALPHABET)
    hidden.weight[TILE_STARTS[positions] + letters, TILE_UNITS] = 2
    hidden.bias[TILE_UNITS] = -2
    for colour, level in _LEVELS.items():
        hidden.weight[TILE_STARTS[positions] + ALPHABET + colour, TILE_UNITS] = level
    encoded.weight[TILE_UNITS, letters] = encoded.bias[PLAYED_OUT] = 1
    encoded.weight[TILE_UNITS[:, None], CODES_OUT[positions]] = LETTER_CODES[letters]

    # The trunk sums the turns' evidence, and sorts each letter into found, ruled out or untried.
    for unit, weight in zip(_TURNS_FIRST, np.split(first.weight, TURNS_SEEN), strict=True):
        weight[LETTERS, _RAMPS] = 1 / _LEVELS[GREY]
        weight[CODES_OUT, _CODES_FIRST] = weight[PLAYED_OUT, unit] = 1
    # The difference of two ramps is a step: one at the first grey, and one at the first colour.
    first.bias[_RAMPS] = [[0], [-1], [-7], [-8]]
    first.bias[_CODES_FIRST] = _LIFT
    signs = np.array([(0, 0, 1, -1), (1, -1, -1, 1), (-4, 4, 0, 0)])
    second.weight[_RAMPS, _STATUSES[:, None]] = signs[..., None]
    second.bias[_UNTRIED] = 1
    second.weight[_CODES_FIRST, _CODES_SECOND] = second.weight[_TURNS_FIRST, _TURNS_SECOND] = 1

    tied = _table(penalised).places
    fixed = with_room(weights, [tied])
    return fixed, fixed.places.searchsorted(tied)
