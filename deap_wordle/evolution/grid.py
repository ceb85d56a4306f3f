"""The toroidal grid that a population lives on: who breeds with whom, and a shard's reach.

A spread takes the vocabulary's `History`, the generation and the number of cells. For each cell it
returns either how many of the first words it is tested on, or a flag for each entry of the history.
"""

from functools import lru_cache
from itertools import compress, pairwise
from math import isqrt
from typing import Any, Literal

import numpy as np
from deap import tools

from deap_wordle.errors import InputError, check_choice
from deap_wordle.evolution.toolbox import unwrap
from deap_wordle.operators.context import Purpose, derive_stream, random_stream
from deap_wordle.operators.genome import Individuals, Population
from deap_wordle.typing import Flags, Ints

#: The (generation, words) of the start and of each shard.
History = tuple[tuple[int, int], ...]
#: The (start, stop) of each stretch of words that a cell is tested on.
Exposure = tuple[tuple[int, int], ...]


def grid_columns(size: int) -> int:
    """The width of a grid of `size` cells, which are numbered row by row."""
    return isqrt(size - 1) + 1


@lru_cache(maxsize=65_536)
def neighbourhood(size: int, cell: int, radius: int) -> list[int]:
    """The cells within `radius` rows and columns of `cell`, itself included, each once.

    A grid whose last row is short wraps as a helix: each row's end joins the next row's start.
    """
    columns = grid_columns(size)
    reach = min(radius, columns)
    column = cell % columns
    steps = np.arange(-reach, reach + 1)
    across = steps if size % columns else (column + steps) % columns - column
    cells = (cell + columns * steps[:, None] + across) % size
    return sorted(set(cells.ravel().tolist()))


def vary_on_grid(
    population: Individuals,
    toolbox: Any,
    *,
    radius: int = 1,
    elitism: bool = True,
    cxpb: float = 1.0,
    mutpb: float = 1.0,
    occupant: Literal["eligible", "excluded", "parent"] | None = None,
) -> Population:
    """The next generation: one individual for each cell, bred from the cells around it.

    `toolbox.select` picks two parents within `radius`. A clone of the first mates with the second
    with probability `cxpb`, then mutates with probability `mutpb`. With `elitism`, the best of
    its own neighbourhood survives. `occupant` says if a cell's own individual is `eligible` as a
    parent there, `excluded`, or always the first `parent`. By default, elitism makes it eligible.
    """
    role = occupant or ("eligible" if elitism else "excluded")
    check_choice("occupant", role, ("eligible", "excluded", "parent"))
    rng, size, offspring = random_stream(), len(population), []
    standing = [(one.fitness.wvalues, -cell) for cell, one in enumerate(population)]
    for cell, current in enumerate(population):
        near = neighbourhood(size, cell, radius)
        if elitism and max(near, key=standing.__getitem__) == cell:
            offspring.append(current)
            continue
        candidates = [population[other] for other in near if role == "eligible" or other != cell]
        parents = _select(toolbox.select, candidates or [current])
        first = current if role == "parent" else parents[0]
        child = toolbox.clone(first)
        if rng.random() < cxpb:
            child, _ = toolbox.mate(child, toolbox.clone(parents[-1]))
        if rng.random() < mutpb:
            (child,) = toolbox.mutate(child)
        offspring.append(child)
    return offspring


def _select(select: Any, candidates: Population) -> Individuals:
    """Two parents, from ours or any of DEAP's selectors."""
    function = unwrap(select)[0]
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
            return [candidates[i] for i in random_stream().integers(len(candidates), size=2)]
    return select(candidates, 2)  # type: ignore[no-any-return]


def spread_everywhere(history: History, generation: int, size: int) -> Ints:
    """Every cell is tested on a shard at once: shape (size,)."""
    return np.full(size, history[-1][1])


def spread_in_rings(history: History, generation: int, size: int, *, every: int = 2) -> Ints:
    """A shard starts at the grid's middle cell, and gains a ring each `every` generations.

    All shards start at one cell, so none overtakes an older one. Returns shape (size,).
    """
    columns = grid_columns(size)
    middle = (size // columns // 2 * columns + columns // 2) % size
    exposure = np.full(size, history[0][1])
    for released, words in history[1:]:
        exposure[neighbourhood(size, middle, (generation - released) // every)] = words
    return exposure


def spread_from_centres(
    history: History, generation: int, size: int, *, every: int = 2, seed: int = 0
) -> Flags:
    """The published reach: each shard gains rings around a cell of its own, drawn from `seed`.

    A cell is tested on the first words and all the shards that reach it: shape (size, history).
    """
    reached = np.zeros((size, len(history)), bool)
    reached[:, 0] = True
    for shard, (released, _) in enumerate(history[1:], 1):
        centre = int(derive_stream(seed, Purpose.SPREAD, shard).integers(size))
        reached[neighbourhood(size, centre, (generation - released) // every), shard] = True
    return reached


def exposures(spread: Any, history: History) -> list[Exposure]:
    """Each cell's exposure, from what a spread returned."""
    if np.ndim(spread) == 1:
        return [((0, int(words)),) for words in spread]
    stretches = list(pairwise([0, *(words for _, words in history)]))
    return [tuple(compress(stretches, flags)) for flags in spread]
