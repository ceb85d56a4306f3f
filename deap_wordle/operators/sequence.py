"""The genome as a list of its genes, which is what DEAP's own operators take."""

from collections.abc import Iterator, MutableSequence, Sequence
from typing import Any, NoReturn

import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.operators.encoding import Genes, decoded
from deap_wordle.operators.individual import Genome
from deap_wordle.policy.model import Model
from deap_wordle.policy.network import Floats, Weights


@MutableSequence.register
class GeneSequence(Genome):
    """A genome that is also a list of its genes, of fixed length. Slices are copies.

    Its weights are one cached decode of its genes, until they are handed out to be edited. A copy
    keeps them only if they were.
    """

    _decoded: tuple[bytes, Weights] | None = None  # with the genes that gave them
    _lent = False  # whether its weights were handed out since its genes were last read

    @property
    def weights(self) -> Floats:
        """All the network's weights in one array: shape (network.size,)."""
        if not isinstance(self._weights, np.ndarray):
            self._weights = np.array(self.read_weights())
        self._lent = True
        return super().weights

    @weights.setter
    def weights(self, values: Any) -> None:
        Model.weights.fset(self, values)  # type: ignore[attr-defined]
        self._lent, self._decoded = True, None  # `values` may be that, changed in place

    def read_weights(self) -> Weights:
        weights = super().read_weights()
        return self._decode() if weights is None else weights

    def _decode(self) -> Weights:
        genes = self.genes
        if self._decoded is None or self._decoded[0] != genes.tobytes():
            self._decoded = genes.tobytes(), decoded(self.encoding, genes)
        return self._decoded[1]

    def is_edited(self) -> bool:
        """Whether its weights differ from what its genes decode to."""
        return self._weights is not None and not np.array_equal(self.read_weights(), self._decode())

    def drop_weights(self) -> None:
        """Let its genes alone give its weights, and lose any edits."""
        self._weights = None  # type: ignore[assignment]

    def __getstate__(self) -> dict[str, Any]:
        self._settle()
        weights = self._packed(self._weights) if self.is_edited() else None
        kept = {k: v for k, v in vars(self).items() if k not in ("_settled", "_lent", "_decoded")}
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
