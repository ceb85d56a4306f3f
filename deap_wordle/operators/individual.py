"""The genome: a model with genes, which can evolve."""

from dataclasses import replace
from typing import Any, NamedTuple, NoReturn

import numpy as np
from numpy.typing import ArrayLike

from deap_wordle.errors import InputError
from deap_wordle.operators.encoding import Direct, Encoding, Genes, decoded
from deap_wordle.policy.model import Genotype, Model

#: What a genome keeps for itself. Any other attribute is its user's.
OWN_STATE = frozenset(
    [
        "vocabulary",
        "traits",
        "fitness",
        "network",
        "_encoding",
        "_decoded",
        "_weights",
        "_tails",
        "_genes",
        "_settled",
        "_lent",
    ]
)


class Parents(NamedTuple):
    """The ids of a newborn's parents, the kinds of operator that made it, and their functions."""

    parent: int | None
    mate: int | None
    operator: str
    functions: str = ""


class NotASequenceError(InputError, TypeError):
    """A stock operator met an individual that is no list of genes."""


class Genome(Model):
    """A model that can evolve: the base of the individual classes made with `creator`.

    It has a model's `weights`, `tails`, `words` and `layers`, its `encoding` and `genes`, a DEAP
    `fitness`, and an `id` that `ea_curriculum` gives it. Its weights are what its genes decode to,
    plus any edits, which outlast a change of genes. Two genomes are equal when they play alike:
    when their words, weights and tails are.
    """

    fitness: Any
    id: int | None = None
    origin: Parents | None = None  # held only from breeding until the birth is recorded
    _encoding: Encoding | None = None  # None stands for `direct`
    _genes: Genes | None = None  # under `direct`, read off the weights when first asked for
    _settled = b""  # the genes that the weights and the tails stand for

    @property
    def encoding(self) -> Encoding:
        """What turns its genes into weights."""
        return self._encoding or Direct(self.network)

    @encoding.setter
    def encoding(self, encoding: Encoding) -> None:
        self._encoding = None if isinstance(encoding, Direct) else encoding

    @property
    def genes(self) -> Genes:
        """Shape (genes,). Assigning to it, or changing it in place, changes the play."""
        if self._encoding is None and self._weights is not None:
            weights = np.asarray(self.read_weights())
            if self._genes is None:
                self._genes = weights.astype(np.float64)
            np.copyto(self._genes, weights, where=self._genes.astype(np.float32) != weights)
            self._settled = self._genes.tobytes()
        assert self._genes is not None
        return self._genes

    @genes.setter
    def genes(self, values: ArrayLike) -> None:
        genes = checked_genes(self.encoding, values)
        (self.genes if self._genes is None else self._genes)[:] = genes
        self._settle()

    @property
    def genotype(self) -> Genotype:
        """The encoding's name and arguments, and the genes."""
        genes = np.asarray(self.read_weights()) if self._genes is None else self.genes
        return Genotype(self.encoding.name, self.encoding.arguments, genes.astype(np.float64))

    def record_genes(self, genes: ArrayLike, encoding: Encoding | None = None) -> None:
        """Say which genes the weights and the tails already stand for. Neither moves."""
        if encoding is not None:
            self.encoding = encoding
        self._genes = checked_genes(self.encoding, genes)
        self._settled = self._genes.tobytes()

    def _settle(self) -> None:
        if self._genes is None or (now := self._genes.tobytes()) == self._settled:
            return
        old, self._settled = np.frombuffer(self._settled), now
        if self._weights is not None:
            before, after = (np.asarray(decoded(self.encoding, g)) for g in (old, self._genes))
            self._weights = weights = np.asarray(self._weights)
            weights[:] = np.where(weights == before, after, weights + (after - before))
        if (step := self.encoding.tail_step(self._genes - old, self.vocabulary)) is not None:
            self.tails += step

    def __getstate__(self) -> dict[str, Any]:
        state = super().__getstate__()
        state.pop("_settled", None)
        if self._encoding is None:
            state.pop("_genes", None)
        return state

    def _restore(self, state: dict[str, Any]) -> None:
        super()._restore(state)
        if self._genes is not None:
            self.record_genes(self._genes)

    def __bool__(self) -> bool:
        return True

    def _refuse(self, *_: Any) -> NoReturn:
        # With no length and no `__iter__`, NumPy and pandas still take a genome as one object.
        raise NotASequenceError(
            "this individual is not a sequence, which DEAP's own operators need: "
            'name an encoding, as in make_toolbox(encoding="tied")'
        )

    __len__: Any = _refuse
    __getitem__: Any = _refuse
    __setitem__: Any = _refuse
    __rmul__: Any = _refuse  # the first thing that `cma.Strategy.update` does


def checked_genes(encoding: Encoding, values: ArrayLike) -> Genes:
    """A new array (genes,) of `values`, or an error if they do not fit the encoding."""
    try:
        genes = np.array(values, np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"genes must be a list of numbers ({error})") from error
    if genes.shape != (encoding.size,):
        raise InputError(
            f"the {encoding.name} encoding needs genes of shape ({encoding.size},), "
            f"not {genes.shape}"
        )
    return genes


def forget_fitness(model: Model) -> None:
    """Mark an individual as unscored. A plain model has no fitness to forget."""
    if isinstance(model, Genome):
        del model.fitness.values


def share_provenance(first: Model, second: Model) -> None:
    """After a crossover, both children count as trained with gradients if either parent did."""
    if first.traits.gradients != second.traits.gradients:
        for child in first, second:
            child.traits = replace(child.traits, gradients=True)
