"""Comparing individuals fairly across generations: the hall of fame and the champion."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.evolution.examine import Entrant, examine
from deap_wordle.evolution.step import Resident
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.operators.context import Purpose, derive_stream
from deap_wordle.operators.individual import Genome
from deap_wordle.policy.games import fresh_games, join_games, opened_games
from deap_wordle.policy.play import play


def update_hall_of_fame(
    hall: Any,
    toolbox: Toolbox,
    population: Sequence[Genome],
    residents: Sequence[Resident],
    generation: int,
) -> None:
    """Update a `HallOfFame` or `ParetoFront`, after scoring its members as the population was.

    While a spatial shard spreads, a cell tested on fewer words has an easier score. So the best
    of those cells are scored again, on all the words, and the rest are passed over.
    """
    vocabulary = population[0].vocabulary
    current: list[Genome] = []
    behind: list[Genome] = []
    for individual, resident in zip(population, residents, strict=True):
        (current if resident.exposure == len(vocabulary) else behind).append(individual)
    entrants = [
        Entrant(toolbox.clone(individual), len(vocabulary), (Purpose.HALL_OF_FAME, number))
        for number, individual in enumerate([*hall, *_best(behind, hall.maxsize)])
    ]
    rescored, _ = examine(toolbox, entrants, vocabulary, generation)
    hall.clear()
    hall.update(_best([*rescored, *current], None))  # best first, so that few are copied


def choose_champion(
    individuals: Sequence[Genome],
    *,
    finalists: int | None = 16,
    seed: int = 0,
    map: Callable[..., Iterable[float]] = map,
) -> Genome:
    """The best player, judged on every word rather than on one generation's sample.

    The `finalists` with the best fitness (None for all) play each of their words with their own
    opener and with a random one. The largest vocabulary wins, then the best published score.
    """
    if not individuals:
        raise InputError("there are no individuals to choose from")
    most = max(len(individual.words) for individual in individuals)
    shortlist = _best([one for one in individuals if len(one.words) == most], finalists)
    return shortlist[int(np.argmax(list(map(partial(_score_on_all_words, seed), shortlist))))]


def _score_on_all_words(seed: int, individual: Genome) -> float:
    answers = np.arange(len(individual.words))
    opened = opened_games(answers, len(answers), derive_stream(seed, Purpose.CHAMPION))
    return play(individual, join_games(fresh_games(answers), opened)).classic_score


def _best(individuals: Sequence[Genome], count: int | None) -> list[Genome]:
    return sorted(individuals, key=lambda one: one.fitness.wvalues, reverse=True)[:count]
