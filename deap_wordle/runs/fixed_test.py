"""The fittest individual, or a search's centroid, on one fixed test of the whole list.

The test's games follow from the list alone, so every generation, seed and preset compares. It
works on a copy and calls none of the user's operators, so it cannot change the run.
"""

from collections.abc import Iterator
from math import ceil, isnan

import numpy as np

from deap_wordle.evolution.state import State
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.game.words import Vocabulary
from deap_wordle.operators.individual import Genome
from deap_wordle.operators.inject import mark_guess_only, named_injection
from deap_wordle.policy.games import Games, fresh_games, join_games, opened_games
from deap_wordle.policy.model import Model
from deap_wordle.policy.play import play
from deap_wordle.policy.scorecard import Tally
from deap_wordle.runs.folder import RunFolder
from deap_wordle.runs.habits import measure_habits
from deap_wordle.runs.tables import TEST_COLUMNS, NewRows, named_rows

_OWN_OPENER, _RANDOM_OPENER = 512, 256  # games, at most
_WORDS_PER_GAME = 4  # taught for about the cost of one game
_LEAST_WORK = 3  # games of the run between two tests, for each game of a test
_WIDEST_GAP = 25  # generations, unless tests would then cost too much
_ALL_GENES, _SOME_GENES = 512, 64


class FixedTest:
    """The test of one run."""

    def __init__(self, toolbox: Toolbox, folder: RunFolder) -> None:
        self._toolbox, self._folder = toolbox, folder
        self._answers = Vocabulary.of(sorted(set(toolbox.words) - toolbox.guess_only))
        rng, count = np.random.default_rng(0), len(self._answers)
        self._own = rng.permutation(count)[:_OWN_OPENER]
        self._opened = opened_games(self._own[:_RANDOM_OPENER], count, rng)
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
        """Each gap is a quarter of the run so far, since most is learnt early."""
        cost = len(self._own) + len(self._opened.answers)
        cost += len(self._toolbox.words) // _WORDS_PER_GAME
        games = state.records[0].get("games", cost)  # a checkpoint of format 1 does not say
        beat = state.migration_interval if state.islands > 1 else 1  # when individuals are home
        generation = 0
        while True:
            gap = max(min(generation // 4, _WIDEST_GAP), _LEAST_WORK * cost / games)
            generation += ceil(gap / beat) * beat
            yield generation

    def rows(self, state: State) -> NewRows:
        """The new rows of the tables of genes and of tests."""
        generation, fittest = state.generation, state.leader
        results = {"generation": generation} | self._results(fittest.copy())
        row = [None if isnan(results[name]) else results[name] for name in TEST_COLUMNS]
        genes = named_rows(generation, _some_genes(fittest))
        return {self._folder.genes: genes, self._folder.tests: [row]}

    def _results(self, model: Model) -> dict[str, float]:
        inject = named_injection(model.traits.injection, model.traits.hints)
        (model,) = inject(model, self._toolbox.words)
        if self._toolbox.guess_only:
            model.guess_only = self._toolbox.guess_only
            mark_guess_only(model)
        places = model.vocabulary.numbers(self._answers.words)
        opened = Games(places[self._opened.answers], places[self._opened.openers])
        outcome = play(
            model, join_games(fresh_games(places[self._own]), opened), hard=self._toolbox.hard
        )
        own, forced = map(Tally.of, np.split(outcome.turns, [len(self._own)]))
        return {
            "win_rate": own.win_rate,
            "random_opener_win_rate": forced.win_rate,
            "mean_guesses": own.mean_guesses or np.nan,
        } | measure_habits(model.vocabulary, outcome)


def _some_genes(fittest: Genome) -> dict[str, float]:
    names, genes = fittest.encoding.names, fittest.genotype.genes
    count = len(genes) if len(genes) <= _ALL_GENES else _SOME_GENES
    places = np.linspace(0, len(genes) - 1, count).round().astype(int)
    return {names[place]: float(f"{genes[place]:.6g}") for place in places}
