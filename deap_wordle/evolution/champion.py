"""Comparing individuals fairly across generations: the hall of fame and the champion."""

from collections.abc import Sequence
from copy import deepcopy
from functools import partial
from itertools import repeat, starmap
from typing import Any

from deap_wordle.errors import InputError
from deap_wordle.evolution.evaluation import inject_all, is_ours, score_all
from deap_wordle.evolution.records import IndividualRecord
from deap_wordle.evolution.state import Stage, State
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.evolution.workers import map_batches
from deap_wordle.operators.context import Purpose, derive_stream
from deap_wordle.operators.genome import Genome, Individuals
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
from deap_wordle.typing import Function

_ALL_ANSWERS = 5000
_SAMPLE = 2000


def update_hall_of_fame(
    hall: Any,
    candidates: Individuals,
    records: Sequence[IndividualRecord],
    stage: Stage,
    toolbox: Toolbox,
) -> None:
    """Update a `HallOfFame` or `ParetoFront`, after scoring its members as the candidates were.

    While a spatial shard spreads, a cell tested on fewer words has an easier score. So the best
    of those cells are scored again, on all the words, and the rest are passed over.
    """
    behind = {record.id for record in records if record.exposure < len(stage.vocabulary)}
    ranked = best_first(candidates)
    place = (Purpose.HALL_OF_FAME, stage.generation)
    again = deepcopy([*hall, *[one for one in ranked if one.id in behind][: hall.maxsize]])
    inject_all(again, stage, toolbox, (*place, 0))
    score_all(again, repeat(stage.games(toolbox)), toolbox, (*place, 1))
    hall.clear()
    hall.update(best_first(again + [one for one in ranked if one.id not in behind]))


def choose_champion(
    individuals: Individuals,
    *,
    finalists: int | None = 16,
    seed: int = 0,
    map: Function = map,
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
    shortlist = best_first(rivals)[:finalists]
    objectives = rivals[0].fitness.weights
    each = None if games is None else games // (2 * len(shortlist))
    if each == 0:
        return shortlist[0]
    if toolbox:
        seed = toolbox.seed
        map = toolbox.map

    def games_for(individual: Genome) -> Games:
        words = individual.vocabulary
        rng = derive_stream(seed, Purpose.CHAMPION)
        answers = rng.permutation(len(words.answers))[: playoff_size(len(words.answers))][:each]
        both = join_games(fresh_games(answers), opened_games(answers, len(words.answers), rng))
        return deal_games(games_among(both, words.answers), words, rng)

    scores = []
    if toolbox and not (is_ours(toolbox.evaluate) and objectives[0] > 0):
        try:
            copies = deepcopy(shortlist)
            score_all(copies, [games_for(one) for one in copies], toolbox, (Purpose.CHAMPION, 1))
            scores = [one.fitness.wvalues for one in copies]
        except (ValueError, IndexError):
            if len(objectives) == 1:
                raise
            # With an objective for each game, as lexicase has, `evaluate` fits no other games.
            shortlist = sorted(rivals, key=lambda one: -sum(one.fitness.wvalues))[:finalists]
    if not scores:
        tasks = [(one, games_for(one)) for one in shortlist]
        scores = map_batches(map, partial(starmap, _published_score), tasks, most=1)
    return shortlist[scores.index(max(scores))]


def playoff(state: State, toolbox: Toolbox) -> Genome:
    """A finished run's champion, for no more games than the run has played."""
    assert state.stage
    # An `evaluate` that plays further games of its own does so in the playoff too.
    sampled = state.evaluations * len(state.stage.games(toolbox).answers)
    games = min(sampled, state.logbook[-1]["games"])
    return choose_champion(state.finalists, toolbox=toolbox, games=games)


def _published_score(one: Genome, games: Games) -> float:
    return play(one, games, hard=one.traits.hard).classic_score


def playoff_size(answers: int) -> int:
    """All of so many answers, or the size of a sample: a long list also makes games dearer."""
    return answers if answers <= _ALL_ANSWERS else _SAMPLE
