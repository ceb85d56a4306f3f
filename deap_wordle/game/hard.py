"""Hard mode's rule.

A green stays in its place. Each letter shown green or yellow in a row is played again, at least as
many times as it was shown there. Greys may be played again, and a yellow may stay where it was.

What a word has and what a board demands are both sets of letters, as bits. For each `i`, one set
has the letter at position `i`, and another the letters that occur more than `i` times. The two
share a 64-bit number for each 32 letters of the alphabet.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from deap_wordle.game.feedback import GREEN, GREY, tile_colours
from deap_wordle.game.rules import STANDARD, Rules
from deap_wordle.game.words import Flags, Ints, Vocabulary

Bits = NDArray[np.int64]


def demands(letters: Ints, codes: Ints, rules: Rules = STANDARD) -> Bits:
    """What boards of guesses (n, turns, length) with codes (n, turns) demand: shape (n, sets).

    Boards of no turns demand nothing, and `|` joins the demands of two parts of a board.
    """
    colours = tile_colours(codes, rules.length)
    rows: Bits = np.bitwise_or.reduce(_bits(letters, colours == GREEN, colours != GREY, rules), 1)
    return rows


def obeys(vocabulary: Vocabulary, words: Ints, demanded: Bits) -> Flags:
    """Whether each of `words` (n,) meets its own demands (n, sets): shape (n,)."""
    return np.asarray(~(demanded & _lacking(vocabulary)[:, words].T).any(1))


def legal_words(vocabulary: Vocabulary, demanded: Bits) -> Flags:
    """Which words meet each of the demands (n, sets): shape (n, words)."""
    legal = np.ones((len(demanded), len(vocabulary)), bool)
    for demand, lacking in zip(demanded.T, _lacking(vocabulary), strict=True):
        legal &= (demand[:, None] & lacking) == 0
    return legal


def _bits(letters: Ints, placed: Flags, counted: Flags, rules: Rules) -> Bits:
    """The sets (..., sets) for words (..., length), of which only some tiles count."""
    earlier = np.tri(rules.length, k=-1, dtype=bool)
    same = letters[..., :, None] == letters[..., None, :]
    before = (same & earlier & counted[..., None, :]).sum(-1)  # earlier copies of each letter
    nth = (before[..., None, :] == np.arange(rules.length)[:, None]) & counted[..., None, :]
    sets = []
    for first in range(0, len(rules.alphabet), 32):
        own = (letters // 32 == first // 32).astype(np.int64) << letters % 32
        sets.append(own * placed | np.einsum("...ij,...j->...i", nth, own) << 32)
    return np.concatenate(sets, -1)


@lru_cache(maxsize=2)
def _lacking(vocabulary: Vocabulary) -> Bits:
    every = np.ones(vocabulary.letters.shape, bool)
    return np.ascontiguousarray(~_bits(vocabulary.letters, every, every, vocabulary.rules).T)
