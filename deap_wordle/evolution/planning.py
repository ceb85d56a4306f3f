"""The loop's side of a curriculum: it asks for each stage, and checks the answers."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any

import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.evolution.curricula import Curriculum, TrainingProgress
from deap_wordle.evolution.stage import Stage, playing
from deap_wordle.evolution.state import State
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.game.words import Vocabulary, clean_words, name_some
from deap_wordle.operators.context import Purpose, seeded
from deap_wordle.policy.network import Doubles


def plan_stages(
    state: State, count: int, words: Vocabulary, toolbox: Toolbox, logbook: Any
) -> list[Stage]:
    """The `count` stages that follow a state, on the way to all these `words`."""
    last, start = state.stage, state.history[0][1]
    if last is None:
        return [Stage(0, words.first(start), state.history)]
    losses, best = state.round_start or (state.losses, state.leader)
    lost = dict(zip(last.vocabulary.words, np.fmax(losses, 0).tolist(), strict=False))

    def progress(known: Vocabulary) -> TrainingProgress:
        shares = {word: lost.get(word, 0.0) for word in known.words if word not in known.guess_only}
        lists = known.words, tuple(shares), tuple(known.lacks(words.words))
        return TrainingProgress(
            generation, state.ngen, start, *lists, logbook, shares, deepcopy(best)
        )

    stages = []
    for generation in range(last.generation + 1, last.generation + 1 + count):
        known, history = last.vocabulary, last.history
        with seeded(toolbox.seed, Purpose.CURRICULUM, generation), playing(toolbox, state.stage):
            seen = progress(known)
            shard = _shard(state.curriculum, seen, words)
            if known.lacks(shard):
                known = Vocabulary.of([*known.words, *shard], words.guess_only, words.rules)
                history += ((generation, len(known)),)
                seen = progress(known)
            weights = _weights(state.curriculum, seen, known)
        last = Stage(generation, known, history, weights, last._replace(previous=None))
        stages.append(last)
    return stages


def _shard(curriculum: Curriculum, progress: TrainingProgress, words: Vocabulary) -> list[str]:
    chosen = curriculum.shard(progress)
    try:
        shard = clean_words(() if chosen is None else chosen, words.rules)
        if unknown := words.lacks(shard):
            raise InputError(f"the toolbox's list lacks {name_some(unknown)}")
    except (InputError, TypeError) as error:
        raise InputError(
            f"{type(curriculum).__name__}.shard must return words of progress.waiting, and in "
            f"generation {progress.generation} it did not: {error}"
        ) from error
    return shard


def _weights(
    curriculum: Curriculum, progress: TrainingProgress, known: Vocabulary
) -> Doubles | None:
    chosen = curriculum.weights(progress)
    if chosen is None:
        return None
    if isinstance(chosen, Mapping):
        chosen = [chosen.get(word, np.nan) for word in progress.answers]
    try:
        given = np.asarray(chosen, np.float64)
    except (TypeError, ValueError):
        given = np.empty(0)
    if given.shape != known.answers.shape or not (given.min() >= 0 < given.max() < np.inf):
        raise InputError(
            f"{type(curriculum).__name__}.weights must return None, or a finite number of at least "
            f"0 for each of the {len(progress.answers):,} progress.answers, not all 0; in "
            f"generation {progress.generation} it did not"
        )
    return np.bincount(known.answers, given / given.max(), len(known)).astype(float)
