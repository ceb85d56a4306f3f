"""Finding each latent's best word, which is half of the time that play takes."""

from math import prod

import numpy as np

from deap_wordle.game.words import Ints
from deap_wordle.policy.blas import favours_small_products
from deap_wordle.policy.network import Floats

_NODES = 120  # nodes and words scored at a time, so that the scores stay in cache
_WORDS = 4096
_STRIP = 64  # words in a small product
_LINE = 16  # floats in a cache line


class Scorer:
    """A model's embeddings (64, words), laid out for scoring, with one thread's work space."""

    def __init__(self, embeddings: Floats) -> None:
        while len(embeddings) > 1 and not embeddings[-1].any():  # `tuned` leaves three unused
            embeddings = embeddings[:-1]
        self._depth = len(embeddings)
        self._blocks = [
            (start, _Block(embeddings[:, start : start + _WORDS]))
            for start in range(0, embeddings.shape[1], _WORDS)
        ]

    def best_words(self, latents: Floats, played: Ints) -> Ints:
        """For each latent (n, 64), the first best word (n,) that is not in its `played` (n, k)."""
        latents = latents[:, : self._depth]
        best, top = self._blocks[0][1].best(latents, played)
        for start, block in self._blocks[1:]:
            word, score = block.best(latents, played - start)
            better = score > top
            best[better], top[better] = word[better] + start, score[better]
        return best


class _Block:
    """Some words' embeddings, padded and cut into strips that each make one product."""

    def __init__(self, embeddings: Floats) -> None:
        self._words = words = embeddings.shape[1]
        strip = _STRIP if favours_small_products() else (words // _LINE + 1) * _LINE
        whole, rest = divmod(words, strip)
        width = (whole + 1) * strip  # at least one spare word, to take the needless masks
        self._strips = _aligned(whole + 1, len(embeddings), strip)
        self._strips[:whole] = _cut(embeddings[:, : words - rest], strip)
        self._strips[whole, :, :rest] = embeddings[:, words - rest :]
        self._strips[whole, :, rest:] = 0
        self._scores = _aligned(max(_NODES, _NODES * 2048 // width), width)
        self._products = _cut(self._scores, strip)

    def best(self, latents: Floats, played: Ints) -> tuple[Ints, Floats]:
        """The best word and its score. Entries of `played` outside the block are passed over."""
        count, (step, width), cells = len(latents), self._scores.shape, self._scores.ravel()
        starts = np.arange(count) % step * width
        masked = np.minimum(played.view(np.uintp), self._words).view(np.intp)  # negatives too
        masked += starts[:, None]
        best, top = np.empty(count, np.intp), np.empty(count, np.float32)
        for start in range(0, count, step):
            rows, size = slice(start, start + step), min(step, count - start)
            np.matmul(latents[rows], self._strips, out=self._products[:, :size])
            cells[masked[rows]] = self._scores[:size, self._words :] = -np.inf
            top[rows] = cells.take(starts[rows] + self._scores[:size].argmax(1, out=best[rows]))
        return best, top


def _cut(rows: Floats, strip: int) -> Floats:
    """A view of rows (n, strips * strip) as (strips, n, strip)."""
    return rows.reshape(len(rows), -1, strip).transpose(1, 0, 2)


def _aligned(*shape: int) -> Floats:
    """An empty array that starts on a cache line, which NumPy does not see to."""
    spacious = np.empty(prod(shape) + _LINE, np.float32)
    start = -spacious.ctypes.data // spacious.itemsize % _LINE
    return spacious[start : start + prod(shape)].reshape(shape)
