"""The fittest individual, or a search's centroid, on one fixed test of the whole list.

The test's games follow from the list alone, so every generation, seed and preset compares. It
works on a copy and calls none of the user's operators, so it cannot change the run.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from math import ceil, isnan
from typing import Any, NamedTuple

import numpy as np

from deap_wordle.evolution.state import State
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.game.words import Ints, Vocabulary
from deap_wordle.operators.genome import Genome
from deap_wordle.operators.inject import named_injection, set_flags
from deap_wordle.policy.games import Games, fresh_games, join_games, opened_games
from deap_wordle.policy.model import Model
from deap_wordle.policy.play import play
from deap_wordle.policy.scorecard import Tally
from deap_wordle.runs.folder import RunFolder
from deap_wordle.runs.habits import behaviour
from deap_wordle.runs.tables import TEST_COLUMNS, NewRows, named_rows

Row = Sequence[Any]

_OWN_OPENER, _RANDOM_OPENER = 512, 256  # games, at most
_WORDS_PER_GAME = 4  # taught for about the cost of one game
_LEAST_WORK = 3  # games of the run between two tests, for each game of a test
_WIDEST_GAP = 25  # generations, unless tests would then cost too much
_ALL_GENES, _SOME_GENES = 512, 64


class _Started(NamedTuple):
    genes: Sequence[Row]
    here: Iterable[Row]  # plays the test in this process, if it is read
    sent: Iterable[Row]


class FixedTest:
    """The test of one run: once in `every` generations, or by default as often as is cheap."""

    def __init__(self, toolbox: Toolbox, folder: RunFolder, every: int | None = None) -> None:
        self._toolbox, self._folder, self._every = toolbox, folder, every
        self._started: list[_Started] = []
        self._later: Iterator[int] | None = None
        self._next = 0

    def is_due(self, state: State) -> bool:
        """Whether this generation is tested, in any run that gets so far. Ask in order."""
        if state.generation == 0:
            return True
        self._later = self._later or self._generations(state)
        while self._next < state.generation:
            self._next = next(self._later)
        return self._next == state.generation

    def _generations(self, state: State) -> Iterator[int]:
        """By default each gap is a quarter of the run so far, since most is learnt early."""
        _, own, opened = _games(self._toolbox.vocabulary)
        cost = len(own) + len(opened.answers) + len(self._toolbox.words) // _WORDS_PER_GAME
        games = state.logbook[0]["games"]
        beat = state.round_length
        generation = 0
        while True:
            gap = self._every or max(min(generation // 4, _WIDEST_GAP), _LEAST_WORK * cost / games)
            generation += ceil(gap / beat) * beat
            yield generation

    def start(self, state: State, *, on_workers: bool = False) -> None:
        """Begin a test. A `map` that returns before its tasks end lets the run go on meanwhile."""
        toolbox, generation, fittest = self._toolbox, state.generation, state.leader
        test = partial(_test_row, toolbox.vocabulary, toolbox.hard, generation)
        here = map(test, [fittest.copy()])
        sent = toolbox.map(test, [fittest.copy()]) if on_workers else here
        self._started.append(_Started(named_rows(generation, _some_genes(fittest)), here, sent))

    @property
    def is_under_way(self) -> bool:
        """Whether a test has begun whose rows were not yet taken."""
        return bool(self._started)

    def take_rows(self, *, here: bool = False) -> NewRows:
        """The new rows of the tables of genes and of tests. With `here`, no worker is awaited."""
        genes = [row for one in self._started for row in one.genes]
        tests = [row for one in self._started for row in (one.here if here else one.sent)]
        self._started = []
        return {self._folder.genes: genes, self._folder.tests: tests}


@lru_cache(maxsize=2)
def _games(words: Vocabulary) -> tuple[Vocabulary, Ints, Games]:
    """The answers in the alphabet's order, those played fresh, and the games with an opener."""
    answers = Vocabulary.of(sorted(set(words.words) - words.guess_only), rules=words.rules)
    rng = np.random.default_rng(0)
    own = rng.permutation(len(answers))[:_OWN_OPENER]
    return answers, own, opened_games(own[:_RANDOM_OPENER], len(answers), rng)


def _test_row(words: Vocabulary, hard: bool, generation: int, model: Model) -> Row:
    answers, fresh, opened = _games(words)
    (model,) = named_injection(model.traits.injection, model.traits.hints)(model, words.words)
    if words.guess_only:
        model.guess_only = words.guess_only
        set_flags(model)
    places = model.vocabulary.numbers(answers.words)
    opened = Games(places[opened.answers], places[opened.openers])
    outcome = play(model, join_games(fresh_games(places[fresh]), opened), hard=hard)
    own, forced = (Tally.of(turns, words.rules) for turns in np.split(outcome.turns, [len(fresh)]))
    results = {
        "generation": generation,
        "win_rate": own.win_rate,
        "random_opener_win_rate": forced.win_rate,
        "mean_guesses": own.mean_guesses or np.nan,
    } | behaviour(outcome)
    return [None if isnan(results[name]) else results[name] for name in TEST_COLUMNS]


def _some_genes(fittest: Genome) -> dict[str, float]:
    names, genes = fittest.encoding.names, fittest.genotype.genes
    count = len(genes) if len(genes) <= _ALL_GENES else _SOME_GENES
    places = np.linspace(0, len(genes) - 1, count).round().astype(int)
    return {names[place]: float(f"{genes[place]:.6g}") for place in places}
