"""Crossovers that swap blocks of the published network. Each changes both individuals in place."""

from typing import Any

import numpy as np

from deap_wordle.networks.published.layers import LAYERS, SPANS, TAIL, check_published
from deap_wordle.operators.context import random_stream
from deap_wordle.operators.individual import Genome, share_provenance
from deap_wordle.operators.mate import shared_words
from deap_wordle.policy.network import Floats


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
        check_published(first, "a crossover of blocks", "use mate_blend")
        self._first, self._second = first, second
        self._mine, self._theirs = shared_words(first, second)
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
