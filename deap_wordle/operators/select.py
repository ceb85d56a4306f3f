"""Selection."""

from math import isnan

import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.operators.context import random_stream
from deap_wordle.operators.genome import Individuals, Population
from deap_wordle.typing import Doubles, Rng


def best_first(individuals: Individuals) -> Population:
    """Sorted by fitness. Equals keep their order, and the unscored come last."""
    return sorted(individuals, key=lambda one: one.fitness.wvalues, reverse=True)


def select_ranked(
    individuals: Individuals,
    k: int,
    *,
    pressure: float = 2.0,
    rng: Rng | None = None,
) -> Population:
    """Draw `k` individuals with weight `1 / rank**pressure`, where the best has rank 1.

    They come in pairs of two different individuals, so that mates differ. Equals are ranked at
    random.
    """
    return _draw_pairs(individuals, k, -pressure * _log_ranks(individuals), rng)


def select_sqrt_rank(individuals: Individuals, k: int, *, rng: Rng | None = None) -> Population:
    """The published selection: pairs as above, with weight √rank, where the worst has rank 1."""
    return _draw_pairs(individuals, k, _log_ranks(individuals)[::-1] / 2, rng)


def select_roulette(
    individuals: Individuals,
    k: int,
    *,
    floor: float = 1e-6,
    rng: Rng | None = None,
) -> Population:
    """The earlier published selection: by the first fitness value, counted as at least `floor`."""
    _check(individuals)
    weights = np.maximum([individual.fitness.wvalues[0] for individual in individuals], floor)
    drawn = random_stream(rng).choice(len(individuals), k, p=weights / weights.sum())
    return [individuals[i] for i in drawn]


def _log_ranks(individuals: Individuals) -> Doubles:
    return np.log1p(range(len(individuals)))


def _draw_pairs(
    individuals: Individuals,
    k: int,
    logs: Doubles,
    rng: Rng | None,
) -> Population:
    """`logs` (individuals,) are those of the weights, from the best to the worst."""
    _check(individuals)
    rng = random_stream(rng)
    ranked = best_first([individuals[i] for i in rng.permutation(len(individuals))])
    chosen: Population = []
    while len(chosen) < k:
        # The top two after Gumbel noise are a weighted draw without replacement.
        chosen += [ranked[rank] for rank in np.argsort(-logs - rng.gumbel(size=len(logs)))[:2]]
    return chosen[:k]


def _check(individuals: Individuals) -> None:
    if not individuals or any(isnan(sum(one.fitness.wvalues)) for one in individuals):
        raise InputError("selection needs one or more individuals, and no fitness that is NaN")
