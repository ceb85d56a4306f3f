"""Tails that spell their words: a designed prior, which treats all letters alike."""

from itertools import combinations

import numpy as np

from deap_wordle.game.words import Ints
from deap_wordle.networks.published.layers import ALPHABET, TAIL, WORD_LENGTH
from deap_wordle.policy.network import Floats

CODE = 7  # the values of a tail that spell one position
SPELLING = WORD_LENGTH * CODE


def _letter_codes() -> Floats:
    """A unit vector for each letter, any two at a cosine of ±1/3: shape (26, 7).

    Pairs out of eight, less their mean, give 28 such vectors. A Hadamard matrix turns them into
    seven dimensions with exact arithmetic.
    """
    hadamard = np.array([[(-1) ** (i & j).bit_count() for j in range(1, 8)] for i in range(8)])
    pairs = np.array([hadamard[i] + hadamard[j] for i, j in combinations(range(8), 2)])
    return np.asarray(pairs[:ALPHABET] / np.sqrt(12), np.float32)


LETTER_CODES = _letter_codes()


def spelled_tails(letters: Ints) -> Floats:
    """The tails (words, 38) that spell words (words, 5), one code a position."""
    tails = np.zeros((len(letters), TAIL), np.float32)
    tails[:, :SPELLING] = LETTER_CODES.take(letters, 0).reshape(-1, SPELLING)
    return tails
