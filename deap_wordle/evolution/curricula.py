"""Curricula: the order of the words, which of them come when, and how often each is played."""

import pickle
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from itertools import chain, pairwise
from math import ceil, log2
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from deap_wordle.errors import InputError, check_choice, check_number, check_type
from deap_wordle.game.rules import Rules
from deap_wordle.game.words import Vocabulary, clean_words, name_some
from deap_wordle.operators.context import Purpose, derive_stream
from deap_wordle.operators.genome import Genome, Individuals
from deap_wordle.typing import Values, Words

_GROWING_SHARE = 0.6  # of a run; the rest is spent on the whole list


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
    #: Each answer's recent share of games lost by the population; 0 until it is played. Each
    #: generation that plays an answer moves its share half-way to that generation's.
    losses: dict[str, float]
    #: A copy of the fittest individual, or of a strategy's centroid.
    best: Genome


class Curriculum:
    """Decides when words are added, and how often each is played. Override either method.

    From generation 1 on, the loop calls `shard` and then `weights`, in the main process.
    It seeds `random_stream()` and the global generators for them.
    """

    def shard(self, progress: TrainingProgress) -> Words:
        """The words of `progress.waiting` to add before this generation: by default, none."""
        return ()

    def weights(self, progress: TrainingProgress) -> ArrayLike | Mapping[str, float] | None:
        """How often to play each of `progress.answers`, which now include the shard's.

        Give numbers of shape (answers,), or a dict with every answer. None plays them evenly.
        """
        return None

    def get_state(self) -> Values:
        """All that changes in it during a run, as numbers, text, arrays, lists and dicts.

        Without it, a run in which the curriculum's attributes changed refuses to resume.
        """
        return {}

    def set_state(self, state: Values) -> None:
        """The inverse of `get_state`, called when a run resumes."""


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
                check_number(f"the {name}", value, 1)
        if self.win_rate is not None:
            check_number("the win rate that a shard waits for", self.win_rate, 0, 1, real=True)
        if self.shards is None:
            return
        check_type("shards, from generations to sizes,", self.shards, Mapping)
        if self.every or self.size:
            raise InputError("give either a table of shards, or their interval and size")
        for generation, words in self.shards.items():
            check_number("a shard's generation", generation, 1)
            check_number("a shard's vocabulary", words, 1)
        shards = {int(generation): int(words) for generation, words in sorted(self.shards.items())}
        if any(later <= earlier for earlier, later in pairwise(shards.values())):
            raise InputError("each shard must bring the vocabulary to more words than the last")
        object.__setattr__(self, "shards", shards)

    def shard(self, progress: TrainingProgress) -> Sequence[str]:
        """The next words in order, if a shard is due."""
        known = len(progress.known)
        last = progress.logbook[-1]
        table = self.fixed(progress.start_words, known + len(progress.waiting), progress.ngen)
        win_rate = last["win_rate_median"] if last["gen"] == progress.generation - 1 else None
        return progress.waiting[: table.words_at(progress.generation, known, win_rate) - known]

    def fixed(self, start: int, total: int, ngen: int) -> "Schedule":
        """The same as a table, for `ngen` generations that grow from `start` to `total` words."""
        shards = {}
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


class Replay(Curriculum):
    """Plays the answers that were lost lately more often: a weight is 1 + `strength` * losses.

    The shards are those of `schedule`: any curriculum, or a table as `Schedule(shards=...)` takes.
    """

    def __init__(
        self, strength: float, schedule: Curriculum | Mapping[int, int] | None = None
    ) -> None:
        check_number("the strength of replay", strength, 0, 1e12, real=True)
        self.strength = strength
        self.schedule = schedule if isinstance(schedule, Curriculum) else Schedule(shards=schedule)

    def shard(self, progress: TrainingProgress) -> Words:
        """The schedule's."""
        return self.schedule.shard(progress)

    def weights(self, progress: TrainingProgress) -> ArrayLike:
        """Shape (answers,)."""
        return 1 + self.strength * np.fromiter(progress.losses.values(), np.float64)

    def get_state(self) -> Values:
        """The schedule's."""
        return self.schedule.get_state()

    def set_state(self, state: Values) -> None:
        """The inverse of `get_state`."""
        self.schedule.set_state(state)


def unsaved_attributes(value: Any) -> Any:
    """A record, to compare later, of a curriculum's attributes if it has no `get_state`."""
    if isinstance(value, Curriculum):
        saves = type(value).get_state not in (Curriculum.get_state, Replay.get_state)
        return saves or [unsaved_attributes(one) for one in vars(value).values()]
    try:
        return pickle.dumps(value)
    except Exception:  # an object's `__reduce__` may raise anything
        return repr(value)


def teaching_order(
    answers: Words,
    guesses: Words,
    order: str | Words,
    seed: int,
    rules: Rules,
) -> Vocabulary:
    """All the words, in the order that they are taught. Guess-only ones are spaced evenly.

    `order` is `shuffled`, `file`, or the words to take first, after which the rest follow as given.
    """
    listed = Vocabulary.of(answers, (), rules)
    kinds = [list(listed.words), listed.lacks(clean_words(guesses, rules))]
    if isinstance(order, str):
        check_choice("order (or a list of words)", order, ("shuffled", "file"))
        if order == "shuffled":
            derive_stream(seed, Purpose.WORD_ORDER).shuffle(kinds[0])
            derive_stream(seed, Purpose.WORD_ORDER, 1).shuffle(kinds[1])
    else:
        first = {word: rank for rank, word in enumerate(dict.fromkeys(clean_words(order, rules)))}
        if unknown := sorted(first.keys() - chain(*kinds)):
            raise InputError(f"the order names words that the list lacks: {name_some(unknown)}")
        for words in kinds:
            words.sort(key=lambda word: first.get(word, len(first)))
    shares = {word: place / len(words) for words in kinds for place, word in enumerate(words)}
    return Vocabulary.of(sorted(shares, key=shares.__getitem__), kinds[1], rules)


def words_to_teach(founders: Individuals, listed: Vocabulary) -> tuple[Vocabulary, int]:
    """The words that any founder knows, then the rest of a list; and how many are known.

    The list says which of its words are answers. For any other word, the founders say.
    """
    vocabularies = dict.fromkeys(founder.vocabulary for founder in founders)
    known = dict.fromkeys(word for vocabulary in vocabularies for word in vocabulary.words)
    answers = {word for words in vocabularies for word in words.answer_words}
    guess_only = listed.guess_only.union(listed.lacks(known.keys() - answers))
    return Vocabulary.of([*known, *listed.words], guess_only, listed.rules), len(known)
