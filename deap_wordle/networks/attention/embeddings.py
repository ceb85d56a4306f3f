"""The attention network's word embeddings.

An embedding has three parts. First comes the guess-only flag. Then come the letter counts in unary:
`length` runs of one value a letter, of which run `k` is 1 where the word has more than `k` copies.
The tail is last, with one value for each letter at each position.
"""

from functools import cached_property

import numpy as np

from deap_wordle.game.rules import Rules
from deap_wordle.game.words import Ints, Vocabulary
from deap_wordle.policy.network import Floats


def embedding_size(rules: Rules) -> int:
    """The values in an embedding, and in a latent."""
    return 1 + 2 * rules.length * len(rules.alphabet)


def own_values(letters: Ints, rules: Rules) -> Ints:
    """The places (..., 2 * length) in an embedding that stand for words (..., length).

    Each tile has one among the counts, and then each has one in the tail.
    """
    earlier = np.tril(letters[..., :, None] == letters[..., None, :], -1).sum(-1)
    runs = np.broadcast_to(rules.length + np.arange(rules.length), letters.shape)
    places: Ints = 1 + len(rules.alphabet) * np.concatenate([earlier, runs], -1)
    return places + np.tile(letters, 2)


def embed(words: Vocabulary, tails: Floats) -> Floats:
    """The embeddings (words, embedding size), given the tails (words, length * alphabet)."""
    embeddings = np.zeros((len(words), embedding_size(words.rules)), np.float32)
    np.put_along_axis(embeddings, own_values(words.letters, words.rules), 1, 1)
    embeddings[:, 0], embeddings[:, -tails.shape[1] :] = ~words.is_answer, tails
    return embeddings


class Table:
    """Embeddings (words, embedding size), less the flag and the repeats that no word has.

    The values that are kept are called features. Those before `split` are counts.
    """

    def __init__(self, embeddings: Floats, rules: Rules) -> None:
        alphabet, tail = len(rules.alphabet), rules.length * len(rules.alphabet)
        keep = np.ones(embeddings.shape[1], bool)
        keep[0], keep[1 + alphabet : -tail] = False, embeddings[:, 1 + alphabet : -tail].any(0)
        self.rules, self.is_answer = rules, embeddings[:, 0] == 0
        #: Each feature's place in an embedding, and its letter: shapes (features,).
        self.places = np.flatnonzero(keep)
        self.letters = (self.places - 1) % alphabet
        self.split = len(self.places) - tail
        #: Shape (words, features).
        self.values = embeddings.take(self.places, 1)

    @cached_property
    def own(self) -> Ints:
        """Each word's set counts, and its highest tail features: shape (2 * length, words)."""
        length, alphabet = self.rules.length, len(self.rules.alphabet)
        counts = self.values[:, : self.split].nonzero()[1].reshape(-1, length)
        letters = self.values[:, self.split :].reshape(-1, length, alphabet).argmax(2)
        tiles = self.split + alphabet * np.arange(length) + letters
        return np.concatenate([counts, tiles], 1).T.copy()
