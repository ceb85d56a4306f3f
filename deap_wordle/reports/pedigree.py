"""The pedigree as arrays, in which an individual is its row of `Run.individuals`."""

from itertools import pairwise

import numpy as np

from deap_wordle.game.words import Ints
from deap_wordle.reports.loading import Run

NOBODY = -1


def has_pedigree(run: Run) -> bool:
    """Whether a run's individuals have parents. Most strategies draw each one afresh."""
    return run.search == "grid" or bool(run.individuals["parent"].notna().any())


class Pedigree:
    """Each array has shape (individuals,), but for `scored` and `when`: (rows of scores,)."""

    def __init__(self, run: Run) -> None:
        table, count = run.individuals, len(run.generations)
        self.ids: Ints = table["id"].to_numpy()
        self.born: Ints = table["generation"].to_numpy()
        self.parent = self._elders(table["parent"].to_numpy(np.int64, na_value=NOBODY))
        mate = self._elders(table["mate"].to_numpy(np.int64, na_value=NOBODY))
        self.mate: Ints = np.where(mate == self.parent, NOBODY, mate)
        self.last_alive: Ints = table["death"].to_numpy(np.int64, na_value=count) - 1
        for link in self.parent, self.mate:  # a search may keep a parent that it no longer scores
            np.maximum.at(self.last_alive, link[link != NOBODY], self.born[link != NOBODY] - 1)
        self.scored: Ints = self.ids.searchsorted(run.scores["id"].to_numpy())
        self.when: Ints = run.scores["generation"].to_numpy()
        #: Each generation's births, and its rows of scores.
        self.cohorts, self.populations = (
            [slice(*ends) for ends in pairwise(generations.searchsorted(np.arange(count + 1)))]
            for generations in (self.born, self.when)
        )

    def key(self, individuals: Ints, generations: Ints) -> Ints:
        """One number for each pair, which sorts by individual and then by generation."""
        return individuals * (len(self.cohorts) + 1) + generations

    def _elders(self, ids: Ints) -> Ints:
        """A script may bring in a genome whose id is from another run. That names no parent."""
        rows = self.ids.searchsorted(ids).clip(max=len(ids) - 1)
        return np.where((self.ids[rows] == ids) & (self.born[rows] < self.born), rows, NOBODY)

    def reach(self, *links: Ints) -> Ints:
        """The last generation in which each individual, or a descendant along `links`, lives."""
        reach = np.append(self.last_alive, 0)  # the spare place is NOBODY's
        for cohort in reversed(self.cohorts):
            for link in links:
                np.maximum.at(reach, link[cohort], reach[cohort].copy())
        return reach[:-1]
