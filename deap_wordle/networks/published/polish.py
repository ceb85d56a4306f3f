"""Gradient steps on a model, for a champion or as a Lamarckian operator."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache, partial
from math import inf
from numbers import Real
from typing import Any

import numpy as np

from deap_wordle.errors import InputError, check_number, check_type
from deap_wordle.game.words import clean_word
from deap_wordle.networks.published.gradients import Batch, Optimiser, Trace
from deap_wordle.networks.published.layers import CODES, TURNS_SEEN, check_published
from deap_wordle.networks.published.oracle import Oracle, leaders
from deap_wordle.operators.context import random_stream
from deap_wordle.operators.genome import forget_fitness
from deap_wordle.operators.inject import M
from deap_wordle.operators.ridge import ridge_predict
from deap_wordle.policy.games import Games, join_games, random_starts
from deap_wordle.policy.model import Model
from deap_wordle.policy.play import one_thread, play
from deap_wordle.policy.scorecard import some_answers, validation_cost
from deap_wordle.typing import Doubles, Function, Rng, Words

DEFAULT_STEPS = 1500

_WARM_UP = 10  # steps
_VALIDATE_EVERY = 100
_RUIN = 1.5  # times the least cost in validation
_RAREST = 1e-6  # of the commonest word's odds

# The games of a step: with the oracle's opener, which the model is learning, and after one and two
# random guesses.
_OWN, _ONE_RANDOM, _TWO_RANDOM = 64, 96, 32
# The guesses that are valued on a board: the model's favourites, words that fit, and probes.
_FAVOURITES, _FITTING, _PROBES = 20, 6, 6
# They are tried on so many candidates, or on more where a board recurs, after the own opener.
_SAMPLE = 32
_OWN_SAMPLE = 256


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
    check_type("what polish is given", individual, Model)
    check_published(individual, "polish", "to improve this model, go on with train --from")
    if not individual.rules.is_wordle:
        raise InputError(f"polish imitates an oracle for wordle, not {individual.rules.game}")
    check_number("steps", steps, 1)
    if seed is not None:
        check_number("seed", seed, 0)
    hard = individual.traits.hard if hard is None else hard
    check_type("hard", hard, bool)
    odds = _odds(individual, commonness)
    rng = random_stream() if seed is None else np.random.default_rng(seed)
    with one_thread(), np.errstate(all="ignore"):
        oracle = _oracle(individual.vocabulary, tuple(odds), hard)
        best = _train(individual.copy(), oracle, steps, rng, progress or int)
    individual.weights = best.weights
    individual.tails = best.tails
    individual.traits = replace(individual.traits, gradients=True, hard=hard)
    forget_fitness(individual)
    return (individual,)


def _odds(model: Model, commonness: Mapping[str, float] | None) -> Doubles:
    """How likely each word is to be the answer, from 0 to 1: shape (words,)."""
    odds = model.vocabulary.is_answer.astype(np.float64)
    if commonness is None:
        return odds
    values = commonness.values() if isinstance(commonness, Mapping) else ()
    if not values or not all(isinstance(one, Real) and 0 < float(one) < inf for one in values):
        raise InputError(f"commonness must map words to numbers above 0, not {commonness!r:.80}")
    given = {clean_word(word): one for word, one in commonness.items()}
    rarest = min(values)
    odds *= [float(given.get(word, rarest)) for word in model.words]
    return np.where(odds > 0, np.maximum(odds / odds.max(), _RAREST), 0)


_oracle = lru_cache(maxsize=1)(Oracle)  # every genome of a population needs the same one


def _train(
    model: Model,
    oracle: Oracle,
    steps: int,
    rng: Rng,
    progress: Function,
) -> Model:
    best = model.copy()
    if len(model.words) == 1:  # every game is won at once
        progress(steps)
        return best
    validate = partial(
        validation_cost,
        answers=some_answers(model.vocabulary.answer_words),
        odds=oracle.odds,
        hard=oracle.hard,
    )
    least = validate(model)
    draw = partial(draw_batch, oracle=oracle, priorities=np.ones_like(oracle.odds), rng=rng)
    optimiser = Optimiser(model, draw(model), rng)
    for left in reversed(range(steps)):
        pace = min((steps - left) / _WARM_UP, (left + 1) / steps)
        optimiser.step(draw(model), pace)
        is_finite = np.isfinite(model.weights).all() and np.isfinite(model.tails).all()
        if left % _VALIDATE_EVERY == 0 or not is_finite:
            cost = validate(model) if is_finite else inf
            if cost < least:
                best = model.copy()
                least = cost
            elif cost > _RUIN * least:  # a rare wild step: going back beats repairing it
                model = best.copy()
                optimiser = Optimiser(model, draw(model), rng)
        progress(1)
    return best


def draw_batch(model: Model, oracle: Oracle, priorities: Doubles, rng: Rng) -> Batch:
    """The distinct boards of some new games. The empty board comes first.

    Answers are drawn by `priorities` (words,), which rise in place for those that go badly.
    """
    odds = priorities * oracle.odds
    draw: Any = partial(rng.choice, len(odds), p=odds / odds.sum())
    games = join_games(
        Games(draw(_OWN), np.full((_OWN, 1), oracle.opener)),
        random_starts(model.vocabulary, draw(_ONE_RANDOM), 1, rng, hard=oracle.hard),
        random_starts(model.vocabulary, draw(_TWO_RANDOM), 2, rng, hard=oracle.hard),
    )
    outcome = play(model, games, hard=oracle.hard)
    lateness = np.maximum(outcome.turns + 2 - model.rules.turns, 0)  # 3 for a loss
    priorities[games.answers] += 0.3 * (4.0**lateness - priorities[games.answers])
    # Each game's board before each of its guesses. A row not yet played repeats the first.
    game, turns = np.nonzero(outcome.guesses >= 0)
    seen = np.arange(TURNS_SEEN) < turns[:, None]
    rows = game[:, None], np.arange(TURNS_SEEN) * seen
    played = outcome.guesses[rows]
    codes = outcome.codes[rows]
    histories = (1 + played * CODES + codes) * seen
    _, first, visits = np.unique(histories, return_index=True, return_counts=True, axis=0)
    trace = Trace(model, model.vocabulary.letters[played[first]], codes[first], seen[first])

    most = np.where(game[first] < _OWN, _OWN_SAMPLE, _SAMPLE)
    shift = rng.integers(len(odds))
    sample = oracle.fitting(played[first], games.answers[game[first]], turns[first], most, shift)
    sample.masked[0] = False
    favourites = leaders(np.where(sample.masked, -np.inf, trace.scores), _FAVOURITES)
    opener = np.full((len(first), 1), oracle.opener)
    guesses, costs = oracle.search(sample, _FITTING, _PROBES, favourites, opener)
    # On the empty board, the oracle wants its opener.
    np.copyto(costs[0], guesses[0] != oracle.opener, where=costs[0] < np.inf)
    visits[0] = 1
    return Batch(trace, guesses, np.take_along_axis(trace.scores, guesses, 1), costs, visits)


def inject_mapped(model: Model, words: Words) -> tuple[Model]:
    """Add words in place, with tails from the linear map of tiles that the known words show.

    Polish moves tails along that map, and never trains on hint boards, so a polished network's
    latents there say less than this.
    """
    vocabulary = model.vocabulary.plus(words)
    known = len(model.words)
    if len(vocabulary) > known:
        flags = vocabulary.tiles()
        with one_thread():
            _, tails = ridge_predict(flags[:known], model.read_tails(), flags[known:])
        model.add_words(vocabulary.words[known:], tails)
    return (model,)
