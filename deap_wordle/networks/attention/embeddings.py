"""The attention network's word embeddings.

An embedding has three parts. First comes the guess-only flag. Then come the letter counts in unary:
`length` runs of one value a letter, of which run `k` is 1 where the word has more than `k` copies.
The tail is last, with one value for each letter at each position. So the places that stand for a
word, its own values, are its `features`.
"""

from functools import lru_cache
from typing import Any

import numpy as np
import scipy  # which loads `sparse` on first use: it is slow to load

from deap_wordle.game.rules import Rules
from deap_wordle.game.words import Vocabulary, feature_flags
from deap_wordle.typing import Floats, Ints

_TABLED = 4000  # words; up to here, what each pair of words shares is worked out once


def embed(words: Vocabulary, tails: Floats) -> Floats:
    """The embeddings (embedding size, words), given the tails (words, length * alphabet)."""
    embeddings = feature_flags(words).T.astype(np.float32, order="C")
    embeddings[0] = ~words.is_answer
    embeddings[-tails.shape[1] :] = tails.T
    return embeddings


class Table:
    """Embeddings (embedding size, words), in the forms that the passes read.

    The features are their values less the flag, and less the repeats that no word has.
    """

    def __init__(self, embeddings: Floats, rules: Rules) -> None:
        alphabet = len(rules.alphabet)
        words = embeddings.shape[1]
        tail = rules.length * alphabet
        keep = np.ones(len(embeddings), bool)
        keep[0] = False
        keep[1 + alphabet : -tail] = embeddings[1 + alphabet : -tail].any(1)
        self.rules = rules
        self.embeddings = embeddings
        self.guess_only = np.flatnonzero(embeddings[0])
        #: Each feature's letter: shape (features,). Those before `split` are counts.
        self.letters = (np.flatnonzero(keep) - 1) % alphabet
        self.split = len(self.letters) - tail
        #: Shape (words, features).
        self.values = embeddings[keep].T.copy()
        self.sparse = scipy.sparse.csr_array(self.values)
        counts = 1 + embeddings[1:-tail].T.nonzero()[1].reshape(words, -1).T
        letters = embeddings[-tail:].reshape(-1, alphabet, words).argmax(1)
        tiles = 1 + tail + alphabet * np.arange(rules.length)[:, None] + letters
        #: The places of each word's counts, and of its tail's highest value at each position. They
        #: are its own values: shape (2 * length, words).
        self.own = np.concatenate([counts, tiles])
        #: 1 at those places: shape (embedding size, words).
        self.having = np.zeros(embeddings.shape, np.int16)
        np.put_along_axis(self.having, self.own, 1, 0)
        self.is_spelled = np.array_equal(self.having[1:], embeddings[1:])
        self.pairs: Any = None

    def shared(self, guesses: Ints, words: Any) -> Any:
        """Which of each guess's own values a word has too, as bits. The shapes broadcast."""
        if self.pairs is not None:
            return self.pairs.take(guesses * len(self.pairs) + words)
        kind = np.min_scalar_type(4**self.rules.length - 1).type
        bits = kind(0)
        for places in self.own:
            bits = 2 * bits + self.having[places[guesses], words].astype(kind)
        return bits


@lru_cache(maxsize=3)
def spelled_table(words: Vocabulary) -> Table:
    """The table for tails that spell the words, kept from one generation to the next."""
    table = Table(embed(words, words.tiles()), words.rules)
    if len(words) <= _TABLED:
        table.pairs = table.shared(np.arange(len(words)), slice(None))
    return table
