"""Gradient steps on a model, for a champion or as a Lamarckian operator."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import numpy as np

from deap_wordle.errors import InputError, check_number
from deap_wordle.game.feedback import LOSS
from deap_wordle.operators.context import random_stream
from deap_wordle.operators.individual import forget_fitness
from deap_wordle.policy.blas import one_thread
from deap_wordle.policy.games import Games, fresh_games, join_games, opened_games
from deap_wordle.policy.model import Model
from deap_wordle.policy.play import play
from deap_wordle.polishing.learner import Learner
from deap_wordle.polishing.lessons import Course

M = TypeVar("M", bound=Model)

DEFAULT_STEPS = 2500

_WARM_UP = 10  # steps
_EXAM_EVERY = 100
_EXAM_WORDS = 4096
_EXAM_LOSS = 40  # a lost game, in guesses
_RUIN = 1.5  # times the best exam's cost


def polish(
    individual: M,
    *,
    steps: int = DEFAULT_STEPS,
    seed: int | None = None,
    progress: Callable[[int], object] | None = None,
) -> tuple[M]:
    """Train a model or an individual in place, on games with its own words.

    It keeps the weights that play an exam best, which may be those that it began with. Without a
    `seed` it draws from the same stream as the other operators. `progress` is called with the
    number of steps just done.
    """
    if not isinstance(individual, Model):
        raise InputError(f"polish needs a model, not {type(individual).__name__}")
    check_number("steps", steps, 1, whole=True)
    if seed is not None:
        check_number("seed", seed, 0, whole=True)
    if progress is not None and not callable(progress):
        raise InputError(f"progress must be a function, not {progress!r}")
    rng = random_stream() if seed is None else np.random.default_rng(seed)
    with one_thread(), np.errstate(all="ignore"):
        best = _train(individual.copy(), steps, rng, progress or (lambda _: None))
    individual.weights, individual.tails = best.weights, best.tails
    individual.traits = replace(individual.traits, gradients=True)
    forget_fitness(individual)
    return (individual,)


def _train(
    model: Model, steps: int, rng: np.random.Generator, progress: Callable[[int], object]
) -> Model:
    best = model.copy()
    if len(model.words) == 1:  # every game is won at once
        progress(steps)
        return best
    exam, course = _exam(len(model.words), rng), Course(model.vocabulary, rng)
    least = _exam_cost(model, exam)
    learner = Learner(model, course.lessons(model), rng)
    for left in reversed(range(steps)):
        pace = min((steps - left) / _WARM_UP, (left + 1) / steps)
        learner.step(course.lessons(model), pace)
        if not (np.isfinite(model.weights).all() and np.isfinite(model.tails).all()):
            progress(left + 1)
            break
        if left % _EXAM_EVERY == 0:
            cost = _exam_cost(model, exam)
            if cost < least:
                best, least = model.copy(), cost
            elif cost > _RUIN * least:  # a rare wild step: going back beats mending it
                model = best.copy()
                learner = Learner(model, course.lessons(model), rng)
        progress(1)
    return best


def _exam(known: int, rng: np.random.Generator) -> Games:
    """Games after 0, 1 and 2 random guesses, so that memorising one tree does not pass."""
    answers = rng.permutation(known)[:_EXAM_WORDS]
    opened = [opened_games(answers, known, rng, turns=turns) for turns in (1, 2)]
    return join_games(fresh_games(answers), *opened)


def _exam_cost(model: Model, exam: Games) -> int:
    turns = play(model, exam).turns
    return int(np.where(turns == LOSS, _EXAM_LOSS, turns).sum())
