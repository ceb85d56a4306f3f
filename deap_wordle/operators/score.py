"""The games of a generation, and the fitness that they give."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from deap_wordle.errors import InputError
from deap_wordle.game.words import Ints
from deap_wordle.operators.context import Purpose, current_step, derive_stream, last_scored
from deap_wordle.policy.games import (
    OWN,
    Games,
    Outcome,
    fresh_games,
    games_among,
    join_games,
    opened_games,
)
from deap_wordle.policy.model import Model
from deap_wordle.policy.play import play

DrawGames = Callable[[int, np.random.Generator], Games]

COLOUR_CREDIT = 0.5


def sample_games(known: int, rng: np.random.Generator, *, count: int = 128) -> Games:
    """`count` games on the first `known` words: a third fresh, the rest with a random opener.

    No answer comes up twice before every one has come up once.
    """
    answers = np.resize(rng.permutation(known), count)
    fresh = -(-count // 3)
    return join_games(fresh_games(answers[:fresh]), opened_games(answers[fresh:], known, rng))


def three_games_per_word(known: int, rng: np.random.Generator | None = None) -> Games:
    """The published games, which draw nothing at random.

    Each of the first `known` words is played fresh, after the list's next two words, and after
    the two beyond those. The list wraps around, and the answer is never forced.
    """
    answers = np.arange(known)
    offsets = np.array([[0, 0], [1, 2], [3, 4]]).repeat(known, 0)
    answers = np.tile(answers, 3)
    forced = (offsets > 0) & (offsets < known)
    return Games(answers, np.where(forced, (answers[:, None] + offsets) % known, OWN))


def draw_games(
    games: DrawGames,
    answers: Ints,
    rng: np.random.Generator,
    weights: NDArray[np.float64] | None = None,
) -> Games:
    """The games that `games` draws on some of a model's words, at the places `answers` (n,).

    With uneven `weights` (n,), the same games get other answers, each as often as its weight says.
    """
    drawn = games(len(answers), rng)
    if weights is not None and np.ptp(weights):
        drawn = _reweighted(drawn, weights, rng)
    return drawn if answers[-1] == len(answers) - 1 else games_among(drawn, answers)


def _reweighted(games: Games, weights: NDArray[np.float64], rng: np.random.Generator) -> Games:
    # Systematic sampling: an answer's count is its expected count, rounded up or down.
    order, count = rng.permutation(np.flatnonzero(weights)), len(games.answers)
    ends = weights[order].cumsum()
    points = (np.arange(count) + rng.random()) * (ends[-1] / count)
    answers = rng.permutation(order[ends[:-1].searchsorted(points, "right")])
    clashes = games.openers == answers[:, None]  # a forced guess is never the answer
    return Games(answers, np.where(clashes, games.answers[:, None], games.openers))


def play_generation(model: Model, *, games: DrawGames = sample_games, seed: int = 0) -> Outcome:
    """Play the games that a fitness should rest on, in hard mode if the model's toolbox says so.

    In `ea_curriculum`'s `evaluate`, they are the generation's. Elsewhere in the loop, as in `vary`,
    a strategy or a callback, they are those that the population was last scored on. Outside it, or
    if you name `games` or `seed` there, they are one fixed sample that `games` draws from `seed`.
    """
    step, scored, hard = current_step(), last_scored(), model.traits.hard
    if step is not None and step.games is not None:
        step.played = model, play(model, step.games, hard=hard)
        return step.played[1]
    if scored is not None and (games is scored[1] or (games is sample_games and not seed)):
        return play(model, scored[0](model), hard=hard)
    sample = draw_games(games, model.answers, derive_stream(seed, Purpose.FIXED_GAMES))
    return play(model, sample, hard=hard)


def evaluate_games(
    individual: Model,
    *,
    colour_credit: float = COLOUR_CREDIT,
    games: DrawGames = sample_games,
    seed: int = 0,
) -> tuple[float, ...]:
    """The fitness from `play_generation`, with one value for each of the fitness's weights.

    With one weight it is the published score, plus `colour_credit` times the share of colours
    found. With two it is the win rate and the mean guesses, a loss counting one more than the
    turns. A third value is the share of colours found.
    """
    outcome = play_generation(individual, games=games, seed=seed)
    return fitness_of(individual, outcome, colour_credit)


def fitness_of(individual: Model, outcome: Outcome, colour_credit: float) -> tuple[float, ...]:
    """What `evaluate_games` gives an individual for an outcome."""
    count = len(individual.fitness.weights) if hasattr(individual, "fitness") else 1
    if count == 1:
        return (outcome.classic_score + colour_credit * outcome.colour_credit,)
    objectives = (outcome.win_rate, float(outcome.turns.mean()), outcome.colour_credit)
    if count > len(objectives):
        raise InputError(f"register your own evaluate for a fitness of {count} weights")
    return objectives[:count]
