"""A model: a network, its weights, and one tail for each word that it can play."""

from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from deap_wordle.errors import InputError
from deap_wordle.game.rules import STANDARD, Rules
from deap_wordle.game.words import Ints, Vocabulary, clean_words
from deap_wordle.policy.boards import Boards
from deap_wordle.policy.network import Floats, Network, Weights, checked_latents
from deap_wordle.policy.registry import NetworkChoice, choose_network, default_network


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


class Genotype(NamedTuple):
    """Where a model's weights came from. They alone decide its play, and may have been edited."""

    #: The encoding's name, and the JSON values that rebuild it.
    encoding: str
    arguments: dict[str, Any]
    #: Shape (genes,).
    genes: NDArray[np.float64]


class Model:
    """A Wordle player.

    `weights` is a flat float32 array of shape (network.size,), and `tails` a float32 array of shape
    (words, network.tail_size). Operators may change either in place, or assign a new array. The
    network is by default the published one.
    """

    _weights: Weights
    _tails: Floats
    _genotype: Genotype | None = None

    def __init__(
        self,
        weights: ArrayLike | Weights,
        tails: ArrayLike,
        words: Iterable[str] | Vocabulary,
        traits: Traits = Traits(),
        genotype: Genotype | None = None,
        network: NetworkChoice | None = None,
    ) -> None:
        if not isinstance(words, Vocabulary):
            words = Vocabulary.of(words, rules=getattr(network, "rules", STANDARD))
        self.vocabulary, self.network = words, _network_for(words, network)
        self.weights = weights
        self.tails = tails
        self.traits = traits
        if genotype is not None:
            self._genotype = genotype
        self.check_shapes()

    @property
    def weights(self) -> Floats:
        """All the network's weights in one array: shape (network.size,)."""
        self._weights = weights = np.asarray(self.read_weights())
        return weights

    @weights.setter
    def weights(self, values: ArrayLike | Weights) -> None:
        self._settle()
        dense = not hasattr(values, "places")
        self._weights = np.require(values, np.float32, ["C", "W"]) if dense else values  # type: ignore[assignment]

    @property
    def tails(self) -> Floats:
        """The trainable part of each word's embedding: shape (words, network.tail_size)."""
        if not self.read_tails().flags.writeable:
            self._tails = self._tails.copy()
        return self._tails

    @tails.setter
    def tails(self, values: ArrayLike) -> None:
        self._settle()
        self._tails = np.require(values, np.float32, ["C", "W"])

    def read_weights(self) -> Weights:
        """The weights, which the network may have packed, for reading only."""
        self._settle()
        return self._weights

    def read_tails(self) -> Floats:
        """The tails, for reading only: other models may share the array."""
        self._settle()
        return self._tails

    def share_tails(self, tails: Floats | None = None) -> None:
        """Take these tails, or keep its own, as an array that is copied only when it is changed."""
        tails = self.read_tails() if tails is None else tails
        if tails.flags.writeable:
            tails = tails.copy()
            tails.flags.writeable = False
        self._tails = tails

    def _settle(self) -> None:
        """Called before the arrays are used. A genome brings them up to its genes here."""

    @property
    def genotype(self) -> Genotype | None:
        """The encoding and the genes, or None if the model has none."""
        return self._genotype

    @property
    def genes(self) -> Any:
        """A copy of the genes (genes,) that the model was bred with, or None."""
        return None if self._genotype is None else self._genotype.genes.copy()

    @property
    def guess_only(self) -> frozenset[str]:
        """Those of its words that are never the answer."""
        return self.vocabulary.guess_only

    @guess_only.setter
    def guess_only(self, words: Iterable[str]) -> None:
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
        """The length of its words, their alphabet and the turns allowed."""
        return self.vocabulary.rules

    @property
    def layers(self) -> dict[str, Any]:
        """Views of `weights`, by name. The published network's have a `weight` and a `bias`."""
        return self.network.layers(self.weights)

    def check_shapes(self) -> None:
        """Raise an error unless the arrays fit the network and the words."""
        for name, array, shape in (
            ("weights", self._weights, (self.network.size,)),
            ("tails", self._tails, (len(self.words), self.network.tail_size)),
        ):
            if isinstance(array, np.ndarray) and array.shape != shape:
                raise InputError(f"a model's {name} must have shape {shape}, not {array.shape}")

    def not_finite(self) -> str | None:
        """The first of its `genes`, `weights` and `tails` that holds a NaN or an infinity."""
        weights = getattr(self._weights, "values", self._weights)  # no genes are decoded for this
        held = {"genes": vars(self).get("_genes"), "weights": weights, "tails": self._tails}
        return next(
            (k for k, v in held.items() if v is not None and not np.isfinite(v).all()), None
        )

    def embeddings(self) -> Floats:
        """Each word's letter counts and then its tail, as a column: shape (latent size, words)."""
        self.check_shapes()
        return self.network.embeddings(self)

    def latents(self, boards: Boards) -> Floats:
        """The network's output on some boards: shape (boards, latent size)."""
        return checked_latents(self.network, self.read_weights(), boards)

    def sketch(self) -> Floats:
        """At most 256 values that keep the distances between the weights of models."""
        return self.network.sketch(self.read_weights())  # type: ignore[arg-type]

    def add_words(self, words: Iterable[str], tails: ArrayLike, guess_only: bool = False) -> None:
        """Put new words after the old ones, with their tails (words, network.tail_size)."""
        vocabulary = self.vocabulary.plus(words, guess_only=guess_only)
        shape = (len(vocabulary) - len(self.words), self.network.tail_size)
        if np.shape(tails) != shape:
            raise InputError(f"the new words need tails of shape {shape}, not {np.shape(tails)}")
        self.tails = np.concatenate([self.read_tails(), np.asarray(tails, np.float32)])
        self.vocabulary = vocabulary

    def copy(self) -> "Model":
        """A plain model that shares no array with this one."""
        weights, tails = self.read_weights().copy(), self.read_tails().copy()
        genotype = deepcopy(self.genotype)
        return Model(weights, tails, self.vocabulary, self.traits, genotype, self.network)

    def with_turns(self, turns: int) -> "Model":
        """A copy for games of so many turns."""
        model, rules = self.copy(), replace(self.rules, turns=turns)
        model.vocabulary = Vocabulary.of(self.words, self.guess_only, rules)
        model.network = _network_for(model.vocabulary, self.network)
        return model

    def view(self) -> "Model":
        """A plain model that shares this one's arrays, for reading only."""
        view = object.__new__(Model)
        view._weights, view._tails = self.read_weights(), self.read_tails()
        view.vocabulary, view.traits, view.network = self.vocabulary, self.traits, self.network
        return view

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Model)
            and self.vocabulary == other.vocabulary
            and self.network.key == other.network.key
            and self.traits.absent_letter == other.traits.absent_letter
            and np.array_equal(self.read_tails(), other.read_tails())
            and np.array_equal(np.asarray(self.read_weights()), np.asarray(other.read_weights()))
        )

    def __getstate__(self) -> dict[str, Any]:
        weights = self._packed(self.read_weights())
        return vars(self) | {"_weights": weights}

    def _packed(self, weights: Weights) -> Weights:
        return self.network.pack(weights) if isinstance(weights, np.ndarray) else weights

    def __setstate__(self, state: dict[str, Any]) -> None:
        weights = state["_weights"]  # an engine may hand it over in a read-only buffer
        self._restore(state | {"_weights": None if weights is None else weights.copy()})

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin, state = object.__new__(type(self)), self.__getstate__()
        memo[id(self)] = twin
        for name, value in state.items():
            if name == "_weights" and value is not None:
                state[name] = value.copy()
            elif name != "traits" and (name != "_tails" or value.flags.writeable):
                state[name] = deepcopy(value, memo)
        twin._restore(state)
        return twin

    def _restore(self, state: dict[str, Any]) -> None:
        vars(self).update(state)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self.words):,} words>"


def _network_for(words: Vocabulary, network: NetworkChoice | None) -> Network:
    """The network with these words' rules. It keeps its statistics if only the turns differ."""
    if not isinstance(network, Network) or not hasattr(network, "rules"):
        return choose_network(network, words) if network else default_network(words.rules)
    if (rules := words.rules) is network.rules or rules == network.rules:
        return network
    if replace(rules, turns=network.rules.turns) != network.rules:
        return choose_network(network, words)
    return network.bound(rules, network.statistics)
