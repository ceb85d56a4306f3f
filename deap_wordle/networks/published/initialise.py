"""Making individuals of the published network."""

from collections.abc import Iterable

import numpy as np

from deap_wordle.game.words import Vocabulary
from deap_wordle.networks.published.layers import TAIL
from deap_wordle.operators.context import random_stream
from deap_wordle.operators.encoding import choose_encoding
from deap_wordle.operators.individual import Genome
from deap_wordle.operators.initialise import init_encoded
from deap_wordle.operators.inject import set_flags
from deap_wordle.policy.registry import default_network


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
    return init_encoded(
        container, known, choose_encoding("tied", whole, default_network()), rng=rng
    )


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
    weights = default_network().draw(rng)
    individual = container(weights, rng.normal(0, tail_deviation, (len(known), TAIL)), known)
    set_flags(individual)
    return individual


def _vocabularies(
    words: Iterable[str] | Vocabulary, start_words: int | None
) -> tuple[Vocabulary, Vocabulary]:
    whole = words if isinstance(words, Vocabulary) else Vocabulary.of(words)
    return whole, whole if start_words is None else whole.first(start_words)
