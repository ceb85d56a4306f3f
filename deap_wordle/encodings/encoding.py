"""What an encoding is."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from deap_wordle.encodings.spelling import shared_spelled_tails
from deap_wordle.game.words import Vocabulary
from deap_wordle.policy.network import Floats
from deap_wordle.policy.sparse import Sparse

Genes = NDArray[np.float64]


class Encoding:
    """Turns genes into weights. A subclass gives `names` and `decode`, and the rest is optional.

    An encoding never changes once it is made: individuals share it, and workers keep it.
    """

    #: One readable name for each gene.
    names: Sequence[str]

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

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def __repr__(self) -> str:
        return f"<{self.name} encoding of {self.size:,} genes>"
