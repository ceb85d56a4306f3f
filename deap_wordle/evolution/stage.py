"""What a generation is played on."""

from contextlib import AbstractContextManager
from typing import Any, NamedTuple

import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.evolution.grid import Exposure, History
from deap_wordle.game.words import Vocabulary
from deap_wordle.operators.context import Purpose, derive_stream, holding
from deap_wordle.operators.score import Player, draw_games, loop_player
from deap_wordle.policy.games import Games, Outcome
from deap_wordle.policy.model import Model
from deap_wordle.policy.network import Doubles
from deap_wordle.policy.play import play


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
