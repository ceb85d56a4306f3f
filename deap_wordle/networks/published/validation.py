"""One fixed set of games, on which versions of a model are compared."""

import numpy as np
from numpy.typing import NDArray

from deap_wordle.policy.games import join_games, random_starts
from deap_wordle.policy.model import Model
from deap_wordle.policy.play import play

_LOSS_COST = 40  # in guesses
_OWN_OPENER_WEIGHT = 4  # it is how a model is mostly played


class Validation:
    """Games after 0, 1 and 2 random guesses, so that memorising one tree does not pass.

    Up to `most` answers are played with the own opener, and half as many in each other way. A
    game counts by its answer's `odds` (words,).
    """

    def __init__(
        self,
        model: Model,
        most: int,
        rng: np.random.Generator,
        *,
        hard: bool,
        odds: NDArray[np.float64] | None = None,
    ) -> None:
        answers = rng.permutation(model.answers)[:most]
        batches = [
            random_starts(model.vocabulary, some, turns, rng, hard=hard)
            for turns, some in enumerate([answers, *[answers[: most // 2]] * 2])
        ]
        self._games, self._hard = join_games(*batches), hard
        self._weights = np.ones(len(self._games.answers))
        self._weights[: len(answers)] = _OWN_OPENER_WEIGHT
        if odds is not None:
            self._weights *= odds[self._games.answers]

    def cost(self, model: Model) -> float:
        """The guesses that a model with the same words takes, a loss counting heavily."""
        turns = play(model, self._games, hard=self._hard).turns
        return float(self._weights @ np.where(turns == model.rules.loss, _LOSS_COST, turns))
