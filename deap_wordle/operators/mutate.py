"""Mutations. Each changes the individual in place and returns it in a tuple."""

import numpy as np

from deap_wordle.encodings.encoding import Genes
from deap_wordle.encodings.tied import Tied, move_ties, tie_count
from deap_wordle.operators.context import random_stream
from deap_wordle.operators.individual import Genome
from deap_wordle.operators.sequence import GeneSequence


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
    individual.genes += _step(individual.encoding.size, indpb, sigma, random_stream(rng))
    return (individual,)


def mutate_tied(
    individual: Genome,
    *,
    indpb: float = 0.15,
    sigma: tuple[float, float] = (0.2, 1.5),
    rng: np.random.Generator | None = None,
) -> tuple[Genome]:
    """The same steps, along the ties of the `tied` encoding, whatever the individual's own is."""
    if not isinstance(getattr(individual, "encoding", None), Tied):
        move_ties(individual, _step(tie_count(), indpb, sigma, random_stream(rng)))
    elif isinstance(individual, GeneSequence):
        mutate_genes(individual, indpb=indpb, sigma=sigma, rng=rng)
    else:  # the weights move by themselves, which spares decoding them
        move_ties(
            individual, step := _step(len(individual.genes), indpb, sigma, random_stream(rng))
        )
        individual.record_genes(individual.genes + step)
    return (individual,)


def _step(count: int, indpb: float, sigma: tuple[float, float], rng: np.random.Generator) -> Genes:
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
