"""Crossovers. Each changes both individuals in place and returns them.

Parents with different vocabularies cross only the tails of the words that both know.
"""

from typing import Any

import numpy as np

from deap_wordle.encodings.direct import Direct
from deap_wordle.encodings.encoding import are_alike
from deap_wordle.game.words import Ints
from deap_wordle.operators.context import random_stream
from deap_wordle.operators.individual import Genome, share_provenance
from deap_wordle.operators.sequence import GeneSequence
from deap_wordle.policy.network import LAYERS, SPANS, TAIL, Floats
from deap_wordle.policy.sparse import Sparse


def mate_blend(
    first: Genome,
    second: Genome,
    *,
    share: tuple[float, float] = (0.1, 0.7),
    rng: np.random.Generator | None = None,
) -> tuple[Genome, Genome]:
    """Move each parent toward the other, along the line between them.

    One share of the way is drawn uniformly from the range `share`. Below zero, they move apart.
    """
    amount = np.float32(random_stream(rng).uniform(*share))
    if first.vocabulary != second.vocabulary:
        mine, theirs = _shared_words(first, second)
        first.tails[mine], second.tails[theirs] = _blend(
            first.tails[mine], second.tails[theirs], amount
        )
    elif first.read_tails() is not second.read_tails():
        _blend(first.tails, second.tails, amount)
    pair, encoded = (first, second), _have_like_genes(first, second)
    if encoded and all(isinstance(one, GeneSequence) and not one.is_edited() for one in pair):
        for one in pair:
            one.drop_weights()  # type: ignore[attr-defined]
    else:
        a, b = first.read_weights(), second.read_weights()
        if isinstance(a, Sparse) and isinstance(b, Sparse) and a.pattern == b.pattern:
            _blend(a.values, b.values, amount)
            first.weights, second.weights = a, b
        else:
            _blend(first.weights, second.weights, amount)
    if encoded:
        for one, genes in zip(pair, _blend(first.genes, second.genes, amount), strict=True):
            one.record_genes(genes)
    share_provenance(first, second)
    return first, second


def _blend(a: Any, b: Any, amount: np.float32) -> tuple[Any, Any]:
    move = b - a
    move *= amount
    a += move
    b -= move
    return a, b


def _have_like_genes(first: Genome, second: Genome) -> bool:
    """Whether both have genes, beside their weights, that mean the same."""
    mine, theirs = (getattr(one, "encoding", Direct()) for one in (first, second))
    return not isinstance(mine, Direct) and are_alike(mine, theirs)


def mate_blocks(
    first: Genome,
    second: Genome,
    *,
    large_pb: float = 0.02,
    medium_pb: float = 0.01,
    small_pb: float = 0.005,
    rng: np.random.Generator | None = None,
) -> tuple[Genome, Genome]:
    """The parents now and then swap a whole block, at most one of each small size.

    The encoder, the trunk with its head, and all the tails are each swapped with `large_pb`.
    With `medium_pb`, so is one layer or one tail. With `small_pb`, so is one neuron (its incoming
    weights and bias) or one tail from a random cut on.
    """
    rng, blocks = random_stream(rng), _Blocks(first, second)
    blocks.swap_large(large_pb, rng)
    for small, probability in (False, medium_pb), (True, small_pb):
        if rng.random() >= probability:
            continue
        if blocks.words and rng.random() < 0.5:
            blocks.swap_tail(small, rng)
        else:
            blocks.swap_layer(rng.choice(list(LAYERS)), small, rng)
    share_provenance(first, second)
    return first, second


def mate_published(
    first: Genome,
    second: Genome,
    *,
    large_pb: float = 0.02,
    medium_pb: float = 0.01,
    small_pb: float = 0.005,
    rng: np.random.Generator | None = None,
) -> tuple[Genome, Genome]:
    """The published crossover, in which every block has its own chance to be swapped.

    The encoder, the trunk with its head, and all the tails each have `large_pb`. Each of the five
    layers, and one random tail, has `medium_pb`. A neuron of each layer, and one tail from a
    random cut on, has `small_pb`.
    """
    rng, blocks = random_stream(rng), _Blocks(first, second)
    blocks.swap_large(large_pb, rng)
    for small, probability in (False, medium_pb), (True, small_pb):
        for name in LAYERS:
            if rng.random() < probability:
                blocks.swap_layer(name, small, rng)
        if blocks.words and rng.random() < probability:
            blocks.swap_tail(small, rng)
    share_provenance(first, second)
    return first, second


class _Blocks:
    """Swaps blocks between two parents."""

    def __init__(self, first: Genome, second: Genome) -> None:
        self._first, self._second = first, second
        self._mine, self._theirs = _shared_words(first, second)
        self.words = len(self._mine)

    def swap_large(self, probability: float, rng: np.random.Generator) -> None:
        trunk_start = SPANS["trunk_first"].start
        for block in slice(trunk_start), slice(trunk_start, None):
            if rng.random() < probability:
                _swap(self._first.weights, block, self._second.weights, block)
        if rng.random() < probability:
            _swap(self._first.tails, self._mine, self._second.tails, self._theirs)

    def swap_layer(self, name: str, one_neuron: bool, rng: np.random.Generator) -> None:
        block, neurons = SPANS[name], LAYERS[name][1]
        if one_neuron:
            block = slice(block.start + rng.integers(neurons), block.stop, neurons)
        _swap(self._first.weights, block, self._second.weights, block)

    def swap_tail(self, from_a_cut: bool, rng: np.random.Generator) -> None:
        word = rng.integers(self.words)
        end = slice(rng.integers(1, TAIL) if from_a_cut else 0, None)
        first, second = self._first.tails, self._second.tails
        _swap(first, (self._mine[word], end), second, (self._theirs[word], end))


def _swap(a: Floats, here: Any, b: Floats, there: Any) -> None:
    a[here], b[there] = b[there].copy(), a[here].copy()


def _shared_words(first: Genome, second: Genome) -> tuple[Ints, Ints]:
    if first.vocabulary == second.vocabulary:
        return np.arange(len(first.words)), np.arange(len(first.words))
    shared = [word for word in first.words if word in second.vocabulary.index]
    return first.vocabulary.numbers(shared), second.vocabulary.numbers(shared)
