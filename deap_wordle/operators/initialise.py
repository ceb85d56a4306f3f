"""Making individuals."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from deap_wordle.encodings.direct import Direct, he_normal
from deap_wordle.encodings.encoding import Encoding, decoded
from deap_wordle.encodings.registry import choose_encoding, rebuild_encoding
from deap_wordle.game.words import Vocabulary
from deap_wordle.operators.context import random_stream
from deap_wordle.operators.individual import Genome, checked_genes
from deap_wordle.operators.inject import mark_guess_only
from deap_wordle.operators.sequence import GeneSequence
from deap_wordle.policy.model import Model
from deap_wordle.policy.network import TAIL


def init_tied(
    container: type[Genome],
    words: Iterable[str] | Vocabulary,
    *,
    start_words: int | None = None,
    rng: np.random.Generator | None = None,
) -> Genome:
    """An individual with the letter-tied wiring for `words`, and standard normal tied values.

    It is of class `container`, and knows the first `start_words` words, or all.
    """
    whole, known = _vocabularies(words, start_words)
    return init_encoded(container, known, choose_encoding("tied", whole), rng=rng)


def init_encoded(
    container: type[Genome],
    words: Iterable[str] | Vocabulary,
    encoding: Encoding,
    *,
    start_words: int | None = None,
    rng: np.random.Generator | None = None,
) -> Genome:
    """An individual with the genes that `encoding` draws for a founder."""
    _, known = _vocabularies(words, start_words)
    return init_from_genes(container, known, encoding, encoding.draw(random_stream(rng)))


def init_from_genes(
    container: type[Genome], words: Vocabulary, encoding: Encoding, genes: ArrayLike
) -> Genome:
    """An unscored individual with a copy of these genes (size,), which knows `words`."""
    genes, tails = checked_genes(encoding, genes), encoding.tails(words)
    individual = container(decoded(encoding, genes).copy(), np.array(tails), words)  # type: ignore[arg-type]
    if (step := encoding.tail_step(genes, words)) is not None:
        individual.tails += step
    elif isinstance(individual, GeneSequence):
        individual.share_tails(np.asarray(tails, np.float32))
    mark_guess_only(individual)
    individual.record_genes(genes, encoding)
    if isinstance(individual, GeneSequence):
        individual.drop_weights()
    return individual


def init_he_normal(
    container: type[Genome],
    words: Iterable[str] | Vocabulary,
    *,
    start_words: int | None = None,
    tail_deviation: float = 0.05,
    rng: np.random.Generator | None = None,
) -> Genome:
    """The published start: He-normal weights, zero biases and small normal tails."""
    _, known = _vocabularies(words, start_words)
    rng = random_stream(rng)
    individual = container(he_normal(rng), rng.normal(0, tail_deviation, (len(known), TAIL)), known)
    mark_guess_only(individual)
    return individual


def init_from_model(container: type[Genome], encoding: Encoding, model: Model) -> Genome:
    """An unscored individual of class `container` that plays as `model` does.

    It keeps the model's genes if they are of this encoding. If not, its genes are zero, and its
    weights count as edits to theirs.
    """
    plain = model.copy()
    individual = container(plain.read_weights(), plain.tails, plain.vocabulary, plain.traits)  # type: ignore[arg-type]
    if isinstance(encoding, Direct):
        return individual
    genes, saved = np.zeros(encoding.size), plain.genotype
    if saved and saved.encoding == encoding.name:
        own = rebuild_encoding(saved.encoding, saved.arguments, encoding)  # of its own word list
        if own and own.size < encoding.size:
            own = own.with_price()
        if own and own.size == encoding.size:
            encoding = own
        genes[: len(saved.genes)] = saved.genes[: len(genes)]
    individual.record_genes(genes, encoding)
    return individual


def _vocabularies(
    words: Iterable[str] | Vocabulary, start_words: int | None
) -> tuple[Vocabulary, Vocabulary]:
    whole = words if isinstance(words, Vocabulary) else Vocabulary.of(words)
    return whole, whole if start_words is None else whole.first(start_words)
