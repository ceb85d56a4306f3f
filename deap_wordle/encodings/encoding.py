"""What an encoding is."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from deap_wordle.encodings.spelling import shared_spelled_tails
from deap_wordle.errors import InputError
from deap_wordle.game.words import Vocabulary
from deap_wordle.policy.network import WEIGHTS, Floats
from deap_wordle.policy.sparse import Sparse, Weights, to_dense

Genes = NDArray[np.float64]

PRICE = 4.0  # how far a gene of 1 lowers the score of a guess-only word


class Encoding:
    """Turns genes into weights. A subclass gives `names` and `decode`, and the rest is optional.

    An encoding never changes once it is made: individuals share it, and workers keep it.
    """

    #: One readable name for each gene.
    names: Sequence[str]
    #: About how far a gene may move in one step of our searches.
    scale: float = 1.0

    def decode(self, genes: Genes) -> ArrayLike | Sparse:
        """The weights (150272,) for genes (size,), as a new array. Equal genes give equal ones."""
        raise NotImplementedError

    @property
    def size(self) -> int:
        """The number of genes."""
        return len(self.names)

    @property
    def name(self) -> str:
        """What model files and run folders call it: by default, its class's name."""
        return type(self).__name__

    @property
    def arguments(self) -> dict[str, Any]:
        """JSON values that model files keep. One of ours is rebuilt as `cls(**arguments)`."""
        return {}

    @classmethod
    def for_words(cls, words: Vocabulary) -> Self:
        """The encoding for a word list."""
        return cls()

    def draw(self, rng: np.random.Generator) -> Genes:
        """A founder's genes (size,): by default, standard normal."""
        return rng.standard_normal(self.size)

    def tails(self, words: Vocabulary) -> Floats:
        """The tails (words, 38) of the first words. By default they are spelled: a prior."""
        return shared_spelled_tails(words)

    def tail_step(self, step: Genes, words: Vocabulary) -> Floats | None:
        """How far tails (words, 38) move with a step (size,) of the genes, if they do."""
        return None

    def with_price(self) -> "Encoding":
        """The encoding for a list with guess-only words: by default, with one gene more."""
        return Priced(self)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def __repr__(self) -> str:
        return f"<{self.name} encoding of {self.size:,} genes>"


class Priced(Encoding):
    """Another encoding, then a gene for what a guess-only word's mark takes off its score."""

    FLAG = "priced"  # in `arguments`

    def __init__(self, inner: Encoding) -> None:
        self.inner, self.names, self.scale = inner, (*inner.names, "price"), inner.scale

    @property
    def name(self) -> str:
        return self.inner.name

    @property
    def arguments(self) -> dict[str, Any]:
        return self.inner.arguments | {self.FLAG: True}

    def decode(self, genes: Genes) -> Floats:
        weights = np.array(to_dense(decoded(self.inner, genes[:-1])))
        weights[-1] -= PRICE * genes[-1]  # the bias of the latent's last value
        return weights

    def draw(self, rng: np.random.Generator) -> Genes:
        return np.append(self.inner.draw(rng), rng.standard_normal())

    def tails(self, words: Vocabulary) -> Floats:
        return self.inner.tails(words)

    def tail_step(self, step: Genes, words: Vocabulary) -> Floats | None:
        return self.inner.tail_step(step[:-1], words)

    def with_price(self) -> Self:
        return self


def decoded(encoding: Encoding, genes: Genes) -> Weights:
    """The weights for genes, checked and as float32, for reading only."""
    weights = encoding.decode(genes.copy())
    if isinstance(weights, Sparse):
        return weights
    if np.shape(weights) != (WEIGHTS,):
        raise InputError(
            f"{encoding.name}.decode must return weights of shape ({WEIGHTS},), "
            f"not {np.shape(weights)}"
        )
    return np.ascontiguousarray(weights, np.float32)


def are_alike(first: Encoding, second: Encoding) -> bool:
    """Whether two encodings give their genes the same meaning."""
    return first is second or (first.name, first.size) == (second.name, second.size)
