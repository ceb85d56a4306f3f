"""The oracle that `polish` imitates: it values a guess by how it splits the possible answers.

It only ever trains a network, and has no part in play.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from deap_wordle.game.feedback import GREEN, WIN, wordle_codes
from deap_wordle.game.hard import feature_flags, features, legal_after
from deap_wordle.game.words import Flags, Ints, Vocabulary
from deap_wordle.networks.published.layers import ALPHABET, CODES, COLOURS, TURNS_SEEN, WORD_LENGTH

Doubles = NDArray[np.float64]

LOSS_COST = 12.0  # in guesses
# A word's `features`: each letter at each position, then each letter's first to fifth copy.
_TILES = WORD_LENGTH * ALPHABET
_FEATURES = 2 * _TILES

_PROBE_WORDS = 4096
_SEARCHED = 32, 192  # the candidates and the probes that a search tries
_SEARCH_SAMPLE = 256  # the candidates that it tries them on
_OPENERS = 24  # these are valued two guesses deep
# Rough figures for good play: the guesses that a number of candidates takes, and the number at
# which half of the games are lost, by the turns left.
_GUESSES = {1: 1.0, 2: 1.5, 3: 1.75, 10: 2.15, 100: 2.8, 2315: 3.6, 50_000: 4.6}
_HALF_LOST = {2: 12, 3: 70, 4: 900, 5: 12_000}
# In hard mode greens must stay. By their number, the ways in which a guess still splits the rest.
_HARD_SPLITS = {3: 2.5, 4: 1.0}
_GREENS = (COLOURS == GREEN).sum(1)
_STEPS = 256  # of the table of costs, for each doubling of a group's size


def cost_to_finish(sizes: Doubles, left: int, splits: float | None = None) -> Doubles:
    """A good player's guesses, and cost of losing, when `sizes` words fit with `left` turns.

    `splits` is the most groups into which a guess can part the words that it misses.
    """
    guesses = np.interp(np.log(sizes), np.log(list(_GUESSES)), list(_GUESSES.values()))
    risk = 1 - left / sizes if left < 2 else (sizes - 2).clip(0) / (sizes + _HALF_LOST[left])
    if splits is not None:
        reached = np.cumsum([0, *splits ** np.arange(left)])
        unsolved = (1 - reached / sizes[:, None]).clip(0)  # after each further turn
        guesses, risk = np.maximum(guesses, unsolved.sum(1)), np.maximum(risk, unsolved[:, -1])
    return np.asarray(guesses + LOSS_COST * risk)


def leaders(values: NDArray[Any], count: int) -> Ints:
    """The best column (n, count) in each of `count` runs of the columns of `values` (n, words).

    On shuffled words these are nearly the best `count`, at a fraction of the cost of sorting.
    """
    padded = np.pad(values, [(0, 0), (0, -values.shape[1] % count)], constant_values=-np.inf)
    runs = padded.reshape(len(values), count, -1)
    best: Ints = runs.argmax(2) + runs.shape[2] * np.arange(count)
    return best.clip(max=values.shape[1] - 1)


class Sample(NamedTuple):
    """Some of the answers that fit each of n boards, as pairs that are sorted by board."""

    boards: Ints  # (pairs,)
    words: Ints  # (pairs,)
    sizes: Ints  # (n,), of all that fit

    def first(self, count: int) -> Ints:
        """So many words of each board, repeated if there are too few: shape (n, count)."""
        drawn = np.bincount(self.boards)[:, None]
        words: Ints = self.words[drawn.cumsum(0) - drawn + np.arange(count) % drawn]
        return words


class Oracle:
    """The oracle for one vocabulary. Words are given by their numbers.

    `odds` (words,) says how likely each is to be the answer, and is 0 for a guess-only word. A
    board is given as its guesses `played` (n, rows), of which some may repeat, and its answer (n,).
    """

    def __init__(self, vocabulary: Vocabulary, odds: Doubles, hard: bool = False) -> None:
        self.vocabulary, self.odds, self.hard = vocabulary, odds, hard
        #: The words, shuffled so that any run of them is a fair sample.
        self.order = order = np.random.default_rng(0).permutation(len(odds))
        self._answers = order[odds[order] > 0]

        # A guess's colours say exactly which of its ten features the answer shares.
        self._features = features(vocabulary.letters, vocabulary.rules)
        self._has = feature_flags(vocabulary)
        has = self._has[self._answers].T
        self._sets = np.packbits([1 - has, has], axis=2)  # the answers without and with each
        repeats = (self._features[order] // ALPHABET).sum(1)
        self._probes = order[np.sort(repeats.argsort(kind="stable")[:_PROBE_WORDS])]
        self._probe_features = np.ascontiguousarray(self._has[self._probes].T, np.float32)

        sizes = 2 ** (np.arange(16 * _STEPS) / _STEPS)
        splits = _HARD_SPLITS if hard else {}
        # By the turns left, and a group's greens and size.
        self._finish = np.zeros((TURNS_SEEN + 1, WORD_LENGTH + 1, len(sizes)))
        for left, greens in np.ndindex(TURNS_SEEN + 1, WORD_LENGTH):
            self._finish[left, greens] = cost_to_finish(sizes, left, splits.get(greens))
        #: The best first guess that it finds.
        self.opener = self._best_opener()

    def fitting(self, played: Ints, answers: Ints, most: Ints | int, shift: int = 0) -> Sample:
        """Up to `most` (n,) of the words that fit each board: a run, whose start `shift` moves."""
        tried = self._features[played].reshape(len(played), -1)
        sets = self._sets[self._has[answers[:, None], tried], tried]
        fits = np.unpackbits(np.bitwise_and.reduce(sets, 1), axis=1).view(bool)
        boards, places = np.divmod(np.flatnonzero(fits), fits.shape[1])
        sizes = np.bincount(boards)
        ranks = (shift + np.arange(len(boards))) % sizes[boards]
        kept = ranks < np.broadcast_to(most, len(sizes))[boards]
        return Sample(boards[kept], self._answers[places[kept]], sizes)

    def masked(self, played: Ints, answers: Ints) -> Flags:
        """The words (n, words) that were played on each board, or that hard mode forbids there."""
        masked = np.zeros((len(played), len(self.odds)), bool)
        if self.hard:
            masked = ~legal_after(self.vocabulary, played, answers)
        np.put_along_axis(masked, played, True, 1)
        return masked

    def costs(self, sample: Sample, guesses: Ints, turns: Ints) -> Doubles:
        """The expected cost (n, k) of what follows `guesses` (n, k), made after `turns` (n,)."""
        boards, words, sizes = sample
        codes = wordle_codes(self.vocabulary, guesses[boards], words[:, None])
        # A group is a guess's slot and a code. Its key carries each pair's number through a sort,
        # which is far faster than an argsort.
        slots = np.arange(guesses.size).reshape(guesses.shape)
        keys = np.sort((CODES * slots[boards] + codes) << 20 | np.arange(len(words))[:, None], None)
        odds, keys = self.odds[words].take(keys & 2**20 - 1), keys >> 20
        starts = np.flatnonzero(np.diff(keys, prepend=-1) != 0)
        slot = keys[starts] // CODES
        board, code = slot // guesses.shape[1], keys[starts] - CODES * slot
        mass = np.add.reduceat(odds, starts)
        # A group's effective size. Each other word of a sample stands for several.
        others = mass**2 / np.add.reduceat(odds**2, starts) - 1
        size = 1 + others * ((sizes - 1) / np.maximum(np.bincount(boards) - 1, 1))[board]
        left, step = self.vocabulary.rules.turns - 1 - turns, _STEPS * np.log2(size) + 0.5
        finish = self._finish[left[board], _GREENS[code], step.astype(np.intp)]
        totals = np.bincount(slot, mass * finish).reshape(guesses.shape)
        return np.asarray(totals / np.bincount(boards, self.odds[words])[:, None])

    def probes(self, sample: Sample, masked: Flags, count: int, *, positions: bool) -> Ints:
        """Words (n, count) whose letters, or those and their places, split each board evenly."""
        boards, odds = sample.boards, self.odds[sample.words]
        places = (self._features[sample.words] + _FEATURES * boards[:, None]).ravel()
        sums = np.bincount(places, odds.repeat(2 * WORD_LENGTH), _FEATURES * len(masked))
        used = slice(_TILES + 2 * ALPHABET) if positions else slice(_TILES, _TILES + ALPHABET)
        shares = sums.reshape(-1, _FEATURES)[:, used] / np.bincount(boards, odds)[:, None]
        worth = (shares * (1 - shares)).astype(np.float32) @ self._probe_features[used]
        probes: Ints = self._probes[leaders(worth * ~masked.take(self._probes, 1), count)]
        return probes

    def search(self, sample: Sample, masked: Flags, turns: Ints) -> tuple[Ints, Doubles]:
        """Many likely guesses (n, k) for each board, and their costs: the least first."""
        probes = self.probes(sample, masked, _SEARCHED[1], positions=True)
        guesses = np.sort(np.hstack([sample.first(_SEARCHED[0]), probes]))
        costs = self.costs(sample, guesses, turns)
        costs[np.take_along_axis(masked, guesses, 1) | (np.diff(guesses, prepend=-1) == 0)] = np.inf
        order = costs.argsort(1, kind="stable")
        return np.take_along_axis(guesses, order, 1), np.take_along_axis(costs, order, 1)

    def _best_opener(self) -> int:
        answers, words = self._answers, self._answers[:5000]
        every = Sample(np.zeros_like(words), words, np.array([len(answers)]))
        openers, _ = self.search(every, np.zeros((1, len(self.odds)), bool), np.zeros(1, np.intp))

        def cost(opener: int) -> float:
            codes = wordle_codes(self.vocabulary, np.array([opener]), answers)
            _, firsts, group = np.unique(codes, return_index=True, return_inverse=True)
            boards = np.full((len(firsts), 1), opener), answers[firsts]
            sample = self.fitting(*boards, _SEARCH_SAMPLE * len(words) // len(answers))
            _, costs = self.search(sample, self.masked(*boards), np.ones_like(firsts))
            return float(np.where(codes == WIN, 0, 1 + costs[group, 0]) @ self.odds[answers])

        return int(min(openers[0, :_OPENERS], key=cost))
