"""What the attention network's two passes compute from their weights.

Letters share their weights, and so do positions. The three colours enter alike, each with weights
of its own, so nothing here says what one means.
"""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from deap_wordle.game.words import Ints
from deap_wordle.networks.attention.embeddings import Table
from deap_wordle.networks.attention.weights import CONTEXT, MOMENTS, Layers
from deap_wordle.policy.network import Floats

GAIN = 24.0  # of the first pass, so that weights near 1 give sharp attention
REACH = 6.0  # a word that scores so far below the best gets no attention
FEW = 32  # while at most so many words hold attention, the second pass reads covariances
SHORTLIST = 8  # the best words, for which it does so
# Both passes give multiples of this. Their sums are exact in any order, so that words which
# tie do so in every way of computing them.
STEP = 2.0**-10

_ONE_HOT = np.eye(3, dtype=np.float32)


def first_pass(tile: Floats, letter: Floats, letters: Ints, colours: Ints) -> Floats:
    """What rows of letters and colours (rows, length) add to a latent: shape (rows, 2 * length).

    That is one value for each of the guess's `own_values`. A count gets a weighted sum of the
    colours on its letter, and of the copies to the right less those to the left. A place in the
    tail gets its colour's weight. `tile` (rows or 1, 3) and `letter` (rows or 1, 4) are weights.
    """
    same = (letters[:, :, None] == letters[:, None, :]).astype(np.float32)
    positions = np.arange(letters.shape[1])
    order = np.einsum("rij,ij->ri", same, np.sign(positions - positions[:, None], dtype=np.float32))
    shown = same @ _ONE_HOT.take(colours, 0)
    counts = order * letter[:, 3:] + sum(shown[..., c] * letter[:, c, None] for c in range(3))
    return _rounded(GAIN * np.concatenate([counts, np.take_along_axis(tile, colours, 1)], 1))


def read_context(total: Floats, left: int) -> Floats:
    """The context (4, boards), from the turns left and the attention's total (boards,).

    The best word's attention is 1, so the total is about the number of words that hold any.
    """
    context = np.empty((len(CONTEXT), len(total)), np.float32)
    context[0], context[3] = 1, 5 / left - 2
    context[1], context[2] = np.log(total) / 2 - 1, 2 / total - 1
    return context


def second_pass(
    layers: Layers, table: Table, means: Floats, variances: Floats, total: Floats
) -> Floats:
    """The second latents (features, boards), from the features' moments under attention.

    They are scaled by the share of the attention that is not on the best word.
    """
    latents = np.empty(means.shape, np.float32)
    for head, part in enumerate([slice(table.split), slice(table.split, None)]):
        hidden, letters = layers["hidden"][head], table.letters[part]
        units = np.empty((len(MOMENTS) + len(hidden), len(letters), len(total)), np.float32)
        units[0] = means[part]
        np.sqrt(np.multiply(variances[part], 4, out=units[1]), out=units[2])
        units[3], units[4] = means.take(letters, 0), 4 * variances.take(letters, 0)
        flat = units.reshape(len(units), -1)
        np.maximum(hidden / 2 @ flat[: len(MOMENTS)], 0, out=flat[len(MOMENTS) :])
        np.matmul(layers["output"][head], flat, out=latents[part].reshape(-1))
    latents *= 1 - 1 / total
    return _rounded(latents)


def trust(layers: Layers, context: Floats, total: Floats) -> Floats:
    """What a word's score gains (boards,) for each unit of attention that it holds."""
    return _rounded(np.exp(np.clip(layers["trust"] @ context + 1, -30, 30)) / total) + STEP


def take_shortlist(scores: Floats) -> tuple[Ints, Floats]:
    """Take the best words, and their scores (shortlist, boards), out of scores (boards, words)."""
    boards = np.arange(len(scores))
    words = np.empty((SHORTLIST, len(scores)), np.intp)
    taken = np.empty(words.shape, np.float32)
    for best, score in zip(words, taken, strict=True):
        scores.argmax(1, out=best)
        score[:] = scores[boards, best]
        scores[boards, best] = -np.inf
    return words, taken


def return_shortlist(scores: Floats, words: Ints, revised: Floats) -> None:
    """Put them back. From a short list a word may be taken twice, and its first score holds."""
    scores[np.arange(len(scores)), words[::-1]] = revised[::-1]


def overlap(
    layers: Layers, context: Floats, sums: NDArray[Any], products: NDArray[Any], total: Floats
) -> Floats:
    """What shortlisted words gain (shortlist, boards) by the covariances of their own features.

    `sums` (2 * length, shortlist, boards) are those features summed under attention, and `products`
    (pairs, shortlist, boards) the same for each of `feature_pairs`. The least gain on a board is 0.
    """
    first, second, kinds = feature_pairs(len(sums))
    means = sums / total
    covariances = products / total - means.take(first, 0) * means.take(second, 0)
    squares = kinds @ np.square(covariances).reshape(len(first), -1)
    weights = 16 * layers["overlap"] @ context[:2]
    gains = _rounded((squares.reshape(-1, *sums.shape[1:]) * weights[:, None]).sum(0))
    gains -= gains.min(0)
    return gains


@cache
def feature_pairs(features: int) -> tuple[Ints, Ints, Floats]:
    """The pairs (pairs,) of a word's own features, and whether 0, 1 or 2 are tiles: (3, pairs)."""
    first, second = np.triu_indices(features, 1)
    tiles = first // (features // 2) + second // (features // 2)
    return first, second, _ONE_HOT[:, tiles]


def _rounded(values: Floats) -> Floats:
    values *= 1 / STEP
    np.rint(values, out=values)
    values *= STEP
    return values
