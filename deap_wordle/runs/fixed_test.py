"""The fittest individual, or a search's centroid, on one fixed test of the whole list.

The test's games follow from the list and the rules alone, so every generation, seed and preset
compares. It works on a copy and calls none of the user's operators, so it cannot change the run.
"""

from functools import lru_cache, partial
from itertools import starmap
from math import ceil, isnan, nan
from typing import Any

import numpy as np

from deap_wordle.errors import check_type
from deap_wordle.evolution.state import State
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.evolution.workers import map_batches
from deap_wordle.game.feedback import GREEN, GREY, YELLOW, feedback_codes, tile_colours
from deap_wordle.game.words import Vocabulary
from deap_wordle.operators.genome import Genome
from deap_wordle.operators.inject import named_injection, set_flags
from deap_wordle.policy.games import (
    UNPLAYED,
    Games,
    Outcome,
    deal_games,
    fresh_games,
    games_among,
    join_games,
    opened_games,
)
from deap_wordle.policy.play import play
from deap_wordle.policy.scorecard import Tally
from deap_wordle.runs.tables import FITTEST_GENES, TESTS, NewRows, named_rows
from deap_wordle.typing import Flags

_OWN_OPENER = 512  # games, at most
_RANDOM_OPENER = 256
_WORDS_PER_GAME = 4  # taught for about the cost of one game
_LEAST_WORK = 3  # games of the run between two tests, for each game of a test
_WIDEST_GAP = 25  # generations, unless tests would then cost too much
_ALL_GENES = 512
_SOME_GENES = 64


def next_test(last: int, state: State, toolbox: Toolbox, every: int | None) -> int:
    """The generation to test after `last`. With islands, it ends a round.

    By default each gap is a quarter of the run so far, since most is learnt early.
    """
    cost = len(_games(toolbox.vocabulary)[1].answers) + len(toolbox.words) // _WORDS_PER_GAME
    games = state.logbook[0]["games"] or cost  # a user's `evaluate` may play none
    gap = every or max(min(last // 4, _WIDEST_GAP), _LEAST_WORK * cost / games)
    return last + ceil(gap / state.round_length) * state.round_length


def take_tests(fittest: dict[int, Genome], toolbox: Toolbox, engine: Any) -> NewRows:
    """The rows of these generations' tests, which are shared among the workers of a `map`."""
    test = partial(starmap, partial(_test, toolbox.vocabulary, toolbox.hard))
    genes = [
        row for at, one in fittest.items() for row in named_rows(_some_genes(one), generation=at)
    ]
    return {FITTEST_GENES: genes, TESTS: map_batches(engine, test, list(fittest.items()), most=1)}


@lru_cache(maxsize=2)
def _games(words: Vocabulary) -> tuple[Vocabulary, Games]:
    """The answers in the alphabet's order, and the games on them: first those with no opener."""
    answers = Vocabulary.of(sorted(words.answer_words), rules=words.rules)
    rng = np.random.default_rng(0)
    own = rng.permutation(len(answers))[:_OWN_OPENER]
    games = join_games(fresh_games(own), opened_games(own[:_RANDOM_OPENER], len(answers), rng))
    return answers, deal_games(games, answers, rng)


def _test(words: Vocabulary, hard: bool, generation: int, fittest: Genome) -> dict[str, float]:
    answers, games = _games(words)
    inject = named_injection(fittest.traits.injection, fittest.traits.hints)
    (model,) = inject(fittest.copy(), words.words)
    if words.guess_only:
        model.guess_only = words.guess_only
        set_flags(model)
    outcome = play(model, games_among(games, model.vocabulary.numbers(answers.words)), hard=hard)
    own, forced = (
        Tally.of(turns, words.rules)
        for turns in np.split(outcome.turns, [min(len(answers), _OWN_OPENER)])
    )
    results = dict(
        behaviour(outcome),
        generation=generation,
        win_rate=own.win_rate,
        random_opener_win_rate=forced.win_rate,
        mean_guesses=own.mean_guesses or nan,
    )
    return {name: value for name, value in results.items() if not isnan(value)}


def _some_genes(fittest: Genome) -> dict[str, float]:
    """Evenly spaced genes, by name. A tree, or a list whose length varies, has no names."""
    names = fittest.encoding.names
    count = len(names) if len(names) <= _ALL_GENES else _SOME_GENES
    places = np.linspace(0, len(names) - 1, count).round().astype(int)
    return {names[place]: float(f"{fittest.genes[place]:.6g}") for place in places}


def behaviour(outcome: Outcome) -> dict[str, float]:
    """For each habit, the share of the player's guesses that show it, among those that could.

    It is NaN if none could. Openers and forced guesses are not counted.

    `keeps_greens`: every earlier green is in its place. `avoids_greys`: no letter is one that has
    been ruled out. `reuses_yellows`: every letter that has been yellow is played.
    `moves_yellows`: of such letters played, none is where it was yellow.
    `probes`: the board had already ruled the word out.

    The first four mean something only in Wordle, and `probes` only on one board whose marking is
    not random. In any other game they are left out.
    """
    check_type("what behaviour is given", outcome, Outcome)
    vocabulary, rules, guesses = outcome.vocabulary, outcome.rules, outcome.guesses
    if rules.boards > 1 or rules.is_random:
        return {}
    chosen = guesses != UNPLAYED
    forced = outcome.games.openers[:, : rules.turns]
    # In hard mode, it picks in place of an illegal forced guess.
    chosen[:, : forced.shape[1]] &= forced != guesses[:, : forced.shape[1]]

    def share(shows: Flags, could: Any = True) -> float:
        counted = shows[chosen[:, 1:] & (could != 0)]
        return float(counted.mean()) if len(counted) else nan

    # A guess is ruled out if, as the answer, it would have given an earlier row other colours.
    ruled_out = []
    for turn in range(1, rules.turns):
        as_answer = feedback_codes(vocabulary, guesses[:, :turn], guesses[:, [turn]])
        ruled_out.append((as_answer != outcome.codes[:, :turn]).any(1))
    probes = {"probes": share(np.column_stack(ruled_out))}
    if not rules.is_wordle:
        return probes
    # Sets of letters as bit masks, (games, turns, positions). NumPy's integers hold only 64.
    kind = np.uint64 if len(rules.alphabet) <= 64 else object
    letters = 1 << vocabulary.letters[guesses].astype(kind)
    colours = tile_colours(outcome.codes, rules.length)
    union = partial(np.bitwise_or.reduce, axis=-1)
    green, yellow, grey = (
        np.bitwise_or.accumulate(letters * (colours == colour), 1)[:, :-1]
        for colour in (GREEN, YELLOW, GREY)
    )
    guess = letters[:, 1:]
    used = union(guess)
    hinted = union(yellow)
    absent = union(grey) & ~union(green | yellow)  # a spare copy of a letter is grey too
    return {
        "keeps_greens": share(union(green & ~guess) == 0, union(green)),
        "avoids_greys": share(used & absent == 0, absent),
        "reuses_yellows": share(hinted & ~used == 0, hinted),
        "moves_yellows": share(union(yellow & guess) == 0, hinted & used),
    } | probes
