"""Scoring individuals with any `evaluate`, through `toolbox.map`."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, count, groupby
from typing import Any, NamedTuple

import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.evolution.toolbox import Toolbox, function_name
from deap_wordle.evolution.workers import map_batches
from deap_wordle.game.words import Flags, Ints
from deap_wordle.operators.context import Place, holding, one_at_a_time, seeded, when
from deap_wordle.operators.genome import Genome
from deap_wordle.operators.score import Player, batched, evaluate_games, loop_player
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
    return getattr(evaluate, "func", None) is evaluate_games


def score_all(
    individuals: Sequence[Genome],
    games: Iterable[Games],
    toolbox: Toolbox,
    place: Place,
    if_idle: str = "",
) -> list[Result]:
    """Set each individual's fitness on its games, and keep what `evaluate` changed in it.

    `place` names their random streams.
    """
    tasks = list(map(_Task, individuals, games, count()))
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


def _run_calls(evaluate: Any, stream: Place, calls: list[list[_Task]]) -> list[Any]:
    """For each task of each call of `evaluate`, its result and what to set on its individual.

    The games are played first, for all at once, which is faster than one by one.
    """
    played: dict[int, tuple[Model, Outcome]] = {}
    for _, group in groupby(chain(*calls), lambda task: id(task.games)):
        individuals, games, _ = zip(*group, strict=True)
        views = [individual.view() for individual in individuals]
        outcomes = play_population(views, games[0], hard=views[0].traits.hard)
        played.update(zip(map(id, individuals), zip(views, outcomes, strict=True), strict=True))

    def run(call: list[_Task]) -> Iterator[Any]:
        individuals, games, numbers = zip(*call, strict=True)
        versions = {id(one): one.version() for one in individuals}

        def is_unchanged(model: Any) -> bool:
            return id(model) in versions and versions[id(model)] == model.version()

        def play_once(model: Model) -> Outcome:
            if not is_unchanged(model):
                return play(model, games[0], hard=model.traits.hard)
            games_played.set(games_played.get() + len(games[0].answers))
            return played[id(model)][1]

        before = games_played.get()
        with holding(loop_player, Player(play_once, True)):
            fitnesses = _fitnesses(evaluate, list(individuals), (*stream, numbers[0]))
        for one, fitness in zip(individuals, fitnesses, strict=True):
            view, outcome = played[id(one)]
            result = Result(
                fitness,
                games_played.get() - before,
                outcome.win_rate,
                outcome.classic_score,
                float(np.sqrt(np.einsum("ij,ij->i", view.tails, view.tails)).mean()),
                view.sketch(),
                games[0].answers.ravel(),
                ~outcome.solved[:, -1].ravel(),
            )
            before = games_played.get()  # a batch's games count once
            yield result, one.attributes if is_unchanged(one) else one.__getstate__()

    return [list(run(call)) for call in calls]


def _fitnesses(evaluate: Any, individuals: list[Genome], stream: Place) -> list[Any]:
    """What one call of `evaluate` gives, as tuples. A user's is seeded and checked."""
    if is_ours(evaluate):
        return [evaluate(individuals[0])]
    with one_at_a_time, seeded(*stream):
        if isinstance(getattr(evaluate, "func", None), batched):
            values = list(evaluate.func.function(*evaluate.args, individuals, **evaluate.keywords))
        else:
            values = [evaluate(individuals[0])]
        count = len(individuals[0].fitness.weights)
        if list(map(np.shape, values)) != [(count,)] * len(individuals):
            raise InputError(
                f"evaluate must give each individual a tuple of {count} number(s), "
                f"not {values!r:.200}"
            )
        if not np.isfinite(np.asarray(values, float)).all():
            raise InputError(
                f"evaluate gave {values!r:.200}{when()}: a NaN or infinity has no rank"
            )
        for individual in individuals:
            individual.check_finite(function_name(evaluate))
    return [tuple(map(float, value)) for value in values]
