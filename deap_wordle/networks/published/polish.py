"""Gradient steps on a model, for a champion or as a Lamarckian operator."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from math import inf
from numbers import Real
from typing import TypeVar

import numpy as np

from deap_wordle.errors import InputError, check_number
from deap_wordle.game.words import Flags, Ints, Vocabulary, clean_word
from deap_wordle.networks.published.gradients import Batch, Optimiser, Trace
from deap_wordle.networks.published.layers import CODES, TURNS_SEEN, check_published
from deap_wordle.networks.published.oracle import Doubles, Oracle, leaders
from deap_wordle.networks.published.play import Validation
from deap_wordle.operators.context import random_stream
from deap_wordle.operators.genome import forget_fitness
from deap_wordle.operators.ridge import ridge_predict
from deap_wordle.policy.games import Games, join_games, random_starts
from deap_wordle.policy.model import Model
from deap_wordle.policy.network import Floats
from deap_wordle.policy.play import one_thread, play

M = TypeVar("M", bound=Model)

DEFAULT_STEPS = 1500

_WARM_UP = 10  # steps
_VALIDATE_EVERY = 100
_VALIDATION_ANSWERS = 5000
_RUIN = 1.5  # times the least cost in validation
_RAREST = 1e-6  # of the commonest word's odds

# The games of a step: with the oracle's opener, which the model is learning, and after one and two
# random guesses.
_OWN, _ONE_RANDOM, _TWO_RANDOM = 64, 96, 32
# How often an answer is drawn, by the guesses that it has lately taken (7 for a loss).
_PRIORITY = np.array([0, 1, 1, 1, 1, 3, 12, 60])
_OWN_PRIORITY = np.array([0, 1, 1, 1, 1, 1, 4, 60])
_BY_REGRET = 20  # and, after the own opener, by the guesses that it wasted
# The guesses that are valued on a board: the model's favourites, words that fit, and probes.
_FAVOURITES, _FITTING, _PROBES = 20, 6, 6
# They are tried on so many candidates, or on more where a board recurs, after the own opener.
_SAMPLE, _OWN_SAMPLE = 32, 256
# There the model's choice also gets so many guesses off its cost. Or it would keep swapping between
# near equals, and each swap discards all that was learned about what follows.
_HYSTERESIS = 0.02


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
    if not individual.rules.is_wordle:
        raise InputError(f"polish imitates an oracle for wordle, not {individual.rules.game}")
    check_number("steps", steps, 1, whole=True)
    if seed is not None:
        check_number("seed", seed, 0, whole=True)
    if hard not in (None, True, False):
        raise InputError(f"hard must be True or False, not {hard!r}")
    hard = individual.traits.hard if hard is None else bool(hard)
    odds = _odds(individual, commonness)
    rng = random_stream() if seed is None else np.random.default_rng(seed)
    with one_thread(), np.errstate(all="ignore"):
        oracle = _oracle(individual.vocabulary, odds.tobytes(), hard)
        best = _train(individual.copy(), oracle, steps, rng, progress or (lambda _: None))
    individual.weights, individual.tails = best.weights, best.tails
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
    given, rarest = {clean_word(word): one for word, one in commonness.items()}, min(values)
    odds *= [float(given.get(word, rarest)) for word in model.words]
    return np.where(odds > 0, np.maximum(odds / odds.max(), _RAREST), 0)


@lru_cache(maxsize=1)  # every genome of a population needs the same one
def _oracle(vocabulary: Vocabulary, odds: bytes, hard: bool) -> Oracle:
    return Oracle(vocabulary, np.frombuffer(odds), hard)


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
            elif cost > _RUIN * least:  # a rare wild step: going back beats repairing it
                model = best.copy()
                optimiser = Optimiser(model, oracle.odds, sampler.batch(model), rng)
        progress(1)
    return best


class Sampler:
    """Draws and plays the games of each step, with more of them on the answers that go badly."""

    def __init__(self, oracle: Oracle, rng: np.random.Generator) -> None:
        self._oracle, self._rng = oracle, rng
        # The own opener's games have their own record, since a loss there would recur every time.
        self._priorities = np.ones((2, len(oracle.odds)))
        self._searched: dict[bytes, Ints] = {}  # the best guesses on boards that recur

    def batch(self, model: Model) -> Batch:
        """The distinct boards of some new games. The empty board comes first."""
        oracle, rng, counts = self._oracle, self._rng, (_OWN, _ONE_RANDOM + _TWO_RANDOM)
        own, others = (
            rng.choice(len(odds), count, p=odds / odds.sum())
            for odds, count in zip(self._priorities * oracle.odds, counts, strict=True)
        )
        games = join_games(
            Games(own, np.full((_OWN, 1), oracle.opener)),
            random_starts(model.vocabulary, others[:_ONE_RANDOM], 1, rng, hard=oracle.hard),
            random_starts(model.vocabulary, others[_ONE_RANDOM:], 2, rng, hard=oracle.hard),
        )
        outcome = play(model, games, hard=oracle.hard)

        # Each game's board before each of its guesses. A row not yet played repeats the first.
        game, turns = np.nonzero(outcome.guesses >= 0)
        seen = np.arange(TURNS_SEEN) < turns[:, None]
        rows = game[:, None], np.arange(TURNS_SEEN) * seen
        played, codes = outcome.guesses[rows], outcome.codes[rows]
        histories = (1 + played * CODES + codes) * seen
        _, first, board, visits = np.unique(histories, True, True, True, axis=0)
        trace = Trace(model, model.vocabulary.letters[played[first]], codes[first], seen[first])
        recurs, visits[0] = game[first] < _OWN, 1
        boards = played[first], games.answers[game[first]], turns[first], histories[first]
        guesses, scores, costs = self._value(trace, recurs, *boards)

        chosen = np.arange(len(first)), np.where(np.isinf(costs), -np.inf, scores).argmax(1)
        regrets = np.nan_to_num(costs[chosen] - costs.min(1))[board.ravel()] * (turns > 0)
        taken, drawn = np.where(outcome.won, outcome.turns, 7), np.repeat([0, 1], counts)
        after_own = _OWN_PRIORITY[taken] + _BY_REGRET * np.bincount(game, regrets).clip(max=1)
        old = self._priorities[drawn, games.answers]
        new = np.where(drawn, _PRIORITY[taken], after_own)
        self._priorities[drawn, games.answers] += 0.3 * (new - old)
        costs[chosen] -= _HYSTERESIS * recurs
        return Batch(trace, guesses, scores, costs, visits)

    def _value(
        self, trace: Trace, recurs: Flags, played: Ints, answers: Ints, turns: Ints, histories: Ints
    ) -> tuple[Ints, Floats, Doubles]:
        """Some guesses (n, k) for each board, the model's scores for them, and their costs."""
        oracle, most = self._oracle, np.where(recurs, _OWN_SAMPLE, _SAMPLE)
        sample = oracle.fitting(played, answers, most, int(self._rng.integers(len(oracle.odds))))
        masked = oracle.masked(played, answers)
        probes = oracle.probes(sample, masked, _PROBES, positions=False)
        offered = np.hstack([sample.first(_FITTING), probes])
        # Among one or two candidates, no probe beats a candidate.
        keys = {
            row: histories[row].tobytes() for row in np.flatnonzero(recurs & (sample.sizes > 2))
        }
        new = [row for row, key in keys.items() if key not in self._searched]
        if new:
            some = oracle.fitting(played[new], answers[new], _OWN_SAMPLE)
            found = oracle.search(some, masked[new], turns[new])[0][:, : offered.shape[1]].copy()
            self._searched.update(zip(map(keys.__getitem__, new), found, strict=True))
        for row, key in keys.items():
            offered[row] = self._searched[key]
        offered[0], masked[0] = oracle.opener, False

        shuffled = np.where(masked, -np.inf, trace.scores).take(oracle.order, 1)
        favourites = oracle.order[leaders(shuffled, _FAVOURITES)]
        guesses = np.sort(np.hstack([favourites, offered]))
        costs = oracle.costs(sample, guesses, turns)
        costs[0] = guesses[0] != oracle.opener
        costs[np.take_along_axis(masked, guesses, 1) | (np.diff(guesses, prepend=-1) == 0)] = np.inf
        return guesses, np.take_along_axis(trace.scores, guesses, 1), costs


def inject_mapped(model: Model, words: Iterable[str]) -> tuple[Model]:
    """Add words in place, with tails from the linear map of tiles that the known words show.

    Polish moves tails along that map, and never trains on hint boards, so a polished network's
    latents there say less than this.
    """
    vocabulary, known = model.vocabulary.plus(words), len(model.words)
    if len(vocabulary) > known:
        flags = vocabulary.tiles()
        with one_thread():
            _, tails = ridge_predict(flags[:known], model.read_tails(), flags[known:])
        model.add_words(vocabulary.words[known:], tails)
    return (model,)
