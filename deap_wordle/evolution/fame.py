"""Comparing individuals fairly across generations: the hall of fame and the champion."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.evolution.evaluation import Candidate, call_evaluate, inject_and_evaluate
from deap_wordle.evolution.records import IndividualRecord
from deap_wordle.evolution.stage import Stage
from deap_wordle.evolution.toolbox import SCORING, Toolbox
from deap_wordle.game.words import Ints
from deap_wordle.operators.context import Purpose, derive_stream, global_generators_restored
from deap_wordle.operators.individual import Genome
from deap_wordle.policy.blas import one_thread
from deap_wordle.policy.games import Games, fresh_games, games_among, join_games, opened_games
from deap_wordle.policy.play import play

_ALL_ANSWERS, _SAMPLE = 5000, 2000


def update_hall_of_fame(
    hall: Any,
    toolbox: Toolbox,
    population: Sequence[Genome],
    records: Sequence[IndividualRecord],
    stage: Stage,
) -> None:
    """Update a `HallOfFame` or `ParetoFront`, after scoring its members as the population was.

    While a spatial shard spreads, a cell tested on fewer words has an easier score. So the best
    of those cells are scored again, on all the words, and the rest are passed over.
    """
    vocabulary = stage.vocabulary
    current: list[Genome] = []
    behind: list[Genome] = []
    for individual, record in zip(population, records, strict=True):
        (current if record.exposure == len(vocabulary) else behind).append(individual)
    candidates = [
        Candidate(toolbox.clone(individual), len(vocabulary), (Purpose.HALL_OF_FAME, number))
        for number, individual in enumerate([*hall, *_best(behind, hall.maxsize)])
    ]
    rescored = [one.individual for one in inject_and_evaluate(candidates, stage, toolbox)[0]]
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
    Of over 5,000 answers, they play the same 2,000.
    """
    if not individuals:
        raise InputError("there are no individuals to choose from")
    most = max(len(individual.words) for individual in individuals)
    rivals = [one for one in individuals if len(one.words) == most]
    shortlist, objectives = _best(rivals, finalists), rivals[0].fitness.weights
    if toolbox is not None:
        seed, map = toolbox.seed, toolbox.map
    if toolbox is not None and not (toolbox.evaluates_games() and objectives[0] > 0):
        try:
            return _winner(
                shortlist, map(partial(_own_score, toolbox.for_tasks(SCORING)), shortlist)
            )
        except (ValueError, IndexError):
            if len(objectives) == 1:
                raise
        # With an objective for each game, as lexicase has, `evaluate` fits no other games.
        shortlist = sorted(rivals, key=lambda one: -sum(one.fitness.wvalues))[:finalists]
    return _winner(shortlist, map(partial(_published_score, seed), shortlist))


def _winner(shortlist: Sequence[Genome], scores: Iterable[Any]) -> Genome:
    return max(zip(shortlist, scores, strict=True), key=lambda pair: pair[1])[0]


def _published_score(seed: int, individual: Genome) -> float:
    return play(individual, _all_games(seed, individual), hard=individual.traits.hard).classic_score


def _own_score(toolbox: Toolbox, individual: Genome) -> tuple[float, ...]:
    games, copy = _all_games(toolbox.seed, individual), toolbox.clone(individual)
    rng = derive_stream(toolbox.seed, Purpose.CHAMPION, 1)
    with one_thread(), global_generators_restored():
        copy.fitness.values, _ = call_evaluate(toolbox, copy, games, rng, "for the champion")
    return tuple(copy.fitness.wvalues)


def affordable_answers(count: int, rng: np.random.Generator) -> Ints:
    """The numbers of all `count` answers, or of a sample: a long list also makes games dearer."""
    return np.arange(count) if count <= _ALL_ANSWERS else rng.permutation(count)[:_SAMPLE]


def _all_games(seed: int, individual: Genome) -> Games:
    count, rng = len(individual.answers), derive_stream(seed, Purpose.CHAMPION)
    answers = affordable_answers(count, rng)
    opened = opened_games(answers, count, rng)
    return games_among(join_games(fresh_games(answers), opened), individual.answers)


def _best(individuals: Sequence[Genome], count: int | None) -> list[Genome]:
    return sorted(individuals, key=lambda one: one.fitness.wvalues, reverse=True)[:count]
