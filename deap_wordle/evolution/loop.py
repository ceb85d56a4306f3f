"""The curriculum loop."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from math import ceil, floor
from typing import Any

import numpy as np
from deap import tools

from deap_wordle.errors import InputError, check_number
from deap_wordle.evolution.curriculum import Schedule
from deap_wordle.evolution.fame import update_hall_of_fame
from deap_wordle.evolution.islands import evolve_islands, split_population
from deap_wordle.evolution.limits import check_memory
from deap_wordle.evolution.sampling import (
    advance_search,
    check_strategy,
    restore_strategy,
    save_strategy,
    start_search,
)
from deap_wordle.evolution.state import Generation, Recording, State
from deap_wordle.evolution.step import Occupant, Stage
from deap_wordle.evolution.summary import summarise
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.game.words import Vocabulary
from deap_wordle.operators.individual import Genome

_PRINTED = ["gen", "nevals", "vocabulary", "fitness_max", "fitness_median", "win_rate_median"]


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
) -> tuple[list[Genome], Any]:
    """Evolve `population` in place while its vocabulary grows; return it and a `Logbook`.

    Generation 0 scores the founders. Each of the `ngen` that follow is::

        population = toolbox.vary(population, toolbox)  # select, mate, mutate
        if a shard is due: toolbox.inject(individual, shard) for everyone
        toolbox.evaluate(individual) for everyone, on this generation's games

    :param stats: a `Statistics` or `MultiStatistics`, whose results join the logbook.
    :param halloffame: its members are scored afresh before each update, so none is stale.
    :param verbose: print the logbook as it grows.
    :param schedule: a `Schedule`, or the vocabulary's size from each given generation on.
    :param callback: called with each `Generation`. It returns True to stop the run.
    :param islands: split the population into this many grids, each a task of `toolbox.map`.
        The individuals then come home only at the end of a round, so `stats`, `halloffame` and
        a stop take effect there.
    :param migration_interval: the generations in a round. Between rounds, each island's best
        replaces the worst of the next island.
    :param recorder: a `Recorder`. If its folder holds a run, that run goes on.
    :param strategy: any object with DEAP's `generate(ind_init)` and `update(population)`, to use
        in place of `vary`. The founders give it its words, and go to its `start` if it has one.
    """
    if strategy is not None and not population and isinstance(toolbox, Toolbox):
        population.append(toolbox.individual())
    if not isinstance(schedule, Schedule):
        schedule = Schedule(shards=schedule)
    state = _first_state(population, toolbox, ngen, schedule, islands, migration_interval)
    if strategy is not None:
        check_strategy(strategy, toolbox, islands)
        state = replace(state, strategy=strategy)
    words = _teaching_order(population, toolbox)
    with (
        recorder.recording(state, toolbox, ngen, schedule)
        if recorder
        else nullcontext(state) as state
    ):
        state = replace(state, strategy=strategy, records=_with_totals(state.records, toolbox))
        if state.centre is not None and (state.generation < ngen or state.strategy_state):
            restore_strategy(strategy, state.strategy_state)
        logbook = _logbook(state, stats)
        if halloffame is not None and state.hall_of_fame:
            halloffame.clear()
            for member in reversed(state.hall_of_fame):  # a newcomer goes ahead of its equals
                halloffame.insert(member)
        population[:], stop = state.population, False
        while state.generation < ngen and not stop:
            state, censuses = _next_round(state, toolbox, words, ngen, stats, halloffame)
            population[:] = state.population
            stop = recorder is not None and recorder.record(state, censuses)
            for record in map(_row, state.records[-len(censuses) :]):
                _log(logbook, record)
                if verbose:
                    print(logbook.stream)
                home = population if len(logbook) > state.generation else None
                if callback and callback(Generation(len(logbook) - 1, record, home)):
                    stop = True
    return population, logbook


def _logbook(state: State, stats: Any) -> Any:
    logbook = tools.Logbook()
    logbook.header = _PRINTED + (stats.fields if stats else [])
    if isinstance(stats, tools.MultiStatistics):
        for name, chapter in stats.items():
            logbook.chapters[name].header = chapter.fields
    for record in state.records:
        _log(logbook, _row(record))
    return logbook


def _row(record: dict[str, Any]) -> dict[str, Any]:
    """The logbook is the user's, so there their statistics keep their names, as in DEAP."""
    ours = {name: value for name, value in record.items() if name != "statistics"}
    return {**ours, **record.get("statistics", {})}


def _with_totals(records: Sequence[dict[str, Any]], toolbox: Toolbox) -> tuple[dict[str, Any], ...]:
    """The first release's rows, with the sums of evaluations and games that they lack."""
    rows, evaluations, games = [], 0, 0
    for record in records:
        if "evaluations" not in record:
            known = [floor(record["exposure_mean"]), ceil(record["exposure_mean"])]
            counts = [len(toolbox.games(n, np.random.default_rng(0)).answers) for n in known]
            evaluations += record["nevals"]
            games += round(record["nevals"] * np.interp(record["exposure_mean"], known, counts))
        rows.append({"evaluations": evaluations, "games": games} | record)
    return tuple(rows)


def _log(logbook: Any, record: dict[str, Any]) -> None:
    # DEAP prints chapters row by row, so each needs a row even where stats were not compiled.
    logbook.record(**{name: {} for name in logbook.chapters} | record)


def _first_state(
    population: list[Genome],
    toolbox: Toolbox,
    ngen: int,
    schedule: Schedule,
    islands: int,
    migration_interval: int,
) -> State:
    if not isinstance(toolbox, Toolbox):
        raise InputError("ea_curriculum needs a toolbox from make_toolbox")
    if not population or not all(isinstance(one, Genome) for one in population):
        raise InputError(
            "the population must be a list of individuals, "
            "from toolbox.population or toolbox.from_model"
        )
    check_number("ngen", ngen, 0, whole=True)
    check_number("islands", islands, 1, max(len(population) // 2, 1), whole=True)
    check_number("migration_interval", migration_interval, 1, whole=True)
    known, total = len(_known_words(population)), len(_teaching_order(population, toolbox))
    check_memory(len(population), total)
    table = schedule.fixed(known, total, ngen)
    return State(-1, list(population), table, ((0, known),), islands, migration_interval)


def _known_words(population: list[Genome]) -> Vocabulary:
    vocabularies = dict.fromkeys(individual.vocabulary for individual in population)
    return Vocabulary.of(word for vocabulary in vocabularies for word in vocabulary.words)


def _teaching_order(population: list[Genome], toolbox: Toolbox) -> Vocabulary:
    """The words that any founder knows, then the rest of the toolbox's."""
    vocabularies = {individual.vocabulary for individual in population}
    theirs = {word for vocabulary in vocabularies for word in vocabulary.guess_only}
    guess_only = theirs.difference(toolbox.words) | toolbox.guess_only
    return Vocabulary.of([*_known_words(population).words, *toolbox.words], guess_only)


def _next_round(
    state: State, toolbox: Toolbox, words: Vocabulary, ngen: int, stats: Any, halloffame: Any
) -> tuple[State, list[list[Occupant]]]:
    """The state at the end of the next round, which is one generation unless there are islands."""
    first = state.generation + 1
    length = state.migration_interval if state.islands > 1 else 1
    # Rounds keep to a fixed beat, so that a run that ends inside one can be extended.
    on_beat = first > 0 and (first - 1) % length == 0
    last = min(-(-first // length) * length, ngen)
    win_rate = state.records[-1]["win_rate_median"] if on_beat else None

    stages, history = [], state.history
    for generation in range(first, last + 1):
        known = history[-1][1]
        if (size := state.schedule.words_at(generation, known, win_rate)) > known:
            history += ((generation, size),)
        stages.append(Stage(generation, words.first(size), history))
        win_rate = None

    centre, parents = state.centre, [individual.id or 0 for individual in state.population]
    if centre is None:
        islands = split_population(state.population, state.islands, migrate=on_beat and first > 1)
        population, censuses = evolve_islands(toolbox, islands, stages)
        if state.strategy is not None:
            centre = start_search(state.strategy, toolbox, population)
    else:
        population, occupants, centre = advance_search(
            state.strategy, toolbox, centre, stages[0], state.records[-1]["evaluations"]
        )
        censuses, parents = [occupants], []

    records = list(state.records)
    for stage, occupants in zip(stages, censuses, strict=True):
        records.append(summarise(stage, occupants, parents, records[-1] if records else None))
        parents = [occupant.id for occupant in occupants]
    if halloffame is not None:
        update_hall_of_fame(halloffame, toolbox, population, censuses[-1], last)
    if stats:
        records[-1]["statistics"] = stats.compile(population)
    return replace(
        state,
        generation=last,
        population=population,
        history=history,
        hall_of_fame=list(halloffame or ()),
        records=tuple(records),
        strategy_state=save_strategy(state.strategy),
        centre=centre,
    ), censuses
