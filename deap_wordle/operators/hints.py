"""Hint grids: guesses that give a word away.

A hint function takes a word and returns its grids, each a list of one to five guesses. They are
coloured as guesses at that word. Every word must get the same number of grids.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.game.feedback import feedback_codes
from deap_wordle.game.words import WORD_LENGTH, Ints, Vocabulary, clean_words
from deap_wordle.policy.network import TAIL, TURNS_SEEN, Floats, Network

Hints = Callable[[str], Sequence[Sequence[str]]]


def green_hint(word: str) -> list[list[str]]:
    """One grid: the word itself, all green."""
    return [[word]]


def rotation_hints(word: str) -> list[list[str]]:
    """Five grids of one guess: the word's rotations, the all-green one first."""
    return [[_rotate(word, shift)] for shift in range(WORD_LENGTH)]


def anagram_hints(word: str) -> list[list[str]]:
    """Three grids of three anagrams: rotations, swaps of two letters, and a mix of both."""
    return [
        [_rotate(word, 1), _rotate(word, 2), _rotate(word, 3)],
        [_swap(word, 0, 1), _swap(word, 2, 3), _swap(word, 1, 4)],
        [_rotate(word, 4), _swap(word, 0, 2), _swap(word, 3, 4)],
    ]


def _rotate(word: str, shift: int) -> str:
    return word[shift:] + word[:shift]


def _swap(word: str, i: int, j: int) -> str:
    return word[:i] + word[j] + word[i + 1 : j] + word[i] + word[j + 1 :]


class _Group(NamedTuple):
    """The words whose grid of some number is equally long."""

    words: Ints  # (n,)
    letters: Ints  # (n, turns, 5)
    codes: Ints  # (n, turns)


class HintGrids:
    """The coloured hint grids of some words."""

    def __init__(self, words: tuple[str, ...], hints: Hints) -> None:
        grids = [[clean_words(grid) for grid in hints(word)] for word in words]
        self.count, self._words = len(grids[0]), len(words)
        if not self.count or any(len(own) != self.count for own in grids):
            raise InputError("a hint function must give every word the same number of grids")
        self._groups = [list(_groups(words, column)) for column in zip(*grids, strict=True)]

    def tails(self, network: Network, grid: int) -> Floats:
        """The last 38 values of each word's latent on one of its grids: shape (words, 38)."""
        tails = np.empty((self._words, TAIL), np.float32)
        for words, letters, codes in self._groups[grid]:
            tails[words] = network.grid_latents(letters, codes)[:, -TAIL:]
        return tails


#: `HintGrids`, kept because every genome of a population needs the same ones.
hint_grids = lru_cache(maxsize=4)(HintGrids)


def _groups(words: Sequence[str], grids: Sequence[list[str]]) -> list[_Group]:
    lengths = np.array([len(grid) for grid in grids])
    if lengths.min() < 1 or lengths.max() > TURNS_SEEN:
        raise InputError(f"a hint grid must have from 1 to {TURNS_SEEN} guesses")
    groups = []
    for length in np.unique(lengths):
        members = np.flatnonzero(lengths == length)
        rows = Vocabulary("".join(words[i] + "".join(grids[i]) for i in members.tolist()))
        numbers = np.arange(len(rows)).reshape(len(members), -1)
        answers, guesses = numbers[:, :1], numbers[:, 1:]
        groups.append(
            _Group(members, rows.letters[guesses], feedback_codes(rows, guesses, answers))
        )
    return groups
