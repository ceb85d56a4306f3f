"""The loop's side of a curriculum: it asks, checks the answers, and keeps each word's losses."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from deap_wordle.errors import InputError
from deap_wordle.evolution.curricula.curriculum import TrainingProgress
from deap_wordle.evolution.records import IndividualRecord
from deap_wordle.evolution.stage import Stage, calling_operators
from deap_wordle.evolution.state import State
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.game.words import Vocabulary, clean_words, name_some
from deap_wordle.operators.context import Purpose


class CurriculumDriver:
    """Asks a run's curriculum for the generations of one round, which follow `state`."""

    def __init__(self, state: State, toolbox: Toolbox, words: Vocabulary, logbook: Any) -> None:
        self._state, self._toolbox, self._words, self._logbook = state, toolbox, words, logbook
        self._name = type(state.curriculum).__name__
        self._stage = state.stage
        #: Each answer's recent share of games lost, or NaN if it is unplayed: shape (words,).
        self.losses = state.losses

    def ask(self) -> Stage:
        """The next generation's words and their weights."""
        if (last := self._stage) is None:
            self._stage = Stage(
                0, self._words.first(self._state.history[0][1]), self._state.history
            )
            return self._stage
        generation, vocabulary, history = last.generation + 1, last.vocabulary, last.history
        with calling_operators(self._toolbox, self._state.stage, Purpose.CURRICULUM, generation):
            if shard := self._shard(self._progress(generation, vocabulary)):
                words, guess_only = [*vocabulary.words, *shard], self._words.guess_only
                vocabulary = Vocabulary.of(words, guess_only, vocabulary.rules)
                history += ((generation, len(vocabulary)),)
            weights = self._weights(self._progress(generation, vocabulary), vocabulary)
        self._stage = Stage(generation, vocabulary, history, weights, last._replace(previous=None))
        return self._stage

    def tell(self, stage: Stage, records: Sequence[IndividualRecord]) -> None:
        """Take in how a generation's games went."""
        size, results = len(stage.vocabulary), [record.result for record in records]
        answers = np.concatenate([result.answers for result in results])
        played = np.bincount(answers, minlength=size)
        lost = np.bincount(answers, np.concatenate([result.lost for result in results]), size)
        old, new = _padded(self.losses, size), lost / np.maximum(played, 1)
        self.losses = np.where(played == 0, old, np.where(np.isnan(old), new, (old + new) / 2))

    def _progress(self, generation: int, vocabulary: Vocabulary) -> TrainingProgress:
        state = self._state
        losses, best = state.round_start or (state.losses, state.leader)
        losses = np.fmax(_padded(losses, len(vocabulary))[vocabulary.answers], 0)
        lists = vocabulary.words, *_answers_and_waiting(vocabulary, self._words)
        start = state.history[0][1]
        return TrainingProgress(generation, state.ngen, start, *lists, self._logbook, losses, best)

    def _shard(self, progress: TrainingProgress) -> list[str]:
        """The new words that the curriculum names, each once."""
        chosen = self._state.curriculum.shard(progress)
        try:
            shard = clean_words(() if chosen is None else chosen, self._words.rules)
            if unknown := self._words.lacks(shard):
                raise InputError(f"the toolbox's list lacks {name_some(unknown)}")
        except (InputError, TypeError) as error:
            raise InputError(
                f"{self._name}.shard must return words of progress.waiting, and in generation "
                f"{progress.generation} it did not: {error}"
            ) from error
        waiting = set(progress.waiting) if shard else ()
        return [word for word in dict.fromkeys(shard) if word in waiting]

    def _weights(
        self, progress: TrainingProgress, vocabulary: Vocabulary
    ) -> NDArray[np.float64] | None:
        chosen = self._state.curriculum.weights(progress)
        if chosen is None:
            return None
        if isinstance(chosen, Mapping):
            chosen = [chosen.get(word, np.nan) for word in progress.answers]
        try:
            given = np.asarray(chosen, np.float64)
        except (TypeError, ValueError):
            given = np.empty(0)
        fits = given.shape == vocabulary.answers.shape and np.isfinite(given).all()
        if not (fits and given.min() >= 0 < given.max()):
            raise InputError(
                f"{self._name}.weights must return None, or a finite number of at least 0 for each "
                f"of the {len(progress.answers):,} progress.answers, not all 0; in generation "
                f"{progress.generation} it did not"
            )
        weights = np.zeros(len(vocabulary))
        weights[vocabulary.answers] = given / given.max()
        return weights


def _padded(losses: NDArray[np.float64], size: int) -> NDArray[np.float64]:
    return np.append(losses, np.full(size - len(losses), np.nan))


@lru_cache(maxsize=2)
def _answers_and_waiting(
    known: Vocabulary, words: Vocabulary
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    return tuple(known.words[i] for i in known.answers), tuple(known.lacks(words.words))
