"""The answers that are still possible on each of some boards."""

from typing import NamedTuple

import numpy as np

from deap_wordle.game.words import Ints


class Candidates(NamedTuple):
    """The answers that fit each of some boards, as pairs of shape (pairs,), sorted by board."""

    boards: Ints
    words: Ints

    def sizes(self) -> Ints:
        """How many words fit each board: shape (boards,)."""
        return np.bincount(self.boards)

    def sample(self, most: Ints | int, shift: int = 0) -> "Candidates":
        """At most so many words for each board: a run of them, whose start `shift` moves."""
        sizes = self.sizes()
        places = np.arange(shift, shift + len(self.boards)) % sizes[self.boards]
        kept = places < np.broadcast_to(most, sizes.shape)[self.boards]
        return Candidates(self.boards[kept], self.words[kept])

    def some(self, count: int) -> Ints:
        """So many words of each board, repeated if there are too few: shape (boards, count)."""
        sizes = self.sizes()[:, None]
        words: Ints = self.words[sizes.cumsum(0) - sizes + np.arange(count) % sizes]
        return words

    def of(self, boards: Ints) -> "Candidates":
        """Those of some `boards` (n,), which may repeat and are numbered anew."""
        sizes = self.sizes()
        counts = sizes[boards]
        places = np.repeat(sizes.cumsum()[boards] - counts.cumsum(), counts)
        numbers = np.repeat(np.arange(len(boards)), counts)
        return Candidates(numbers, self.words[places + np.arange(len(places))])
