"""Comparing individuals fairly across generations: the hall of fame and the champion."""

from collections.abc import Sequence
from copy import deepcopy
from itertools import repeat
from typing import Any

import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.evolution.records import IndividualRecord
from deap_wordle.evolution.scoring import is_ours, score_all
from deap_wordle.evolution.shards import inject_all
from deap_wordle.evolution.stage import Stage
from deap_wordle.evolution.state import State
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.evolution.workers import Engine, map_batches
from deap_wordle.game.words import Ints
from deap_wordle.operators.context import Purpose, derive_stream
from deap_wordle.operators.genome import Genome
from deap_wordle.operators.select import best_first
from deap_wordle.policy.games import (
    Games,
    deal_games,
    fresh_games,
    games_among,
    join_games,
    opened_games,
)
from deap_wordle.policy.play import play

_ALL_ANSWERS, _SAMPLE = 5000, 2000


def update_hall_of_fame(
    hall: Any,
    candidates: Sequence[Genome],
    records: Sequence[IndividualRecord],
    stage: Stage,
    toolbox: Toolbox,
) -> None:
    """Update a `HallOfFame` or `ParetoFront`, after scoring its members as the candidates were.

    While a spatial shard spreads, a cell tested on fewer words has an easier score. So the best
    of those cells are scored again, on all the words, and the rest are passed over.
    """
    behind = {record.id for record in records if record.exposure < len(stage.vocabulary)}
    ranked, place = best_first(candidates), (Purpose.HALL_OF_FAME, stage.generation)
    again = deepcopy([*hall, *[one for one in ranked if one.id in behind][: hall.maxsize]])
    inject_all(again, stage, toolbox, (*place, 0))
    score_all(again, repeat(stage.games(toolbox)), toolbox, (*place, 1))
    hall.clear()
    hall.update(best_first(again + [one for one in ranked if one.id not in behind]))


def choose_champion(
    individuals: Sequence[Genome],
    *,
    finalists: int | None = 16,
    seed: int = 0,
    map: Engine = map,
    toolbox: Toolbox | None = None,
    games: int | None = None,
) -> Genome:
    """The best player, judged on every word rather than on one generation's sample.

    The `finalists` with the best fitness (None for all) play each of their words with their own
    opener and with a random one. The largest vocabulary wins, then the best published score. Give
    the `toolbox` to use its `map` and, if you changed it, its `evaluate` in place of that score.
    Of over 5,000 answers they play the same 2,000, and fewer to keep within `games` in all.
    """
    if not individuals:
        raise InputError("there are no individuals to choose from")
    most = max(len(individual.words) for individual in individuals)
    rivals = [one for one in individuals if len(one.words) == most]
    shortlist, objectives = best_first(rivals)[:finalists], rivals[0].fitness.weights
    each = None if games is None else games // (2 * len(shortlist))
    if each == 0:
        return shortlist[0]
    if toolbox:
        seed, map = toolbox.seed, toolbox.map

    def games_for(individual: Genome) -> Games:
        words, rng = individual.vocabulary, derive_stream(seed, Purpose.CHAMPION)
        answers = rng.permutation(sample_answers(len(words.answers), rng))[:each]
        both = join_games(fresh_games(answers), opened_games(answers, len(words.answers), rng))
        return deal_games(games_among(both, words.answers), words, rng)

    if toolbox and not (is_ours(toolbox.evaluate) and objectives[0] > 0):
        try:
            copies = deepcopy(shortlist)
            score_all(copies, [games_for(one) for one in copies], toolbox, (Purpose.CHAMPION, 1))
            return _winner(shortlist, [one.fitness.wvalues for one in copies])
        except (ValueError, IndexError):
            if len(objectives) == 1:
                raise
        # With an objective for each game, as lexicase has, `evaluate` fits no other games.
        shortlist = sorted(rivals, key=lambda one: -sum(one.fitness.wvalues))[:finalists]
    tasks = [(one, games_for(one)) for one in shortlist]
    return _winner(shortlist, map_batches(map, _published_scores, tasks, most=1))


def playoff(state: State, toolbox: Toolbox) -> Genome:
    """A finished run's champion, for no more games than the run has played."""
    assert state.stage is not None
    # An `evaluate` that plays further games of its own does so in the playoff too.
    sampled = state.evaluations * len(state.stage.games(toolbox).answers)
    games = min(sampled, state.logbook[-1]["games"])
    return choose_champion(state.finalists, toolbox=toolbox, games=games)


def _winner(shortlist: Sequence[Genome], scores: list[Any]) -> Genome:
    return shortlist[scores.index(max(scores))]


def _published_scores(tasks: list[tuple[Genome, Games]]) -> list[float]:
    return [play(one.view(), games, hard=one.traits.hard).classic_score for one, games in tasks]


def sample_answers(count: int, rng: np.random.Generator) -> Ints:
    """The numbers of all `count` answers, or of a sample: a long list also makes games dearer."""
    return np.arange(count) if count <= _ALL_ANSWERS else rng.permutation(count)[:_SAMPLE]
