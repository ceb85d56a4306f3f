"""Scoring individuals with any `evaluate`, through `toolbox.map`."""

from collections.abc import Sequence
from functools import partial
from itertools import chain, groupby
from typing import Any, NamedTuple

import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.evolution.toolbox import Toolbox, function_name
from deap_wordle.evolution.workers import map_batches
from deap_wordle.game.words import Flags, Ints
from deap_wordle.operators.context import holding, one_at_a_time, seeded, when
from deap_wordle.operators.genome import Genome
from deap_wordle.operators.score import (
    COLOUR_CREDIT,
    Player,
    batched,
    evaluate_games,
    fitness_of,
    loop_player,
)
from deap_wordle.policy.games import Games, Outcome
from deap_wordle.policy.model import Model
from deap_wordle.policy.network import Floats
from deap_wordle.policy.play import games_played, play, play_population


class Result(NamedTuple):
    """All that is measured of one individual in one generation."""

    fitness: tuple[float, ...]
    games: int  # all that `evaluate` played; the rest is of the generation's own games
    win_rate: float
    classic_score: float
    tail_length: float  # the mean
    sketch: Floats
    answers: Ints  # (games * boards,)
    lost: Flags  # (games * boards,)


class _Task(NamedTuple):
    individual: Genome
    games: Games
    number: int


def is_ours(evaluate: Any) -> bool:
    """Whether a toolbox's `evaluate` is `evaluate_games`, which only reads an outcome."""
    return isinstance(evaluate, partial) and evaluate.func is evaluate_games and not evaluate.args


def score_all(
    individuals: Sequence[Genome],
    games: Sequence[Games],
    toolbox: Toolbox,
    place: tuple[int, ...],
    if_idle: str = "",
) -> list[Result]:
    """Set each individual's fitness on its games, and keep what `evaluate` changed in it.

    `place` names their random streams.
    """
    tasks = list(map(_Task, individuals, games, range(len(games))))
    function = getattr(toolbox.evaluate, "func", None)
    size = (function.size or len(tasks) or 1) if isinstance(function, batched) else 1
    calls = [tasks[start : start + size] for start in range(0, len(tasks), size)]
    work = partial(_run_calls, toolbox.evaluate, (toolbox.seed, *place))
    replies = list(chain(*map_batches(toolbox.map, work, calls, if_idle=if_idle)))
    for individual, (result, state) in zip(individuals, replies, strict=True):
        for name in individual.attributes.keys() - state.keys():
            delattr(individual, name)
        vars(individual).update(state)
        individual.fitness.values = result.fitness
    return [result for result, _ in replies]


def _run_calls(evaluate: Any, stream: tuple[int, ...], calls: list[list[_Task]]) -> list[Any]:
    """For each task of each call of `evaluate`, its result and what to set on its individual.

    The games are played first, for all at once, so that a user's `evaluate` is as fast as ours.
    """
    played: dict[int, tuple[Model, Outcome]] = {}
    for _, group in groupby(chain(*calls), lambda task: id(task.games)):
        individuals, games, _ = zip(*group, strict=True)
        views = [individual.view() for individual in individuals]
        outcomes = play_population(views, games[0], hard=views[0].traits.hard)
        played.update(zip(map(id, individuals), zip(views, outcomes, strict=True), strict=True))
    lengths: dict[int, float] = {}  # a strategy's candidates all share their tails

    def reply(individual: Genome, fitness: Any, games: int, changed: bool = False) -> Any:
        view, outcome = played[id(individual)]
        if id(view.tails) not in lengths:
            squares = np.einsum("ij,ij->i", view.tails, view.tails)
            lengths[id(view.tails)] = float(np.sqrt(squares).mean())
        assert outcome.games is not None
        scores = outcome.win_rate, outcome.classic_score, lengths[id(view.tails)], view.sketch()
        boards = outcome.games.answers.ravel(), ~outcome.solved[:, -1].ravel()
        state = individual.__getstate__() if changed else individual.attributes
        return Result(fitness, games, *scores, *boards), state

    def run(call: list[_Task]) -> list[Any]:
        individuals, games, number = [task.individual for task in call], *call[0][1:]
        if is_ours(evaluate):
            credit = evaluate.keywords.get("colour_credit", COLOUR_CREDIT)
            fitness = fitness_of(individuals[0], played[id(individuals[0])][1], credit)
            return [reply(individuals[0], fitness, len(games.answers))]
        versions = {id(one): one.version() for one in individuals}

        def play_once(model: Any) -> Outcome:
            if id(model) not in versions or versions[id(model)] != model.version():
                return play(model, games, hard=model.traits.hard)
            outcome = played[id(model)][1]
            games_played.set(games_played.get() + len(outcome.turns))
            return outcome

        before = games_played.get()
        with one_at_a_time, seeded(*stream, number), holding(loop_player, Player(play_once, True)):
            fitnesses = _fitnesses(evaluate, individuals)
        counts = [games_played.get() - before] + [0] * len(call[1:])
        changes = [versions[id(one)] != one.version() for one in individuals]
        return list(map(reply, individuals, fitnesses, counts, changes))

    return list(map(run, calls))


def _fitnesses(evaluate: Any, individuals: list[Genome]) -> list[tuple[float, ...]]:
    """What one call of a user's `evaluate` gives, checked."""
    if isinstance(getattr(evaluate, "func", None), batched):
        values = list(evaluate.func.function(*evaluate.args, individuals, **evaluate.keywords))
    else:
        values = [evaluate(individuals[0])]
    count = len(individuals[0].fitness.weights)
    if list(map(np.shape, values)) != [(count,)] * len(individuals):
        raise InputError(
            f"evaluate must give each individual a tuple of {count} number(s), not {values!r:.200}"
        )
    fitnesses = np.asarray(values, float)
    if not np.isfinite(fitnesses).all():
        raise InputError(f"evaluate gave {values!r:.200}{when()}: a NaN or infinity has no rank")
    for individual in individuals:
        individual.check_finite(function_name(evaluate))
    return list(map(tuple, fitnesses.tolist()))
