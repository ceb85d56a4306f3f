"""One generation of one grid: breed, inject, score."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.evolution.evaluation import Candidate, Result, evaluate_all
from deap_wordle.evolution.grid import grid_columns
from deap_wordle.evolution.pedigree import noting_parents
from deap_wordle.evolution.spread import exposure_size, exposures
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.game.words import Vocabulary
from deap_wordle.operators.context import (
    Purpose,
    derive_stream,
    global_generators_restored,
    loop_step,
)
from deap_wordle.operators.individual import OWN_STATE, Genome, Origin
from deap_wordle.policy.blas import one_thread


class Stage(NamedTuple):
    """A generation's number, its words, and the (generation, words) of each shard so far."""

    generation: int
    vocabulary: Vocabulary
    history: tuple[tuple[int, int], ...]


class Island(NamedTuple):
    """One grid's individuals, and where they stand in the whole population."""

    number: int
    first_cell: int
    all_cells: int
    individuals: list[Genome]
    immigrant: Genome | None = None  # takes the cell of the worst


class Occupant(NamedTuple):
    """Who held a cell in one generation. `origin` is None for a survivor."""

    id: int
    origin: Origin | None
    island: int
    cell: int
    row: int
    column: int
    exposure: int
    result: Result
    attributes: dict[str, Any] | None = None  # of a newborn: its user's numbers and text


def advance(toolbox: Toolbox, island: Island, stage: Stage) -> tuple[Island, list[Occupant]]:
    """The island one generation on. The individuals given are left as they were."""
    size, generation = len(island.individuals), stage.generation
    if generation == 0:
        offspring = [toolbox.clone(founder) for founder in island.individuals]
        for founder in offspring:
            founder.traits = replace(founder.traits, hard=toolbox.hard)
        origins: Sequence[Origin | None] = [Origin(None, None, "founder")] * size
    else:
        offspring, origins = _breed(toolbox, island, generation)
    cells = range(island.first_cell, island.first_cell + size)
    reach = exposures(toolbox.spread(stage.history, generation, size), stage.history)
    candidates = []
    for cell, child, origin, exposure in zip(cells, offspring, origins, reach, strict=True):
        if origin:  # An id follows from time and place, so islands need no shared counter.
            child.id = generation * island.all_cells + cell
        candidates.append(Candidate(child, exposure, (Purpose.SCORING, cell)))
    offspring, results = evaluate_all(toolbox, candidates, stage.vocabulary, generation)
    occupants = occupants_of(offspring, origins, candidates, results, island.number)
    return island._replace(individuals=offspring, immigrant=None), occupants


def occupants_of(
    individuals: Sequence[Genome],
    origins: Sequence[Origin | None],
    candidates: Sequence[Candidate],
    results: Sequence[Result],
    island: int = 0,
) -> list[Occupant]:
    """The records of one grid's scored individuals."""
    return [
        Occupant(
            individual.id or 0,
            origins[i],
            island,
            candidates[i].place[1],
            *divmod(i, grid_columns(len(individuals))),
            exposure_size(candidates[i].exposure),
            results[i],
            _attributes(individual) if origins[i] else None,
        )
        for i, individual in enumerate(individuals)
    ]


def _attributes(individual: Genome) -> dict[str, Any]:
    return {
        name: value
        for name, value in vars(individual).items()
        if name not in OWN_STATE and name != "id" and not name.startswith("_")
        if isinstance(value, int | float | str | np.number | np.bool_)
    }


def _breed(
    toolbox: Toolbox, island: Island, generation: int
) -> tuple[list[Genome], list[Origin | None]]:
    parents = island.individuals
    rng = derive_stream(toolbox.seed, Purpose.BREEDING, generation, island.number)
    with one_thread(), global_generators_restored(), loop_step(rng), noting_parents(toolbox):
        offspring = list(toolbox.vary(parents, toolbox))
    if len(offspring) != len(parents):
        raise InputError(f"vary must return {len(parents)} individuals, not {len(offspring)}")
    if island.immigrant is not None:
        worst = min(range(len(parents)), key=lambda cell: parents[cell].fitness.wvalues)
        offspring[worst] = toolbox.clone(island.immigrant)
        offspring[worst].origin = Origin(island.immigrant.id, None, "migration")
    taken = set(map(id, parents))
    origins: list[Origin | None] = []
    for cell, child in enumerate(offspring):
        # Where neither `mate` nor `mutate` had a part, a clone still carries its parent's id.
        origin = vars(child).pop("origin", None) or Origin(child.id, None, "other")
        origins.append(None if child is parents[cell] else origin)
        if id(child) in taken:
            offspring[cell] = toolbox.clone(child)
        taken.add(id(child))
    return offspring, origins
