"""A model: the network's weights and one tail for each word that it can play."""

from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from deap_wordle.errors import InputError
from deap_wordle.game.words import ALPHABET, Ints, Vocabulary, clean_words
from deap_wordle.policy.network import LATENT, TAIL, WEIGHTS, Floats, Layer, split_layers
from deap_wordle.policy.sparse import Sparse, Weights, to_dense, to_sparse

_SHARED = ("traits", "vocabulary", "encoding")  # they never change, so a clone needs no copy


@dataclass(frozen=True)
class Traits:
    """What a model file holds beside the weights, the words and the tails."""

    #: An embedding's value for a letter that its word lacks.
    absent_letter: float = -1.0
    #: The injection method and the hint grids that `teach` uses by default.
    injection: str = "calibrated"
    hints: str = "rotations"
    #: Whether gradient steps had a part in the weights.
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

    `weights` is a flat float32 array of shape (150272,), and `tails` a float32 array of shape
    (words, 38). Operators may change either in place, or assign a new array.
    """

    _weights: Weights
    _tails: Floats
    _genotype: Genotype | None = None

    def __init__(
        self,
        weights: ArrayLike,
        tails: ArrayLike,
        words: Iterable[str] | Vocabulary,
        traits: Traits = Traits(),
        genotype: Genotype | None = None,
    ) -> None:
        self.vocabulary = words if isinstance(words, Vocabulary) else Vocabulary.of(words)
        self.weights = weights
        self.tails = tails
        self.traits = traits
        if genotype is not None:
            self._genotype = genotype
        self.check_shapes()

    @property
    def weights(self) -> Floats:
        """Every layer's weights and biases in one array: shape (150272,)."""
        self._weights = weights = to_dense(self.read_weights())
        return weights

    @weights.setter
    def weights(self, values: ArrayLike | Sparse) -> None:
        self._settle()
        dense = not isinstance(values, Sparse)
        self._weights = np.require(values, np.float32, ["C", "W"]) if dense else values  # type: ignore[assignment]

    @property
    def tails(self) -> Floats:
        """The trainable part of each word's embedding: shape (words, 38)."""
        if not self.read_tails().flags.writeable:
            self._tails = self._tails.copy()
        return self._tails

    @tails.setter
    def tails(self, values: ArrayLike) -> None:
        self._settle()
        self._tails = np.require(values, np.float32, ["C", "W"])

    def read_weights(self) -> Weights:
        """The weights in whatever form is at hand, for reading only."""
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
        self.vocabulary = Vocabulary.of(self.words, clean_words(words))

    @property
    def answers(self) -> Ints:
        """Where the other words stand in `words`: shape (answers,)."""
        return self.vocabulary.answers

    @property
    def words(self) -> tuple[str, ...]:
        """The words that the model can play, in the order of its tails."""
        return self.vocabulary.words

    @property
    def layers(self) -> dict[str, Layer]:
        """Each layer's `weight` (inputs, outputs) and `bias` (outputs,), as views of `weights`."""
        return split_layers(self.weights)

    def check_shapes(self) -> None:
        """Raise an error unless the arrays fit the network and the words."""
        for name, array, shape in (
            ("weights", self._weights, (WEIGHTS,)),
            ("tails", self._tails, (len(self.words), TAIL)),
        ):
            if isinstance(array, np.ndarray) and array.shape != shape:
                raise InputError(f"a model's {name} must have shape {shape}, not {array.shape}")

    def embeddings(self) -> Floats:
        """Each word's letter counts and then its tail, as a column: shape (64, words)."""
        self.check_shapes()
        embeddings = np.empty((LATENT, len(self.words)), np.float32)
        embeddings[:ALPHABET] = letter_counts(self.vocabulary, self.traits.absent_letter)
        embeddings[ALPHABET:] = self.read_tails().T
        return embeddings

    def add_words(self, words: Iterable[str], tails: ArrayLike, guess_only: bool = False) -> None:
        """Put new words after the old ones, with their tails of shape (words, 38)."""
        vocabulary = self.vocabulary.plus(words, guess_only=guess_only)
        shape = (len(vocabulary) - len(self.words), TAIL)
        if np.shape(tails) != shape:
            raise InputError(f"the new words need tails of shape {shape}, not {np.shape(tails)}")
        self.tails = np.concatenate([self.read_tails(), np.asarray(tails, np.float32)])
        self.vocabulary = vocabulary

    def copy(self) -> "Model":
        """A plain model that shares no array with this one."""
        weights, tails = self.read_weights().copy(), self.read_tails().copy()
        return Model(weights, tails, self.vocabulary, self.traits, deepcopy(self.genotype))  # type: ignore[arg-type]

    def view(self) -> "Model":
        """A plain model that shares this one's arrays, for reading only."""
        view = object.__new__(Model)
        view._weights, view._tails = self.read_weights(), self.read_tails()
        view.vocabulary, view.traits = self.vocabulary, self.traits
        return view

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Model)
            and self.vocabulary == other.vocabulary
            and self.traits.absent_letter == other.traits.absent_letter
            and np.array_equal(self.read_tails(), other.read_tails())
            and np.array_equal(to_dense(self.read_weights()), to_dense(other.read_weights()))
        )

    def __getstate__(self) -> dict[str, Any]:
        weights = to_sparse(self.read_weights())
        return vars(self) | {"_weights": weights}

    def __setstate__(self, state: dict[str, Any]) -> None:
        weights = state["_weights"]  # an engine may hand it over in a read-only buffer
        self._restore(state | {"_weights": None if weights is None else weights.copy()})

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin, state = object.__new__(type(self)), self.__getstate__()
        memo[id(self)] = twin
        for name, value in state.items():
            if isinstance(value, Sparse):
                state[name] = value.copy()
            elif name not in _SHARED and (name != "_tails" or value.flags.writeable):
                state[name] = deepcopy(value, memo)
        twin._restore(state)
        return twin

    def _restore(self, state: dict[str, Any]) -> None:
        vars(self).update(state)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self.words):,} words>"


@lru_cache(maxsize=4)
def letter_counts(vocabulary: Vocabulary, absent_letter: float) -> Floats:
    """The fixed part of the embeddings: shape (26, words)."""
    counts = vocabulary.counts.T
    return np.ascontiguousarray(np.where(counts > 0, counts, absent_letter), np.float32)
