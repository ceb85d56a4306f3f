"""The curriculum loop."""

from collections.abc import Callable, Mapping
from contextlib import nullcontext
from copy import deepcopy
from dataclasses import replace
from typing import Any

from deap_wordle.errors import InputError, check_number
from deap_wordle.evolution.curricula.curriculum import Curriculum
from deap_wordle.evolution.curricula.driver import CurriculumDriver
from deap_wordle.evolution.curricula.order import words_to_teach
from deap_wordle.evolution.curricula.schedule import Schedule
from deap_wordle.evolution.fame import update_hall_of_fame
from deap_wordle.evolution.generation import Scored, run_generation
from deap_wordle.evolution.islands import run_islands
from deap_wordle.evolution.limits import check_memory
from deap_wordle.evolution.logbooks import log, make_logbook
from deap_wordle.evolution.records import summarise
from deap_wordle.evolution.searches.grid import Grid
from deap_wordle.evolution.searches.search import Search
from deap_wordle.evolution.searches.strategy import (
    Sampler,
    check_strategy,
    restore_strategy,
    save_strategy,
)
from deap_wordle.evolution.stage import after_scoring
from deap_wordle.evolution.state import Generation, Recording, State
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.operators.individual import Genome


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

    Generation 0 scores the founders. Each of the `ngen` that follow is `run_generation`: it asks
    the curriculum for words, asks the search for candidates, injects, evaluates, and tells both.

    :param stats: a `Statistics` or `MultiStatistics`, whose results join the logbook.
    :param halloffame: its members are scored afresh before each update, so none is stale.
    :param verbose: print the logbook as it grows.
    :param schedule: a `Schedule`, or the vocabulary's size from each given generation on.
    :param callback: called with each `Generation`. It returns True to stop the run.
    :param islands: split the population into this many grids, each a task of `toolbox.map`.
        They return from the workers only at the end of a round, so `stats`, `halloffame` and
        a stop take effect there.
    :param migration_interval: the generations in a round. Between rounds, each island's best
        replaces the worst of the next island.
    :param recorder: a `Recorder`. If its folder holds a run, that run goes on.
    :param strategy: any object with DEAP's `generate(ind_init)` and `update(population)`, to use
        in place of `vary`. The founders give it its words, and go to its `start` if it has one.
    :param curriculum: a `Curriculum`, such as `Replay` or your own, in place of `schedule`.
    """
    if strategy is not None and not population and isinstance(toolbox, Toolbox):
        population.append(toolbox.individual())
    _check(population, toolbox, ngen, islands, migration_interval, strategy)
    words, known = words_to_teach(population, toolbox)
    check_memory(len(population), len(words), toolbox.network)
    fresh = State(
        generation=-1,
        ngen=ngen,
        population=list(population),
        history=((0, known),),
        islands=islands,
        migration_interval=migration_interval,
        curriculum=_one_curriculum(curriculum, schedule),
        strategy=strategy,
    )
    with recorder.recording(fresh, toolbox, ngen) if recorder else nullcontext(fresh) as state:
        _restore(state, ngen, halloffame)
        population[:], logbook, stop = state.population, make_logbook(state.logbook, stats), False
        while state.generation < ngen and not stop:
            # A round is one generation, unless there are islands. Rounds start at fixed
            # generations, so that a run that ended inside one can be extended.
            done = max(state.generation, 0) % state.round_length
            seen = make_logbook(state.logbook[:-done], stats) if done else logbook
            driver, search = CurriculumDriver(state, toolbox, words, seen), _search(state)
            if islands == 1:
                scored = [run_generation(driver, search, toolbox)]
            else:
                count = min(state.round_length - done, ngen - state.generation)
                count = 1 if state.generation < 0 else count
                search.population, scored = run_islands(driver, state, toolbox, count)
            state = _next_state(state, driver, search, scored, toolbox, stats, halloffame)

            population[:] = state.population
            stop = recorder is not None and recorder.record(state, [rows for _, rows in scored])
            for stage, _ in scored:
                record = log(logbook, state.logbook[stage.generation])
                if verbose:
                    print(logbook.stream)
                latest = population if stage.generation == state.generation else None
                with after_scoring(toolbox, stage):
                    if callback and callback(Generation(stage.generation, record, latest)):
                        stop = True
    return population, logbook


def _check(
    population: list[Genome],
    toolbox: Toolbox,
    ngen: int,
    islands: int,
    migration_interval: int,
    strategy: Any,
) -> None:
    if not isinstance(toolbox, Toolbox):
        raise InputError("ea_curriculum needs a toolbox from make_toolbox")
    if not population or not all(isinstance(one, Genome) for one in population):
        raise InputError(
            "the population must be a list of individuals, "
            "from toolbox.population or toolbox.from_model"
        )
    if any(one.vocabulary.rules != toolbox.rules for one in population):
        raise InputError(f"the founders must play by the toolbox's rules, {toolbox.rules}")
    check_number("ngen", ngen, 0, whole=True)
    check_number("islands", islands, 1, max(len(population) // 2, 1), whole=True)
    check_number("migration_interval", migration_interval, 1, whole=True)
    if strategy is not None:
        check_strategy(strategy, toolbox, islands)


def _one_curriculum(curriculum: Any, schedule: Any) -> Curriculum:
    if curriculum is None:
        return schedule if isinstance(schedule, Curriculum) else Schedule(shards=schedule)
    if schedule is not None:
        raise InputError("give schedule or curriculum, not both: Replay takes its own schedule")
    if not isinstance(curriculum, Curriculum):
        raise InputError(f"curriculum must be an instance of Curriculum, not {curriculum!r}")
    return curriculum


def _restore(state: State, ngen: int, halloffame: Any) -> None:
    """Bring the user's own objects up to a saved state."""
    if state.curriculum_state:
        state.curriculum.set_state(deepcopy(state.curriculum_state))
    if state.centre is not None and (state.generation < ngen or state.strategy_state):
        restore_strategy(state.strategy, state.strategy_state)
    if halloffame is not None and state.hall_of_fame:
        halloffame.clear()
        for member in reversed(state.hall_of_fame):  # a newcomer goes ahead of its equals
            halloffame.insert(member)


def _search(state: State) -> Search:
    if state.strategy is None:
        return Grid(state.population, state.evaluations)
    return Sampler(state.population, state.evaluations, state.strategy, state.centre)


def _next_state(
    state: State,
    driver: CurriculumDriver,
    search: Search,
    scored: list[Scored],
    toolbox: Toolbox,
    stats: Any,
    halloffame: Any,
) -> State:
    rows, previous = list(state.logbook), [one.id or 0 for one in state.population]
    for stage, records in scored:
        rows.append(summarise(stage, records, previous, rows[-1] if rows else None))
        previous = [record.id for record in records]
    if halloffame is not None:
        update_hall_of_fame(halloffame, toolbox, search.population, records, stage)
    if stats:
        with after_scoring(toolbox, stage):
            rows[-1]["statistics"] = stats.compile(search.population)
    in_round = stage.generation % state.round_length
    return replace(
        state,
        generation=stage.generation,
        population=search.population,
        history=stage.history,
        hall_of_fame=list(halloffame or ()),
        logbook=tuple(rows),
        weights=stage.weights,
        losses=driver.losses,
        round_start=state.round_start or (state.losses, state.leader) if in_round else None,
        centre=search.centre,
        curriculum_state=deepcopy(dict(state.curriculum.get_state())),
        strategy_state=save_strategy(state.strategy),
    )
