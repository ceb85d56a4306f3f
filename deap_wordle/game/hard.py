"""Hard mode's rule, by the features of words.

A green stays in its place. Each letter shown green or yellow in a row is played again, at least as
many times as it was shown there. Greys may be played again, and a yellow may stay where it was.

Each tile gives a word two *features*: its letter at its position, and its letter's first, second or
later copy. They are numbered in that order, as `alphabet * position + letter` and then
`alphabet * (length + earlier copies) + letter`. A board demands some features of the next guess.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from deap_wordle.game.feedback import GREEN, GREY, tile_colours, wordle_codes
from deap_wordle.game.rules import Rules
from deap_wordle.game.words import Flags, Ints, Vocabulary

_NOTHING = -1  # the last feature, which every word has


def features(letters: Ints, rules: Rules) -> Ints:
    """The features (..., 2 * length) of words (..., length)."""
    size = len(rules.alphabet)
    copies = np.tril(letters[..., :, None] == letters[..., None, :], -1).sum(-1)
    placed = size * np.arange(rules.length) + letters
    return np.concatenate([placed, size * (rules.length + copies) + letters], -1)


@lru_cache(maxsize=2)
def feature_flags(vocabulary: Vocabulary) -> NDArray[np.uint8]:
    """Whether each word has each feature: shape (words, 2 * length * alphabet + 1)."""
    rules = vocabulary.rules
    flags = np.zeros((len(vocabulary), 2 * rules.length * len(rules.alphabet) + 1), np.uint8)
    np.put_along_axis(flags, features(vocabulary.letters, rules), 1, 1)
    flags[:, _NOTHING] = 1
    return flags


@lru_cache(maxsize=2)
def _holders(vocabulary: Vocabulary) -> NDArray[np.uint8]:
    """The words that have each feature, as bits: shape (features, words / 8)."""
    return np.packbits(feature_flags(vocabulary).T.copy(), 1)


def demands(vocabulary: Vocabulary, played: Ints, codes: Ints) -> Ints:
    """The features (n, rows, 2 * length) that guesses (n, rows) with codes (n, rows) demand."""
    colours = tile_colours(codes, vocabulary.rules.length)
    letters = np.where(colours == GREY, _NOTHING, vocabulary.letters[played])
    shown = np.concatenate([colours == GREEN, colours != GREY], -1)
    return np.where(shown, features(letters, vocabulary.rules), _NOTHING)


def obeys(vocabulary: Vocabulary, words: Ints, demanded: Ints) -> Flags:
    """Whether each of `words` (n,) meets its own board's demands: shape (n,)."""
    return np.asarray(feature_flags(vocabulary)[words[:, None, None], demanded].all((1, 2)))


def legal_words(vocabulary: Vocabulary, demanded: Ints) -> Flags:
    """Which words meet each board's demands: shape (n, words)."""
    legal = np.bitwise_and.reduce(_holders(vocabulary)[demanded], (1, 2))
    return np.unpackbits(legal, 1, len(vocabulary)).view(bool)


def legal_after(vocabulary: Vocabulary, played: Ints, answers: Ints) -> Flags:
    """Which words (n, words) are legal after guesses (n, rows) at answers (n,)."""
    codes = wordle_codes(vocabulary, played, answers[:, None])
    return legal_words(vocabulary, demands(vocabulary, played, codes))
