"""The island model: each task runs several generations of one grid."""

from collections.abc import Sequence
from copy import copy
from functools import partial
from itertools import chain, pairwise

from deap_wordle.evolution.generation import Scored, Stages, run_generation
from deap_wordle.evolution.processor_time import timed_map
from deap_wordle.evolution.records import IndividualRecord
from deap_wordle.evolution.searches.grid import Grid
from deap_wordle.evolution.stage import Stage
from deap_wordle.evolution.state import State
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.operators.individual import Genome


class _Planned:
    """Gives an island the stages that the curriculum chose before the round."""

    def __init__(self, stages: Sequence[Stage]) -> None:
        self.ask = iter(stages).__next__

    def tell(self, stage: Stage, records: Sequence[IndividualRecord]) -> None:
        """The curriculum is told when the round ends, of all the islands at once."""


def run_islands(
    curriculum: Stages, state: State, toolbox: Toolbox, count: int
) -> tuple[list[Genome], list[Scored]]:
    """The population after `count` more generations, and how each of them went.

    The islands are the tasks of `toolbox.map`. If breeding cannot leave this process, each maps its
    evaluations instead. The run is the same either way.
    """
    stages, islands = [curriculum.ask() for _ in range(count)], _split(state)
    if toolbox.can_breed_on_workers():
        work = partial(_evolve, toolbox.for_tasks(), stages)
        replies = list(timed_map(toolbox.map, work, islands))
    else:
        replies = [_evolve(toolbox, stages, island) for island in islands]
    populations, records = zip(*replies, strict=True)
    scored = [(stage, list(chain(*parts))) for stage, *parts in zip(stages, *records, strict=True)]
    for generation in scored:
        curriculum.tell(*generation)
    return list(chain(*populations)), scored


def _split(state: State) -> list[Grid]:
    """Islands of nearly equal size. Between rounds, each gets the previous one's best."""
    size = len(state.population)
    ends = pairwise(size * number // state.islands for number in range(state.islands + 1))
    islands = [
        Grid(state.population[start:stop], state.evaluations, number, start, size)
        for number, (start, stop) in enumerate(ends)
    ]
    if state.generation > 0 and state.generation % state.round_length == 0:
        for island in islands:
            source = islands[island.island - 1].population
            island.immigrant = max(source, key=lambda one: one.fitness.wvalues)
    return islands


def _evolve(
    toolbox: Toolbox, stages: Sequence[Stage], island: Grid
) -> tuple[list[Genome], list[list[IndividualRecord]]]:
    island, planned = copy(island), _Planned(stages)  # an engine may run a task twice
    records = [run_generation(planned, island, toolbox)[1] for _ in stages]
    return island.population, records
