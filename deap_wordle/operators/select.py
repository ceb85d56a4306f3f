"""Selection."""

from collections.abc import Sequence
from math import isnan

import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.operators.context import random_stream
from deap_wordle.operators.individual import Genome


def select_ranked(
    individuals: Sequence[Genome],
    k: int,
    *,
    pressure: float = 2.0,
    rng: np.random.Generator | None = None,
) -> list[Genome]:
    """Draw `k` individuals with weight `1 / rank**pressure`, where the best has rank 1.

    They come in pairs of two different individuals, so that mates differ. Equals are ranked at
    random. The published pressure is 0.5.
    """
    if k == 0:
        return []
    if not individuals:
        raise InputError("there are no individuals to select from")
    if any(isnan(value) for individual in individuals for value in individual.fitness.wvalues):
        raise InputError("a fitness is NaN, which cannot be ranked")
    rng = random_stream(rng)
    ranked = [individuals[i] for i in rng.permutation(len(individuals))]
    ranked.sort(key=lambda individual: individual.fitness.wvalues, reverse=True)
    log_weights = -pressure * np.log(np.arange(1, len(ranked) + 1))
    chosen: list[Genome] = []
    while len(chosen) < k:
        # The top two after Gumbel noise are a weighted draw without replacement.
        pair = np.argsort(-log_weights - rng.gumbel(size=len(ranked)))[:2]
        chosen += [ranked[rank] for rank in pair]
    return chosen[:k]
