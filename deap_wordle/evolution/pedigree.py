"""Noting each child's parents, whatever `vary` makes it."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from deap_wordle.evolution.registrations import function_name
from deap_wordle.operators.individual import Genome, Origin, share_provenance


@contextmanager
def noting_parents(toolbox: Any) -> Iterator[None]:
    """Have the toolbox's `mate` and `mutate` give an `origin` to what they return."""
    own = {alias: vars(toolbox)[alias] for alias in ("mate", "mutate") if alias in vars(toolbox)}
    for alias, operator in own.items():
        vars(toolbox)[alias] = partial(_mate if alias == "mate" else _mutate, operator)
    try:
        yield
    finally:
        vars(toolbox).update(own)


def origin_of(child: Genome) -> Origin:
    """Where a child came from so far. A mere clone still carries its parent's id."""
    return child.origin or Origin(child.id, None, "")


def _mate(mate: Any, first: Genome, second: Genome, *args: Any, **kwargs: Any) -> Any:
    origins = origin_of(first), origin_of(second)
    children = mate(first, second, *args, **kwargs)
    for child, own, other in zip(children, origins, origins[::-1], strict=False):
        child.origin = _after(own, "crossover", mate)._replace(mate=other.parent)
        share_provenance(child, children[-1])
    return children


def _mutate(mutate: Any, individual: Genome, *args: Any, **kwargs: Any) -> Any:
    origin = origin_of(individual)
    children = mutate(individual, *args, **kwargs)
    (children[0] if isinstance(children, tuple | list) else individual).origin = _after(
        origin, "mutation", mutate
    )
    return children


def _after(origin: Origin, kind: str, operator: Any) -> Origin:
    return origin._replace(
        operator=f"{origin.operator}+{kind}".lstrip("+"),
        functions=f"{origin.functions}+{function_name(operator)}".lstrip("+"),
    )
