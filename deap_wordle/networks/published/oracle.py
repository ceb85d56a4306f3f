"""The oracle that `polish` imitates: it values a guess by how it splits the possible answers.

It only ever trains a network, and has no part in play.
"""

from typing import Any, NamedTuple

import numpy as np

from deap_wordle.game.feedback import WIN, legal_after, wordle_codes
from deap_wordle.game.words import Vocabulary, feature_flags, features
from deap_wordle.networks.published.layers import CODES
from deap_wordle.typing import Doubles, Flags, Ints

LOSS_COST = 12.0  # in guesses

_PROBE_WORDS = 4096
_SEARCHED = 32, 192  # the candidates and the probes that the search for an opener tries
_SEARCH_SAMPLE = 256  # the candidates that it tries a second guess on
_OPENERS = 24  # these are valued two guesses deep

# Rough figures for good play: the guesses that a number of candidates takes, and the number at
# which half of the games are lost, with from 0 to 5 turns left. The first two are not used.
_SIZES = np.log([1, 2, 3, 10, 100, 2315, 50_000])
_GUESSES = 1.0, 1.5, 1.75, 2.15, 2.8, 3.6, 4.6
_HALF_LOST = np.array([0, 0, 12, 70, 900, 12_000])


def cost_to_finish(sizes: Doubles, left: Ints) -> Any:
    """A good player's guesses, and cost of losing, when `sizes` (n,) words fit with `left` (n,)."""
    risk = np.where(left < 2, 1 - left / sizes, (sizes - 2).clip(0) / (sizes + _HALF_LOST[left]))
    return np.interp(np.log(sizes), _SIZES, _GUESSES) + LOSS_COST * risk


def leaders(values: Any, count: int) -> Ints:
    """The best columns (n, up to `count`) of `values` (n, words), in any order."""
    return np.argpartition(-values, min(count, values.shape[1] - 1))[:, :count]


class Sample(NamedTuple):
    """Some of the answers that fit each of n boards, as pairs that are sorted by board."""

    boards: Ints  # (pairs,)
    words: Ints  # (pairs,)
    sizes: Ints  # (n,), of all that fit
    masked: Flags  # (n, words): those that were played, or that hard mode forbids
    turns: Ints  # (n,), already played


class Oracle:
    """The oracle for one vocabulary. Words are given by their numbers.

    `odds` (words,) says how likely each is to be the answer, and is 0 for a guess-only word.
    """

    def __init__(self, vocabulary: Vocabulary, odds: Any, hard: bool = False) -> None:
        self.vocabulary = vocabulary
        self.odds = np.array(odds)
        self.hard = hard
        order = np.random.default_rng(0).permutation(len(odds))  # any run of it is a fair sample
        self._answers = order[self.odds[order] > 0]
        # A guess's colours say exactly which of its ten features the answer shares.
        self._features = features(vocabulary.letters, vocabulary.rules)
        self._has = feature_flags(vocabulary)
        has = self._has[self._answers].T
        self._sets = np.packbits([1 - has, has], axis=2)  # the answers without and with each
        self._probes = order[vocabulary.counts[order].max(1).argsort(kind="stable")[:_PROBE_WORDS]]
        self._probe_features = self._has[self._probes].T.astype(np.float32)
        empty = self.fitting(np.zeros((1, 0), int), order[:1], np.zeros(1, int), 5000)
        guesses, costs = self.search(empty, *_SEARCHED)
        #: The best first guess that it finds.
        self.opener = min(guesses[0, leaders(-costs, _OPENERS)[0]], key=self._opener_cost)

    def fitting(
        self, played: Ints, answers: Ints, turns: Ints, most: Any, shift: Any = 0
    ) -> Sample:
        """Up to `most` (n,) of the words that fit each board: a run, whose start `shift` moves.

        A board is its guesses `played` (n, rows), of which some may repeat, and its answer (n,).
        """
        tried = self._features[played].reshape(len(played), -1)
        sets = self._sets[self._has[answers[:, None], tried], tried]
        fits = np.unpackbits(np.bitwise_and.reduce(sets, 1), 1, len(self._answers))
        boards, places = np.divmod(np.flatnonzero(fits.view(bool)), len(self._answers))
        sizes = np.bincount(boards)
        kept = (shift + np.arange(len(boards))) % sizes[boards] < np.minimum(sizes, most)[boards]
        masked = np.zeros((len(played), len(self.odds)), bool)
        if self.hard:
            masked = ~legal_after(self.vocabulary, played, answers)
        np.put_along_axis(masked, played, True, 1)
        return Sample(boards[kept], self._answers[places[kept]], sizes, masked, turns)

    def costs(self, sample: Sample, guesses: Ints) -> Any:
        """The expected cost (n, k) of what follows `guesses` (n, k)."""
        boards, words, sizes, _, turns = sample
        codes = wordle_codes(self.vocabulary, guesses[boards], words[:, None])
        slots = np.arange(guesses.size).reshape(guesses.shape)
        # A group is the words to which one board's guess gives one code.
        keys, groups = np.unique((CODES * slots[boards] + codes).ravel(), return_inverse=True)
        slot, code = np.divmod(keys, CODES)
        board = slot // guesses.shape[1]
        odds = self.odds[words].repeat(guesses.shape[1])
        mass = np.bincount(groups, odds)
        # A group's effective size. Each other word of a sample stands for several.
        others = mass**2 / np.bincount(groups, odds**2) - 1
        size = 1 + others * ((sizes - 1) / np.maximum(np.bincount(boards) - 1, 1))[board]
        finish = cost_to_finish(size, self.vocabulary.rules.turns - 1 - turns[board])
        totals = np.bincount(slot, mass * finish * (code != WIN)).reshape(guesses.shape)
        return totals / np.bincount(boards, self.odds[words])[:, None]

    def search(self, sample: Sample, fitting: int, probes: int, *others: Ints) -> tuple[Ints, Any]:
        """Guesses (n, k) for each board, and their costs, infinite for a repeat or a masked word.

        They are so many words that fit, so many whose letters and their places split the board
        evenly, and any `others` (n, any).
        """
        drawn = np.bincount(sample.boards)
        starts = drawn.cumsum() - drawn
        first = sample.words[starts[:, None] + np.arange(fitting) % drawn[:, None]]
        shares = np.add.reduceat(self._has[sample.words], starts, 0, np.int16) / drawn[:, None]
        worth = (shares * (1 - shares)).astype(np.float32) @ self._probe_features
        best = leaders(worth * ~sample.masked.take(self._probes, 1), probes)
        guesses = np.sort(np.hstack([first, self._probes[best], *others]))
        is_repeat = np.diff(guesses, prepend=-1) == 0
        is_barred = is_repeat | np.take_along_axis(sample.masked, guesses, 1)
        return guesses, np.where(is_barred, np.inf, self.costs(sample, guesses))

    def _opener_cost(self, opener: Ints) -> Any:
        codes = wordle_codes(self.vocabulary, opener, self._answers)
        _, firsts, group = np.unique(codes, return_index=True, return_inverse=True)
        played = np.full((len(firsts), 1), opener)
        sample = self.fitting(played, self._answers[firsts], np.ones_like(firsts), _SEARCH_SAMPLE)
        _, costs = self.search(sample, *_SEARCHED)
        return np.where(codes == WIN, 0, 1 + costs.min(1)[group]) @ self.odds[self._answers]
