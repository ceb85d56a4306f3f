"""Bringing individuals up to a generation's words, and scoring them on its games."""

from collections.abc import Sequence
from functools import partial
from math import isfinite
from typing import NamedTuple

import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.evolution.measures import Shock, fingerprint, measure_shock, shock_games
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.game.words import Vocabulary, name_some
from deap_wordle.operators.context import (
    Purpose,
    derive_stream,
    global_generators_restored,
    loop_step,
)
from deap_wordle.operators.individual import Genome
from deap_wordle.operators.inject import tail_lengths
from deap_wordle.policy.blas import one_thread
from deap_wordle.policy.games import Games
from deap_wordle.policy.network import Floats
from deap_wordle.policy.play import play

_TASK = 4  # individuals in one call of a worker


class Entrant(NamedTuple):
    """An individual to score on the first `exposure` words. `place` names its random stream."""

    individual: Genome
    exposure: int
    place: tuple[Purpose, int]


class Result(NamedTuple):
    """All that is recorded of one individual in one generation."""

    fitness: tuple[float, ...]
    win_rate: float
    classic_score: float
    tail_length: float
    fingerprint: Floats
    shock: Shock | None


def examine(
    toolbox: Toolbox, entrants: Sequence[Entrant], vocabulary: Vocabulary, generation: int
) -> tuple[list[Genome], list[Result]]:
    """The individuals, knowing `vocabulary` and with a fresh fitness, and their results."""
    tasks = [entrants[start : start + _TASK] for start in range(0, len(entrants), _TASK)]
    work = partial(_examine_some, toolbox.for_worker(), vocabulary, generation)
    replies = [reply for some in toolbox.map(work, tasks) for reply in some]
    individuals = []
    for entrant, (changed, result) in zip(entrants, replies, strict=True):
        individual = entrant.individual if changed is None else changed
        individual.id, individual.fitness.values = entrant.individual.id, result.fitness
        individuals.append(individual)
    return individuals, [result for _, result in replies]


def _examine_some(
    toolbox: Toolbox, vocabulary: Vocabulary, generation: int, entrants: Sequence[Entrant]
) -> list[tuple[Genome | None, Result]]:
    """A worker's task. An individual travels back only if it has learnt words."""
    games: dict[int, Games] = {
        exposure: toolbox.games(exposure, derive_stream(toolbox.seed, Purpose.GAMES, generation))
        for exposure in {entrant.exposure for entrant in entrants}
    }
    replies: list[tuple[Genome | None, Result]] = []
    with one_thread(), global_generators_restored():
        for individual, exposure, (purpose, number) in entrants:
            rng = derive_stream(toolbox.seed, purpose, generation, number)
            changed, shock = None, None
            if individual.vocabulary != vocabulary:
                with loop_step(rng):
                    changed, shock = _teach(toolbox, individual, vocabulary, generation)
                individual = changed
            with loop_step(rng, games[exposure]) as step:
                fitness = _checked(toolbox.evaluate(individual), individual, generation)
            if step.played and step.played[0] is individual:
                outcome = step.played[1]
            else:
                outcome = play(individual, games[exposure])
            length = float(tail_lengths(individual.tails).mean())
            scores = fitness, outcome.win_rate, outcome.classic_score
            replies.append((changed, Result(*scores, length, fingerprint(individual), shock)))
    return replies


def _teach(
    toolbox: Toolbox, old: Genome, vocabulary: Vocabulary, generation: int
) -> tuple[Genome, Shock | None]:
    """A clone of `old` with just the words of `vocabulary`, so that one set of games fits all."""
    new, shock = toolbox.clone(old), None
    if missing := old.vocabulary.lacks(vocabulary.words):
        (new,) = toolbox.inject(new, missing)
        if left_out := new.vocabulary.lacks(vocabulary.words):
            raise InputError(f"inject did not add {name_some(left_out)}")
        games = shock_games(len(old.words), derive_stream(toolbox.seed, Purpose.SHOCK, generation))
        shock = measure_shock(old, new, games)
    if new.vocabulary != vocabulary:
        new.tails = new.tails[new.vocabulary.numbers(vocabulary.words)]
        new.vocabulary = vocabulary
    return new, shock


def _checked(values: object, individual: Genome, generation: int) -> tuple[float, ...]:
    count = len(individual.fitness.weights)
    if np.shape(values) != (count,):  # type: ignore[call-overload]
        raise InputError(f"evaluate must return a tuple of {count} number(s), not {values!r}")
    fitness = tuple(np.asarray(values, float).tolist())
    if not all(map(isfinite, fitness)):
        raise InputError(
            f"evaluate gave the fitness {fitness} in generation {generation}: "
            "NaN and infinity cannot be ranked"
        )
    return fitness
