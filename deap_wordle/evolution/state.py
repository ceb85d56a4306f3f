"""A run's state as a value, and what the loop tells those who watch it."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, Protocol

from deap_wordle.evolution.curriculum import Schedule
from deap_wordle.evolution.step import Occupant
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.operators.individual import Genome

_RIVALS = 3  # of a centroid, which its own samples seldom beat


@dataclass(frozen=True)
class State:
    """All that a run needs to go on, given its toolbox. The loop never changes one."""

    generation: int  # the last one scored, or -1
    population: list[Genome]
    schedule: Schedule  # as a table
    history: tuple[tuple[int, int], ...]  # the (generation, words) of the start and of each shard
    islands: int
    migration_interval: int
    hall_of_fame: list[Genome] = field(default_factory=list)
    records: tuple[
        dict[str, Any], ...
    ] = ()  # the logbook's rows, with the user's under "statistics"
    strategy: Any = None  # the live object, which only `strategy_state` holds still
    strategy_state: dict[str, Any] | None = None
    centre: Genome | None = None  # what a strategy's candidates vary; it is unscored, with no id

    @property
    def leader(self) -> Genome:
        """The best guess at a champion: a strategy's centroid, or else the fittest."""
        if self.centre is not None and hasattr(self.strategy, "centroid"):
            return self.centre
        return max(self.population, key=lambda one: one.fitness.wvalues)

    @property
    def finalists(self) -> list[Genome]:
        """Those who compete to be the champion."""
        ranked = sorted(self.population, key=lambda one: one.fitness.wvalues, reverse=True)
        return ranked if self.leader is not self.centre else [self.leader, *ranked[:_RIVALS]]


@dataclass(frozen=True)
class Generation:
    """What a callback sees. It should change none of it."""

    #: Counted from 0, the founders.
    number: int
    #: This generation's row of the logbook.
    record: dict[str, Any]
    #: The scored individuals. With islands, None except at the end of a round.
    population: list[Genome] | None


class Recording(Protocol):
    """Keeps a run's records and checkpoints."""

    def recording(
        self, fresh: State, toolbox: Toolbox, ngen: int, schedule: Schedule
    ) -> AbstractContextManager[State]:
        """Spans the loop, and gives the state to go on from: a saved one, or else `fresh`."""

    def record(self, state: State, censuses: Sequence[Sequence[Occupant]]) -> bool:
        """Keep the generations that led to `state`. True stops the run."""
