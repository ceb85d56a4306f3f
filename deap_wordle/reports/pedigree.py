"""The pedigree as arrays, in which an individual is its row of `Run.individuals`."""

from itertools import pairwise

import numpy as np

from deap_wordle.game.words import Ints
from deap_wordle.reports.loading import Run

NOBODY = -1


def has_pedigree(run: Run) -> bool:
    """Whether a run's individuals have parents. A strategy draws each one afresh."""
    return run.search == "grid"


class Pedigree:
    """Each array has shape (individuals,), but for `residents`: (generations, cells)."""

    def __init__(self, run: Run) -> None:
        table, count = run.individuals, len(run.generations)
        self.ids: Ints = table["id"].to_numpy()
        self.born: Ints = table["generation"].to_numpy()
        self.last_alive: Ints = table["death"].to_numpy(np.int64, na_value=count) - 1
        self.parent = self._elders(table["parent"].to_numpy(np.int64, na_value=NOBODY))
        mate = self._elders(table["mate"].to_numpy(np.int64, na_value=NOBODY))
        self.mate: Ints = np.where(mate == self.parent, NOBODY, mate)
        residents = self.ids.searchsorted(run.scores["id"].to_numpy())
        self.residents: Ints = residents.reshape(count, run.population)
        starts = self.born.searchsorted(np.arange(count + 1))
        self.cohorts = [slice(*ends) for ends in pairwise(starts)]  # the births of each generation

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
