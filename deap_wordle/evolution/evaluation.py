"""Bringing individuals up to a generation's words, and scoring them on its games."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby
from math import isfinite
from typing import NamedTuple

import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.evolution.measures import Shock, fingerprint, mean_tail_length
from deap_wordle.evolution.parcels import map_parcels
from deap_wordle.evolution.shards import take_shard
from deap_wordle.evolution.spread import Exposure, exposed_answers
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.game.words import Vocabulary
from deap_wordle.operators.context import (
    Purpose,
    derive_stream,
    global_generators_restored,
    loop_step,
)
from deap_wordle.operators.individual import Genome
from deap_wordle.operators.score import COLOUR_CREDIT, draw_games, fitness_of
from deap_wordle.policy.blas import one_thread
from deap_wordle.policy.games import Games, Outcome
from deap_wordle.policy.network import Floats
from deap_wordle.policy.play import play, play_population

_AT_ONCE = 32  # individuals whose weights and games are held together


class Candidate(NamedTuple):
    """An individual to score on the words of `exposure`. `place` names its random stream."""

    individual: Genome
    exposure: Exposure
    place: tuple[Purpose, int]


class Result(NamedTuple):
    """All that is recorded of one individual in one generation."""

    fitness: tuple[float, ...]
    win_rate: float
    classic_score: float
    tail_length: float
    fingerprint: Floats
    shock: Shock | None
    games: int = 0


def evaluate_all(
    toolbox: Toolbox, candidates: Sequence[Candidate], vocabulary: Vocabulary, generation: int
) -> tuple[list[Genome], list[Result]]:
    """The individuals, knowing `vocabulary` and with a fresh fitness, and their results."""
    size = toolbox.task_size if toolbox.has_workers() else _AT_ONCE
    tasks = [(vocabulary, candidates[at : at + size]) for at in range(0, len(candidates), size)]
    with toolbox.for_scoring() as sent:
        answers = map_parcels(toolbox.map, partial(_evaluate_task, sent, generation), tasks)
    replies = [reply for some in answers for reply in some]
    individuals = []
    for candidate, (changed, result) in zip(candidates, replies, strict=True):
        individual = candidate.individual if changed is None else changed
        individual.id, individual.fitness.values = candidate.individual.id, result.fitness
        if changed is not None and changed.encoding.name == candidate.individual.encoding.name:
            changed.encoding = candidate.individual.encoding  # and not a worker's copy of it
        individuals.append(individual)
    return individuals, [result for _, result in replies]


def _evaluate_task(
    toolbox: Toolbox, generation: int, task: tuple[Vocabulary, Sequence[Candidate]]
) -> list[tuple[Genome | None, Result]]:
    """A worker's task. An individual travels back only if it has learnt words."""
    vocabulary, candidates = task
    replies: list[tuple[Genome | None, Result]] = []
    with one_thread():
        for exposure, alike in groupby(candidates, lambda candidate: candidate.exposure):
            rng = derive_stream(toolbox.seed, Purpose.GAMES, generation)
            games = draw_games(toolbox.games, exposed_answers(vocabulary, exposure), rng)
            replies += _evaluate_on(toolbox, generation, vocabulary, list(alike), games)
    return replies


def _evaluate_on(
    toolbox: Toolbox,
    generation: int,
    vocabulary: Vocabulary,
    candidates: list[Candidate],
    games: Games,
) -> list[tuple[Genome | None, Result]]:
    individuals = old = [candidate.individual for candidate in candidates]
    shocks: Sequence[Shock | None] = [None] * len(old)
    learning, stock = any(one.vocabulary != vocabulary for one in old), toolbox.evaluates_games()
    streams = [
        derive_stream(toolbox.seed, purpose, generation, number)
        for _, _, (purpose, number) in candidates
        if learning or not stock  # our own `evaluate` draws nothing
    ]
    if learning:
        individuals, shocks = take_shard(toolbox, old, streams, vocabulary, generation)
    if stock:
        models = [individual.view() for individual in individuals]
        outcomes = play_population(models, games, hard=toolbox.hard)
        credit = toolbox.evaluate.keywords.get("colour_credit", COLOUR_CREDIT)
        fitnesses = [fitness_of(*pair, credit) for pair in zip(individuals, outcomes, strict=True)]
    else:
        with global_generators_restored():
            scored = [
                call_evaluate(toolbox, individual, games, rng, f"in generation {generation}")
                for individual, rng in zip(individuals, streams, strict=True)
            ]
        fitnesses, outcomes = [pair[0] for pair in scored], [pair[1] for pair in scored]
        models = [individual.view() for individual in individuals]
    lengths = {id(model.read_tails()): model for model in models}  # a search's all share one
    length = {key: mean_tail_length(model) for key, model in lengths.items()}
    return [
        (
            None if individual is old[i] else individual,
            Result(
                fitnesses[i],
                outcomes[i].win_rate,
                outcomes[i].classic_score,
                length[id(models[i].read_tails())],
                fingerprint(models[i]),
                shocks[i],
                len(games.answers),
            ),
        )
        for i, individual in enumerate(individuals)
    ]


def call_evaluate(
    toolbox: Toolbox, individual: Genome, games: Games, rng: np.random.Generator, when: str
) -> tuple[tuple[float, ...], Outcome]:
    """The checked fitness from any `evaluate`, on these games, and how they went."""
    with loop_step(rng, games) as step:
        values = toolbox.evaluate(individual)
    count = len(individual.fitness.weights)
    if np.shape(values) != (count,):
        raise InputError(f"evaluate must return a tuple of {count} number(s), not {values!r}")
    fitness = tuple(np.asarray(values, float).tolist())
    if not all(map(isfinite, fitness)):
        raise InputError(
            f"evaluate gave the fitness {fitness} {when}: NaN and infinity cannot be ranked"
        )
    if step.played and step.played[0] is individual:
        return fitness, step.played[1]
    return fitness, play(individual, games, hard=toolbox.hard)
