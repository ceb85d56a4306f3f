"""What a generation is played on, and what operators are given while it is made."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deap_wordle.errors import InputError
from deap_wordle.evolution.spread import Exposure, exposed_answers
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.game.words import Vocabulary
from deap_wordle.operators.context import (
    Purpose,
    derive_stream,
    global_generators_restored,
    loop_step,
    scored_on,
)
from deap_wordle.operators.score import draw_games
from deap_wordle.policy.blas import one_thread
from deap_wordle.policy.games import Games
from deap_wordle.policy.model import Model


class Stage(NamedTuple):
    """What the curriculum chose for one generation."""

    generation: int
    vocabulary: Vocabulary
    history: tuple[tuple[int, int], ...]  # the (generation, words) of the start and of each shard
    weights: NDArray[np.float64] | None = None  # of each word: (words,); None for evenly
    previous: "Stage | None" = None

    def games(self, toolbox: Toolbox, exposure: Exposure) -> Games:
        """The generation's games for a cell that is tested on `exposure`."""
        answers = exposed_answers(self.vocabulary, exposure)
        weights = None if self.weights is None else self.weights[answers]
        rng = derive_stream(toolbox.seed, Purpose.GAMES, self.generation)
        return draw_games(toolbox.games, answers, rng, weights)


def after_scoring(toolbox: Toolbox, stage: Stage | None) -> AbstractContextManager[None]:
    """In this block, `play_generation` plays the games that `stage` was scored on."""
    games = stage and partial(_games_for, toolbox, stage)
    return scored_on(games, getattr(toolbox, "current_games", None))


def _games_for(toolbox: Toolbox, stage: Stage, model: Model) -> Games:
    words = stage.vocabulary.words
    if model.words[: len(words)] != words:
        raise InputError(
            f"play_generation needs the {len(words):,} words of generation {stage.generation}, in "
            "their order, and this model has others: use play_games or evaluate_model for it"
        )
    return stage.games(toolbox, len(words))


@contextmanager
def calling_operators(toolbox: Toolbox, scored: Stage | None, *stream: int) -> Iterator[None]:
    """Give operators the random stream of a purpose and a place, and the games of `scored`."""
    rng = derive_stream(toolbox.seed, Purpose(stream[0]), *stream[1:])
    with one_thread(), global_generators_restored(), loop_step(rng), after_scoring(toolbox, scored):
        yield
