"""The mutation along the `tied` encoding's ties."""

import numpy as np

from deap_wordle.networks.published.encodings.tied import Tied, move_ties, tie_count
from deap_wordle.networks.published.layers import check_published
from deap_wordle.operators.context import random_stream
from deap_wordle.operators.individual import Genome
from deap_wordle.operators.mutate import gene_step, mutate_genes
from deap_wordle.operators.sequence import GeneSequence


def mutate_tied(
    individual: Genome,
    *,
    indpb: float = 0.15,
    sigma: tuple[float, float] = (0.2, 1.5),
    rng: np.random.Generator | None = None,
) -> tuple[Genome]:
    """The steps of `mutate_genes`, along the `tied` encoding's ties, whatever its own is."""
    if not isinstance(getattr(individual, "encoding", None), Tied):
        check_published(individual, "mutate_tied", "use mutate_genes")
        move_ties(individual, gene_step(tie_count(), indpb, sigma, random_stream(rng)))
    elif isinstance(individual, GeneSequence):
        mutate_genes(individual, indpb=indpb, sigma=sigma, rng=rng)
    else:  # the weights move by themselves, which spares decoding them
        step = gene_step(len(individual.genes), indpb, sigma, random_stream(rng))
        move_ties(individual, step)
        individual.record_genes(individual.genes + step)
    return (individual,)
