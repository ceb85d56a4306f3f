"""What `evaluate` does to individuals, through `toolbox.map`: it injects words, then scores."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, count, groupby, zip_longest
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.evolution.state import Stage, playing
from deap_wordle.evolution.toolbox import Toolbox, function_name
from deap_wordle.evolution.workers import map_batches
from deap_wordle.game.words import Vocabulary, name_some
from deap_wordle.operators.context import (
    Place,
    Purpose,
    derive_stream,
    holding,
    one_at_a_time,
    seeded,
    when,
)
from deap_wordle.operators.genome import Genome, Individuals, Population
from deap_wordle.operators.inject import clear_flags, median_length, set_flags, tail_lengths
from deap_wordle.operators.score import (
    Player,
    batched,
    draw_games,
    evaluate_games,
    loop_player,
    sample_games,
)
from deap_wordle.policy.games import OWN, UNPLAYED, Games, Outcome, slices
from deap_wordle.policy.model import Model
from deap_wordle.policy.play import games_played, play, play_population
from deap_wordle.typing import Flags, Floats, Ints

_SHOCK_GAMES = partial(sample_games, count=150)  # alike under every preset, so that runs compare


class Shock(NamedTuple):
    """One genome's play on its old words, in the same games just before and after injection."""

    wins_before: Any
    wins_after: Any
    own_guesses: Any  # after injection, as is the next
    new_word_guesses: Any
    old_tail_length: float  # medians
    new_tail_length: float


def inject_all(
    individuals: Individuals,
    stage: Stage,
    toolbox: Toolbox,
    place: Place,
    *,
    measure: bool = False,
) -> list[Shock]:
    """Give individuals just the words of `stage`, in place. They keep their fitness.

    `place` names their random streams. To `measure` their shocks, they must know the same words.
    """
    lacking = [one for one in individuals if one.vocabulary != stage.vocabulary]
    if not lacking:
        return []
    known = lacking[0].vocabulary
    games = None
    if measure:
        rng = derive_stream(toolbox.seed, Purpose.SHOCK, stage.generation)
        games = draw_games(_SHOCK_GAMES, known, known.answers, rng)
    needed = {name: getattr(toolbox, name) for name in ("inject", "clone", "games", "seed")}
    work = partial(_inject_batch, SimpleNamespace(**needed), stage, place, games)
    # A strategy's one injection stays here, so that workers get its tails as a shard.
    replies = map_batches(toolbox.map if lacking[1:] else map, work, list(enumerate(lacking)))
    for individual, (new, _) in zip(lacking, replies, strict=True):
        vars(individual).update(new.__getstate__(), fitness=individual.fitness)
        individual.vocabulary = stage.vocabulary
    return [shock for _, shock in replies if shock]


def _inject_batch(
    toolbox: Any,
    stage: Stage,
    place: Place,
    games: Games | None,
    batch: list[tuple[int, Genome]],
) -> list[tuple[Genome, Shock | None]]:
    taught = []
    for number, old in batch:
        with one_at_a_time, seeded(toolbox.seed, *place, number), playing(toolbox, stage.previous):
            taught.append(inject_words(toolbox, old, stage.vocabulary))
    shocks = measure_shocks([old for _, old in batch], taught, games) if games else []
    return list(zip_longest(taught, shocks))


def inject_words(toolbox: Any, old: Genome, vocabulary: Vocabulary) -> Genome:
    """A clone with just the words of `vocabulary`, in its order and with its guess-only flags."""
    new: Genome = toolbox.clone(old)
    clear_flags(new)
    if missing := old.vocabulary.lacks(vocabulary.words):
        (new,) = toolbox.inject(new, missing)
    if new.words != vocabulary.words:
        if left_out := new.vocabulary.lacks(vocabulary.words):
            raise InputError(f"inject did not add {name_some(left_out)}")
        new.tails = new.read_tails()[new.vocabulary.numbers(vocabulary.words)]
    new.vocabulary = vocabulary
    set_flags(new)
    new.check_finite(f"inject ({function_name(toolbox.inject)})")
    return new


def measure_shocks(old: Sequence[Model], new: Sequence[Model], games: Games) -> list[Shock]:
    """Compare models with themselves after injection, on games among the old words of them all."""
    known = len(old[0].words)
    hard = old[0].traits.hard
    befores, afters = (play_population(models, games, hard=hard) for models in (old, new))
    return [
        Shock(
            before.won.sum(),
            after.won.sum(),
            (after.guesses != UNPLAYED).sum() - (games.openers != OWN).sum(),
            (after.guesses >= known).sum(),
            median_length(was.read_tails()),
            median_length(now.read_tails()[known:]),
        )
        for was, now, before, after in zip(old, new, befores, afters, strict=True)
    ]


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


def is_ours(evaluate: Any) -> bool:
    """Whether a toolbox's `evaluate` is `evaluate_games`, which only reads an outcome."""
    return getattr(evaluate, "func", None) is evaluate_games


def score_all(
    individuals: Individuals,
    games: Iterable[Games],
    toolbox: Toolbox,
    place: Place,
    if_idle: str = "",
) -> list[Result]:
    """Set each individual's fitness on its games, and keep what `evaluate` changed in it.

    `place` names their random streams.
    """
    tasks = list(zip(individuals, games, count(), strict=False))
    function = getattr(toolbox.evaluate, "func", None)
    size = (function.size or len(tasks) or 1) if isinstance(function, batched) else 1
    calls = [tasks[part] for part in slices(len(tasks), size)]
    work = partial(_run_calls, toolbox.evaluate, (toolbox.seed, *place))
    replies = list(chain(*map_batches(toolbox.map, work, calls, if_idle=if_idle)))
    for individual, (result, state) in zip(individuals, replies, strict=True):
        for name in individual.attributes.keys() - state.keys():
            delattr(individual, name)
        vars(individual).update(state)
        individual.fitness.values = result.fitness
    return [result for result, _ in replies]


def _run_calls(evaluate: Any, stream: Place, calls: list[Any]) -> list[Any]:
    """For each task of each call of `evaluate`, its result and what to set on its individual.

    A task is an individual, its games and its number. The games are played first, for all at once,
    which is faster than one by one.
    """
    played: dict[int, tuple[Model, Outcome]] = {}
    for _, group in groupby(chain(*calls), lambda task: id(task[1])):
        individuals, games, _ = zip(*group, strict=True)
        views = [individual.view() for individual in individuals]
        outcomes = play_population(views, games[0], hard=views[0].traits.hard)
        played.update(zip(map(id, individuals), zip(views, outcomes, strict=True), strict=True))

    def run(call: list[Any]) -> Iterator[Any]:
        individuals, games, numbers = zip(*call, strict=True)
        ours = is_ours(evaluate)  # which changes nothing, and a large genome is slow to compare
        versions = {id(one): ours or one.version() for one in individuals}

        def is_unchanged(model: Any) -> bool:
            return ours or (id(model) in versions and versions[id(model)] == model.version())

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
                float(tail_lengths(view.tails).mean()),
                view.sketch(),
                games[0].answers.ravel(),
                ~outcome.solved[:, -1].ravel(),
            )
            before = games_played.get()  # a batch's games count once
            yield result, one.attributes if is_unchanged(one) else one.__getstate__()

    return [list(run(call)) for call in calls]


def _fitnesses(evaluate: Any, individuals: Population, stream: Place) -> list[Any]:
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
