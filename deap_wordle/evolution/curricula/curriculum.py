"""What a curriculum is, and what it sees."""

from collections.abc import Iterable, Mapping
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from deap_wordle.operators.individual import Genome


@dataclass(frozen=True)
class TrainingProgress:
    """A run as it stands before a generation. With islands, results are as of the round's start."""

    #: The generation about to be bred.
    generation: int
    #: The length that the run began with. Extending the run leaves it as it was.
    ngen: int
    #: How many words the founders knew.
    start_words: int
    #: The words that the population knows, in the order that they were taught.
    known: tuple[str, ...]
    #: Those of them that can be the answer.
    answers: tuple[str, ...]
    #: The toolbox's other words, in its order.
    waiting: tuple[str, ...]
    #: The DEAP `Logbook` so far.
    logbook: Any
    _losses: NDArray[np.float64]  # (answers,)
    _best: Genome

    @cached_property
    def losses(self) -> dict[str, float]:
        """Each answer's recent share of games lost by the population; 0 until it is played.

        Each generation that plays an answer moves its share half-way to that generation's.
        """
        return dict(zip(self.answers, self._losses.tolist(), strict=True))

    @cached_property
    def best(self) -> Genome:
        """A copy of the fittest individual, or of a strategy's centroid."""
        return deepcopy(self._best)


class Curriculum:
    """Decides when words are added, and how often each is played. Override either method.

    From generation 1 on, `ea_curriculum` calls `shard` and then `weights`, in the main process.
    It seeds `random_stream()` and the global generators for them.
    """

    def shard(self, progress: TrainingProgress) -> Iterable[str]:
        """The words of `progress.waiting` to add before this generation: by default, none."""
        return ()

    def weights(self, progress: TrainingProgress) -> ArrayLike | Mapping[str, float] | None:
        """How often to play each of `progress.answers`, which now include the shard's.

        Give numbers of shape (answers,), or a dict with every answer. None plays them evenly.
        """
        return None

    def get_state(self) -> dict[str, Any]:
        """All that changes in it during a run, as numbers, text, arrays, lists and dicts."""
        return {}

    def set_state(self, state: dict[str, Any]) -> None:
        """The inverse of `get_state`, called when a run resumes."""
