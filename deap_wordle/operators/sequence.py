"""The genome as a list of its genes, which is what DEAP's own operators take."""

from collections.abc import Iterator, MutableSequence, Sequence
from typing import Any, NoReturn

import numpy as np

from deap_wordle.encodings.encoding import Genes, decoded
from deap_wordle.errors import InputError
from deap_wordle.operators.individual import Genome
from deap_wordle.policy.model import Model
from deap_wordle.policy.network import Floats
from deap_wordle.policy.sparse import Weights, to_dense, to_sparse


@MutableSequence.register
class GeneSequence(Genome):
    """A genome that is also a list of its genes, of fixed length. Slices are copies.

    It holds no weights until they are asked for, and a copy keeps them only if they were edited.
    """

    _lent = False  # whether its weights were handed out since its genes were last read

    @property
    def weights(self) -> Floats:
        """Every layer's weights and biases in one array: shape (150272,)."""
        if not isinstance(self._weights, np.ndarray):
            self._weights = np.array(to_dense(self.read_weights()))
        self._lent = True
        return super().weights

    @weights.setter
    def weights(self, values: Any) -> None:
        Model.weights.fset(self, values)  # type: ignore[attr-defined]
        self._lent = True

    def read_weights(self) -> Weights:
        weights = super().read_weights()
        return decoded(self.encoding, self.genes) if weights is None else weights

    def is_edited(self) -> bool:
        """Whether its weights differ from what its genes decode to."""
        if self._weights is None:
            return False
        plain = to_dense(decoded(self.encoding, self.genes))
        return not np.array_equal(to_dense(self.read_weights()), plain)

    def drop_weights(self) -> None:
        """Let its genes alone give its weights, and lose any edits."""
        self._weights = None  # type: ignore[assignment]

    def __getstate__(self) -> dict[str, Any]:
        self._settle()
        weights = to_sparse(self._weights) if self.is_edited() else None
        kept = {k: v for k, v in vars(self).items() if k not in ("_settled", "_lent")}
        return kept | {"_weights": weights}

    def _items(self) -> Genes:
        if self._genes is None or self._lent:  # else an operator's every item would cost a pass
            self._lent = False
            return self.genes
        return self._genes

    def __len__(self) -> int:
        return self.encoding.size

    def __getitem__(self, index: int | slice) -> Any:
        return self._items()[index].tolist()

    def __setitem__(self, index: int | slice, value: Any) -> None:
        genes = self._items()
        if isinstance(index, slice) and len(value := list(value)) != len(genes[index]):
            self.insert()
        genes[index] = value

    def __iter__(self) -> Iterator[float]:
        genes: list[float] = self._items().tolist()
        return iter(genes)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Genes:
        return np.array(self.genes, dtype, copy=copy)

    def insert(self, *_: Any) -> NoReturn:
        """Refused, as is all that would change the length."""
        raise InputError(
            f"an individual always has its encoding's {len(self):,} genes: "
            "use an operator that keeps the length, such as cxOnePoint for cxMessyOnePoint"
        )

    __delitem__ = append = extend = pop = remove = clear = insert
    index, count, reverse = Sequence.index, Sequence.count, MutableSequence.reverse

    def __rmul__(self, other: object) -> Any:
        return NotImplemented
