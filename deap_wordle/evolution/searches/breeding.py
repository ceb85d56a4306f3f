"""The search that breeds with the toolbox's `vary`: on one grid, or on islands."""

import pickle
from copy import copy, deepcopy
from functools import partial
from itertools import chain, pairwise
from typing import Any

from deap_wordle.errors import InputError
from deap_wordle.evolution.generation import Generation, checked, distinct
from deap_wordle.evolution.grid import exposures
from deap_wordle.evolution.records import Scored
from deap_wordle.evolution.state import Stage, State, playing
from deap_wordle.evolution.toolbox import Decorated, Toolbox
from deap_wordle.evolution.workers import has_workers, map_batches
from deap_wordle.operators.context import one_at_a_time
from deap_wordle.operators.genome import Genome, Parents, Population
from deap_wordle.operators.select import best_first


def breed(generation: Generation, immigrant: Genome | None = None, *, island: bool = False) -> None:
    """Replace the population by its scored offspring. An immigrant takes the cell of the worst."""
    toolbox, stage, population = generation.toolbox, generation.stage, generation.population
    if generation.number:
        fitnesses = [one.fitness.wvalues for one in population]
        with playing(toolbox, stage.previous):
            offspring = distinct(checked(toolbox.vary(list(population), toolbox), toolbox))
        if not offspring or (island and len(offspring) != len(population)):
            raise InputError(
                "vary must return a list of one or more individuals, and on islands as many as it "
                f"was given, not {len(offspring)}"
            )
        if immigrant is not None:
            offspring[fitnesses.index(min(fitnesses))] = immigrant
            immigrant.origin = Parents(immigrant.id, None, "migration")
        population[:] = offspring
    reach = toolbox.spread(stage.history, generation.number, len(population))
    generation.evaluate(population, exposures(reach, stage.history))


#: An island's number, its first row in the records, its population, and any immigrant.
_Island = tuple[Any, ...]


def breed_islands(
    population: Population, state: State, stages: list[Stage], toolbox: Toolbox, keep_genes: bool
) -> list[Scored]:
    """Breed islands of nearly equal size through some stages, in place.

    Between rounds, each gets the best of the one before it. The islands are the tasks of
    `toolbox.map`. If breeding cannot leave this process, each maps its evaluations instead.
    """
    size = len(population)
    count = state.islands
    ends = [size * number // count for number in range(count + 1)]
    parts = [population[start:stop] for start, stop in pairwise(ends)]
    migrate = state.generation > 0 and state.generation % state.round_length == 0
    islands = [
        (i, state.evaluations + ends[i], part, best_first(parts[i - 1])[0] if migrate else None)
        for i, part in enumerate(parts)
    ]
    work = partial(_breed_island, stages, size, keep_genes)
    if has_workers(toolbox.map) and _can_travel(toolbox):
        cure = "give at least as many islands, or islands=1"
        task = partial(map, partial(_run_task, work, toolbox))
        replies = map_batches(toolbox.map, task, islands, most=1, if_idle=cure)
    else:
        replies = [work(toolbox, island) for island in islands]
    populations, histories = zip(*replies, strict=True)
    population[:] = chain(*populations)
    return [
        Scored(*(list(chain(*lists)) for lists in zip(*scored, strict=True)))
        for scored in zip(*histories, strict=True)
    ]


def _can_travel(toolbox: Toolbox) -> bool:
    """Not if an alias may record what it sees, as a closure or `History`'s decorator may."""
    try:
        pickle.dumps(toolbox)
    except Exception:  # an object's `__reduce__` may raise anything
        return False
    aliases = (alias for name, alias in vars(toolbox).items() if name != "evaluate")
    return not any(isinstance(getattr(alias, "func", None), Decorated) for alias in aliases)


def _run_task(work: partial[Any], toolbox: Toolbox, island: _Island) -> Any:
    with one_at_a_time:
        return work(copy(toolbox), island)  # a copy has the built-in map


def _breed_island(
    stages: list[Stage], size: int, keep_genes: bool, toolbox: Toolbox, island: _Island
) -> tuple[Population, list[Scored]]:
    number, row, population, immigrant = deepcopy(island)  # an engine may run a task twice
    scored = []
    for stage in stages:
        generation = Generation(
            stage, toolbox, population, first_row=row, island=number, keeps_genes=keep_genes
        )
        with generation.running(population):
            breed(generation, immigrant, island=True)
        scored.append(generation.scored())
        row += size
        immigrant = None
    return population, scored
