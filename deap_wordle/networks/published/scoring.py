"""Finding each latent's best word, which is half of the time that play takes."""

import threading
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from deap_wordle.game.words import Ints
from deap_wordle.networks.published.scratch import LINE, Allocate, aligned
from deap_wordle.policy.blas import favours_small_products
from deap_wordle.policy.network import Floats

_NODES = 120  # nodes and words scored at a time, so that the scores stay in cache
_WORDS = 4096
_STRIP = 64  # words in a small product


class Scorer:
    """A model's embeddings laid out for scoring, from counts (26, words) and tails (words, 38)."""

    def __init__(self, counts: Floats, tails: Floats, allocate: Allocate = aligned) -> None:
        while tails.shape[1] and not (tails[0, -1] or tails[:, -1].any()):
            tails = tails[:, :-1]  # `tuned` leaves three unused
        self._depth = len(counts) + tails.shape[1]
        parts = (slice(start, start + _WORDS) for start in range(0, len(tails), _WORDS))
        self._blocks = [(p.start, _Block(counts[:, p], tails[p].T, allocate)) for p in parts]

    def best_words(
        self, latents: Floats, played: Ints, legal: NDArray[np.bool_] | None = None
    ) -> Ints:
        """For each latent (n, 64), the first best word (n,) that is not in its `played` (n, k).

        With `legal` (n, words), only those words count.
        """
        latents = latents[:, : self._depth]
        if len(self._blocks) == 1:
            block = self._blocks[0][1]
            return block.best(latents, np.minimum(played, block.words), legal)
        best, top = np.zeros(len(latents), np.intp), np.full(len(latents), -np.inf, np.float32)
        for start, block in self._blocks:
            score = np.empty_like(top)
            here = None if legal is None else legal[:, start : start + _WORDS]
            own = np.where(played < start, block.words, np.minimum(played - start, block.words))
            word = block.best(latents, own, here, score)
            better = score > top
            best[better], top[better] = word[better] + start, score[better]
        return best


class _Block:
    """Some words' embeddings, padded and cut into strips that each make one product."""

    def __init__(self, counts: Floats, tails: Floats, allocate: Allocate) -> None:
        self.words = words = counts.shape[1]
        self._strip = strip = _STRIP if favours_small_products() else (words // LINE + 1) * LINE
        whole, rest = divmod(words, strip)
        self._width = (whole + 1) * strip  # at least one spare word, to take the needless masks
        self._strips = strips = allocate(whole + 1, len(counts) + len(tails), strip)
        for part, target in (counts, strips[:, : len(counts)]), (tails, strips[:, len(counts) :]):
            target[:whole] = _cut(part[:, : words - rest], strip)
            target[whole, :, :rest] = part[:, words - rest :]
        strips[whole, :, rest:] = 0

    def best(
        self,
        latents: Floats,
        played: Ints,
        legal: NDArray[np.bool_] | None,
        top: Floats | None = None,
    ) -> Ints:
        """The best word, with its score in `top`. `played` may name the first spare word."""
        scores, products, numbers = _work_space(threading.get_ident(), self._width, self._strip)
        best = np.empty(len(latents), np.intp)
        for start in range(0, len(best), len(scores)):
            rows, size = slice(start, start + len(scores)), min(len(scores), len(best) - start)
            np.matmul(latents[rows], self._strips, out=products[:, :size])
            scores[numbers[:size], played[rows]] = scores[:size, self.words :] = -np.inf
            if legal is not None:
                np.copyto(scores[:size, : self.words], -np.inf, where=~legal[rows])
            scores[:size].argmax(1, out=best[rows])
            if top is not None:
                top[rows] = scores[numbers[:size, 0], best[rows]]
        return best


@lru_cache(maxsize=8)
def _work_space(thread: int, width: int, strip: int) -> tuple[Floats, Floats, Ints]:
    """One thread's scores, the same cut into strips, and their row numbers. All models share it."""
    scores = aligned(max(_NODES, _NODES * 2048 // width), width)
    return scores, _cut(scores, strip), np.arange(len(scores))[:, None]


def _cut(rows: Floats, strip: int) -> Floats:
    """A view of rows (n, strips * strip) as (strips, n, strip)."""
    return rows.reshape(len(rows), rows.shape[1] // strip, strip).transpose(1, 0, 2)
