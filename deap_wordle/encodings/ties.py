"""Letter ties: groups of weights that move together.

Wordle treats all letters alike, so a change that helps one letter helps 26. A tie is a direction
in the space of all weights. The ties are constant, so any toolbox can evolve any saved model.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from deap_wordle.encodings import wiring as wired
from deap_wordle.encodings.spelling import CODE, SPELLING, spelled_tails
from deap_wordle.game.words import ALPHABET, WORD_LENGTH, Ints
from deap_wordle.policy.model import Model
from deap_wordle.policy.network import ENCODED, TAIL, TURNS_SEEN, WEIGHTS, Floats, split_layers

FINE = 0.15  # the reach of a tie for one letter, turn or position, against a shared one

Part = tuple[NDArray[Any], Any]  # places in the flat weights, and how far each moves


def _ties() -> Iterator[list[Part]]:
    places: Any = np.arange(WEIGHTS)
    _, encoded, first, second, head = split_layers(places).values()
    letters, spelling = np.arange(ALPHABET), wired.SPELLING_OUT
    by_position = np.arange(SPELLING).reshape(WORD_LENGTH, -1)

    def greens(position: int | slice, gain: float) -> list[Part]:
        units, outputs = wired.GREEN_UNITS[position], spelling[by_position[position]]
        return [
            (encoded.weight[units[..., :-1], outputs], gain),
            (encoded.weight[units[..., -1:], outputs], -gain),
        ]

    def heed_spelling(which: Ints | slice, gain: float) -> list[Part]:
        return [
            (head.weight[wired.SPELLING_SECOND[which], spelling[which]], gain),
            (head.bias[spelling[which]], -gain * wired.LIFT),
        ]

    # Shared by all letters: the worth of each status, of any letter, of greens and of positions.
    yield [(head.weight[wired.FOUND, letters], 1)]
    yield [(head.weight[wired.RULED_OUT, letters], 2)]
    yield [(head.weight[wired.UNTRIED, letters], 1)]
    yield [(head.bias[letters], 1)]
    yield greens(slice(None), 2)
    yield heed_spelling(slice(None), 1)
    for turn in range(TURNS_SEEN):  # how those change as the game goes on
        yield [(second.weight[wired.TURNS_FIRST[turn], wired.UNTRIED], FINE)]
        yield [(head.weight[wired.TURNS_SECOND[turn], letters], FINE)]
        yield [(first.weight[ENCODED * turn + spelling, wired.SPELLING_FIRST], FINE)]
    for position in range(WORD_LENGTH):
        yield greens(position, 2 * FINE)
        yield heed_spelling(by_position[position], FINE)
    for letter in letters:  # which letters are worth trying
        yield [(head.weight[wired.UNTRIED[letter], letter], FINE)]
    for value in spelling:  # and where
        yield [(head.bias[value], FINE)]


class _Table(NamedTuple):
    places: Ints  # (tied weights,)
    gains: Floats  # (entries,), with each entry's tie and its row of `places`
    ties: Ints
    rows: Ints
    count: int  # type: ignore[assignment]


@cache
def _table() -> _Table:
    entries = [
        (place, tie, gain)
        for tie, parts in enumerate(_ties())
        for places, gain in parts
        for place in np.ravel(places)
    ]
    all_places, ties, gains = map(np.array, zip(*entries, strict=True))
    places, rows = np.unique(all_places, return_inverse=True)
    return _Table(places, gains, ties, rows, int(ties.max()) + 1)


def tie_count() -> int:
    """The number of tied values. The last five weigh each position's code in the tails."""
    return _table().count + WORD_LENGTH


def move_ties(model: Model, step: NDArray[np.float64]) -> None:
    """Move a model, in place, by a step of shape (ties,)."""
    table = _table()
    model.weights[table.places] += np.bincount(table.rows, table.gains * step[table.ties])
    if (tail_step := step[table.count :]).any():
        scale = np.zeros(TAIL, np.float32)
        scale[:SPELLING] = np.repeat(tail_step * FINE / 2, CODE)
        model.tails += scale * spelled_tails(model.vocabulary.letters)
