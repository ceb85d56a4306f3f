"""The embeddings of a vocabulary whose tails spell its words, laid out for the fast path."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from deap_wordle.game.words import Ints, Vocabulary
from deap_wordle.networks.attention.embeddings import Table, embed, own_values
from deap_wordle.policy.network import Floats

WordSets = NDArray[np.uint64]  # one bit for each word

_STRIP = 64  # words in a small product, and in a number of a `WordSets`
_LINE = 16  # floats in a cache line


class Spelled(Table):
    """A table of zeros and ones. Its words are padded to `width`."""

    def __init__(self, words: Vocabulary) -> None:
        rules, tail = words.rules, words.rules.length * len(words.rules.alphabet)
        embeddings = embed(words, np.zeros((1, tail), np.float32))
        np.put_along_axis(embeddings, own_values(words.letters, rules), 1, 1)
        super().__init__(embeddings, rules)
        self.width = (len(words) // _STRIP + 1) * _STRIP
        #: The words that have each value of an embedding: shape (embedding size, width / 64).
        self.having = self._packed(embeddings.T > 0)
        self.answers = self._packed(self.is_answer[None])
        # A first copy of a letter counts through its tiles, so the product needs no row for it.
        rows = self.values[:, len(rules.alphabet) :]
        rows = np.pad(rows, ((0, self.width - len(words)), (0, 0)))
        self._strips = _aligned(self.width // _STRIP, rows.shape[1], _STRIP)
        self._strips[:] = rows.reshape(-1, _STRIP, rows.shape[1]).swapaxes(1, 2)

    def room(self, boards: int) -> Floats:
        """An empty array (boards, width) for `score` to write to."""
        return _aligned(boards, self.width)

    def score(self, latents: Floats, out: Floats) -> None:
        """Multiply latents (features, boards) with the words, in strips that stay in cache."""
        alphabet = len(self.rules.alphabet)
        folded, firsts = latents[alphabet:], latents.take(self.letters[alphabet:], 0)
        firsts[: self.split - alphabet] *= -1  # a repeated letter's tiles count it again
        strips = out.reshape(len(out), -1, _STRIP).swapaxes(0, 1)
        np.matmul(np.add(folded, firsts, out=firsts).T, self._strips, out=strips)
        out[:, len(self.values) :] = -np.inf

    def members(self, sets: WordSets) -> tuple[Ints, Ints]:
        """Each set's number beside each of its words, in order."""
        octets = sets.view(np.uint8).ravel()
        filled = np.flatnonzero(octets > 0)
        bits = np.flatnonzero(np.unpackbits(octets.take(filled)).view(bool))
        places = filled.take(bits >> 3) * 8 + (bits & 7)
        which = places // self.width
        return which, places - which * self.width

    def _packed(self, flags: NDArray[np.bool_]) -> WordSets:
        padded = np.zeros((len(flags), self.width), bool)
        padded[:, : flags.shape[1]] = flags
        return np.packbits(padded, 1).view(np.uint64)


#: `Spelled`, kept from one generation to the next.
spelled_table = lru_cache(maxsize=4)(Spelled)


def _aligned(*shape: int) -> Floats:
    """An empty array that starts on a cache line, which NumPy does not see to."""
    spacious = np.empty(np.prod(shape) + _LINE, np.float32)
    start = -spacious.ctypes.data // spacious.itemsize % _LINE
    return spacious[start : start - _LINE].reshape(shape)
