"""Replay of losses."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from deap_wordle.errors import check_number
from deap_wordle.evolution.curricula.curriculum import Curriculum, TrainingProgress
from deap_wordle.evolution.curricula.schedule import Schedule


class Replay(Curriculum):
    """Plays the answers that were lost lately more often: a weight is 1 + `strength` * losses.

    The shards are those of `schedule`: any curriculum, or a table as `Schedule(shards=...)` takes.
    """

    def __init__(
        self, strength: float, schedule: Curriculum | Mapping[int, int] | None = None
    ) -> None:
        check_number("the strength of replay", strength, 0, 1e12)
        self.strength = strength
        self.schedule = schedule if isinstance(schedule, Curriculum) else Schedule(shards=schedule)

    def shard(self, progress: TrainingProgress) -> Iterable[str]:
        """The schedule's."""
        return self.schedule.shard(progress)

    def weights(self, progress: TrainingProgress) -> NDArray[np.float64]:
        """Shape (answers,)."""
        return 1 + self.strength * np.fromiter(progress.losses.values(), np.float64)

    def get_state(self) -> dict[str, Any]:
        """The schedule's."""
        return self.schedule.get_state()

    def set_state(self, state: dict[str, Any]) -> None:
        """The inverse of `get_state`."""
        self.schedule.set_state(state)
