"""A model: a network, its weights, and one tail for each word that it can play."""

from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from deap_wordle.errors import InputError
from deap_wordle.game.rules import STANDARD, Rules
from deap_wordle.game.words import Vocabulary, clean_words
from deap_wordle.policy.games import Boards
from deap_wordle.policy.network import (
    Network,
    NetworkChoice,
    checked_latents,
    choose_network,
    default_network,
)
from deap_wordle.typing import Floats, Ints, Values, Words


@dataclass(frozen=True)
class Traits:
    """What a model file holds beside the weights, the words and the tails."""

    #: An embedding's value for a letter that its word lacks.
    absent_letter: float = -1.0
    #: The injection method and the hint boards that `teach` uses by default.
    injection: str = "calibrated"
    hints: str = "rotations"
    #: Whether it was trained with gradients.
    gradients: bool = False
    #: Whether it was trained in hard mode.
    hard: bool = False
    #: The games in its toolbox's sample, or 0 for three a word.
    games: int = 128


class Genotype(NamedTuple):
    """Where a model's weights came from. They alone decide its play, and may have been edited."""

    #: The encoding's name, and the JSON values that rebuild it.
    encoding: str
    arguments: Values
    #: Shape (genes,). If their number is not fixed, what the encoding's `to_plain` gives.
    genes: Any


class Model:
    """A player: a plain value that holds its weights, its words and their tails.

    Operators may change `weights` and `tails` in place, or assign new arrays. The network is by
    default the published one.
    """

    #: Float32 of shape (network.size,). If that size is None, whatever the network takes.
    weights: Floats
    #: The trainable part of each word's embedding: float32 of shape (words, network.tail_size).
    tails: Floats
    #: The encoding and the genes that it was bred with, or None.
    genotype: Genotype | None = None

    def __init__(
        self,
        weights: Any,
        tails: Any,
        words: Words | Vocabulary,
        traits: Traits = Traits(),
        genotype: Genotype | None = None,
        network: NetworkChoice | None = None,
    ) -> None:
        self.vocabulary, self.network = words_and_network(words, network)
        self.weights, self.tails, self.traits, self.genotype = weights, tails, traits, genotype
        self.check_shapes()

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "tails" or (name == "weights" and self.network.size):
            value = np.require(value, np.float32, ["C", "W"])
        object.__setattr__(self, name, value)

    def read_weights(self) -> Any:
        """The weights, which the network may have packed, for reading only."""
        return self.weights

    def read_tails(self) -> Floats:
        """The tails, for reading only: other models may share the array."""
        return self.tails

    @property
    def genes(self) -> Any:
        """A copy of the genes that the model was bred with, or None."""
        return self.genotype and deepcopy(self.genotype.genes)

    @property
    def guess_only(self) -> frozenset[str]:
        """Those of its words that are never the answer."""
        return self.vocabulary.guess_only

    @guess_only.setter
    def guess_only(self, words: Words) -> None:
        self.vocabulary = Vocabulary.of(self.words, clean_words(words, self.rules), self.rules)

    @property
    def answers(self) -> Ints:
        """Where the other words stand in `words`: shape (answers,)."""
        return self.vocabulary.answers

    @property
    def words(self) -> tuple[str, ...]:
        """The words that the model can play, in the order of its tails."""
        return self.vocabulary.words

    @property
    def rules(self) -> Rules:
        """The game that it plays."""
        return self.vocabulary.rules

    @property
    def layers(self) -> Values:
        """Views of `weights`, by name. The published network's have a `weight` and a `bias`."""
        return self.network.layers(self.weights)

    def check_shapes(self) -> None:
        """Raise an error unless the arrays fit the network and the words."""
        for name, array, shape in (
            ("weights", self.read_weights(), (self.network.size,)),
            ("tails", self.read_tails(), (len(self.words), self.network.tail_size)),
        ):
            if isinstance(array, np.ndarray) and array.shape != shape:
                raise InputError(f"a model's {name} must have shape {shape}, not {array.shape}")

    def embeddings(self) -> Floats:
        """Each word's letter counts and then its tail, as a column: shape (latent size, words)."""
        self.check_shapes()
        return self.network.embeddings(self)

    def latents(self, boards: Boards) -> Floats:
        """The network's output on some boards: shape (boards, latent size)."""
        return checked_latents(self.network, self.read_weights(), boards)

    def sketch(self) -> Floats:
        """At most 256 values that keep the distances between the weights of models."""
        return self.network.sketch(self.read_weights())

    def add_words(self, words: Words, tails: ArrayLike, guess_only: bool = False) -> None:
        """Put new words after the old ones, with their tails (words, network.tail_size)."""
        vocabulary = self.vocabulary.plus(words, guess_only=guess_only)
        shape = (len(vocabulary) - len(self.words), self.network.tail_size)
        if np.shape(tails) != shape:
            raise InputError(f"the new words need tails of shape {shape}, not {np.shape(tails)}")
        self.tails = np.concatenate([self.read_tails(), tails], dtype=np.float32)
        self.vocabulary = vocabulary

    def copy(self) -> "Model":
        """A plain model that shares no array with this one."""
        return self.with_rules(self.rules)

    def with_turns(self, turns: int) -> "Model":
        """A copy for games of so many turns."""
        return self.with_rules(replace(self.rules, turns=turns))

    def with_rules(self, rules: Rules) -> "Model":
        """A copy for the turns, boards and marking of `rules`. It keeps its words."""
        words = self.vocabulary
        if rules != self.rules:
            words = Vocabulary.of(self.words, self.guess_only, rules.with_letters(self.rules))
        weights, tails, genotype = deepcopy((self.read_weights(), self.read_tails(), self.genotype))
        return Model(weights, tails, words, self.traits, genotype, self.network)

    def view(self) -> "Model":
        """A plain model that shares this one's arrays, for reading only."""
        view = object.__new__(Model)
        vars(view).update(weights=self.read_weights(), tails=self.read_tails())
        view.vocabulary, view.traits, view.network = self.vocabulary, self.traits, self.network
        return view

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Model):
            return False
        mine = self.read_weights()
        theirs = other.read_weights()
        return bool(
            self.vocabulary == other.vocabulary
            and self.network.key == other.network.key
            and self.traits.absent_letter == other.traits.absent_letter
            and (np.array_equal(mine, theirs) if self.network.size else mine == theirs)
            and np.array_equal(self.read_tails(), other.read_tails())
        )

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self.words):,} words>"


def words_and_network(
    words: Words | Vocabulary, network: NetworkChoice | None
) -> tuple[Vocabulary, Network]:
    """A vocabulary, and the network with its rules. That keeps its statistics of the letters."""
    if not isinstance(words, Vocabulary):
        words = Vocabulary.of(words, rules=getattr(network, "rules", STANDARD))
    if network is None:
        return words, default_network(words.rules)
    if isinstance(network, Network) and hasattr(network, "rules"):
        if network.rules == words.rules:
            return words, network
        if words.rules.with_letters(network.rules) == words.rules:
            return words, network.bound(words.rules, network.statistics)
    return words, choose_network(network, words)
