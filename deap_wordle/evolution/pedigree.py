"""Tracking each child's parents, whatever makes it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from deap_wordle.evolution.finite import bad_number, check_genes
from deap_wordle.evolution.registrations import function_name
from deap_wordle.operators.individual import Genome, Parents, share_provenance


class _Tracked:
    """`mate` or `mutate`, which gives each child an `origin`, and in a run checks its genes."""

    def __init__(self, alias: str, operator: Any, generation: int | None = None) -> None:
        self._operator, self._generation, self._name = operator, generation, function_name(operator)
        self._kind, self._arity = ("crossover", 2) if alias == "mate" else ("mutation", 1)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        parents = args[: self._arity]
        # A mere clone still carries its parent's id.
        origins = [one.origin or Parents(one.id, None, "") for one in parents]
        try:
            returned = self._operator(*args, **kwargs)
        except TypeError as error:  # how Python refuses the root of a negative number
            if self._generation is not None and "complex" in str(error):
                raise bad_number(self._name, self._generation) from error
            raise
        children = returned if isinstance(returned, tuple | list) else parents
        for child, own, other in zip(children, origins, origins[::-1], strict=False):
            child.origin = Parents(
                own.parent,
                other.parent if self._arity == 2 else own.mate,
                f"{own.operator}+{self._kind}".lstrip("+"),
                f"{own.functions}+{self._name}".lstrip("+"),
            )
            share_provenance(child, children[-1])
            if self._generation is not None:
                check_genes(child, self._name, self._generation)
        return returned


def tracking_parents(toolbox: Any) -> list[Callable[..., Any]]:
    """The toolbox's `mate` and `mutate`, in forms that give an `origin` to what they return."""
    operators = {alias: getattr(toolbox, alias, None) for alias in ("mate", "mutate")}
    return [one if isinstance(one, _Tracked) else _Tracked(k, one) for k, one in operators.items()]


@contextmanager
def parents_tracked(toolbox: Any, generation: int) -> Iterator[None]:
    """Have the toolbox itself hold those forms, for a `vary` or a strategy that calls them."""
    own = {alias: vars(toolbox)[alias] for alias in ("mate", "mutate") if alias in vars(toolbox)}
    vars(toolbox).update({alias: _Tracked(alias, one, generation) for alias, one in own.items()})
    try:
        yield
    finally:
        vars(toolbox).update(own)


def find_parents(
    individuals: Sequence[Genome], population: Sequence[Genome], label: Parents, born: int
) -> list[Parents | None]:
    """Take the `origin` off each individual. It is None for a survivor of `population`.

    A survivor is the very object, unchanged, in any cell. If it stands in several, the others hold
    copies. `label` serves where no origin was given. Ids from `born` on are another run's.
    """
    origins = {id(one): one.origin for one in individuals}
    cells = {id(one): cell for cell, one in reversed(list(enumerate(individuals)))}
    for cell, (one, before) in enumerate(zip(individuals, population, strict=False)):
        if one is before:
            cells[id(one)] = cell
    alive = set(map(id, population))
    found: list[Parents | None] = []
    for cell, one in enumerate(individuals):
        vars(one).pop("origin", None)
        if (origin := origins[id(one)]) is None and id(one) in alive:
            found.append(None if cells[id(one)] == cell else Parents(one.id, None, "copy"))
            continue
        origin = origin or label._replace(parent=one.id)
        parent, mate = (None if id_ is None or id_ >= born else id_ for id_ in origin[:2])
        found.append(origin._replace(parent=parent, mate=mate))
    return found
