"""The toroidal grid that a population lives on, and breeding on it."""

from collections.abc import Sequence
from functools import lru_cache
from math import isqrt
from typing import Any, Literal

import numpy as np
from deap import tools

from deap_wordle.errors import InputError, check_choice
from deap_wordle.evolution.pedigree import origin_of
from deap_wordle.evolution.registrations import function_name, innermost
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
    occupant: Literal["eligible", "excluded", "parent"] | None = None,
) -> list[Genome]:
    """The next generation: one individual for each cell, bred from the cells around it.

    `toolbox.select` picks two parents within `radius`. A clone of the first mates with the second
    with probability `cxpb`, then mutates with probability `mutpb`. With `elitism`, the best of
    its own neighbourhood survives. A cell's `occupant` may be `eligible` as a parent of its
    successor, `excluded`, or always the first `parent`. By default it is eligible under elitism.
    """
    role = occupant or ("eligible" if elitism else "excluded")
    check_choice("occupant", role, ("eligible", "excluded", "parent"))
    rng, size, offspring = random_stream(), len(population), []
    standing = [(one.fitness.wvalues, -cell) for cell, one in enumerate(population)]
    for cell, holder in enumerate(population):
        near = neighbourhood(size, cell, radius)
        if elitism and max(near, key=standing.__getitem__) == cell:
            offspring.append(holder)
            continue
        candidates = [population[other] for other in near if role == "eligible" or other != cell]
        parents = _select(toolbox.select, candidates or [holder], rng)
        first = holder if role == "parent" else parents[0]
        mate = parents[-1] if rng.random() < cxpb else None
        offspring.append(_breed(toolbox, first, mate, mutate=rng.random() < mutpb))
    return offspring


def _select(select: Any, candidates: list[Genome], rng: np.random.Generator) -> Sequence[Genome]:
    """Two parents, from ours or any of DEAP's selectors."""
    function = innermost(select)
    if function is tools.selTournamentDCD:  # it reads distances, and draws four at a time
        tools.emo.assignCrowdingDist(candidates)
        candidates = candidates if len(candidates) >= 4 else candidates * 4
    elif function in (tools.selRoulette, tools.selStochasticUniversalSampling):
        shares = [one.fitness.values[0] for one in candidates]
        if min(shares) < 0 or candidates[0].fitness.weights[0] < 0:
            raise InputError(
                f"{function.__name__} needs a fitness that is maximised and never negative: "
                "use select_ranked or selTournament"
            )
        if not any(shares):  # equal shares of nothing
            return [candidates[i] for i in rng.integers(len(candidates), size=2)]
    if not len(parents := select(candidates, 2)):
        raise InputError(f"select ({function_name(select)}) returned no parents")
    return parents  # type: ignore[no-any-return]


def _breed(toolbox: Any, parent: Genome, mate: Genome | None, *, mutate: bool) -> Genome:
    child, operators = toolbox.clone(parent), []
    if mate is not None:
        child, sibling = toolbox.mate(child, toolbox.clone(mate))
        share_provenance(child, sibling)
        operators.append("crossover")
    if mutate:
        (child,) = toolbox.mutate(child)
        operators.append("mutation")
    parents = parent.id, None if mate is None else mate.id
    child.origin = Origin(*parents, "+".join(operators) or "copy", origin_of(child).functions)
    return child  # type: ignore[no-any-return]
