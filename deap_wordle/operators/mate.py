"""Crossovers. Each changes both individuals in place and returns them.

Parents with different vocabularies cross only the tails of the words that both know.
"""

from typing import Any

import numpy as np

from deap_wordle.game.words import Ints
from deap_wordle.operators.context import random_stream
from deap_wordle.operators.individual import Genome, share_provenance
from deap_wordle.policy.network import LAYERS, SPANS, TAIL, Floats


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
    mine, theirs = _shared_words(first, second)
    for a, here, b, there in (
        (first.weights, slice(None), second.weights, slice(None)),
        (first.tails, mine, second.tails, theirs),
    ):
        move = b[there] - a[here]
        move *= amount
        a[here] += move
        b[there] -= move
    share_provenance(first, second)
    return first, second


def mate_blocks(
    first: Genome,
    second: Genome,
    *,
    large_pb: float = 0.02,
    medium_pb: float = 0.01,
    small_pb: float = 0.005,
    rng: np.random.Generator | None = None,
) -> tuple[Genome, Genome]:
    """The published crossover: the parents now and then swap a whole block.

    The encoder, the trunk with its head, and all the tails are each swapped with `large_pb`.
    With `medium_pb`, so is one layer or one tail. With `small_pb`, so is one neuron (its incoming
    weights and bias) or one tail from a random cut on.
    """
    rng = random_stream(rng)
    a, b = first.weights, second.weights
    mine, theirs = (
        np.arange(len(one.words))[rows]
        for one, rows in zip((first, second), _shared_words(first, second), strict=True)
    )

    def swap_tails(which: int | slice, cut: int = 0) -> None:
        _swap(
            first.tails,
            (mine[which], slice(cut, None)),
            second.tails,
            (theirs[which], slice(cut, None)),
        )

    trunk_start = SPANS["trunk_first"].start
    for block in slice(trunk_start), slice(trunk_start, None):
        if rng.random() < large_pb:
            _swap(a, block, b, block)
    if rng.random() < large_pb:
        swap_tails(slice(None))
    for small, probability in (False, medium_pb), (True, small_pb):
        if rng.random() >= probability:
            continue
        if len(mine) and rng.random() < 0.5:
            swap_tails(int(rng.integers(len(mine))), int(rng.integers(1, TAIL)) if small else 0)
            continue
        name = rng.choice(list(LAYERS))
        block, neurons = SPANS[name], LAYERS[name][1]
        if small:
            block = slice(block.start + rng.integers(neurons), block.stop, neurons)
        _swap(a, block, b, block)
    share_provenance(first, second)
    return first, second


def _swap(a: Floats, here: Any, b: Floats, there: Any) -> None:
    a[here], b[there] = b[there].copy(), a[here].copy()


def _shared_words(first: Genome, second: Genome) -> tuple[Ints | slice, Ints | slice]:
    if first.vocabulary == second.vocabulary:
        return slice(None), slice(None)
    shared = [word for word in first.words if word in second.vocabulary.index]
    return first.vocabulary.numbers(shared), second.vocabulary.numbers(shared)
