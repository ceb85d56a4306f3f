"""A run's state as a value, and the stages that its curriculum chooses to follow it."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.evolution.curricula import Curriculum, TrainingProgress
from deap_wordle.evolution.grid import Exposure, History
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.game.words import Vocabulary, clean_words, name_some
from deap_wordle.operators.context import Purpose, derive_stream, holding, seeded
from deap_wordle.operators.genome import Genome, Population
from deap_wordle.operators.score import Player, draw_games, loop_player
from deap_wordle.operators.select import best_first
from deap_wordle.policy.games import Games, Outcome
from deap_wordle.policy.model import Model
from deap_wordle.policy.play import play
from deap_wordle.typing import Doubles, Values


class Stage(NamedTuple):
    """What the curriculum chose for one generation."""

    generation: int
    vocabulary: Vocabulary
    history: History
    weights: Doubles | None = None  # of each word: (words,); None for evenly
    previous: "Stage | None" = None

    def games(self, toolbox: Any, exposure: Exposure = ()) -> Games:
        """The generation's games for a cell that is tested on `exposure`, or on all the words."""
        answers = self.vocabulary.answers
        if exposure:
            answers = np.hstack([answers[slice(*answers.searchsorted(ends))] for ends in exposure])
        weights = None if self.weights is None else self.weights[answers]
        rng = derive_stream(toolbox.seed, Purpose.GAMES, self.generation)
        return draw_games(toolbox.games, self.vocabulary, answers, rng, weights)


def playing(toolbox: Any, stage: Stage | None) -> AbstractContextManager[None]:
    """In this block, `play_generation` plays the games of `stage`."""

    def play_stage(model: Model) -> Outcome:
        assert stage is not None
        words = stage.vocabulary.words
        if model.words[: len(words)] != words:
            raise InputError(
                f"play_generation needs the {len(words):,} words of generation {stage.generation}, "
                "in their order, and this model has others: use play_games or evaluate_model for it"
            )
        return play(model, stage.games(toolbox), hard=model.traits.hard)

    return holding(loop_player, stage and Player(play_stage))


_RIVALS = 3  # of a centroid, which its own samples seldom beat


@dataclass(frozen=True, kw_only=True)
class State:
    """All that a run needs to go on, given its toolbox. Nothing changes one that is recorded."""

    generation: int = -1  # the last one scored
    ngen: int  # the length that the run began with
    population: Population
    history: History
    own_loop: bool = False  # whether a user's loop breeds it
    user_state: Values = field(default_factory=dict)
    islands: int = 1
    migration_interval: int = 5
    hall_of_fame: Population = field(default_factory=list)
    logbook: tuple[Values, ...] = ()  # its rows, with the user's under "statistics"
    weights: Doubles | None = None  # of each word in the last generation: (words,)
    losses: Doubles = field(default_factory=lambda: np.empty(0))  # (words,)
    # The losses and the leader that the curriculum sees, if the run ended inside a round.
    round_start: tuple[Doubles, Genome] | None = None
    centre: Genome | None = None  # what a strategy's candidates vary; it is unscored, with no id
    # The user's own objects, which go on changing, and copies of their states.
    curriculum: Curriculum = field(default_factory=Curriculum)
    curriculum_state: Values | None = None
    curriculum_unsaved: bool = False  # whether it has changed, with no `get_state`
    strategy: Any = None
    strategy_state: Values | None = None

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
    def finalists(self) -> Population:
        """Those who compete to be the champion."""
        ranked = best_first(self.population)
        if self.centre is not None and hasattr(self.strategy, "centroid"):
            return [self.centre, *ranked[:_RIVALS]]
        return ranked


def plan_stages(
    state: State, count: int, words: Vocabulary, toolbox: Toolbox, logbook: Any
) -> list[Stage]:
    """The `count` stages that follow a state, on the way to all these `words`."""
    last = state.stage
    start = state.history[0][1]
    if last is None:
        return [Stage(0, words.first(start), state.history)]
    losses, best = state.round_start or (state.losses, state.leader)
    lost = dict(zip(last.vocabulary.words, np.fmax(losses, 0).tolist(), strict=False))

    def progress(known: Vocabulary) -> TrainingProgress:
        shares = {word: lost.get(word, 0.0) for word in known.answer_words}
        lists = known.words, tuple(shares), tuple(known.lacks(words.words))
        return TrainingProgress(
            generation, state.ngen, start, *lists, logbook, shares, deepcopy(best)
        )

    stages = []
    for generation in range(last.generation + 1, last.generation + 1 + count):
        known = last.vocabulary
        history = last.history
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
