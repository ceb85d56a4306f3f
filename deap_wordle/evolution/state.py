"""A run's state as a value, and what the loop needs of a recorder."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np

from deap_wordle.evolution.curricula import Curriculum
from deap_wordle.evolution.grid import History
from deap_wordle.evolution.records import IndividualRecord, Row
from deap_wordle.evolution.stage import Stage
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.game.words import Vocabulary
from deap_wordle.operators.genome import Genome
from deap_wordle.operators.select import best_first
from deap_wordle.policy.network import Doubles

_RIVALS = 3  # of a centroid, which its own samples seldom beat


@dataclass(frozen=True, kw_only=True)
class State:
    """All that a run needs to go on, given its toolbox. Nothing changes one that is recorded."""

    generation: int = -1  # the last one scored
    ngen: int  # the length that the run began with
    population: list[Genome]
    history: History
    own_loop: bool = False  # whether a user's loop breeds it
    user_state: dict[str, Any] = field(default_factory=dict)
    islands: int = 1
    migration_interval: int = 5
    hall_of_fame: list[Genome] = field(default_factory=list)
    logbook: tuple[Row, ...] = ()  # its rows, with the user's under "statistics"
    weights: Doubles | None = None  # of each word in the last generation: (words,)
    losses: Doubles = field(default_factory=lambda: np.empty(0))  # (words,)
    # The losses and the leader that the curriculum sees, if the run ended inside a round.
    round_start: tuple[Doubles, Genome] | None = None
    centre: Genome | None = None  # what a strategy's candidates vary; it is unscored, with no id
    # The user's own objects, which go on changing, and copies of their states.
    curriculum: Curriculum = field(default_factory=Curriculum)
    curriculum_state: dict[str, Any] | None = None
    curriculum_unsaved: bool = False  # whether it has changed, with no `get_state`
    strategy: Any = None
    strategy_state: dict[str, Any] | None = None

    @property
    def vocabulary(self) -> Vocabulary:
        """The words that every individual knows, once generation 0 is scored."""
        return self.population[0].vocabulary

    @property
    def stage(self) -> Stage | None:
        """What the last generation was played on."""
        if self.generation < 0:
            return None
        return Stage(self.generation, self.vocabulary, self.history, self.weights)

    @property
    def evaluations(self) -> int:
        """The individuals scored so far. A newborn's id is the number scored before it."""
        return int(self.logbook[-1]["evaluations"]) if self.logbook else 0

    @property
    def round_length(self) -> int:
        """The generations from one return of the individuals to the next."""
        return self.migration_interval if self.islands > 1 else 1

    @property
    def leader(self) -> Genome:
        """The best guess at a champion: a strategy's centroid, or else the fittest."""
        return self.finalists[0]

    @property
    def finalists(self) -> list[Genome]:
        """Those who compete to be the champion."""
        ranked = best_first(self.population)
        if self.centre is not None and hasattr(self.strategy, "centroid"):
            return [self.centre, *ranked[:_RIVALS]]
        return ranked


class Recording(Protocol):
    """Keeps a run's records and checkpoints."""

    def recording(self, fresh: State, toolbox: Toolbox) -> AbstractContextManager[State]:
        """Spans the loop, and gives the state to go on from: a saved one, or else `fresh`."""

    def record(self, state: State, generations: Sequence[Sequence[IndividualRecord]]) -> None:
        """Keep the records of the generations that led to `state`."""
