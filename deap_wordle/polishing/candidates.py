"""The answers that are still possible on each of some grids."""

from typing import NamedTuple

import numpy as np

from deap_wordle.game.words import Ints


class Candidates(NamedTuple):
    """The answers that fit each of some grids, as pairs of shape (pairs,), sorted by grid."""

    grids: Ints
    words: Ints

    def sizes(self) -> Ints:
        """How many words fit each grid: shape (grids,)."""
        return np.bincount(self.grids)

    def sample(self, most: Ints | int, shift: int = 0) -> "Candidates":
        """At most so many words for each grid: a run of them, whose start `shift` moves."""
        sizes = self.sizes()
        places = np.arange(shift, shift + len(self.grids)) % sizes[self.grids]
        kept = places < np.broadcast_to(most, sizes.shape)[self.grids]
        return Candidates(self.grids[kept], self.words[kept])

    def some(self, count: int) -> Ints:
        """So many words of each grid, repeated if there are too few: shape (grids, count)."""
        sizes = self.sizes()[:, None]
        words: Ints = self.words[sizes.cumsum(0) - sizes + np.arange(count) % sizes]
        return words

    def of(self, grids: Ints) -> "Candidates":
        """Those of some `grids` (n,), which may repeat and are numbered anew."""
        sizes = self.sizes()
        counts = sizes[grids]
        places = np.repeat(sizes.cumsum()[grids] - counts.cumsum(), counts)
        numbers = np.repeat(np.arange(len(grids)), counts)
        return Candidates(numbers, self.words[places + np.arange(len(places))])
