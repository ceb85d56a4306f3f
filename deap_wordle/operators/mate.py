"""The crossover that suits any network. It changes both individuals in place and returns them.

Parents with different vocabularies cross only the tails of the words that both know.
"""

from typing import Any

import numpy as np

from deap_wordle.game.words import Ints
from deap_wordle.operators.context import random_stream
from deap_wordle.operators.encoding import Direct, are_alike
from deap_wordle.operators.individual import Genome, share_provenance
from deap_wordle.operators.sequence import GeneSequence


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
        mine, theirs = shared_words(first, second)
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
        if not (isinstance(a, np.ndarray) or isinstance(b, np.ndarray)) and _same(
            a.places, b.places
        ):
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


def _same(a: Ints, b: Ints) -> bool:
    return a is b or np.array_equal(a, b)


def _have_like_genes(first: Genome, second: Genome) -> bool:
    """Whether both have genes, beside their weights, that mean the same."""
    mine, theirs = (getattr(one, "encoding", Direct()) for one in (first, second))
    return not isinstance(mine, Direct) and are_alike(mine, theirs)


def shared_words(first: Genome, second: Genome) -> tuple[Ints, Ints]:
    """Where the words that both know stand in each: shapes (n,)."""
    if first.vocabulary == second.vocabulary:
        return np.arange(len(first.words)), np.arange(len(first.words))
    shared = [word for word in first.words if word in second.vocabulary.index]
    return first.vocabulary.numbers(shared), second.vocabulary.numbers(shared)
