"""The embeddings of a vocabulary whose tails spell its words, laid out for the fast path."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from deap_wordle.game.words import Ints, Vocabulary
from deap_wordle.networks.attention.embeddings import Table, embed, own_values
from deap_wordle.policy.network import Floats

WordSets = NDArray[np.uint64]  # one bit for each word

_BITS = 64


class Spelled(Table):
    """A table of zeros and ones. Its words are padded to `width`."""

    def __init__(self, words: Vocabulary) -> None:
        rules, tail = words.rules, words.rules.length * len(words.rules.alphabet)
        embeddings = embed(words, np.zeros((1, tail), np.float32))
        np.put_along_axis(embeddings, own_values(words.letters, rules), 1, 1)
        super().__init__(embeddings, rules)
        self.width = (len(words) // _BITS + 1) * _BITS
        padding = (0, 0), (0, self.width - len(words))
        #: The words that have each value of an embedding: shape (embedding size, width / 64).
        self.having = self.packed(np.pad(embeddings.T > 0, padding))
        self.answers = self.packed(np.pad(self.is_answer[None], padding))
        self.guess_only = np.flatnonzero(~self.is_answer)
        # A first copy of a letter counts through its tiles, so the product needs no row for it.
        rows = self.values[:, len(rules.alphabet) :]
        self._rows = np.pad(rows.T, padding).copy()

    def score(self, latents: Floats, out: Floats) -> None:
        """Multiply latents (features, boards) with the words, into `out` (boards, width)."""
        alphabet = len(self.rules.alphabet)
        folded, firsts = latents[alphabet:], latents.take(self.letters[alphabet:], 0)
        firsts[: self.split - alphabet] *= -1  # a repeated letter's tiles count it again
        np.matmul(np.add(folded, firsts, out=firsts).T, self._rows, out=out)
        out[:, len(self.values) :] = -np.inf

    def members(self, sets: WordSets) -> tuple[Ints, Ints]:
        """Each set's number beside each of its words, in order."""
        octets = sets.view(np.uint8).ravel()
        filled = np.flatnonzero(octets > 0)
        bits = np.flatnonzero(np.unpackbits(octets.take(filled)).view(bool))
        places = filled.take(bits >> 3) * 8 + (bits & 7)
        which = places // self.width
        return which, places - which * self.width

    @staticmethod
    def packed(flags: NDArray[np.bool_]) -> WordSets:
        """The sets (sets, width / 64) of flags (sets, width)."""
        return np.packbits(np.ascontiguousarray(flags), 1).view(np.uint64)


#: `Spelled`, kept from one generation to the next.
spelled_table = lru_cache(maxsize=4)(Spelled)
