"""The teacher of `polish`: it values a guess by how it splits the words that still fit.

It only ever trains a network, and has no part in play.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from deap_wordle.game.feedback import CODES, MAX_GUESSES, WIN, feedback_codes
from deap_wordle.game.words import Ints, Vocabulary
from deap_wordle.policy.network import Floats

LOSS_COST = 12.0  # in guesses
SAMPLE = 48  # a guess is tried on at most this many of the words that fit

_TABLE_WORDS = 4096  # up to here, a table of all colours is small
_OPENERS = 200
# Rough figures for good play: the guesses that a number of fitting words takes, and the number
# at which half of the games are lost, by the turns left.
_GUESSES = {1: 1.0, 2: 1.5, 3: 1.75, 10: 2.15, 100: 2.8, 2315: 3.6, 50_000: 4.6}
_HALF_LOST = {2: 12, 3: 70, 4: 900, 5: 12_000}


class Fits(NamedTuple):
    """The words that fit each of some grids, as pairs of shape (pairs,), sorted by grid."""

    grids: Ints
    words: Ints

    def sizes(self) -> Ints:
        """How many words fit each grid: shape (grids,)."""
        return np.bincount(self.grids)

    def first(self, count: int) -> "Fits":
        """At most `count` words for each grid."""
        sizes = self.sizes()
        kept = np.arange(len(self.grids)) - (sizes.cumsum() - sizes)[self.grids] < count
        return Fits(self.grids[kept], self.words[kept])


def cost_to_finish(sizes: NDArray[np.float64], left: int) -> NDArray[np.float64]:
    """A good player's guesses, and cost of losing, when `sizes` words fit with `left` turns."""
    guesses = np.interp(np.log(sizes), np.log(list(_GUESSES)), list(_GUESSES.values()))
    risk = 1 - left / sizes if left < 2 else (sizes - 2).clip(0) / (sizes + _HALF_LOST[left])
    return np.asarray(guesses + LOSS_COST * risk)


class Teacher:
    """The teacher for one vocabulary. Words are given by their numbers."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._table: NDArray[Any] | None = None
        every = np.arange(len(vocabulary))
        if len(every) <= _TABLE_WORDS:
            self._table = np.array([self.codes(word, every) for word in every[:, None]], np.uint8)
        #: Whether each word holds each letter: shape (words, 26).
        self.holds: Floats = (vocabulary.counts > 0).astype(np.float32)
        #: The best first guess among the words with the most telling letters.
        self.opener = self._best_opener()

    def codes(self, guesses: Ints, answers: Ints) -> Ints:
        """The colour code of each guess at its answer, in shapes that broadcast."""
        if self._table is None:
            return feedback_codes(self._vocabulary, guesses, answers)
        codes: Ints = self._table.take(guesses * len(self._table) + answers)
        return codes

    def fits(self, guesses: Ints, codes: Ints, order: Ints) -> Fits:
        """The words, in `order` (words,), that fit each grid of one guess (n,) and code (n,)."""
        distinct, which = np.unique(guesses, return_inverse=True)
        rows = np.array([self.codes(guess, order) for guess in distinct], np.uint8)
        found = np.flatnonzero(rows[which] == codes.astype(np.uint8)[:, None])
        grids, places = np.divmod(found, len(order))
        return Fits(grids, order[places])

    def narrow(self, fits: Fits, guesses: Ints, codes: Ints) -> Fits:
        """What fits after one more guess (n,) and code (n,). Grids that are won drop out."""
        going = codes != WIN
        kept = self.codes(guesses[fits.grids], fits.words) == codes[fits.grids]
        kept &= going[fits.grids]
        return Fits((going.cumsum() - 1)[fits.grids[kept]], fits.words[kept])

    def costs(self, fits: Fits, guesses: Ints, turn: int, *, sample: int = SAMPLE) -> Floats:
        """The expected cost (n, k) of what follows each of `guesses` (n, k), made after `turn`."""
        tried = fits.first(sample)
        sizes, tried_sizes = fits.sizes(), tried.sizes()
        slots = np.arange(guesses.size, dtype=np.int32).reshape(guesses.shape) * CODES
        keys = slots[tried.grids]
        keys += self.codes(guesses[tried.grids], tried.words[:, None])
        keys, counts = np.unique(keys, return_counts=True)
        slot, code = np.divmod(keys, CODES)
        # Each other word of a sample stands for several, when we ask how many share a colouring.
        stands_for = (sizes - 1) / np.maximum(tried_sizes - 1, 1)
        alike = np.rint((counts - 1) * stands_for[slot // guesses.shape[1]]).astype(np.intp)
        finish = cost_to_finish(np.arange(1.0, sizes.max() + 1), MAX_GUESSES - 1 - turn)
        totals = np.bincount(slot, counts * finish[alike] * (code != WIN))
        costs: Floats = (totals.reshape(guesses.shape) / tried_sizes[:, None]).astype(np.float32)
        return costs

    def letter_worth(self, fits: Fits) -> Floats:
        """How evenly each letter splits the words that fit each grid: shape (n, 26)."""
        tried = fits.first(SAMPLE)
        sizes = tried.sizes()
        shares = np.add.reduceat(self.holds[tried.words], sizes.cumsum() - sizes) / sizes[:, None]
        worth: Floats = (shares * (1 - shares)).astype(np.float32)
        return worth

    def _best_opener(self) -> int:
        count = len(self.holds)
        words = np.arange(0, count, -(-count // _TABLE_WORDS))
        shares = self.holds.mean(0)
        likely = np.argsort(-self.holds @ (shares * (1 - shares)), kind="stable")[:_OPENERS]
        costs = self.costs(Fits(np.zeros_like(words), words), likely[None], 0, sample=len(words))
        return int(likely[costs.argmin()])


#: `Teacher`, kept because every genome of a population needs the same one.
teacher_for = lru_cache(maxsize=1)(Teacher)
