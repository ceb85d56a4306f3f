"""The genome: a model that is a sequence of its genes, and can evolve."""

import copyreg
import sys
from collections.abc import Iterator, MutableSequence, Sequence
from copy import copy, deepcopy
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import Any, NamedTuple, Self
from zlib import crc32

import numpy as np
from deap import base, creator

from deap_wordle.errors import InputError
from deap_wordle.game.words import Vocabulary
from deap_wordle.operators.context import loop_stream, when
from deap_wordle.operators.encoding import Direct, Encoding, checked_genes, decoded
from deap_wordle.policy.model import Genotype, Model, Traits, words_and_network
from deap_wordle.policy.network import NetworkChoice
from deap_wordle.typing import Floats, Values, Words

# A genome's own attributes. Any other is its user's.
_OWN = {
    "vocabulary",
    "traits",
    "network",
    "encoding",
    "origin",
    "fitness",
    "id",
    "_genes",
    "_stored",
    "_editable",
    "_scored_in",
}


class Parents(NamedTuple):
    """The ids of a newborn's parents, the kinds of operator that made it, and their functions."""

    parent: int | None
    mate: int | None = None
    operator: str = ""
    functions: str = ""

    def then(self, function: str, mate: "Parents | None" = None) -> "Parents":
        """After a mutation, or after a crossover with `mate`. One parent makes no crossover."""
        kind = "mutation"
        other = self.mate
        if mate:
            kind, other = ("", other) if mate.parent == self.parent else ("crossover", mate.parent)
        operator = f"{self.operator}+{kind}"
        functions = f"{self.functions}+{function}"
        return Parents(self.parent, other, operator.strip("+"), functions.strip("+"))


@dataclass(frozen=True, eq=False)
class Stored:
    """What genes do not give, as it was when they were `genes`. Clones share it."""

    genes: Any  # None under `direct`
    weights: Any  # None unless they were edited
    tails: Floats

    def __eq__(self, other: Any) -> bool:
        names = "genes", "weights", "tails"
        return all(np.array_equal(getattr(self, name), getattr(other, name)) for name in names)

    @cached_property
    def not_finite(self) -> str | None:
        """The name of an array that holds a NaN or an infinity."""
        if self.weights is not None and not np.isfinite(self.weights).all():
            return "weights"
        return None if np.isfinite(self.tails).all() else "tails"


@MutableSequence.register
class Genome(Model):
    """A model that can evolve: the base of the individual classes made with `creator`.

    It is a sequence of its `genes`, whose slices are copies, and it has the methods of a tree if
    they are one. It also has an `encoding`, a DEAP `fitness`, and an `id` that the loop gives it.

    Its weights are what its genes decode to, plus any edits, which outlast a change of genes.
    Reading them changes nothing. Two genomes are equal when they play alike: when their words,
    weights and tails are.

    Without an `encoding`, the weights are the genes. With one, `weights` (which may be None) and
    `tails` are those that it has at these `genes`.
    """

    fitness: Any
    id: int | None = None
    origin: Parents | None = None  # held only from breeding until the birth is recorded
    _scored_in = -1  # the generation whose games its fitness rests on
    _stored: Stored
    _editable: Stored | None = None  # the arrays that `weights` and `tails` have handed out

    __setattr__: Any = object.__setattr__

    def __init__(
        self,
        weights: Any,
        tails: Any,
        words: Words | Vocabulary,
        traits: Traits = Traits(),  # noqa: B008
        *,
        network: NetworkChoice | None = None,
        encoding: Encoding | None = None,
        genes: Any = None,
    ) -> None:
        self.vocabulary, self.network = words_and_network(words, network)
        self.traits = traits
        self.encoding = encoding or Direct(self.network)
        self.genes = weights if genes is None else genes
        self.stored = self._to_store(self._genes_now(), weights, tails)
        self.check_shapes()

    @property
    def genes(self) -> Any:
        """An array (genes,), or the encoding's own sequence. Changing it changes the play."""
        return self._genes

    @genes.setter
    def genes(self, values: Any) -> None:
        self._genes = checked_genes(self.encoding, values)

    @property
    def genotype(self) -> Genotype:  # type: ignore[override]
        """The encoding's name and arguments, and a copy of the genes."""
        encoding = self.encoding
        genes = self._genes.astype(float) if encoding.size else encoding.to_plain(self._genes)
        return Genotype(encoding.name, encoding.arguments, genes)

    @property
    def weights(self) -> Any:
        """The network's weights, which can be edited in place: shape (network.size,)."""
        return self._genes if self._is_direct() else self._for_editing().weights

    @weights.setter
    def weights(self, values: Any) -> None:
        if self._is_direct():
            self.genes = values
        else:
            self.stored = self._to_store(self._genes_now(), values, self.read_tails())

    @property
    def tails(self) -> Floats:
        """The tails, which can be edited in place: shape (words, network.tail_size)."""
        return self._for_editing().tails

    @tails.setter
    def tails(self, values: Any) -> None:
        edited = None if self.stored.weights is None else self.read_weights()
        self.stored = self._to_store(self._genes_now(), edited, values)

    def read_weights(self) -> Any:
        return self._genes if self._is_direct() else self._weights(self.stored, self._genes)

    def read_tails(self) -> Floats:
        return self._tails(self.stored, self._genes)

    @property
    def stored(self) -> Stored:
        """Its tails and any edited weights. It is the same object until either is changed."""
        given = self._editable
        if given and not (
            np.array_equal(given.tails, self._tails(self._stored, given.genes))
            and np.array_equal(given.weights, self._weights(self._stored, given.genes))
        ):
            self._stored = self._to_store(given.genes, given.weights, given.tails)
        return self._stored

    @stored.setter
    def stored(self, stored: Stored) -> None:
        self._stored = stored
        self._editable = None

    def _is_direct(self) -> bool:
        return isinstance(self.encoding, Direct)

    def _genes_now(self) -> Any:
        return None if self._is_direct() else deepcopy(self._genes)

    def _weights(self, stored: Stored, genes: Any) -> Any:
        if genes is None:
            return None
        weights = decoded(self.encoding, genes)
        if stored.weights is None:
            return weights
        before = decoded(self.encoding, stored.genes)
        edited, before, after = map(np.asarray, (stored.weights, before, weights))
        return np.where(edited == before, after, edited + (after - before))

    def _tails(self, stored: Stored, genes: Any) -> Floats:
        if not isinstance(stored.genes, np.ndarray):
            return stored.tails
        step = self.encoding.tail_step(genes - stored.genes, self.vocabulary)
        return stored.tails if step is None else stored.tails + step

    def _to_store(self, genes: Any, weights: Any, tails: Any) -> Stored:
        if (
            genes is None
            or weights is None
            or np.array_equal(weights, decoded(self.encoding, genes))
        ):
            weights = None
        else:
            weights = self.network.pack(np.array(weights, np.float32))
        tails = np.ascontiguousarray(tails, np.float32)
        if tails.flags.writeable:
            tails = tails.copy()
            tails.flags.writeable = False
        return Stored(genes, weights, tails)

    def _for_editing(self) -> Stored:
        genes = self._genes_now()
        if not self._editable or not np.array_equal(self._editable.genes, genes):
            weights = np.array(self._weights(self.stored, genes))
            self._editable = Stored(genes, weights, self.read_tails().copy())
        return self._editable

    @property
    def attributes(self) -> Values:
        """What the user has set on it."""
        return {name: value for name, value in vars(self).items() if name not in _OWN}

    def version(self) -> tuple[Any, ...]:
        """A value that is quick to compare, and equal for its clones until one is changed."""
        genes = self._genes
        if not self.encoding.size:
            genes = repr(self.encoding.to_plain(genes)).encode()
        return crc32(genes), self.stored, self.network

    def check_finite(self, maker: str) -> None:
        """Raise an error that names `maker`, if it holds a NaN or an infinity."""
        bad_genes = self.encoding.size and not np.isfinite(self._genes).all()
        part = "genes" if bad_genes else self.stored.not_finite
        if part:
            raise not_finite_error(maker, part)

    def __getstate__(self) -> Values:
        return dict(vars(self), _stored=self.stored, _editable=None)

    def __setstate__(self, state: Values) -> None:
        vars(self).update(state, _genes=deepcopy(state["_genes"]))  # its buffer may be read-only

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = memo[id(self)] = copy(self)
        # A fitness's `deepcopy` would drop a crowding distance.
        vars(twin).update(deepcopy(self.attributes, memo), fitness=copy(self.fitness))
        return twin

    def __len__(self) -> int:
        return len(self._genes)

    def __iter__(self) -> Iterator[Any]:
        return iter(list(self[:]))

    def __getitem__(self, index: int | slice) -> Any:
        return self._genes[index].tolist() if self.encoding.size else self._genes[index]

    def __setitem__(self, index: int | slice, value: Any) -> None:
        if isinstance(index, slice):
            value = list(value)
            if len(value) != len(self._genes[index]):
                self._resizable()
        self._genes[index] = value
        # One of DEAP's operators may be called with no toolbox. Its frame then holds the mate.
        caller = sys._getframe(1)
        if loop_stream.get() and caller.f_globals.get("__package__") in ("deap", "deap.tools"):
            name = caller.f_code.co_name
            if not (self.origin and self.origin.functions.endswith(name)):
                mates = [one for one in caller.f_locals.values() if isinstance(one, Genome)]
                note_variation(name, *{id(one): one for one in mates}.values())

    def __delitem__(self, index: int | slice) -> None:
        del self._resizable()[index]

    def insert(self, index: int, value: Any) -> None:
        """As a list does, if the number of genes is not fixed."""
        self._resizable().insert(index, value)

    def _resizable(self) -> Any:
        if self.encoding.size:
            raise InputError(
                f"an individual always has its encoding's {len(self):,} genes: "
                "use an operator that keeps the length, such as cxOnePoint for cxMessyOnePoint"
            )
        return self._genes

    def __getattr__(self, name: str) -> Any:
        """A list's other methods, and a tree's."""
        if not name.startswith("_"):
            if hasattr(MutableSequence, name):
                return partial(getattr(MutableSequence, name), self)
            if not self.encoding.size:
                return getattr(self._genes, name)
        raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return np.array(self._genes, dtype, copy=copy)

    def __str__(self) -> str:
        return repr(self) if self.encoding.size else str(self._genes)


Population = list[Genome]
Individuals = Sequence[Genome]


def forget_fitness(model: Model) -> None:
    """Mark an individual as unscored. A plain model has no fitness to forget."""
    if isinstance(model, Genome):
        del model.fitness.values


def not_finite_error(maker: str, part: str = "genes") -> InputError:
    """The error for an operator or a strategy that gave a NaN, an infinity or a complex number."""
    return InputError(
        f"{maker} gave {part} that are not finite real numbers{when()}: check its arguments. "
        "Genes are unbounded, so DEAP's bounded operators need bounds that hold them"
    )


def origin_of(individual: Genome) -> Parents:
    """How an individual was made so far. A mere clone still carries its parent's id."""
    return individual.origin or Parents(individual.id)


def note_variation(function: str, *children: Any, origins: Sequence[Parents] = ()) -> None:
    """In a loop, note a mutation of one child or a crossover of two, which had these `origins`.

    After a crossover, both children count as trained with gradients if either parent did.
    """
    if any(child.traits.gradients for child in children):
        for child in children:
            child.traits = replace(child.traits, gradients=True)
    if loop_stream.get() and all(isinstance(child, Genome) for child in children):
        origins = origins or [origin_of(child) for child in children]
        for child, own, other in zip(children, origins, origins[::-1], strict=False):
            child.origin = own.then(function, other if len(origins) > 1 else None)


def individual_class(weights: Sequence[float] = (1.0,)) -> type[Genome]:
    """The `creator` class of genomes with these fitness weights, made once in a process."""
    return _created(Genome, tuple(map(float, weights)))


@cache
def _created(parent: type, weights: tuple[float, ...]) -> type[Any]:
    name = f"Wordle{parent.__name__}_" + "_".join(map(repr, weights)).replace(".", "p")
    members = (
        {"fitness": _created(base.Fitness, weights)} if parent is Genome else {"weights": weights}
    )
    creator.create(name, parent, **members)
    created: type = getattr(creator, name)
    # DEAP would send the class along, and build it anew for every individual.
    copyreg.pickle(created, lambda one: (_blank, (parent, weights), one.__getstate__()))
    return created


def _blank(parent: type, weights: tuple[float, ...]) -> Any:
    return object.__new__(_created(parent, weights))
