"""Two solvers to compare a network with. They work out which answers fit the board.

No network's play ever consults them.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from deap_wordle.game.feedback import GREEN, WIN, YELLOW, colours_by_places, feedback_codes
from deap_wordle.game.hard import Bits, demands, legal_words
from deap_wordle.game.words import Ints, Vocabulary

_TILES = 2**23  # colours held at a time; it bounds the memory
_BLOCK = 2**16  # codes counted at a time, so that they stay in cache
_FEW = 16  # guesses that are tried first
_TIE = 1e-7  # bits


class Solver:
    """A player that is told the possible `answers`, and may also guess the `guess_only` words.

    Both are places in the vocabulary.
    """

    #: What it is, in a table.
    label: str

    def __init__(
        self, vocabulary: Vocabulary, answers: Ints, guess_only: Ints, rng: np.random.Generator
    ) -> None:
        self.vocabulary, self.answers, self.rng = vocabulary, answers, rng
        self.guesses = np.union1d(answers, guess_only)
        self._places = np.ascontiguousarray(vocabulary.places.T)  # (alphabet, words)

    def choose(self, fitting: Ints, games: int, demanded: Bits | None) -> Ints:
        """A guess (games,) for each game on a board, given hard mode's demands (1, sets) if any."""
        raise NotImplementedError

    def affordable_games(self, forced: int) -> int:
        """How many games it can play in about a minute, after so many forced guesses."""
        raise NotImplementedError

    def play(self, answers: Ints, openers: Ints, *, hard: bool = False) -> Ints:
        """The guesses (games,) that it takes, after those `openers` (games, n) that are not -1."""
        vocabulary, rules = self.vocabulary, self.vocabulary.rules
        turns, empty = np.full(len(answers), rules.loss), np.empty((1, 0), np.intp)
        nothing = demands(vocabulary.letters[empty], empty, rules) if hard else None

        def play_on(turn: int, games: Ints, fitting: Ints, demanded: Bits | None) -> None:
            """Play the games that share one board."""
            guesses = openers[games, turn] if turn < openers.shape[1] else np.full(len(games), -1)
            if (own := guesses < 0).any():
                guesses[own] = self.choose(fitting, int(own.sum()), demanded)
            for guess, alike in _grouped(guesses, games):
                possible = self._codes_of(guess[0], fitting)
                for code, rest in _grouped(
                    feedback_codes(vocabulary, guess, answers[alike]), alike
                ):
                    if code == WIN:
                        turns[rest] = turn + 1
                    elif turn + 1 < rules.turns:
                        play_on(
                            turn + 1, rest, fitting[possible == code], after(demanded, guess, code)
                        )

        def after(demanded: Bits | None, guess: Ints, code: Ints) -> Bits | None:
            if demanded is None:
                return None
            return demanded | demands(vocabulary.letters[guess[None]], code[None], rules)

        play_on(0, np.arange(len(answers)), self.answers, nothing)
        return turns

    def _codes_of(self, guess: int, answers: Ints) -> Ints:
        """`feedback_codes` (answers,) of one guess, several times sooner for many answers."""
        words, positions = self.vocabulary, np.arange(self.vocabulary.rules.length)
        colours = self._colours(words.letters[guess], words.own_places[guess], positions, answers)
        return np.asarray((colours * (3**positions).astype(np.int32)[:, None]).sum(0, np.int32))

    def _colours(
        self, letters: Ints, in_guess: Ints, positions: Ints, answers: Ints
    ) -> NDArray[np.uint8]:
        """The colours (tiles, answers) of tiles with these letters, `own_places` and positions."""
        own, copies = (
            bits[:, None].astype(self._places.dtype) for bits in (1 << positions, in_guess)
        )
        return colours_by_places(own, copies, self._places.take(answers, 1)[letters])


class Consistent(Solver):
    """Guesses any answer that fits the board, which hard mode always allows."""

    label = "a random word that fits the board"

    def choose(self, fitting: Ints, games: int, demanded: Bits | None) -> Ints:
        return fitting[self.rng.integers(len(fitting), size=games)]

    def affordable_games(self, forced: int) -> int:
        return 200_000_000 // len(self.answers)


class GreedyEntropy(Solver):
    """Guesses the word whose colours say most; of equals, the first that fits the board."""

    label = "greedy entropy"

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        # A tile's colour at an answer depends only on its letter, its position and its word's
        # other copies of the letter. Words share few such kinds of tile.
        words, length = self.vocabulary, self.vocabulary.rules.length
        shape = len(words.rules.alphabet), 2**length, length
        kinds = np.ravel_multi_index((words.letters, words.own_places, np.arange(length)), shape)
        distinct, which = np.unique(kinds, return_inverse=True)
        self._kinds = np.array(np.unravel_index(distinct, shape))  # (3, kinds)
        self._kind_of = which.reshape(kinds.shape)  # (words, length)
        sizes = np.arange(len(self.answers) + 1)
        self._bits = sizes * np.log2(
            np.maximum(sizes, 1)
        )  # still to learn, in a group of each size

    def choose(self, fitting: Ints, games: int, demanded: Bits | None) -> Ints:
        if len(fitting) <= _FEW:
            left = self._uncertainty(fitting, fitting) if len(fitting) > 2 else np.zeros(1)
            if not left.min():  # one of them tells all the others apart
                return np.full(games, fitting[left.argmin()])
        others = np.delete(self.guesses, self.guesses.searchsorted(fitting))
        if demanded is not None:
            others = others[legal_words(self.vocabulary, demanded)[0, others]]
        guesses = np.concatenate([fitting, others])
        # A guess says no more than the sum of what its tiles say, which rules most guesses out.
        least = self._bits[len(fitting)] - self._tile_bits(fitting)[self._kind_of[guesses]].sum(1)
        hopeful = guesses[np.argpartition(least, min(_FEW, len(least) - 1))[:_FEW]]
        guesses = guesses[least < self._uncertainty(hopeful, fitting).min() + 2 * _TIE]
        left = self._uncertainty(guesses, fitting)
        return np.full(games, guesses[np.argmax(left < left.min() + _TIE)])

    def affordable_games(self, forced: int) -> int:
        # With its own opener, games share their boards. A random one leaves many answers to each.
        budget = 7 * 10**10 // (len(self.answers) * len(self.guesses))
        return max(budget, 100) if forced else len(self.answers)

    def _uncertainty(self, guesses: Ints, fitting: Ints) -> NDArray[np.float64]:
        """The bits still to learn after each guess, summed over the answers: shape (guesses,)."""
        parts, count = [], self.vocabulary.rules.codes
        for codes in self._codes(guesses, fitting):
            if count <= 8 * len(fitting):
                cells = codes + count * np.arange(len(codes))[:, None]
                sizes = np.bincount(cells.ravel(), minlength=count * len(codes))
                parts.append(self._bits.take(sizes).reshape(-1, count).sum(1))
            else:  # most codes do not occur, so sorting is quicker than counting
                ordered, is_first = np.sort(codes.astype(np.int32)), np.ones(codes.shape, bool)
                np.not_equal(ordered[:, 1:], ordered[:, :-1], out=is_first[:, 1:])
                starts = np.flatnonzero(is_first)
                bits = self._bits.take(np.diff(starts, append=codes.size))
                parts.append(
                    np.add.reduceat(bits, starts.searchsorted(len(fitting) * np.arange(len(codes))))
                )
        return np.concatenate(parts)

    def _tile_bits(self, answers: Ints) -> NDArray[np.float64]:
        """The bits that each kind of tile gives alone, summed over the answers: shape (kinds,)."""
        count, parts = self._kinds.shape[1] * len(answers) // _TILES + 1, []
        for letters, in_guess, positions in np.array_split(self._kinds, count, 1):
            colours = self._colours(letters, in_guess, positions, answers)
            green, yellow = ((colours == one).sum(1, dtype=np.int32) for one in (GREEN, YELLOW))
            parts.append(self._bits[[green, yellow, len(answers) - green - yellow]].sum(0))
        return np.asarray(self._bits[len(answers)] - np.concatenate(parts))

    def _codes(self, guesses: Ints, answers: Ints) -> Iterator[NDArray[np.unsignedinteger]]:
        """`feedback_codes` (guesses, answers) in blocks of rows, several times sooner."""
        rules, block = self.vocabulary.rules, max(_BLOCK // len(answers), 1)
        small, part = np.min_scalar_type(rules.codes), _TILES // (len(answers) * rules.length)
        for start in range(0, len(guesses), part):
            kind_of = self._kind_of[guesses[start : start + part]]
            is_used = np.bincount(kind_of.ravel()) > 0
            letters, in_guess, positions = self._kinds[:, np.flatnonzero(is_used)]
            rows = (is_used.cumsum() - 1)[kind_of.T]
            tiles = self._colours(letters, in_guess, positions, answers) * (
                3 ** positions[:, None]
            ).astype(small)
            for first in range(0, len(kind_of), block):
                yield tiles.take(rows[:, first : first + block], 0).sum(0, dtype=small)


SOLVERS: dict[str, type[Solver]] = {"consistent": Consistent, "entropy": GreedyEntropy}


def _grouped(keys: Ints, values: Ints) -> Iterator[tuple[Ints, Ints]]:
    """Each distinct key, with shape (1,), and the values that have it."""
    if len(keys) == 1:  # as most are, late in a game
        yield keys, values
        return
    for key in np.unique(keys)[:, None]:
        yield key, values[keys == key]
