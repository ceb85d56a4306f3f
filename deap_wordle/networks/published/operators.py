"""The operators that only the published network can use."""

from typing import Any

from deap_wordle.game.words import Vocabulary
from deap_wordle.networks.published.layers import LAYERS, SPANS, TAIL, check_published
from deap_wordle.networks.published.tied import GENES, Tied, move_ties
from deap_wordle.operators.context import random_stream
from deap_wordle.operators.genome import Genome, note_variation
from deap_wordle.operators.inject import set_flags
from deap_wordle.operators.variation import gene_step, shared_words
from deap_wordle.policy.network import default_network
from deap_wordle.typing import Rng, Words


def init_he_normal(
    container: type[Genome],
    words: Words | Vocabulary,
    *,
    start_words: int | None = None,
    tail_deviation: float = 0.05,
    rng: Rng | None = None,
) -> Genome:
    """The published start: He-normal weights, zero biases and small normal tails.

    It is of class `container`, and knows the first `start_words` words, or all.
    """
    known = words if isinstance(words, Vocabulary) else Vocabulary.of(words)
    known = known.first(start_words or len(known))
    rng = random_stream(rng)
    weights = default_network().draw(rng)
    individual = container(weights, rng.normal(0, tail_deviation, (len(known), TAIL)), known)
    set_flags(individual)
    return individual


def mutate_tied(
    individual: Genome,
    *,
    indpb: float = 0.15,
    sigma: tuple[float, float] = (0.2, 1.5),
    rng: Rng | None = None,
) -> tuple[Genome]:
    """The steps of `mutate_genes`, along the `tied` encoding's ties, whatever its own is."""
    if isinstance(getattr(individual, "encoding", None), Tied):
        individual.genes += gene_step(len(individual), indpb, sigma, random_stream(rng))
    else:
        check_published(individual, "mutate_tied", "use mutate_genes")
        move_ties(individual, gene_step(GENES, indpb, sigma, random_stream(rng)))
    note_variation("mutate_tied", individual)
    return (individual,)


def mate_published(
    first: Genome,
    second: Genome,
    *,
    large_pb: float = 0.02,
    medium_pb: float = 0.01,
    small_pb: float = 0.005,
    rng: Rng | None = None,
) -> tuple[Genome, Genome]:
    """The published crossover, in which every block has its own chance to be swapped.

    The encoder, the trunk with its head, and all the tails each have `large_pb`. Each of the five
    layers, and one random tail, has `medium_pb`. A neuron of each layer (its incoming weights and
    bias), and one tail from a random cut on, has `small_pb`.
    """
    check_published(first, "mate_published", "use mate_blend")
    rng = random_stream(rng)
    mine, theirs = shared_words(first, second)

    def swap(part: str, here: Any, there: Any) -> None:
        a = getattr(first, part)
        b = getattr(second, part)
        a[here], b[there] = b[there].copy(), a[here].copy()

    trunk_start = SPANS["trunk_first"].start
    for block in slice(trunk_start), slice(trunk_start, None):
        if rng.random() < large_pb:
            swap("weights", block, block)
    if rng.random() < large_pb:
        swap("tails", mine, theirs)
    for small, probability in (False, medium_pb), (True, small_pb):
        for name, (_, neurons) in LAYERS.items():
            if rng.random() < probability:
                block = SPANS[name]
                if small:
                    block = slice(block.start + rng.integers(neurons), block.stop, neurons)
                swap("weights", block, block)
        if len(mine) and rng.random() < probability:
            word = rng.integers(len(mine))
            end = slice(rng.integers(1, TAIL) if small else 0, None)
            swap("tails", (mine[word], end), (theirs[word], end))
    note_variation("mate_published", first, second)
    return first, second
