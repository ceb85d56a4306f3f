"""Giving individuals a shard's words, and measuring the shock."""

from collections.abc import Sequence
from functools import partial
from itertools import zip_longest
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.evolution.stage import Stage, playing
from deap_wordle.evolution.toolbox import Toolbox, function_name
from deap_wordle.evolution.workers import map_batches
from deap_wordle.game.words import Vocabulary, name_some
from deap_wordle.operators.context import Place, Purpose, derive_stream, one_at_a_time, seeded
from deap_wordle.operators.genome import Genome
from deap_wordle.operators.inject import clear_flags, set_flags, tail_lengths
from deap_wordle.operators.score import draw_games, sample_games
from deap_wordle.policy.games import OWN, UNPLAYED, Games
from deap_wordle.policy.model import Model
from deap_wordle.policy.play import play_population

_SHOCK_GAMES = partial(sample_games, count=150)  # alike under every preset, so that runs compare


class Shock(NamedTuple):
    """One genome's play on its old words, in the same games just before and after injection."""

    wins_before: int
    wins_after: int
    own_guesses: int  # after injection, as is the next
    new_word_guesses: int
    old_tail_length: float  # medians
    new_tail_length: float


def inject_all(
    individuals: Sequence[Genome],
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
    known, games = lacking[0].vocabulary, None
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
    known, hard = len(old[0].words), old[0].traits.hard
    old, new = [one.view() for one in old], [one.view() for one in new]
    befores, afters = (play_population(models, games, hard=hard) for models in (old, new))
    return [
        Shock(
            int(before.won.sum()),
            int(after.won.sum()),
            int((after.guesses != UNPLAYED).sum() - (games.openers != OWN).sum()),
            int((after.guesses >= known).sum()),
            float(np.median(tail_lengths(was.tails))),
            float(np.median(tail_lengths(now.tails[known:]))),
        )
        for was, now, before, after in zip(old, new, befores, afters, strict=True)
    ]
