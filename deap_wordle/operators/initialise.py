"""Making individuals."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from deap_wordle.errors import InputError
from deap_wordle.game.rules import Rules
from deap_wordle.game.words import Vocabulary
from deap_wordle.operators.context import random_stream
from deap_wordle.operators.encoding import Direct, Encoding, decoded, rebuild_encoding
from deap_wordle.operators.individual import Genome, checked_genes
from deap_wordle.operators.inject import set_flags
from deap_wordle.operators.sequence import GeneSequence
from deap_wordle.policy.model import Model
from deap_wordle.policy.network import Network


def init_encoded(
    container: type[Genome],
    words: Vocabulary,
    encoding: Encoding,
    *,
    rng: np.random.Generator | None = None,
) -> Genome:
    """An individual with the genes that `encoding` draws for a founder."""
    return init_from_genes(container, words, encoding, encoding.draw(random_stream(rng)))


def init_from_genes(
    container: type[Genome], words: Vocabulary, encoding: Encoding, genes: ArrayLike
) -> Genome:
    """An unscored individual with a copy of these genes (size,), which knows `words`."""
    genes, tails = checked_genes(encoding, genes), encoding.tails(words)
    individual = container(
        decoded(encoding, genes).copy(), np.array(tails), words, network=encoding.network
    )
    if (step := encoding.tail_step(genes, words)) is not None:
        individual.tails += step
    elif isinstance(individual, GeneSequence):
        individual.share_tails(np.asarray(tails, np.float32))
    set_flags(individual)
    individual.record_genes(genes, encoding)
    if isinstance(individual, GeneSequence):
        individual.drop_weights()
    return individual


def init_from_model(
    container: type[Genome], encoding: Encoding, model: Model, rules: Rules | None = None
) -> Genome:
    """An unscored individual of class `container` that plays as `model` does.

    It keeps the model's genes if they are of this encoding. If not, its genes are zero, and its
    weights count as edits to theirs. It takes the turns of `rules`, and the statistics of the
    encoding's network.
    """
    rules, network = rules or model.rules, encoding.network
    if model.network.key[:2] != network.key[:2]:
        raise InputError(
            f"the model's network is {_in_full(model.network)}, and this run's is "
            f"{_in_full(network)}: give the preset or the network that bred the model"
        )
    if replace(model.rules, turns=rules.turns) != rules:
        raise InputError(
            f"the model plays {model.rules.word_form}, and this run {rules.word_form}: give the "
            "model's length and alphabet, or adapt it first"
        )
    plain = model.copy() if model.rules == rules else model.with_turns(rules.turns)
    individual = container(
        plain.read_weights(), plain.tails, plain.vocabulary, plain.traits, network=network
    )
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


def _in_full(network: Network) -> str:
    return f"{network.name} with {network.arguments}" if network.arguments else network.name
