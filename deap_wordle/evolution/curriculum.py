"""The curriculum: the order of the words, and when shards of them arrive."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from math import ceil, log2

import numpy as np

from deap_wordle.errors import InputError, check_choice, check_number
from deap_wordle.game.words import Vocabulary, clean_words, name_some
from deap_wordle.operators.context import Purpose, derive_stream

_GROWING_SHARE = 0.6  # of a run; the rest is spent on the whole list


def teaching_order(
    answers: Iterable[str], guesses: Iterable[str], order: str | Iterable[str], seed: int
) -> Vocabulary:
    """All the words, in the order that they are taught. Guess-only ones are spaced evenly.

    `order` is `shuffled`, `file`, or the words to take first, after which the rest follow as given.
    """
    listed = Vocabulary.of(answers)
    kinds: list[Sequence[str]] = [listed.words, listed.lacks(clean_words(guesses))]
    if not isinstance(order, str):
        first = {word: rank for rank, word in enumerate(dict.fromkeys(clean_words(order)))}
        if unknown := sorted(first.keys() - {*kinds[0], *kinds[1]}):
            raise InputError(f"the order names words that the list lacks: {name_some(unknown)}")
        kinds = [sorted(words, key=lambda word: first.get(word, len(first))) for words in kinds]
    elif order == "shuffled":
        streams = (derive_stream(seed, Purpose.WORD_ORDER, *place) for place in ((), (1,)))
        kinds = [
            [words[i] for i in rng.permutation(len(words))]
            for words, rng in zip(kinds, streams, strict=True)
        ]
    else:
        check_choice("order (or a list of words)", order, ("shuffled", "file"))
    shares = np.concatenate([np.arange(len(words)) / max(len(words), 1) for words in kinds])
    both = [*kinds[0], *kinds[1]]
    return Vocabulary.of((both[i] for i in shares.argsort(kind="stable")), kinds[1])


@dataclass(frozen=True, kw_only=True)
class Schedule:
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

    def fixed(self, start: int, total: int, ngen: int) -> "Schedule":
        """The same as a table, for `ngen` generations that grow from `start` to `total` words."""
        shards: dict[int, int] = {}
        known = start
        for generation, words in (self.shards or self._regular(start, total, ngen)).items():
            if min(words, total) > known:
                shards[generation] = known = min(words, total)
        return replace(self, every=None, size=None, shards=shards)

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
