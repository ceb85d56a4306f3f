"""Making individuals."""

from collections.abc import Iterable

import numpy as np

from deap_wordle.encodings.spelling import spelled_tails
from deap_wordle.encodings.ties import move_ties, tie_count
from deap_wordle.encodings.wiring import wired_weights
from deap_wordle.game.words import Vocabulary
from deap_wordle.operators.context import random_stream
from deap_wordle.operators.individual import Genome
from deap_wordle.policy.model import Model
from deap_wordle.policy.network import TAIL, WEIGHTS, split_layers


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
    individual = container(wired_weights(whole).copy(), spelled_tails(known.letters), known)
    move_ties(individual, random_stream(rng).standard_normal(tie_count()))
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
    rng, weights = random_stream(rng), np.zeros(WEIGHTS, np.float32)
    for weight, _bias in split_layers(weights).values():
        weight[:] = rng.standard_normal(weight.shape, np.float32) * (2 / len(weight)) ** 0.5
    return container(weights, rng.normal(0, tail_deviation, (len(known), TAIL)), known)


def init_from_model(container: type[Genome], model: Model) -> Genome:
    """An unscored individual of class `container` that is a copy of `model`."""
    return container(model.weights.copy(), model.tails.copy(), model.vocabulary, model.traits)


def _vocabularies(
    words: Iterable[str] | Vocabulary, start_words: int | None
) -> tuple[Vocabulary, Vocabulary]:
    whole = words if isinstance(words, Vocabulary) else Vocabulary.of(words)
    return whole, whole if start_words is None else whole.first(start_words)
