"""The two loops that users call: their own, and ours."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from deap_wordle.errors import InputError, check_number
from deap_wordle.evolution.curricula import Curriculum, Schedule
from deap_wordle.evolution.generation import Generation
from deap_wordle.evolution.loop import Loop
from deap_wordle.evolution.searches.breeding import breed
from deap_wordle.evolution.searches.strategy import check_strategy, sample
from deap_wordle.evolution.state import Recording
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.operators.genome import Genome


def iter_generations(
    population: list[Genome],
    toolbox: Toolbox,
    ngen: int,
    stats: Any = None,
    halloffame: Any = None,
    *,
    curriculum: Curriculum | None = None,
    recorder: Recording | None = None,
) -> Iterator[Generation]:
    """Score the founders, then yield generations 1 to `ngen`, for a loop of your own to breed.

    Before each, it seeds the generators and injects any shard into `population`. The body scores
    individuals with `generation.evaluate`, and leaves those that live on in `population`, in place.
    After each, it scores any unchanged survivor that was not, and records. A `break` or an
    exception keeps the last whole generation.

    :param stats: a `Statistics` or `MultiStatistics`, whose results join the logbook.
    :param halloffame: its members are scored afresh before each update, so none is stale.
    :param curriculum: a `Curriculum`, by default `Schedule()`.
    :param recorder: a `Recorder`. If its folder holds a run, `population` is restored in place,
        and that run goes on.
    """
    loop = Loop(population, toolbox, ngen, stats, halloffame, recorder)
    with loop.running(curriculum, own_loop=True) as generations:
        for generation in generations:
            if generation.number:
                yield generation
            else:
                generation.evaluate(population)


def ea_curriculum(
    population: list[Genome],
    toolbox: Toolbox,
    ngen: int,
    stats: Any = None,
    halloffame: Any = None,
    verbose: bool = __debug__,
    *,
    schedule: Schedule | Mapping[int, int] | None = None,
    callback: Callable[[Generation], bool | None] | None = None,
    islands: int = 1,
    migration_interval: int = 5,
    recorder: Recording | None = None,
    strategy: Any = None,
    curriculum: Curriculum | None = None,
) -> tuple[list[Genome], Any]:
    """Evolve `population` in place while its vocabulary grows; return it and a `Logbook`.

    It runs on the generations of `iter_generations`, whose arguments it shares, and breeds each
    with `toolbox.vary` or a strategy.

    :param verbose: print the logbook as it grows.
    :param schedule: a `Schedule`, or the vocabulary's size from each given generation on.
    :param callback: called with each scored `Generation`. It returns True to stop the run.
    :param islands: split the population into this many grids, each a task of `toolbox.map`.
        They return from the workers only at the end of a round, so `stats`, `halloffame` and
        a stop take effect there.
    :param migration_interval: the generations in a round. Between rounds, each island's best
        replaces the worst of the next island.
    :param strategy: any object with DEAP's `generate(ind_init)` and `update(population)`, to use
        in place of `vary`. The founders give it its words, and go to its `start` if it has one.
    :param curriculum: a `Curriculum`, such as `Replay` or your own, in place of `schedule`.
    """
    check_number("islands", islands, 1, max(len(population) // 2, 1), whole=True)
    check_number("migration_interval", migration_interval, 1, whole=True)
    if schedule is not None:
        if curriculum is not None:
            raise InputError("give schedule or curriculum, not both: Replay takes its own schedule")
        curriculum = schedule if isinstance(schedule, Curriculum) else Schedule(shards=schedule)
    if strategy is not None:
        check_strategy(strategy, islands)

    def watch(generation: Generation) -> bool | None:
        if verbose:
            print(generation.logbook.stream)
        return callback(generation) if callback else None

    loop = Loop(population, toolbox, ngen, stats, halloffame, recorder, watch)
    with loop.running(
        curriculum, strategy=strategy, islands=islands, migration_interval=migration_interval
    ) as generations:
        for generation in generations:  # islands run `breed` in their own tasks
            if strategy is None:
                breed(generation)
            else:
                loop.centre = sample(generation, strategy, loop.centre)
    return population, loop.logbook
