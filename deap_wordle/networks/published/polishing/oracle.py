"""The oracle that `polish` imitates: it values a guess by how it splits the possible answers.

It only ever trains a network, and has no part in play.
"""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from deap_wordle.game.feedback import GREEN, WIN, feedback_codes
from deap_wordle.game.hard import demands, legal_words
from deap_wordle.game.words import Flags, Ints, Vocabulary
from deap_wordle.networks.published.layers import ALPHABET, CODES, COLOURS, WORD_LENGTH
from deap_wordle.networks.published.polishing.candidates import Candidates
from deap_wordle.networks.published.polishing.shortlists import leaders, repeats
from deap_wordle.policy.network import Floats

Doubles = NDArray[np.float64]

LOSS_COST = 12.0  # in guesses
# A word's features: each letter at each position, then each letter's first to fifth copy.
_TILES = WORD_LENGTH * ALPHABET
_FEATURES = 2 * _TILES

_TABLE_CELLS = 32_000_000  # up to here, a table of all colours pays
_PROBE_WORDS = 4096
_SEARCHED = 32, 192  # the candidates and the probes that a search tries
_OPENERS = 24  # these are valued two guesses deep
_OPENER_SAMPLE = 5000  # answers
_REPLY_SAMPLE = 256  # of each group that an opener leaves, and fewer on a longer list
# Rough figures for good play: the guesses that a number of candidates takes, and the number at
# which half of the games are lost, by the turns left.
_GUESSES = {1: 1.0, 2: 1.5, 3: 1.75, 10: 2.15, 100: 2.8, 2315: 3.6, 50_000: 4.6}
_HALF_LOST = {2: 12, 3: 70, 4: 900, 5: 12_000}
# In hard mode greens must stay. By their number, the ways in which a guess still splits the rest.
_HARD_SPLITS = {3: 2.5, 4: 1.0}
_GREENS = (COLOURS == GREEN).sum(1)
_STEPS = 8  # of the table of costs, for each word in a group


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


def word_features(vocabulary: Vocabulary) -> Ints:
    """The ten features that each word has: shape (words, 10).

    A guess's colours say exactly which of its features the answer shares.
    """
    letters = vocabulary.letters
    copies = np.tril(letters[:, :, None] == letters[:, None], -1).sum(2)
    tiles = ALPHABET * np.arange(WORD_LENGTH) + letters
    return np.hstack([tiles, _TILES + ALPHABET * copies + letters])


class Oracle:
    """The oracle for one vocabulary. Words are given by their numbers.

    `odds` (words,) says how likely each is to be the answer, and is 0 for a guess-only word.
    """

    def __init__(self, vocabulary: Vocabulary, odds: Doubles, *, hard: bool = False) -> None:
        self.vocabulary, self.odds, self.hard = vocabulary, odds, hard
        # Shuffled, so that any run of them is a fair sample.
        order = np.random.default_rng(0).permutation(len(odds))
        self._answers = order[odds[order] > 0]
        self._uniform = np.ptp(odds[self._answers]) == 0
        self._table = _colour_table(vocabulary, self._answers)
        self._rows = np.zeros(len(odds), np.intp)
        self._rows[self._answers] = len(odds) * np.arange(len(self._answers))
        self._features = word_features(vocabulary)
        self._has = np.zeros((len(odds), _FEATURES), np.uint8)
        np.put_along_axis(self._has, self._features, 1, 1)
        has = self._has[self._answers].T
        self._sets = np.packbits([1 - has, has], axis=2)  # the answers without and with each
        varied = np.argsort(-np.count_nonzero(vocabulary.counts[order], 1), kind="stable")
        self._probes = order[np.sort(varied[:_PROBE_WORDS])]
        self._probe_features = np.ascontiguousarray(self._has[self._probes].T, np.float32)
        self._finish: dict[int, Doubles] = {}
        #: The best first guess that it finds.
        self.opener = self._best_opener()

    def candidates(self, guesses: Ints, answers: Ints) -> Candidates:
        """The words that give each of `guesses` (n,) the colours that its answer (n,) does."""
        features = self._features[guesses]
        sets = self._sets[self._has[answers[:, None], features], features]
        fits = np.unpackbits(np.bitwise_and.reduce(sets, 1), axis=1).view(bool)
        boards, places = np.divmod(np.flatnonzero(fits), fits.shape[1])
        return Candidates(boards, self._answers[places])

    def narrow(self, candidates: Candidates, guesses: Ints, answers: Ints) -> Candidates:
        """Those of each board's words that also fit one more guess (n,) at its answer (n,)."""
        boards, words = candidates
        kept = self._codes(guesses[boards], words) == self._codes(guesses, answers)[boards]
        return Candidates(boards[kept], words[kept])

    def costs(self, tried: Candidates, sizes: Ints, guesses: Ints, turn: int) -> Floats:
        """The expected cost (n, k) of what follows each of `guesses` (n, k), made after `turn`.

        `tried` is a sample of each board's candidates, which number `sizes` (n,) in all.
        """
        slots = np.arange(guesses.size, dtype=np.int32).reshape(guesses.shape) * CODES
        keys = slots[tried.boards]
        keys += self._codes(guesses[tried.boards], tried.words[:, None])
        keys, mass, counts = self._groups(keys, self.odds[tried.words])
        slot = keys // CODES
        code = keys - slot * CODES
        # Each other word of a sample stands for several, when we ask how many share a colouring.
        stands_for = np.repeat((sizes - 1) / np.maximum(tried.sizes() - 1, 1), guesses.shape[1])
        others = ((counts - 1) * (_STEPS * stands_for)[slot] + 0.5).astype(np.intp)
        table = self._finish_table(self.vocabulary.rules.turns - 1 - turn)
        finish = table.take(others + (_GREENS * table.shape[1])[code])
        totals = np.bincount(slot, mass * finish).reshape(guesses.shape)
        whole = np.bincount(tried.boards, None if self._uniform else self.odds[tried.words])
        costs: Floats = (totals / whole[:, None]).astype(np.float32)
        return costs

    def legal(self, played: Ints, codes: Ints) -> Flags | None:
        """In hard mode, the words (n, words) that may follow `played` with `codes` (n, turns)."""
        if not self.hard:
            return None
        words = self.vocabulary
        return legal_words(words, demands(words.letters[played], codes, words.rules))

    def probes(
        self, tried: Candidates, legal: Flags | None, count: int, *, positions: bool = False
    ) -> Ints:
        """Words (n, count) whose letters, or those and their places, split each board evenly."""
        worth = self._worth(tried, positions=positions)
        if legal is not None:
            worth *= legal.take(self._probes, 1)
        probes: Ints = self._probes[leaders(worth, count)]
        return probes

    def search(
        self, tried: Candidates, sizes: Ints, played: Ints, legal: Flags | None
    ) -> tuple[Ints, Floats]:
        """Many likely guesses (n, k) after `played` (n, turns), and their costs: least first."""
        probes = self.probes(tried, legal, _SEARCHED[1], positions=True)
        guesses = np.hstack([tried.some(_SEARCHED[0]), probes])
        costs = self.costs(tried, sizes, guesses, played.shape[1])
        costs[repeats(guesses, played)] = np.inf
        if legal is not None:
            costs[~np.take_along_axis(legal, guesses, 1)] = np.inf
        order = costs.argsort(1, kind="stable")
        return np.take_along_axis(guesses, order, 1), np.take_along_axis(costs, order, 1)

    def _worth(self, tried: Candidates, *, positions: bool) -> Floats:
        """How evenly the features of each word that may probe split each board: (n, probes)."""
        odds = self.odds[tried.words]
        whole = np.bincount(tried.boards, odds)
        places = (self._features[tried.words] + _FEATURES * tried.boards[:, None]).ravel()
        sums = np.bincount(places, odds.repeat(2 * WORD_LENGTH), _FEATURES * len(whole))
        used = slice(0 if positions else _TILES, _TILES + (2 if positions else 1) * ALPHABET)
        shares = sums.reshape(-1, _FEATURES)[:, used] / whole[:, None]
        worth: Floats = (shares * (1 - shares)).astype(np.float32) @ self._probe_features[used]
        return worth

    def _codes(self, guesses: Ints, answers: Ints) -> NDArray[Any]:
        """Colour codes, in shapes that broadcast. They may be bytes, which overflow in sums."""
        if self._table is None:
            return feedback_codes(self.vocabulary, guesses, answers)
        return self._table.take(self._rows[answers] + guesses)

    def _groups(self, keys: NDArray[Any], odds: Doubles) -> tuple[Ints, NDArray[Any], NDArray[Any]]:
        """The distinct `keys` (pairs, k), and each one's odds and effective number of words."""
        if self._uniform:
            distinct, counts = np.unique(keys, return_counts=True)
            return distinct.astype(np.intp), counts, counts
        # A key carries its pair's odds through the sort, which is far faster than an argsort.
        packed = keys.astype(np.int64) << 32 | odds.astype(np.float32).view(np.int32)[:, None]
        packed = np.sort(packed, None)
        ordered, odds = packed >> 32, packed.astype(np.int32).view(np.float32).astype(np.float64)
        firsts = np.diff(ordered, prepend=-1) != 0
        group = firsts.cumsum() - 1
        mass = np.bincount(group, odds)
        return ordered[firsts], mass, mass**2 / np.bincount(group, odds**2)

    def _finish_table(self, left: int) -> Doubles:
        """`cost_to_finish`, by a group's greens and size: shape (6, sizes)."""
        if left not in self._finish:
            sizes = 1 + np.arange(_STEPS * len(self._answers)) / _STEPS
            table = np.tile(cost_to_finish(sizes, left), (WORD_LENGTH + 1, 1))
            for greens, splits in _HARD_SPLITS.items() if self.hard else ():
                table[greens] = cost_to_finish(sizes, left, splits)
            table[_GREENS[WIN]] = 0
            self._finish[left] = table
        return self._finish[left]

    def _best_opener(self) -> int:
        words = self._answers[:_OPENER_SAMPLE]
        every, sizes = Candidates(np.zeros_like(words), words), np.array([len(self._answers)])
        order = np.argsort(-self._worth(every, positions=True), kind="stable")
        likely = self._probes[order[:, : _SEARCHED[1]]]
        openers = likely[0, self.costs(every, sizes, likely, 0)[0].argsort(kind="stable")]

        most = _REPLY_SAMPLE * len(words) // len(self._answers)

        def cost(opener: int) -> float:
            codes = feedback_codes(self.vocabulary, np.array([opener]), self._answers)
            _, firsts, group = np.unique(codes, return_index=True, return_inverse=True)
            played = np.full((len(firsts), 1), opener)
            groups = self.candidates(played[:, 0], self._answers[firsts])
            legal = self.legal(played, codes[firsts, None])
            _, costs = self.search(groups.sample(most), groups.sizes(), played, legal)
            return float(np.where(codes == WIN, 0, 1 + costs[group, 0]) @ self.odds[self._answers])

        return int(min(openers[:_OPENERS], key=cost))


def oracle_for(vocabulary: Vocabulary, odds: Doubles, *, hard: bool) -> Oracle:
    """`Oracle`, kept because every genome of a population needs the same one."""
    return _kept(vocabulary, odds.tobytes(), hard)


@lru_cache(maxsize=1)
def _kept(vocabulary: Vocabulary, odds: bytes, hard: bool) -> Oracle:
    return Oracle(vocabulary, np.frombuffer(odds), hard=hard)


def _colour_table(vocabulary: Vocabulary, answers: Ints) -> NDArray[np.uint8] | None:
    """The code (answers, words) of every guess at every answer, unless that is too large."""
    every = np.arange(len(vocabulary))
    if len(every) * len(answers) > _TABLE_CELLS:
        return None
    return np.stack([feedback_codes(vocabulary, every, n[None]).astype(np.uint8) for n in answers])
