"""The attention network's word embeddings.

An embedding has three parts. First comes the guess-only flag. Then come the letter counts in unary:
`length` runs of one value a letter, of which run `k` is 1 where the word has more than `k` copies.
The tail is last, with one value for each letter at each position.
"""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from deap_wordle.game.rules import Rules
from deap_wordle.game.words import Ints, Vocabulary
from deap_wordle.policy.network import Floats

_TABLED = 4000  # words; up to here, what each pair of words shares is worked out once


def embedding_size(rules: Rules) -> int:
    """The values in an embedding, and in a latent."""
    return 1 + 2 * rules.length * len(rules.alphabet)


def own_values(letters: Ints, rules: Rules, colours: Ints | int = 0) -> Ints:
    """The places (..., 2 * length) in an embedding that stand for words (..., length).

    Each tile has one among the counts, and then each has one in the tail. The tiles of one letter
    stand for its copies from the left, and by their `colours` (..., length) first. A letter that
    the alphabet lacks has place 0.
    """
    positions = np.broadcast_to(np.arange(rules.length), letters.shape)
    order = colours * rules.length + positions
    same = letters[..., :, None] == letters[..., None, :]
    copies = (same & (order[..., :, None] > order[..., None, :])).sum(-1)
    runs = np.concatenate([copies, rules.length + positions], -1)
    letters = np.tile(letters, 2)
    return np.where(letters < len(rules.alphabet), 1 + len(rules.alphabet) * runs + letters, 0)


def embed(words: Vocabulary, tails: Floats) -> Floats:
    """The embeddings (embedding size, words), given the tails (words, length * alphabet)."""
    embeddings = np.zeros((embedding_size(words.rules), len(words)), np.float32)
    np.put_along_axis(embeddings, own_values(words.letters, words.rules).T, 1, 0)
    embeddings[0], embeddings[-tails.shape[1] :] = ~words.is_answer, tails.T
    return embeddings


class Table:
    """Embeddings (embedding size, words), in the forms that the passes read.

    The features are their values less the flag, and less the repeats that no word has.
    """

    def __init__(self, embeddings: Floats, rules: Rules) -> None:
        alphabet, words = len(rules.alphabet), embeddings.shape[1]
        tail = rules.length * alphabet
        keep = np.ones(len(embeddings), bool)
        keep[0], keep[1 + alphabet : -tail] = False, embeddings[1 + alphabet : -tail].any(1)
        self.rules, self.embeddings = rules, embeddings
        self.guess_only = np.flatnonzero(embeddings[0])
        #: Each feature's letter: shape (features,). Those before `split` are counts.
        self.letters = (np.flatnonzero(keep) - 1) % alphabet
        self.split = len(self.letters) - tail
        #: Shape (words, features).
        self.values = embeddings[keep].T.copy()
        self.sparse = csr_array(self.values)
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
        self.pairs: NDArray[Any] | None = None

    def shared(self, guesses: Ints, words: Any) -> Any:
        """Which of each guess's own values a word has too, as bits. The shapes broadcast."""
        if self.pairs is not None:
            return self.pairs.take(guesses * len(self.pairs) + words)
        kind = np.min_scalar_type(4**self.rules.length - 1).type
        bits: Any = kind(0)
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
