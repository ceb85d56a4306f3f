"""Bringing individuals up to a generation's words, and scoring them on its games."""

from collections.abc import Sequence
from copy import deepcopy
from functools import partial
from itertools import groupby
from math import isfinite
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from deap_wordle.errors import InputError
from deap_wordle.evolution.finite import check_individual
from deap_wordle.evolution.measures import Shock, mean_tail_length
from deap_wordle.evolution.processor_time import timed_map
from deap_wordle.evolution.registrations import function_name
from deap_wordle.evolution.shards import take_shard
from deap_wordle.evolution.spread import Exposure
from deap_wordle.evolution.stage import Stage
from deap_wordle.evolution.toolbox import SCORING, Toolbox
from deap_wordle.evolution.worker_cache import map_with_cache
from deap_wordle.game.words import Ints
from deap_wordle.operators.context import (
    Purpose,
    derive_stream,
    global_generators_restored,
    loop_step,
)
from deap_wordle.operators.individual import OWN_STATE, Genome, Parents
from deap_wordle.operators.score import COLOUR_CREDIT, fitness_of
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
    parents: Parents | None = None  # None for a survivor
    shock: Shock | None = None  # if its search has injected the shard already


class Result(NamedTuple):
    """All that is measured of one individual in one generation."""

    fitness: tuple[float, ...]
    win_rate: float
    classic_score: float
    tail_length: float
    sketch: Floats
    shock: Shock | None
    answers: Ints  # (games,)
    lost: NDArray[np.bool_]  # (games,)


class _Reply(NamedTuple):
    """An individual returns whole only if its play has changed, by a shard or by `evaluate`."""

    result: Result
    individual: Genome | None
    attributes: dict[str, Any] | None


def own_attributes(individual: Genome) -> dict[str, Any]:
    """What the user has set on an individual."""
    return {k: v for k, v in vars(individual).items() if k not in OWN_STATE and k != "id"}


def inject_and_evaluate(
    candidates: Sequence[Candidate], stage: Stage, toolbox: Toolbox
) -> tuple[list[Candidate], list[Result]]:
    """The candidates, knowing the words of `stage` and with a fresh fitness, and their results.

    One task does both, so that an individual travels once.
    """
    if all(one.individual.vocabulary == stage.vocabulary for one in candidates):
        stage = stage._replace(previous=None)  # only `inject` needs it
    remote = toolbox.has_workers()
    size = toolbox.task_size if remote else _AT_ONCE
    tasks = [(stage, candidates[at : at + size]) for at in range(0, len(candidates), size)]
    work = partial(_run_task, toolbox.for_tasks(SCORING), remote)
    engine = partial(timed_map, toolbox.map) if remote else toolbox.map
    replies = [reply for some in map_with_cache(engine, work, tasks) for reply in some]
    scored = []
    for candidate, (result, changed, attributes) in zip(candidates, replies, strict=True):
        individual = old = candidate.individual
        if changed is not None:
            individual, changed.id = changed, old.id
            if changed.encoding.name == old.encoding.name:
                changed.encoding = old.encoding  # and not a worker's copy of it
        elif attributes is not None:
            for name in own_attributes(old).keys() - attributes.keys():
                delattr(old, name)
            vars(old).update(attributes)
        individual.fitness.values = result.fitness
        scored.append(candidate._replace(individual=individual))
    return scored, [reply.result for reply in replies]


def _run_task(
    toolbox: Toolbox, remote: bool, task: tuple[Stage, Sequence[Candidate]]
) -> list[_Reply]:
    stage, candidates = task
    with one_thread():
        return [
            reply
            for exposure, alike in groupby(candidates, lambda candidate: candidate.exposure)
            for reply in _score(toolbox, remote, stage, list(alike), stage.games(toolbox, exposure))
        ]


def _score(
    toolbox: Toolbox, remote: bool, stage: Stage, candidates: list[Candidate], games: Games
) -> list[_Reply]:
    individuals = old = [candidate.individual for candidate in candidates]
    shocks: Sequence[Shock | None] = [None] * len(old)
    learning = any(one.vocabulary != stage.vocabulary for one in old)
    stock, generation = toolbox.evaluates_games(), stage.generation
    streams = [
        derive_stream(toolbox.seed, one.place[0], generation, one.place[1])
        for one in candidates
        if learning or not stock  # our own `evaluate` draws nothing
    ]
    if learning:
        individuals, shocks = take_shard(toolbox, old, streams, stage)
    changed = [new is not one for new, one in zip(individuals, old, strict=True)]
    if stock:
        models = [individual.view() for individual in individuals]
        outcomes = play_population(models, games, hard=toolbox.hard)
        credit = toolbox.evaluate.keywords.get("colour_credit", COLOUR_CREDIT)
        fitnesses = [fitness_of(*pair, credit) for pair in zip(individuals, outcomes, strict=True)]
    else:
        fitnesses, outcomes, when = [], [], f"in generation {generation}"
        with global_generators_restored():
            for i, individual in enumerate(individuals):
                before = deepcopy(individual) if remote and not changed[i] else None
                fitness, outcome = call_evaluate(toolbox, individual, games, streams[i], when)
                check_individual(individual, function_name(toolbox.evaluate), generation)
                changed[i] |= before is not None and before != individual
                fitnesses.append(fitness)
                outcomes.append(outcome)
        models = [individual.view() for individual in individuals]
    sharing = {id(model.read_tails()): model for model in models}  # a strategy's all share one
    length = {key: mean_tail_length(model) for key, model in sharing.items()}
    return [
        _Reply(
            Result(
                fitnesses[i],
                outcomes[i].win_rate,
                outcomes[i].classic_score,
                length[id(models[i].read_tails())],
                models[i].sketch(),
                shocks[i] or candidates[i].shock,
                games.answers,
                ~outcomes[i].won,
            ),
            individual if changed[i] else None,
            own_attributes(individual) if remote and not stock else None,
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
