"""A model: the network's weights and one tail for each word that it can play."""

from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from deap_wordle.errors import InputError
from deap_wordle.game.words import ALPHABET, Vocabulary
from deap_wordle.policy.network import LATENT, TAIL, WEIGHTS, Floats, Layer, split_layers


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


class Model:
    """A Wordle player.

    `weights` is a flat float32 array of shape (150272,), and `tails` a float32 array of shape
    (words, 38). Operators may change either in place, or assign a new array.
    """

    def __init__(
        self,
        weights: ArrayLike,
        tails: ArrayLike,
        words: Iterable[str] | Vocabulary,
        traits: Traits = Traits(),
    ) -> None:
        self.vocabulary = words if isinstance(words, Vocabulary) else Vocabulary.of(words)
        self.weights = weights
        self.tails = tails
        self.traits = traits
        self.check_shapes()

    @property
    def weights(self) -> Floats:
        """Every layer's weights and biases in one array: shape (150272,)."""
        return self._weights

    @weights.setter
    def weights(self, values: ArrayLike) -> None:
        self._weights = np.require(values, np.float32, ["C", "W"])

    @property
    def tails(self) -> Floats:
        """The trainable part of each word's embedding: shape (words, 38)."""
        return self._tails

    @tails.setter
    def tails(self, values: ArrayLike) -> None:
        self._tails = np.require(values, np.float32, ["C", "W"])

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
        for name, shape in (("weights", (WEIGHTS,)), ("tails", (len(self.words), TAIL))):
            if (found := getattr(self, name).shape) != shape:
                raise InputError(f"a model's {name} must have shape {shape}, not {found}")

    def embeddings(self) -> Floats:
        """Each word's letter counts and then its tail, as a column: shape (64, words)."""
        self.check_shapes()
        embeddings = np.empty((LATENT, len(self.words)), np.float32)
        embeddings[:ALPHABET] = _fixed(self.vocabulary, self.traits.absent_letter)
        embeddings[ALPHABET:] = self.tails.T
        return embeddings

    def add_words(self, words: Iterable[str], tails: ArrayLike) -> None:
        """Put new words after the old ones, with their tails of shape (words, 38)."""
        vocabulary = self.vocabulary.plus(words)
        shape = (len(vocabulary) - len(self.words), TAIL)
        if np.shape(tails) != shape:
            raise InputError(f"the new words need tails of shape {shape}, not {np.shape(tails)}")
        self.tails = np.concatenate([self.tails, np.asarray(tails, np.float32)])
        self.vocabulary = vocabulary

    def copy(self) -> "Model":
        """A plain model that shares no array with this one."""
        return Model(self.weights.copy(), self.tails.copy(), self.vocabulary, self.traits)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Model)
            and self.vocabulary == other.vocabulary
            and self.traits.absent_letter == other.traits.absent_letter
            and np.array_equal(self.weights, other.weights)
            and np.array_equal(self.tails, other.tails)
        )

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_weights": pack_weights(self.weights)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.weights = unpack_weights(state["_weights"])
        self.tails = state["_tails"]

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = object.__new__(type(self))
        memo[id(self)] = twin
        vars(twin).update({name: deepcopy(value, memo) for name, value in vars(self).items()})
        return twin

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self.words):,} words>"


@lru_cache(maxsize=4)
def _fixed(vocabulary: Vocabulary, absent_letter: float) -> Floats:
    counts = vocabulary.counts.T
    return np.ascontiguousarray(np.where(counts > 0, counts, absent_letter), np.float32)


def pack_weights(weights: Floats) -> NDArray[Any]:
    """The weights as they are or, if nearly all are zero, rows of places and bits: shape (2, n)."""
    bits = weights.view(np.uint32)
    used = bits != 0
    if np.count_nonzero(used) >= WEIGHTS // 4:
        return weights
    places = np.flatnonzero(used)
    return np.stack([places.astype(np.uint32), bits[places]])


def unpack_weights(packed: NDArray[Any]) -> Floats:
    """The inverse of `pack_weights`."""
    if packed.ndim == 1:
        return packed
    bits = np.zeros(WEIGHTS, np.uint32)
    bits[packed[0]] = packed[1]
    return bits.view(np.float32)
