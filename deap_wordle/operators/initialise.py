"""Making individuals."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.game.words import Vocabulary
from deap_wordle.operators.context import global_generators_seeded, random_stream
from deap_wordle.operators.encoding import Direct, Encoding, rebuild_encoding
from deap_wordle.operators.genome import Genome, individual_class
from deap_wordle.operators.inject import set_flags
from deap_wordle.policy.model import Model, Traits
from deap_wordle.typing import Function, Rng


@dataclass(frozen=True)
class Founders:
    """Makes a toolbox's unscored individuals. A `container` is a `creator` class of your own."""

    weights: tuple[float, ...]  # of the fitness
    encoding: Encoding
    words: Vocabulary  # the first ones
    traits: Traits
    rng: Rng
    #: What draws founders: an encoding, or a function such as `init_he_normal`.
    source: Encoding | Function

    def draw(self, container: type[Genome] | None = None) -> Genome:
        """A new individual, drawn at random."""
        rng = random_stream(self.rng)
        if isinstance(self.source, Encoding):
            # A user's `draw` may call DEAP's own generators of trees.
            with global_generators_seeded(int(rng.spawn(1)[0].integers(2**63))):
                genes = self.source.draw(rng)
            drawn = replace(self, encoding=self.source).from_genes(genes, container)
        else:
            drawn = self.source(individual_class(), self.words, rng=rng)
            drawn.traits = self.traits
        return drawn if self.source is self.encoding else self.from_model(drawn, container)

    def from_genes(self, genes: Any, container: type[Genome] | None = None) -> Genome:
        """An individual with a copy of these genes."""
        encoding = self.encoding
        # The encoding's tails are those of genes at zero, so all founders share them.
        start = np.zeros(encoding.size) if encoding.size else genes
        tails = encoding.tails(self.words)
        individual = self._new(container, None, tails, self.words, self.traits, encoding, start)
        individual.genes = genes
        set_flags(individual)
        return individual

    def from_model(self, model: Model, container: type[Genome] | None = None) -> Genome:
        """An individual that plays as `model` does, in the toolbox's game.

        It keeps the model's genes if they are of this encoding. If not, its genes are zero, and its
        weights count as edits to theirs.
        """
        encoding = self.encoding
        rules = self.words.rules
        if model.network.key[:2] != encoding.network.key[:2]:
            raise InputError(
                "the model's network is {} with {}, and this run's is {} with {}: give the preset "
                "or the network that bred it".format(*model.network.key[:2], *encoding.network.key)
            )
        if rules.with_letters(model.rules) != rules:
            raise InputError(
                f"the model plays {model.rules.word_form}, and this run {rules.word_form}: give "
                "the model's length and alphabet, or adapt it first"
            )
        plain = model.with_rules(rules)
        genes: Any = np.zeros(encoding.size)
        saved = plain.genotype if plain.genotype and plain.genotype[0] == encoding.name else None
        if isinstance(encoding, Direct):
            genes = plain.weights
        elif not encoding.size:
            if not saved:
                raise InputError(f"the model has no genes of the encoding {encoding.name}")
            genes = encoding.from_plain(saved.genes)
        elif saved:
            own = rebuild_encoding(saved.encoding, saved.arguments, encoding)  # of its word list
            if own and own.size < encoding.size:
                own = own.with_price()
            if own and own.size == encoding.size:
                encoding = own
            genes[: len(saved.genes)] = saved.genes[: len(genes)]
        traits = replace(plain.traits, hard=self.traits.hard, games=self.traits.games)
        parts = plain.weights, plain.tails, plain.vocabulary, traits
        return self._new(container, *parts, encoding, genes)

    def _new(self, container: type[Genome] | None, *parts: Any) -> Genome:
        *model, encoding, genes = parts
        container = container or individual_class(self.weights)
        return container(*model, network=self.encoding.network, encoding=encoding, genes=genes)
