"""Crossovers. Each changes both individuals in place and returns them.

Parents with different vocabularies cross only the tails of the words that both know.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from deap_wordle.game.words import Ints
from deap_wordle.operators.context import random_stream
from deap_wordle.operators.individual import Genome, share_provenance
from deap_wordle.policy.network import LAYERS, SPANS, TAIL, WEIGHTS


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
    """The published crossover: the parents swap whole blocks, each chosen independently.

    The large blocks are the encoder, the trunk with its head, and all the tails. The medium ones
    are each layer and each tail. The small ones are each neuron (its incoming weights and bias),
    and the part of each tail after a random cut.
    """
    rng = random_stream(rng)
    encoder, trunk, all_tails = rng.random(3) < large_pb
    swapped = np.empty(WEIGHTS, bool)
    for name, (_, neurons) in LAYERS.items():
        whole = rng.random() < medium_pb or (encoder if name.startswith("encoder") else trunk)
        swapped[SPANS[name]].reshape(-1, neurons)[:] = whole | (rng.random(neurons) < small_pb)
    _swap(first.weights, second.weights, swapped)

    mine, theirs = _shared_words(first, second)
    a, b = first.tails[mine], second.tails[theirs]
    cuts = np.where(rng.random(len(a)) < small_pb, rng.integers(1, TAIL, len(a)), TAIL)
    cuts[all_tails | (rng.random(len(a)) < medium_pb)] = 0
    _swap(a, b, np.arange(TAIL) >= cuts[:, None])
    first.tails[mine], second.tails[theirs] = a, b
    share_provenance(first, second)
    return first, second


def _swap(a: NDArray[Any], b: NDArray[Any], where: NDArray[np.bool_]) -> None:
    places = np.nonzero(where)
    a[places], b[places] = b[places], a[places]


def _shared_words(first: Genome, second: Genome) -> tuple[Ints | slice, Ints | slice]:
    if first.vocabulary == second.vocabulary:
        return slice(None), slice(None)
    shared = [word for word in first.words if word in second.vocabulary.index]
    return first.vocabulary.numbers(shared), second.vocabulary.numbers(shared)
