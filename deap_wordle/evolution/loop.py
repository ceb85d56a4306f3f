"""The generator under every loop, and the two loops that users call: their own, and ours."""

import warnings
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any

from deap_wordle.errors import InputError, check_number, check_type
from deap_wordle.evolution.champion import update_hall_of_fame
from deap_wordle.evolution.curricula import Curriculum, Schedule, unsaved_attributes, words_to_teach
from deap_wordle.evolution.generation import Generation, checked
from deap_wordle.evolution.records import Scored, log, make_logbook, next_losses, summarise
from deap_wordle.evolution.searches.breeding import breed, breed_islands
from deap_wordle.evolution.searches.strategy import (
    restore_strategy,
    sample,
    strategy_state,
)
from deap_wordle.evolution.state import Stage, State, plan_stages, playing
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.operators.genome import Genome, Parents, Population
from deap_wordle.typing import Values

_UNSAVED = (
    "the attributes of its curriculum changed and were not saved. Give it get_state() and "
    "set_state(state)"
)


@dataclass
class Loop:
    """A run under way. `population` is the user's list, and `centre` is a strategy's."""

    population: Population
    toolbox: Toolbox
    ngen: int
    stats: Any
    halloffame: Any
    recorder: Any  # a `Recorder`, which lies in a package above this one, or None
    #: Called with each scored generation, before it is recorded. It returns True to stop.
    callback: Callable[[Generation], bool | None] = lambda generation: False
    centre: Genome | None = None

    @contextmanager
    def running(self, curriculum: Any, **fields: Any) -> Iterator[Iterator[Generation]]:
        """Give the generations that are still to come, from 0. `fields` are those of a `State`."""
        toolbox = self.toolbox
        curriculum = Schedule() if curriculum is None else curriculum
        check_type("the toolbox, from make_toolbox,", toolbox, Toolbox)
        check_type("curriculum", curriculum, Curriculum)
        check_number("ngen", self.ngen, 0)
        founders = list(map(deepcopy, checked(self.population, toolbox)))
        check_number("the size of the population", len(founders), 1)
        self._words, known = words_to_teach(founders, toolbox.vocabulary)
        history = ((0, known),)
        state = State(
            ngen=self.ngen, population=founders, history=history, curriculum=curriculum, **fields
        )
        with ExitStack() as stack:
            if self.recorder:
                state = stack.enter_context(self.recorder.recording(state, toolbox))
            self._restore(state)
            yield stack.enter_context(closing(self._generations()))

    def _restore(self, state: State) -> None:
        """Bring the user's own objects up to a state."""
        going_on = state.generation < self.ngen
        if state.curriculum_unsaved and going_on:
            raise InputError(f"this run cannot resume: {_UNSAVED}, and start it anew")
        if state.curriculum_state:
            state.curriculum.set_state(deepcopy(state.curriculum_state))
        if state.centre is not None and (going_on or state.strategy_state):
            restore_strategy(state.strategy, state.strategy_state)
        if self.halloffame is not None and state.hall_of_fame:
            self.halloffame.clear()
            for member in reversed(state.hall_of_fame):  # a newcomer goes ahead of its equals
                self.halloffame.insert(member)
        self.population[:], self.centre = deepcopy((state.population, state.centre))
        if state.generation < 0:
            for founder in self.population:
                founder.id = None
                founder.origin = Parents(None, None, "founder")
        self._state = state
        self._user_state = deepcopy(state.user_state)
        self._attributes = unsaved_attributes(state.curriculum)
        self.logbook = make_logbook(state.logbook, self.stats)

    def _generations(self) -> Generator[Generation, None, None]:
        toolbox, population, stop = self.toolbox, self.population, False
        keep_genes = getattr(self.recorder, "genes", False)
        while self._state.generation < self.ngen and not stop:
            # A round is one generation, unless there are islands. Rounds start at fixed
            # generations, so that a run that ended inside one can be extended.
            state = self._state
            done = max(state.generation, 0) % state.round_length
            count = min(state.round_length - done, self.ngen - state.generation)
            seen = make_logbook(state.logbook[:-done], self.stats) if done else self.logbook
            stages = plan_stages(state, count, self._words, toolbox, seen)
            if state.islands > 1:
                scored = breed_islands(population, state, stages, toolbox, keep_genes)
                candidates = population
            else:
                generation = Generation(
                    stages[0],
                    toolbox,
                    population,
                    self.logbook,
                    self._user_state,
                    first_row=state.evaluations,
                    keeps_genes=keep_genes,
                )
                # One injection serves all of a strategy's candidates.
                with generation.running(population if self.centre is None else [self.centre]):
                    yield generation
                self._user_state = generation.state
                scored = [generation.scored()]
                candidates = [] if self.halloffame is None else generation.candidates()
            if self.halloffame is not None:
                update_hall_of_fame(
                    self.halloffame, candidates, scored[-1].records, stages[-1], toolbox
                )
            stop = self._end_round(stages, scored)

    def _end_round(self, stages: list[Stage], scored: list[Scored]) -> bool:
        """Log, call back and record. True stops the run."""
        state, last, stop = self._state, stages[-1], False
        rows = list(state.logbook)
        losses = state.losses
        for stage, one in zip(stages, scored, strict=True):
            rows.append(summarise(stage, one, rows[-1] if rows else {}))
            losses = next_losses(losses, one.records, len(stage.vocabulary))
        if self.stats:
            with playing(self.toolbox, last):
                rows[-1]["statistics"] = self.stats.compile(self.population)
        try:
            for stage in stages:
                record = log(self.logbook, rows[stage.generation])
                latest = self.population if stage is last else None
                shown = Generation(stage, self.toolbox, latest, self.logbook, record=record)
                with playing(self.toolbox, stage):
                    stop |= bool(self.callback(shown))
        finally:  # The state comes last, so that it has whatever a callback changed.
            in_round = last.generation % state.round_length
            self._state = replace(
                state,
                generation=last.generation,
                history=last.history,
                weights=last.weights,
                logbook=tuple(rows),
                losses=losses,
                round_start=state.round_start or (state.losses, state.leader) if in_round else None,
                population=list(self.population),
                centre=self.centre,
            )
            if self.recorder:
                self._state = replace(self._state, **self._for_checkpoints())
                self.recorder.record(self._state, [one.records for one in scored])
        return stop

    def _for_checkpoints(self) -> Values:
        """Copies of all that goes on changing, since a recorder may save a state later."""
        state = self._state
        unsaved = state.curriculum_unsaved
        if not unsaved and self._attributes != unsaved_attributes(state.curriculum):
            unsaved = True
            warnings.warn(f"this run will not be able to resume: {_UNSAVED}", stacklevel=2)
        changing = {
            "population": self.population,
            "centre": self.centre,
            "hall_of_fame": list(self.halloffame or ()),
            "user_state": self._user_state,
            "curriculum_state": dict(state.curriculum.get_state()),
            "curriculum_unsaved": unsaved,
            "strategy_state": strategy_state(state.strategy),
        }
        return deepcopy(changing)


def iter_generations(
    population: Population,
    toolbox: Toolbox,
    ngen: int,
    stats: Any = None,
    halloffame: Any = None,
    *,
    curriculum: Curriculum | None = None,
    recorder: Any = None,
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
    population: Population,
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
    recorder: Any = None,
    strategy: Any = None,
    curriculum: Curriculum | None = None,
) -> tuple[Population, Any]:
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
    check_number("islands", islands, 1, max(len(population) // 2, 1))
    check_number("migration_interval", migration_interval, 1)
    if schedule is not None:
        if curriculum is not None:
            raise InputError("give schedule or curriculum, not both: Replay takes its own schedule")
        curriculum = schedule if isinstance(schedule, Curriculum) else Schedule(shards=schedule)
    if strategy is not None and not (hasattr(strategy, "generate") and hasattr(strategy, "update")):
        raise InputError(
            "a strategy needs generate(ind_init) and update(population), as cma.Strategy and "
            f"those of make_search have; {strategy!r} does not"
        )
    if strategy is not None and islands > 1:
        raise InputError("a strategy has one population: leave islands at 1")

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
