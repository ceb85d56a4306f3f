"""Gradient steps on a model, for a champion or as a Lamarckian operator."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from math import inf
from numbers import Real
from typing import TypeVar

import numpy as np

from deap_wordle.errors import InputError, check_number
from deap_wordle.game.words import clean_word
from deap_wordle.networks.published.layers import check_published
from deap_wordle.networks.published.polishing.optimiser import Optimiser
from deap_wordle.networks.published.polishing.oracle import Doubles, Oracle, oracle_for
from deap_wordle.networks.published.polishing.rollouts import Sampler
from deap_wordle.networks.published.validation import Validation
from deap_wordle.operators.context import random_stream
from deap_wordle.operators.genome import forget_fitness
from deap_wordle.policy.model import Model
from deap_wordle.policy.play import one_thread

M = TypeVar("M", bound=Model)

DEFAULT_STEPS = 1500

_WARM_UP = 10  # steps
_VALIDATE_EVERY = 100
_VALIDATION_ANSWERS = 5000
_RUIN = 1.5  # times the least cost in validation
_RAREST = 1e-6  # of the commonest word's odds


def polish(
    individual: M,
    *,
    steps: int = DEFAULT_STEPS,
    seed: int | None = None,
    hard: bool | None = None,
    commonness: Mapping[str, float] | None = None,
    progress: Callable[[int], object] | None = None,
) -> tuple[M]:
    """Train a model or an individual in place, on games with its own answers.

    It keeps the weights that play some fixed games best, which may be those that it began with.
    Without a `seed` it draws from the same stream as the other operators. `hard` is by default
    the mode that the model was trained in. `commonness` says how much each answer counts; one
    that it lacks counts as its rarest. `progress` is called with the number of steps just done.
    """
    if not isinstance(individual, Model):
        raise InputError(f"polish needs a model, not {type(individual).__name__}")
    check_published(individual, "polish", "to improve this model, go on with train --from")
    check_number("steps", steps, 1, whole=True)
    if seed is not None:
        check_number("seed", seed, 0, whole=True)
    if hard not in (None, True, False):
        raise InputError(f"hard must be True or False, not {hard!r}")
    if progress is not None and not callable(progress):
        raise InputError(f"progress must be a function, not {progress!r}")
    hard = individual.traits.hard if hard is None else bool(hard)
    odds = _odds(individual, commonness)
    rng = random_stream() if seed is None else np.random.default_rng(seed)
    with one_thread(), np.errstate(all="ignore"):
        oracle = oracle_for(individual.vocabulary, odds, hard=hard)
        best = _train(individual.copy(), oracle, steps, rng, progress or (lambda _: None))
    individual.weights, individual.tails = best.weights, best.tails
    individual.traits = replace(individual.traits, gradients=True, hard=hard)
    forget_fitness(individual)
    return (individual,)


def _odds(model: Model, commonness: Mapping[str, float] | None) -> Doubles:
    """How likely each word is to be the answer, from 0 to 1: shape (words,)."""
    odds = np.zeros(len(model.words))
    odds[model.answers] = 1
    if commonness is None:
        return odds
    if not isinstance(commonness, Mapping) or not commonness:
        raise InputError("commonness must be a dict from words to numbers above 0")
    for word, value in commonness.items():
        if not (isinstance(value, Real) and 0 < float(value) < inf):
            raise InputError(f"the commonness of {word} must be a number above 0, not {value!r}")
    given, rarest = {clean_word(w): v for w, v in commonness.items()}, min(commonness.values())
    odds *= [float(given.get(word, rarest)) for word in model.words]
    return np.where(odds > 0, np.maximum(odds / odds.max(), _RAREST), 0)


def _train(
    model: Model,
    oracle: Oracle,
    steps: int,
    rng: np.random.Generator,
    progress: Callable[[int], object],
) -> Model:
    best = model.copy()
    if len(model.words) == 1:  # every game is won at once
        progress(steps)
        return best
    validation = Validation(model, _VALIDATION_ANSWERS, rng, hard=oracle.hard, odds=oracle.odds)
    least, sampler = validation.cost(model), Sampler(oracle, rng)
    optimiser = Optimiser(model, oracle.odds, sampler.batch(model), rng)
    for left in reversed(range(steps)):
        pace = min((steps - left) / _WARM_UP, (left + 1) / steps)
        optimiser.step(sampler.batch(model), pace)
        if not (np.isfinite(model.weights).all() and np.isfinite(model.tails).all()):
            progress(left + 1)
            break
        if left % _VALIDATE_EVERY == 0:
            cost = validation.cost(model)
            if cost < least:
                best, least = model.copy(), cost
            elif cost > _RUIN * least:  # a rare wild step: going back beats mending it
                model = best.copy()
                optimiser = Optimiser(model, oracle.odds, sampler.batch(model), rng)
        progress(1)
    return best
