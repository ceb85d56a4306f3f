"""Hard mode's rule.

A green stays in its place. Each letter shown green or yellow in a row is played again, at least as
many times as it was shown there. Greys may be played again, and a yellow may stay where it was.

What a word has and what a grid demands are both five sets of bits. Set `i` has a bit for the letter
at position `i`, and one for each letter that occurs more than `i` times.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from deap_wordle.game.feedback import COLOURS, GREEN, GREY
from deap_wordle.game.words import ALPHABET, WORD_LENGTH, Ints, Vocabulary

Bits = NDArray[np.int64]
Flags = NDArray[np.bool_]

_EARLIER = np.tri(WORD_LENGTH, k=-1, dtype=bool)


def demands(letters: Ints, codes: Ints) -> Bits:
    """What grids of guesses (n, turns, 5) with colour codes (n, turns) demand: shape (n, 5)."""
    colours = COLOURS[codes]
    rows: Bits = np.bitwise_or.reduce(_bits(letters, colours == GREEN, colours != GREY), 1)
    return rows


def obeys(vocabulary: Vocabulary, words: Ints, demanded: Bits) -> Flags:
    """Whether each of `words` (n,) meets its own demands (n, 5): shape (n,)."""
    return np.asarray(~(demanded & _lacking(vocabulary)[:, words].T).any(1))


def legal_words(vocabulary: Vocabulary, demanded: Bits) -> Flags:
    """Which words meet each of the demands (n, 5): shape (n, words)."""
    legal = np.ones((len(demanded), len(vocabulary)), bool)
    for demand, lacking in zip(demanded.T, _lacking(vocabulary), strict=True):
        legal &= (demand[:, None] & lacking) == 0
    return legal


def _bits(letters: Ints, placed: Flags, counted: Flags) -> Bits:
    """The sets (..., 5) for words (..., 5), of which only some tiles count."""
    own = np.int64(1) << letters
    same = letters[..., :, None] == letters[..., None, :]
    before = (same & _EARLIER & counted[..., None, :]).sum(-1)  # earlier copies of each letter
    nth = (before[..., None, :] == np.arange(WORD_LENGTH)[:, None]) & counted[..., None, :]
    bits: Bits = own * placed | (nth * own[..., None, :]).sum(-1) << ALPHABET
    return bits


@lru_cache(maxsize=2)
def _lacking(vocabulary: Vocabulary) -> Bits:
    every = np.ones(vocabulary.letters.shape, bool)
    return np.ascontiguousarray(~_bits(vocabulary.letters, every, every).T)
