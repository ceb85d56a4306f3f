"""The toroidal grid that a population lives on, and breeding on it."""

from collections.abc import Sequence
from functools import lru_cache
from math import isqrt
from typing import Any

import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.operators.context import random_stream
from deap_wordle.operators.individual import Genome, Origin, share_provenance


def grid_columns(size: int) -> int:
    """The width of a grid of `size` cells, which are numbered row by row."""
    return isqrt(size - 1) + 1


@lru_cache(maxsize=65_536)
def neighbourhood(size: int, cell: int, radius: int) -> tuple[int, ...]:
    """The cells within `radius` rows and columns of `cell`, itself included, each once.

    A grid whose last row is short wraps as a helix: each row's end joins the next row's start.
    """
    columns = grid_columns(size)
    steps = np.arange(-min(radius, columns), min(radius, columns) + 1)
    column = cell % columns
    across = steps if size % columns else (column + steps) % columns - column
    return tuple(np.unique((cell + columns * steps[:, None] + across) % size).tolist())


def vary_on_grid(
    population: Sequence[Genome],
    toolbox: Any,
    *,
    radius: int = 1,
    elitism: bool = True,
    cxpb: float = 1.0,
    mutpb: float = 1.0,
) -> list[Genome]:
    """The next generation: one individual for each cell, bred from the cells around it.

    `toolbox.select` picks two parents within `radius`. A clone of the first mates with the second
    with probability `cxpb`, then mutates with probability `mutpb`. With `elitism`, the best of
    its own neighbourhood survives. Without, a cell's occupant is no parent of its successor.
    """
    rng, size, offspring = random_stream(), len(population), []
    standing = [(one.fitness.wvalues, -cell) for cell, one in enumerate(population)]
    for cell, occupant in enumerate(population):
        near = neighbourhood(size, cell, radius)
        if elitism and max(near, key=standing.__getitem__) == cell:
            offspring.append(occupant)
            continue
        candidates = [population[other] for other in near if elitism or other != cell]
        parents = toolbox.select(candidates or [occupant], 2)
        if not parents:
            raise InputError("select returned no parents")
        mate = parents[-1] if rng.random() < cxpb else None
        offspring.append(_breed(toolbox, parents[0], mate, mutate=rng.random() < mutpb))
    return offspring


def _breed(toolbox: Any, parent: Genome, mate: Genome | None, *, mutate: bool) -> Genome:
    child, operators = toolbox.clone(parent), []
    if mate is not None:
        child, sibling = toolbox.mate(child, toolbox.clone(mate))
        share_provenance(child, sibling)
        operators.append("crossover")
    if mutate:
        (child,) = toolbox.mutate(child)
        operators.append("mutation")
    child.origin = Origin(
        parent.id, None if mate is None else mate.id, "+".join(operators) or "copy"
    )
    return child  # type: ignore[no-any-return]
