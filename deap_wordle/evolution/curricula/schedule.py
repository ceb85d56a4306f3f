"""Shards at set generations."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from itertools import pairwise
from math import ceil, log2

from deap_wordle.errors import InputError, check_number
from deap_wordle.evolution.curricula.curriculum import Curriculum, TrainingProgress

_GROWING_SHARE = 0.6  # of a run; the rest is spent on the whole list


@dataclass(frozen=True, kw_only=True)
class Schedule(Curriculum):
    """When the vocabulary grows. What is left out follows from the list and the run's length.

    By default each shard about doubles the vocabulary, at regular intervals over the first 60%
    of the run. Unless `shards`, `win_rate`, or both `every` and `size` are given, a run ends
    knowing the whole list.
    """

    #: The generations between shards.
    every: int | None = None
    #: The words in a shard.
    size: int | None = None
    #: Instead of those two: the vocabulary's size from each given generation on.
    shards: Mapping[int, int] | None = None
    #: A shard that is due waits until the population's median win rate has reached this.
    win_rate: float | None = None

    def __post_init__(self) -> None:
        for name, value in ("shard interval", self.every), ("shard size", self.size):
            if value is not None:
                check_number(f"the {name}", value, 1, whole=True)
        if self.win_rate is not None:
            check_number("the win rate that a shard waits for", self.win_rate, 0, 1)
        if self.shards is None:
            return
        if not isinstance(self.shards, Mapping):
            raise InputError(f"shards must map generations to sizes, not {self.shards!r}")
        if self.every or self.size:
            raise InputError("give either a table of shards, or their interval and size")
        for generation, words in self.shards.items():
            check_number("a shard's generation", generation, 1, whole=True)
            check_number("a shard's vocabulary", words, 1, whole=True)
        shards = {int(generation): int(words) for generation, words in sorted(self.shards.items())}
        if any(later <= earlier for earlier, later in pairwise(shards.values())):
            raise InputError("each shard must bring the vocabulary to more words than the last")
        object.__setattr__(self, "shards", shards)

    def shard(self, progress: TrainingProgress) -> Sequence[str]:
        """The next words in order, if a shard is due."""
        known, last = len(progress.known), progress.logbook[-1]
        table = self.fixed(progress.start_words, known + len(progress.waiting), progress.ngen)
        win_rate = last["win_rate_median"] if last["gen"] == progress.generation - 1 else None
        return progress.waiting[: table.words_at(progress.generation, known, win_rate) - known]

    def fixed(self, start: int, total: int, ngen: int) -> "Schedule":
        """The same as a table, for `ngen` generations that grow from `start` to `total` words."""
        shards: dict[int, int] = {}
        known = start
        for generation, words in (self.shards or self._regular(start, total, ngen)).items():
            if min(words, total) > known:
                shards[generation] = known = min(words, total)
        table = copy(self)  # a subclass may have an `__init__` of its own
        vars(table).update(every=None, size=None, shards=shards)
        return table

    def _regular(self, start: int, total: int, ngen: int) -> dict[int, int]:
        if self.shards is not None or start >= total:
            return {}
        ngen = max(ngen, 1)
        if self.size:
            sizes = list(range(start + self.size, total + self.size, self.size))
        else:
            count = min(ceil(log2(total / start)), max(ngen // (self.every or 1), 1))
            sizes = [round(start * (total / start) ** (k / count)) for k in range(1, count + 1)]
        every = self.every or max(int(_GROWING_SHARE * ngen / len(sizes)), 1)
        shards = {every * k: words for k, words in enumerate(sizes, 1)}
        if self.every and self.size:
            return shards
        return {min(generation, ngen): words for generation, words in shards.items()}

    def words_at(self, generation: int, known: int, win_rate: float | None) -> int:
        """The vocabulary of `generation`, after one of `known` words, under a fixed schedule.

        `win_rate` is the last generation's median, or None where that is not yet known.
        """
        if self.win_rate is not None and (win_rate is None or win_rate < self.win_rate):
            return known
        due = (words for at, words in (self.shards or {}).items() if at <= generation)
        return next((words for words in due if words > known), known)
