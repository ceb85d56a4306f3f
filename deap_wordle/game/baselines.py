"""Solvers to compare a network with. They know the marking, and work out which answers fit.

No network's play ever consults them.
"""

from collections import defaultdict
from functools import lru_cache
from typing import Any

import numpy as np

from deap_wordle.game.feedback import demands, legal_words, marked_rows, possible_codes
from deap_wordle.game.rules import Luck, Rules
from deap_wordle.game.words import Vocabulary
from deap_wordle.typing import Flags, Ints, Rng

_CELLS = 2**26  # codes judged at a time, and a third of the bytes kept; it bounds the memory
_BLOCK = 2**16  # codes counted at a time, so that they stay in cache
_TIE = 1e-12
_SOLVED = -1  # in place of a code


class Solver:
    """Guesses any answer that fits the board with the fewest, which hard mode always allows.

    It is told the possible `answers` (n,), as places in the vocabulary.
    """

    #: What it is, in a table.
    label = "a random word that fits the board"

    def __init__(self, vocabulary: Vocabulary, answers: Ints, rng: Rng) -> None:
        self.vocabulary, self.answers, self.rng = vocabulary, answers, rng

    def choose(self, fitting: list[Ints], turn: int, games: int, legal: Flags) -> Ints:
        """A guess (games,) for games with one history, given what fits each unsolved board.

        `legal` (words,) has the words that hard mode allows, or all.
        """
        return self.rng.choice(min(fitting, key=len), games)

    def games_a_minute(self, forced: int) -> int:
        """Roughly how many games it can play in a minute, after so many forced guesses."""
        return 200_000_000 // (len(self.answers) * self.vocabulary.rules.boards)

    def play(self, answers: Ints, openers: Ints, luck: Luck | None, hard: bool = False) -> Ints:
        """The guesses (games,) that it takes in the games that these fields of `Games` describe."""
        words = self.vocabulary
        rules = words.rules
        turns = np.full(len(answers), rules.loss)
        answers = answers.reshape(-1, rules.boards)

        def play_on(turn: int, games: Ints, fitting: dict[int, Ints], legal: Flags) -> None:
            """Play the games with one history. `fitting` has the answers of each unsolved board."""
            guesses = openers[games, turn] if turn < openers.shape[1] else np.full(len(games), -1)
            own = guesses < 0
            if own.any():
                guesses[own] = self.choose(list(fitting.values()), turn, own.sum(), legal)
            hidden = answers[games]
            codes = marked_rows(words, guesses, hidden, None if luck is None else luck[games], turn)
            codes[hidden == guesses[:, None]] = _SOLVED
            alike = defaultdict(list)
            for game, guess, row in zip(games, guesses, codes[:, list(fitting)], strict=True):
                alike[guess, *row].append(game)
            for (guess, *row), rest in alike.items():
                left = {
                    board: some[(possible_codes(words, guess, some) == code).any(1)]
                    for (board, some), code in zip(fitting.items(), row, strict=True)
                    if code != _SOLVED
                }
                if not left:
                    turns[rest] = turn + 1
                elif turn + 1 < rules.turns:
                    after = legal
                    if hard:
                        demanded = demands(words, np.array([[guess]]), np.array([row]))
                        after = legal & legal_words(words, demanded)[0]
                    play_on(turn + 1, np.array(rest), left, after)

        every = dict.fromkeys(range(rules.boards), self.answers)
        play_on(0, np.arange(len(answers)), every, np.ones(len(words), bool))
        return turns


class GreedyEntropy(Solver):
    """Guesses the answer or guess-only word whose colours say most, over all the unsolved boards.

    Of equals, it takes the first that fits a board. It guesses a board's answer once it knows it,
    and only words that fit once it has no turn to spare. Where the fitting answers times the
    guesses pass 67 million, it judges by an evenly spaced sample of those answers.
    """

    label = "greedy entropy"

    def __init__(self, vocabulary: Vocabulary, answers: Ints, rng: Rng) -> None:
        super().__init__(vocabulary, answers, rng)
        guesses = self.guesses = np.union1d(answers, np.flatnonzero(~vocabulary.is_answer))
        self._ways = possible_codes(vocabulary, guesses[0], answers[:1]).size
        self._most = _CELLS // (len(guesses) * self._ways)  # answers at a time
        self._costs = self.cost(np.arange(min(len(answers), self._most) * self._ways + 1))
        small = np.min_scalar_type(vocabulary.rules.codes + self._ways)
        #: The codes (ways, guesses) at one answer.
        self._codes_at = lru_cache(3 * self._most // small.itemsize)(
            lambda answer: possible_codes(vocabulary, guesses, answer).T.astype(small, order="C")
        )

    def cost(self, sizes: Ints) -> Any:
        """What a group of each size costs, if it shares one code: the bits still to learn."""
        return sizes * np.log2(np.maximum(sizes, 1))

    def choose(self, fitting: list[Ints], turn: int, games: int, legal: Flags) -> Ints:
        fewest = min(fitting, key=len)
        if len(fewest) == 1:
            return fewest.repeat(games)
        costs = np.sum([self._mean_costs(answers) for answers in fitting], 0)
        fits = np.isin(self.guesses, np.concatenate(fitting))
        if self.vocabulary.rules.turns - turn <= len(fitting):
            costs[~fits] = np.inf
        costs[~legal[self.guesses]] = np.inf
        best = costs < costs.min() + _TIE
        return np.full(games, self.guesses[np.argmax(best * (1 + fits))])

    def games_a_minute(self, forced: int) -> int:
        boards = self.vocabulary.rules.boards
        cells = len(self.answers) * len(self.guesses) * self._ways * boards
        shared = not forced and boards == 1  # then games have most of their history in common
        return max((50 if shared else 5) * 10**10 // cells, 30)

    def _mean_costs(self, answers: Ints) -> Any:
        """The cost (guesses,) of the groups that each guess makes of some answers, per answer."""
        sample = answers[:: -(-len(answers) // self._most)]
        table = np.concatenate([self._codes_at(answer) for answer in sample])
        costs = []
        step = max(_BLOCK // len(table), 32)
        for start in range(0, len(self.guesses), step):
            codes = np.sort(table[:, start : start + step].T.astype(np.int32, order="C"))
            starts = np.flatnonzero(np.diff(codes, prepend=np.int32(-1)) != 0)
            sizes = np.diff(starts, append=codes.size)
            costs.append(np.bincount(starts // len(table), self._costs[sizes]))
        return np.concatenate(costs) / len(table)


class MostParts(GreedyEntropy):
    """Guesses the word that splits the fitting answers into most groups. Entropy breaks ties."""

    label = "most parts"

    def cost(self, sizes: Ints) -> Any:
        return super().cost(sizes) / 1e6 - np.minimum(sizes, 1)


SOLVERS = {"consistent": Solver, "entropy": GreedyEntropy, "parts": MostParts}


def solvers_for(rules: Rules) -> dict[str, type[Solver]]:
    """The solvers of a game, by name. None can tell what fits under a user's random marking."""
    if not rules.is_predictable:
        return {}
    return {name: kind for name, kind in SOLVERS.items() if name != "parts" or rules.is_wordle}
