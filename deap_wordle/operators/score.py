"""The games of a generation, and the fitness that they give."""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from deap_wordle.errors import InputError, check_number
from deap_wordle.game.words import Vocabulary
from deap_wordle.operators.context import Purpose, derive_stream
from deap_wordle.policy.games import (
    OWN,
    Games,
    Outcome,
    deal_games,
    fresh_games,
    games_among,
    join_games,
    opened_games,
)
from deap_wordle.policy.model import Model
from deap_wordle.policy.play import play
from deap_wordle.typing import Doubles, Function, Ints, Rng

DrawGames = Callable[[int, Rng], Games]

MAX_GAMES = 1_000_000


class Player(NamedTuple):
    """How a loop has `play_generation` play. In `evaluate`, it does so whatever is asked for."""

    play: Callable[[Model], Outcome]
    evaluating: bool = False


loop_player: ContextVar[Player | None] = ContextVar("player", default=None)


class ToolboxGames:
    """Stands, in the arguments of `evaluate`, for whatever a toolbox's `games` is now."""

    function: DrawGames

    def __call__(self, known: int, rng: Rng) -> Games:
        return self.function(known, rng)


def sample_games(known: int, rng: Rng, *, count: int = 128) -> Games:
    """`count` games on the first `known` words: a third fresh, the rest with a random opener.

    No answer comes up twice before every one has come up once.
    """
    answers = np.resize(rng.permutation(known), count)
    fresh = -(-count // 3)
    return join_games(fresh_games(answers[:fresh]), opened_games(answers[fresh:], known, rng))


def three_games_per_word(known: int, rng: Rng | None = None) -> Games:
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
    vocabulary: Vocabulary,
    answers: Ints,
    rng: Rng,
    weights: Doubles | None = None,
) -> Games:
    """The games that `games` draws on some of a vocabulary, at the places `answers` (n,).

    With uneven `weights` (n,), the same games get other answers, each as often as its weight says.
    They then get the boards and the luck that the rules need.
    """
    drawn = games(len(answers), rng)
    if weights is not None and np.ptp(weights):
        # Systematic sampling: an answer's count is its expected count, rounded up or down.
        order = rng.permutation(np.flatnonzero(weights))
        count = len(drawn.answers)
        ends = weights[order].cumsum()
        points = (np.arange(count) + rng.random()) * (ends[-1] / count)
        chosen = rng.permutation(order[ends[:-1].searchsorted(points, "right")])
        clashes = drawn.openers == chosen[:, None]  # a forced guess is never the answer
        drawn = Games(chosen, np.where(clashes, drawn.answers[:, None], drawn.openers))
    return deal_games(games_among(drawn, answers), vocabulary, rng, answers, weights)


def play_generation(
    model: Model, *, games: DrawGames | int | None = None, seed: int = 0
) -> Outcome:
    """Play the games that a fitness should rest on, in hard mode if the model's toolbox says so.

    In a loop's `evaluate`, and in the body of your own, they are the generation's. In `vary`,
    `inject`, a strategy or a callback, they are those that the population was last scored on.

    Outside a loop, or if you name `games` or `seed` outside `evaluate`, they are one fixed sample
    from `seed`. `games` is its size or a function that draws it: by default, the `games=` of the
    toolbox that made the model.
    """
    player = loop_player.get()
    if player and (player.evaluating or isinstance(games, ToolboxGames) or not (games or seed)):
        return player.play(model)
    if not callable(games):
        count = model.traits.games if games is None else games
        check_number("games", count, games is not None, MAX_GAMES)
        games = partial(sample_games, count=count) if count else three_games_per_word
    rng = derive_stream(seed, Purpose.FIXED_GAMES)
    sample = draw_games(games, model.vocabulary, model.answers, rng)
    return play(model, sample, hard=model.traits.hard)


def evaluate_games(
    individual: Model,
    *,
    colour_credit: float = 0.5,
    games: DrawGames | int | None = None,
    seed: int = 0,
) -> tuple[float, ...]:
    """The fitness from `play_generation`, with one value for each of the fitness's weights.

    With one weight it is the published score, plus `colour_credit` times the share of colours
    found. With two it is the win rate and the mean guesses, a loss counting one more than the
    turns. A third value is the share of colours found.
    """
    outcome = play_generation(individual, games=games, seed=seed)
    count = len(individual.fitness.weights) if hasattr(individual, "fitness") else 1
    if count == 1:
        return (outcome.classic_score + (colour_credit and colour_credit * outcome.colour_credit),)
    objectives = (outcome.win_rate, float(outcome.turns.mean()), outcome.colour_credit)
    if count > len(objectives):
        raise InputError(f"register your own evaluate for a fitness of {count} weights")
    return objectives[:count]


@dataclass
class batched:
    """Wraps an `evaluate` that takes a list of individuals, and returns a fitness for each.

    >>> toolbox.register("evaluate", batched(evaluate_all))  # doctest: +SKIP

    Our loops give it all that are scored together or, so that workers can share them, `size` at a
    time. DEAP's own loops and decorators give it lists of one.
    """

    function: Function
    size: int | None = None

    def __post_init__(self) -> None:
        check_number("the size of a batch", 1 if self.size is None else self.size, 1)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.function(*args[:-1], [args[-1]], **kwargs)[0]
