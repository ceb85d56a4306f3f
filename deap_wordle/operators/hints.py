"""Hint boards: guesses that give a word away.

A hint function takes a word and returns its boards, each a list of guesses. They are coloured as
guesses at that word, and cut short if they would leave no turn to play. Every word must get the
same number of boards.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from deap_wordle.errors import InputError
from deap_wordle.game.feedback import feedback_codes
from deap_wordle.game.rules import STANDARD, Rules
from deap_wordle.game.words import Ints, Vocabulary, clean_words
from deap_wordle.policy.games import Boards
from deap_wordle.policy.model import Model
from deap_wordle.policy.network import Floats
from deap_wordle.policy.play import one_thread

Hints = Callable[[str], Sequence[Sequence[str]]]
Guesses = tuple[tuple[Sequence[str], ...], ...]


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


def hint_latents(model: Model, words: Iterable[str], *, hints: Hints = green_hint) -> Floats:
    """The mean latent on each word's hint boards: shape (words, latent size).

    The model need not know the words. The values after the letters' are `inject_raw`'s tail.
    """
    if not (clean := tuple(clean_words(words, model.rules))):
        return np.empty((0, model.network.latent_size), np.float32)
    with one_thread():
        return hint_boards(clean, hints, model.rules).mean(model).astype(np.float32)


def _rotate(word: str, shift: int) -> str:
    return word[shift % len(word) :] + word[: shift % len(word)]


def _swap(word: str, i: int, j: int) -> str:
    letters, i, j = list(word), i % len(word), j % len(word)
    letters[i], letters[j] = letters[j], letters[i]
    return "".join(letters)


class HintBoards:
    """Some words' hint boards, coloured. `guesses` is by word, then by board."""

    def __init__(self, words: tuple[str, ...], guesses: Guesses, rules: Rules) -> None:
        self.count = len(guesses[0])
        if not self.count or any(len(own) != self.count for own in guesses):
            raise InputError("a hint function must give every word the same number of boards")
        self._groups = [_groups(words, column, rules) for column in zip(*guesses, strict=True)]

    def latents(self, model: Model, board: int) -> Floats:
        """Each word's latent on one of its boards: shape (words, latent size)."""
        members, boards = zip(*self._groups[board], strict=True)
        latents = np.concatenate([model.latents(some) for some in boards])
        return latents if len(members) == 1 else latents[np.concatenate(members).argsort()]

    def mean(self, model: Model) -> NDArray[np.float64]:
        """The mean of those over the boards: shape (words, latent size)."""
        latents = [self.latents(model, board) for board in range(self.count)]
        mean: NDArray[np.float64] = np.mean(latents, 0, dtype=np.float64)
        return mean


def hint_boards(words: tuple[str, ...], hints: Hints, rules: Rules) -> HintBoards:
    """Clean words' hint boards. A user's function is called every time: it may draw at random."""
    if hints in _OURS:
        return _our_boards(words, hints, rules)
    return _coloured(words, _guesses(words, hints), rules)


# Every genome of a population needs the same boards.
_coloured = lru_cache(maxsize=4)(HintBoards)


@lru_cache(maxsize=4)
def _our_boards(words: tuple[str, ...], hints: Hints, rules: Rules) -> HintBoards:
    return HintBoards(words, _guesses(words, hints), rules)


def _guesses(words: tuple[str, ...], hints: Hints) -> Guesses:
    return tuple(
        tuple(board if isinstance(board, str) else tuple(board) for board in hints(word))
        for word in words
    )


def _groups(
    words: Sequence[str], boards: Sequence[Sequence[str]], rules: Rules
) -> list[tuple[Ints, Boards]]:
    """The places of the words whose boards are equally long, with those boards."""
    boards = [clean_words(board, rules) for board in boards]
    lengths, most = np.array([len(board) for board in boards]), max(rules.turns, STANDARD.turns) - 1
    if lengths.min() < 1 or lengths.max() > most:
        raise InputError(f"a hint board must have from 1 to {most} guesses")
    groups = []
    for length in np.unique(lengths):
        members = np.flatnonzero(lengths == length)
        rows = Vocabulary("".join(words[i] + "".join(boards[i]) for i in members.tolist()), rules)
        numbers = np.arange(len(rows)).reshape(len(members), -1)
        answers, guesses = numbers[:, :1], numbers[:, 1 : rules.turns]
        codes = feedback_codes(rows, guesses, answers)
        groups.append((members, Boards(rows.letters[guesses], codes, rules)))
    return groups
