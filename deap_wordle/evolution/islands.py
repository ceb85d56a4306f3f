"""The island model: each task evolves one grid for several generations."""

from collections.abc import Sequence
from functools import partial
from itertools import chain

from deap_wordle.evolution.step import Island, Occupant, Stage, advance
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.operators.individual import Genome


def split_population(population: list[Genome], count: int, *, migrate: bool) -> list[Island]:
    """`count` islands of nearly equal size. In a migration, each gets the previous one's best."""
    size = len(population)
    starts = [size * number // count for number in range(count + 1)]
    islands = [
        Island(number, starts[number], size, population[starts[number] : starts[number + 1]])
        for number in range(count)
    ]
    if not migrate or count == 1:
        return islands
    best = [max(island.individuals, key=lambda one: one.fitness.wvalues) for island in islands]
    return [island._replace(immigrant=best[island.number - 1]) for island in islands]


def evolve_islands(
    toolbox: Toolbox, islands: Sequence[Island], stages: Sequence[Stage]
) -> tuple[list[Genome], list[list[Occupant]]]:
    """The population after the planned generations, and the occupants of each generation.

    Several islands are the tasks of `toolbox.map`. A single one maps its evaluations instead, and
    so does each if breeding cannot leave this process. The run is the same either way.
    """
    if len(islands) > 1 and toolbox.can_breed_on_workers():
        with toolbox.for_breeding() as sent:
            replies = list(toolbox.map(partial(_evolve, sent, stages), islands))
    else:
        replies = [_evolve(toolbox, stages, island) for island in islands]
    populations, censuses = zip(*replies, strict=True)
    return list(chain(*populations)), [list(chain(*parts)) for parts in zip(*censuses, strict=True)]


def _evolve(
    toolbox: Toolbox, stages: Sequence[Stage], island: Island
) -> tuple[list[Genome], list[list[Occupant]]]:
    censuses = []
    for stage in stages:
        island, occupants = advance(toolbox, island, stage)
        censuses.append(occupants)
    return island.individuals, censuses
