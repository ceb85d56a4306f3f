"""The crossover and the mutations that suit any network. Each changes individuals in place."""

from typing import Any

import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.operators.context import random_stream
from deap_wordle.operators.genome import Genome, Stored, note_variation
from deap_wordle.typing import Doubles, Ints, Rng


def mate_blend(
    first: Genome,
    second: Genome,
    *,
    share: tuple[float, float] = (0.1, 0.7),
    rng: Rng | None = None,
) -> tuple[Genome, Genome]:
    """Move each parent toward the other, along the line between them.

    One share of the way is drawn uniformly from the range `share`. Below zero, they move apart.
    Parents with different vocabularies cross only the tails of the words that both know.
    """
    amount = np.float32(random_stream(rng).uniform(*share))
    pair = (first, second)

    def blend(a: Any, b: Any) -> tuple[Any, Any]:
        if a is b:  # and so clones go on sharing it
            return a, b
        move = (b - a) * amount
        return a + move, b - move

    kinds = [(one.encoding.name, _size(one)) for one in pair if isinstance(one, Genome)]
    alike = len(kinds) == 2 and kinds[0] == kinds[1]
    if not (alike and first.vocabulary == second.vocabulary) or any(
        one.stored.weights is not None for one in pair
    ):
        weights = blend(np.asarray(first.read_weights()), np.asarray(second.read_weights()))
        a = first.read_tails().copy()
        b = second.read_tails().copy()
        mine, theirs = shared_words(first, second)
        a[mine], b[theirs] = blend(a[mine], b[theirs])
        if alike:
            first.genes, second.genes = blend(first.genes, second.genes)
        first.weights, second.weights = weights
        first.tails = a
        second.tails = b
    else:
        if first.stored is not second.stored:
            genes = blend(first.stored.genes, second.stored.genes)
            tails = blend(first.stored.tails, second.stored.tails)
            for one, own_genes, own_tails in zip(pair, genes, tails, strict=True):
                own_tails.flags.writeable = False
                one.stored = Stored(own_genes, None, own_tails)
        first.genes, second.genes = blend(first.genes, second.genes)
    note_variation("mate_blend", *pair)
    return pair


def shared_words(first: Genome, second: Genome) -> tuple[Ints, Ints]:
    """Where the words that both know stand in each: shapes (n,)."""
    shared = [word for word in first.words if word in second.vocabulary.index]
    return first.vocabulary.numbers(shared), second.vocabulary.numbers(shared)


def _size(individual: Genome) -> int:
    if not individual.encoding.size:
        raise InputError(
            "our mate and mutate need a fixed number of real genes: register operators that suit "
            "yours, such as gp.cxOnePoint and gp.mutUniform for a tree"
        )
    return individual.encoding.size


def mutate_genes(
    individual: Genome,
    *,
    indpb: float = 0.15,
    sigma: tuple[float, float] = (0.2, 1.5),
    rng: Rng | None = None,
) -> tuple[Genome]:
    """Step each gene, of any encoding, with probability `indpb`, and at least one.

    The steps are normal. Their deviation is drawn log-uniformly from the range `sigma`, once a
    call, so that some children explore while others refine.
    """
    individual.genes += gene_step(_size(individual), indpb, sigma, random_stream(rng))
    note_variation("mutate_genes", individual)
    return (individual,)


def gene_step(count: int, indpb: float, sigma: tuple[float, float], rng: Rng) -> Doubles:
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
    rng: Rng | None = None,
) -> tuple[Genome]:
    """The published mutation: each weight and tail value takes a normal step with `indpb`.

    With `scale_tail_pb`, each whole tail is also scaled by 1.02 or 0.98.
    """
    rng = random_stream(rng)
    tails = individual.read_tails().copy()
    for values in individual.weights, tails.reshape(-1):
        places = rng.choice(len(values), rng.binomial(len(values), indpb), replace=False)
        values[places] += rng.normal(0, sigma, len(places))
    scaled = np.flatnonzero(rng.random(len(tails)) < scale_tail_pb)
    tails[scaled] *= rng.choice([0.98, 1.02], (len(scaled), 1))
    individual.tails = tails
    note_variation("mutate_sparse", individual)
    return (individual,)
