"""Mutations. Each changes the individual in place and returns it in a tuple."""

import numpy as np

from deap_wordle.operators.context import random_stream
from deap_wordle.operators.encoding import Genes
from deap_wordle.operators.individual import Genome


def mutate_genes(
    individual: Genome,
    *,
    indpb: float = 0.15,
    sigma: tuple[float, float] = (0.2, 1.5),
    rng: np.random.Generator | None = None,
) -> tuple[Genome]:
    """Step each gene, of any encoding, with probability `indpb`, and at least one.

    The steps are normal. Their deviation is drawn log-uniformly from the range `sigma`, once a
    call, so that some children explore while others refine.
    """
    individual.genes += gene_step(individual.encoding.size, indpb, sigma, random_stream(rng))
    return (individual,)


def gene_step(
    count: int, indpb: float, sigma: tuple[float, float], rng: np.random.Generator
) -> Genes:
    """The steps (count,) of `mutate_genes`."""
    chosen = rng.random(count) < indpb
    if not chosen.any():
        chosen[rng.integers(count)] = True
    deviation = np.exp(rng.uniform(*np.log(sigma)))
    return chosen * rng.normal(0, deviation, count)


def mutate_sparse(
    individual: Genome,
    *,
    indpb: float = 0.0001,
    sigma: float = 0.02,
    scale_tail_pb: float = 0.0,
    rng: np.random.Generator | None = None,
) -> tuple[Genome]:
    """The published mutation: each weight and tail value takes a normal step with `indpb`.

    With `scale_tail_pb`, each whole tail is also scaled by 1.02 or 0.98.
    """
    rng = random_stream(rng)
    for values in individual.weights, individual.tails.reshape(-1):
        places = rng.choice(len(values), rng.binomial(len(values), indpb), replace=False)
        values[places] += rng.normal(0, sigma, len(places))
    scaled = np.flatnonzero(rng.random(len(individual.tails)) < scale_tail_pb)
    individual.tails[scaled] *= rng.choice([0.98, 1.02], (len(scaled), 1))
    return (individual,)
