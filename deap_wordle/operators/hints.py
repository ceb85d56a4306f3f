"""Hint boards: guesses that give a word away.

A hint function takes a word and returns its boards, each a list of guesses. They are coloured as
guesses at that word, and cut short if they would leave no turn to play. Every word must get the
same number of boards.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain, combinations
from typing import Any

import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.game.feedback import feedback_codes
from deap_wordle.game.rules import STANDARD, Rules
from deap_wordle.game.words import Vocabulary, clean_words
from deap_wordle.policy.games import Boards
from deap_wordle.policy.model import Model
from deap_wordle.policy.play import one_thread
from deap_wordle.typing import Floats, Ints, Words

Hints = Callable[[str], Sequence[Sequence[str]]]


def green_hint(word: str) -> list[list[str]]:
    """One board: the word itself, all green."""
    return [[word]]


def rotation_hints(word: str) -> list[list[str]]:
    """A board of one guess for each of the word's rotations, the all-green one first."""
    return [[_rotate(word, shift)] for shift in range(len(word))]


def anagram_hints(word: str) -> list[list[str]]:
    """Three boards of three anagrams: rotations, swaps of two letters, and a mix of both."""
    return [
        [_rotate(word, 1), _rotate(word, 2), _rotate(word, 3)],
        [_swap(word, 0, 1), _swap(word, 2, 3), _swap(word, 1, 4)],
        [_rotate(word, 4), _swap(word, 0, 2), _swap(word, 3, 4)],
    ]


def published_hints(word: str) -> list[list[str]]:
    """The published three boards: all-yellow left rotations, and the first two swaps, one each.

    A swap is of two unequal letters. A word with no all-yellow rotation, such as `mamma`, gets its
    first rotation instead, and one that has no swap gets itself.
    """
    rotations = list(dict.fromkeys(_rotate(word, shift) for shift in range(1, len(word))))
    yellow = [guess for guess in rotations if all(map(str.__ne__, guess, word))]
    pairs = combinations(range(len(word)), 2)
    swaps = [_swap(word, i, j) for i, j in pairs if word[i] != word[j]] + [word, word]
    return [yellow[:4] or rotations[:1], swaps[:1], swaps[1:2]]


_OURS = green_hint, rotation_hints, anagram_hints, published_hints


def hint_latents(model: Model, words: Words, *, hints: Hints = green_hint) -> Floats:
    """The mean latent on each word's hint boards: shape (words, latent size).

    The model need not know the words. The values after the letters' are `inject_raw`'s tail.
    """
    clean = tuple(clean_words(words, model.rules))
    if not clean:
        return np.empty((0, model.network.latent_size), np.float32)
    with one_thread():
        return np.array(hint_boards(clean, hints, model.rules).mean(model), np.float32)


def _rotate(word: str, shift: int) -> str:
    shift %= len(word)
    return word[shift:] + word[:shift]


def _swap(word: str, i: int, j: int) -> str:
    letters, i, j = list(word), i % len(word), j % len(word)
    letters[i], letters[j] = letters[j], letters[i]
    return "".join(letters)


class HintBoards:
    """Clean words' hint boards, coloured. Each word has `count` of them."""

    def __init__(self, words: tuple[str, ...], hints: Hints, rules: Rules) -> None:
        by_word = [list(hints(word)) for word in words]
        self.count = len(by_word[0])
        most = max(rules.turns, STANDARD.turns) - 1
        if not self.count or any(len(own) != self.count for own in by_word):
            raise InputError("a hint function must give every word the same number of boards")
        # For each board, the places of the words for which it is equally long, with those boards.
        self._groups: list[list[tuple[Ints, Boards]]] = []
        for boards in zip(*by_word, strict=True):
            lengths = np.array([0 if isinstance(one, str) else len(one) for one in boards])
            if lengths.min() < 1 or lengths.max() > most:
                raise InputError(f"a hint board must be a list of 1 to {most} guesses")
            rows = Vocabulary("".join(clean_words(chain(words, *boards), rules)), rules)
            starts = len(words) + lengths.cumsum() - lengths
            self._groups.append([])
            for length in np.unique(lengths):
                members = np.flatnonzero(lengths == length)
                guesses = starts[members, None] + np.arange(min(length, rules.turns - 1))
                codes = feedback_codes(rows, guesses, members[:, None])
                self._groups[-1].append((members, Boards(rows.letters[guesses], codes, rules)))

    def latents(self, model: Model, board: int) -> Floats:
        """Each word's latent on one of its boards: shape (words, latent size)."""
        members, boards = zip(*self._groups[board], strict=True)
        latents = np.concatenate([model.latents(some) for some in boards])
        return latents[np.concatenate(members).argsort()]

    def mean(self, model: Model) -> Any:
        """The mean of those over the boards: shape (words, latent size)."""
        return np.mean([self.latents(model, board) for board in range(self.count)], 0, float)


_cached = lru_cache(maxsize=8)(HintBoards)  # every genome of every island needs the same boards


def hint_boards(words: tuple[str, ...], hints: Hints, rules: Rules) -> HintBoards:
    """Clean words' hint boards. A user's function is called every time: it may draw at random."""
    return (_cached if hints in _OURS else HintBoards)(words, hints, rules)
