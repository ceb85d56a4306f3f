"""How well a model plays, with its own opener and with a random one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from deap_wordle.errors import InputError, check_number
from deap_wordle.game.feedback import LOSS
from deap_wordle.game.words import Ints, clean_words
from deap_wordle.policy.games import fresh_games, opened_games
from deap_wordle.policy.model import Model
from deap_wordle.policy.play import known_numbers, play


@dataclass(frozen=True)
class Tally:
    """The result of one game for each answer."""

    #: From 0 to 1.
    win_rate: float
    #: Per win, or None if no game was won.
    mean_guesses: float | None
    #: The number of games won at guess "1" to "6", and "lost".
    distribution: dict[str, int]

    @classmethod
    def of(cls, turns: Ints) -> "Tally":
        """The tally of games that took `turns` (games,) guesses, 7 for a loss."""
        wins = turns[turns < LOSS]
        counts = np.bincount(turns, minlength=LOSS + 1)[1:].tolist()
        names = [*map(str, range(1, LOSS)), "lost"]
        mean = float(wins.mean()) if len(wins) else None
        return cls(len(wins) / len(turns), mean, dict(zip(names, counts, strict=True)))


@dataclass(frozen=True)
class Scorecard:
    """A model's results. A forced guess counts as a guess, and is never the answer."""

    #: The number of answers played.
    words: int
    #: Whether gradient steps had a part in the model.
    gradients: bool
    own_opener: Tally
    random_opener: Tally
    two_random_guesses: Tally


def evaluate_model(
    model: Model, answers: Sequence[str] | None = None, *, seed: int = 0
) -> Scorecard:
    """Play each answer, by default the model's own words, after 0, 1 and 2 random guesses."""
    check_number("seed", seed, 0, whole=True)
    distinct = model.words if answers is None else list(dict.fromkeys(clean_words(answers)))
    if not distinct:
        raise InputError("there are no answers to play")
    numbers, rng = known_numbers(model, distinct), np.random.default_rng(seed)
    batches = [fresh_games(numbers)]
    batches += [opened_games(numbers, len(model.words), rng, turns=turns) for turns in (1, 2)]
    tallies = [Tally.of(play(model, games).turns) for games in batches]
    return Scorecard(len(numbers), model.traits.gradients, *tallies)
