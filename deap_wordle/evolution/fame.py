"""Comparing individuals fairly across generations: the hall of fame and the champion."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.evolution.evaluation import Candidate, call_evaluate, evaluate_all
from deap_wordle.evolution.step import Occupant
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.operators.context import Purpose, derive_stream, global_generators_restored
from deap_wordle.operators.individual import Genome
from deap_wordle.policy.blas import one_thread
from deap_wordle.policy.games import Games, fresh_games, games_among, join_games, opened_games
from deap_wordle.policy.play import play


def update_hall_of_fame(
    hall: Any,
    toolbox: Toolbox,
    population: Sequence[Genome],
    occupants: Sequence[Occupant],
    generation: int,
) -> None:
    """Update a `HallOfFame` or `ParetoFront`, after scoring its members as the population was.

    While a spatial shard spreads, a cell tested on fewer words has an easier score. So the best
    of those cells are scored again, on all the words, and the rest are passed over.
    """
    vocabulary = population[0].vocabulary
    current: list[Genome] = []
    behind: list[Genome] = []
    for individual, occupant in zip(population, occupants, strict=True):
        (current if occupant.exposure == len(vocabulary) else behind).append(individual)
    candidates = [
        Candidate(toolbox.clone(individual), len(vocabulary), (Purpose.HALL_OF_FAME, number))
        for number, individual in enumerate([*hall, *_best(behind, hall.maxsize)])
    ]
    rescored, _ = evaluate_all(toolbox, candidates, vocabulary, generation)
    hall.clear()
    hall.update(_best([*rescored, *current], None))  # best first, so that few are copied


def choose_champion(
    individuals: Sequence[Genome],
    *,
    finalists: int | None = 16,
    seed: int = 0,
    map: Callable[..., Iterable[Any]] = map,
    toolbox: Toolbox | None = None,
) -> Genome:
    """The best player, judged on every word rather than on one generation's sample.

    The `finalists` with the best fitness (None for all) play each of their words with their own
    opener and with a random one. The largest vocabulary wins, then the best published score. Give
    the `toolbox` to use its `map` and, if you changed it, its `evaluate` in place of that score.
    """
    if not individuals:
        raise InputError("there are no individuals to choose from")
    most = max(len(individual.words) for individual in individuals)
    shortlist = _best([one for one in individuals if len(one.words) == most], finalists)
    if toolbox is not None:
        seed, map = toolbox.seed, toolbox.map
    if toolbox is None or (toolbox.evaluates_games() and shortlist[0].fitness.weights[0] > 0):
        scores = list(map(partial(_published_score, seed), shortlist))
    else:
        with toolbox.for_scoring() as sent:
            scores = list(map(partial(_own_score, sent), shortlist))
    return shortlist[scores.index(max(scores))]


def _published_score(seed: int, individual: Genome) -> float:
    return play(individual, _all_games(seed, individual), hard=individual.traits.hard).classic_score


def _own_score(toolbox: Toolbox, individual: Genome) -> tuple[float, ...]:
    games, copy = _all_games(toolbox.seed, individual), toolbox.clone(individual)
    rng = derive_stream(toolbox.seed, Purpose.CHAMPION, 1)
    with one_thread(), global_generators_restored():
        copy.fitness.values, _ = call_evaluate(toolbox, copy, games, rng, "for the champion")
    return tuple(copy.fitness.wvalues)


def _all_games(seed: int, individual: Genome) -> Games:
    answers = np.arange(len(individual.answers))
    opened = opened_games(answers, len(answers), derive_stream(seed, Purpose.CHAMPION))
    return games_among(join_games(fresh_games(answers), opened), individual.answers)


def _best(individuals: Sequence[Genome], count: int | None) -> list[Genome]:
    return sorted(individuals, key=lambda one: one.fitness.wvalues, reverse=True)[:count]
