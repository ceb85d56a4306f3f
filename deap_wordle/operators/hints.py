"""Hint grids: guesses that give a word away.

A hint function takes a word and returns its grids, each a list of one to five guesses. They are
coloured as guesses at that word. Every word must get the same number of grids.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deap_wordle.errors import InputError
from deap_wordle.game.feedback import feedback_codes
from deap_wordle.game.words import WORD_LENGTH, Ints, Vocabulary, clean_words
from deap_wordle.policy.blas import one_thread
from deap_wordle.policy.forward import Network
from deap_wordle.policy.model import Model
from deap_wordle.policy.network import LATENT, TURNS_SEEN, Floats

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


def published_hints(word: str) -> list[list[str]]:
    """The published three grids: all-yellow left rotations, and the first two swaps, one each.

    A swap is of two unequal letters. A word with no all-yellow rotation, such as `mamma`, gets its
    first rotation instead, and one that has no swap gets itself.
    """
    rotations = list(dict.fromkeys(_rotate(word, shift) for shift in range(1, WORD_LENGTH)))
    yellow = [guess for guess in rotations if all(map(str.__ne__, guess, word))]
    pairs = combinations(range(WORD_LENGTH), 2)
    swaps = [_swap(word, i, j) for i, j in pairs if word[i] != word[j]] + [word, word]
    return [yellow or rotations[:1], swaps[:1], swaps[1:2]]


def hint_latents(model: Model, words: Iterable[str], *, hints: Hints = green_hint) -> Floats:
    """The mean latent on each word's hint grids: shape (words, 64).

    The model need not know the words. The last 38 values are what `inject_raw` makes a tail of.
    """
    if not (clean := tuple(clean_words(words))):
        return np.empty((0, LATENT), np.float32)
    with one_thread():
        return hint_grids(clean, hints).mean(Network(model.read_weights())).astype(np.float32)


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

    def latents(self, network: Network, grid: int) -> Floats:
        """Each word's latent on one of its grids: shape (words, 64)."""
        latents = np.empty((self._words, LATENT), np.float32)
        for words, letters, codes in self._groups[grid]:
            latents[words] = network.grid_latents(letters, codes)
        return latents

    def mean(self, network: Network) -> NDArray[np.float64]:
        """The mean of those over the grids: shape (words, 64)."""
        latents = [self.latents(network, grid) for grid in range(self.count)]
        mean: NDArray[np.float64] = np.mean(latents, 0, dtype=np.float64)
        return mean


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
