"""The `tied` encoding: the designed wiring, and groups of weights that move together.

Wordle treats all letters alike, so a change that helps one letter helps 26. A tie is a direction
in the space of all weights, and its gene says how far to go. The directions are the same for every
word list, so any toolbox can evolve any saved model.
"""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from string import ascii_lowercase
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from deap_wordle.game.words import Ints, Vocabulary
from deap_wordle.networks.published.encodings import wiring as wired
from deap_wordle.networks.published.encodings.tiles import checked_tiles
from deap_wordle.networks.published.layers import (
    ALPHABET,
    ENCODED,
    TAIL,
    TURNS_SEEN,
    WEIGHTS,
    WORD_LENGTH,
    split_layers,
)
from deap_wordle.networks.published.penalty import PENALTY
from deap_wordle.networks.published.sparse import Pattern, Sparse, find_in
from deap_wordle.networks.published.spelling import CODE, SPELLING
from deap_wordle.operators.encoding import PENALISED, Encoding, Genes
from deap_wordle.policy.model import Model
from deap_wordle.policy.network import Floats, default_network

FINE = 0.15  # the reach of a tie for one letter, turn or position, against a shared one

Part = tuple[NDArray[Any], Any]  # places in the flat weights, and how far each moves


class Tied(Encoding):
    """97 genes on the wiring for some `tiles`. Guess-only words add six for their penalty."""

    name = "tied"

    def __init__(self, tiles: Sequence[int], penalised: bool = False) -> None:
        self._tiles, self._penalised = checked_tiles(self.name, tiles), penalised
        self.names = _table(penalised).names

    @classmethod
    def for_words(cls, words: Vocabulary) -> Self:
        return cls(wired.common_tiles(words))

    @property
    def arguments(self) -> dict[str, Any]:
        return {"tiles": list(self._tiles)} | ({PENALISED: True} if self._penalised else {})

    def with_price(self) -> "Tied":
        return Tied(self._tiles, penalised=True)

    def decode(self, genes: Genes) -> Sparse:
        weights = _wiring(self._tiles, self._penalised).copy()
        table = _table(self._penalised)
        weights.values[find_in(weights.pattern, table.pattern)] += table.moves(genes)
        return weights

    def tail_step(self, step: Genes, words: Vocabulary) -> Floats | None:
        return _tail_step(step, words)

    def __reduce__(self) -> tuple[Any, ...]:
        return Tied, (self._tiles, self._penalised)


def tie_count() -> int:
    """The number of genes, without those of the penalty."""
    return len(_table(False).names)


def move_ties(model: Model, step: Genes) -> None:
    """Move the weights and tails of any model, in place, by a step of shape (genes,)."""
    table, weights = _table(len(step) > tie_count()), model.read_weights()
    if isinstance(weights, Sparse) and (at := find_in(weights.pattern, table.pattern)) is not None:
        weights.values[at] += table.moves(step)
        model.weights = weights
    else:
        model.weights[table.pattern.places] += table.moves(step)
    if (tail_step := _tail_step(step, model.vocabulary)) is not None:
        model.tails += tail_step


def _tail_step(step: Genes, words: Vocabulary) -> Floats | None:
    """The last five of the 97 genes weigh each position's code in the tails."""
    if not (by_position := step[tie_count() - WORD_LENGTH : tie_count()]).any():
        return None
    scale = np.zeros(TAIL, np.float32)
    scale[:SPELLING] = np.repeat(by_position * FINE / 2, CODE)
    return scale * default_network().shared_tails(words)


def _ties(penalised: bool) -> Iterator[tuple[str, list[Part]]]:
    places: Any = np.arange(WEIGHTS)
    _, encoded, first, second, head = split_layers(places).values()
    letters, codes = np.arange(ALPHABET), wired.SPELLING_OUT
    by_position = np.arange(SPELLING).reshape(WORD_LENGTH, -1)

    def greens(position: int | slice, gain: float) -> list[Part]:
        units, outputs = wired.GREEN_UNITS[position], codes[by_position[position]]
        return [
            (encoded.weight[units[..., :-1], outputs], gain),
            (encoded.weight[units[..., -1:], outputs], -gain),
        ]

    def heed_positions(which: Ints | slice, gain: float) -> list[Part]:
        return [
            (head.weight[wired.SPELLING_SECOND[which], codes[which]], gain),
            (head.bias[codes[which]], -gain * wired.LIFT),
        ]

    # Shared by all letters: the worth of each status, of any letter, of greens and of positions.
    yield "found", [(head.weight[wired.FOUND, letters], 1)]
    yield "ruled_out", [(head.weight[wired.RULED_OUT, letters], 2)]
    yield "untried", [(head.weight[wired.UNTRIED, letters], 1)]
    yield "any_letter", [(head.bias[letters], 1)]
    yield "greens", greens(slice(None), 2)
    yield "positions", heed_positions(slice(None), 1)
    for turn in range(TURNS_SEEN):  # how those change as the game goes on
        after = f"after_{turn + 1}"
        yield f"untried_{after}", [(second.weight[wired.TURNS_FIRST[turn], wired.UNTRIED], FINE)]
        yield f"any_letter_{after}", [(head.weight[wired.TURNS_SECOND[turn], letters], FINE)]
        evidence = first.weight[ENCODED * turn + codes, wired.SPELLING_FIRST]
        yield f"positions_in_row_{turn + 1}", [(evidence, FINE)]
    for position in range(WORD_LENGTH):
        yield f"green_{position + 1}", greens(position, 2 * FINE)
        yield f"position_{position + 1}", heed_positions(by_position[position], FINE)
    for letter, name in enumerate(ascii_lowercase):  # which letters are worth trying
        yield f"untried_{name}", [(head.weight[wired.UNTRIED[letter], letter], FINE)]
    for value, code in enumerate(codes):  # and where
        yield f"code_{value // CODE + 1}_{value % CODE + 1}", [(head.bias[code], FINE)]
    for position in range(WORD_LENGTH):
        yield f"tail_{position + 1}", []
    if penalised:
        yield "price", [(head.bias[-1], -PENALTY)]
        for turn, unit in enumerate(wired.TURNS_SECOND):
            yield f"price_after_{turn + 1}", [(head.weight[unit, -1], -PENALTY / 2)]


class _Table(NamedTuple):
    names: tuple[str, ...]
    pattern: Pattern  # of the tied weights
    gains: Floats  # (entries,), with each entry's gene and its place in the pattern
    genes: Ints
    rows: Ints

    def moves(self, step: Genes) -> NDArray[Any]:
        return np.bincount(self.rows, self.gains * step[self.genes])


@cache
def _table(penalised: bool) -> _Table:
    names, ties = zip(*_ties(penalised), strict=True)
    entries = [
        (place, gene, gain)
        for gene, parts in enumerate(ties)
        for places, gain in parts
        for place in np.ravel(places)
    ]
    all_places, genes, gains = map(np.array, zip(*entries, strict=True))
    places, rows = np.unique(all_places, return_inverse=True)
    return _Table(names, Pattern.of(places), gains, genes, rows)


@lru_cache(maxsize=4)
def _wiring(tiles: tuple[int, ...], penalised: bool) -> Sparse:
    """The weights where all genes are zero, with room for those that the genes move."""
    weights = wired.wired_weights(tiles)
    places = np.union1d(np.flatnonzero(weights), _table(penalised).pattern.places)
    return Sparse(Pattern.of(places), weights[places])
