"""What the attention network's two passes compute from their weights.

Letters share their weights, and so do positions. The three colours enter alike, each with weights
of its own, so nothing here says what one means.

Every layer has a first axis of boards, or of 1, so one call can serve many models. Nothing is a
rounded matrix product, so a board's values do not depend on the others that it is computed with.
"""

from collections.abc import Iterable
from functools import cache, reduce
from itertools import pairwise
from operator import iadd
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
# The passes give multiples of these steps, and the second stays within the limit. Their float32
# sums are then exact in any order, so words which tie do so in every way of computing them.
FIRST_STEP, STEP, LIMIT = 2.0**-4, 2.0**-10, 256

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
    added = np.concatenate([counts, np.take_along_axis(tile, colours, 1)], 1)
    return _rounded(GAIN * added, FIRST_STEP)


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
    spreads = 4 * variances
    deviations, latents = np.sqrt(spreads), np.empty(means.shape, np.float32)
    # A letter's own moments are weighed once, and not for each of its features.
    shared = means[: len(table.rules.alphabet)], spreads[: len(table.rules.alphabet)]
    for head, part in enumerate([slice(table.split), slice(table.split, None)]):
        own, letters = (means[part], spreads[part], deviations[part]), table.letters[part]
        hidden, output = layers["hidden"][:, head].T / 2, layers["output"][:, head].T
        direct, *units = (
            _weighed(weights, own) + _weighed(weights[len(own) :], shared).take(letters, 0)
            for weights in (output, *hidden.swapaxes(0, 1))
        )
        units = [np.maximum(unit, 0, out=unit) for unit in units]
        np.add(direct, _weighed(output[len(MOMENTS) :], units), out=latents[part])
    latents *= 1 - 1 / total
    return _rounded(latents.clip(-LIMIT, LIMIT, out=latents))


def trust(layers: Layers, context: Floats, total: Floats) -> Floats:
    """What a word's score gains (boards,) for each unit of attention that it holds."""
    return _rounded(np.exp((_weighed(layers["trust"].T, context) + 1).clip(-30, 30)) / total) + STEP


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
    squares = np.square(products / total - means.take(first, 0) * means.take(second, 0))
    weights = 16 * _weighed(layers["overlap"].T, context[:2])
    gains = _rounded(_weighed(weights, [squares[kind].sum(0) for kind in kinds]))
    gains -= gains.min(0)
    return gains


@cache
def feature_pairs(features: int) -> tuple[Ints, Ints, list[slice]]:
    """The pairs (pairs,) of a word's own features, and the runs in which 0, 1 and 2 are tiles."""
    first, second = np.triu_indices(features, 1)
    tiles = first // (features // 2) + second // (features // 2)
    order, ends = tiles.argsort(kind="stable"), np.bincount(tiles).cumsum()
    return first[order], second[order], [slice(*run) for run in pairwise([0, *ends])]


def _weighed(weights: Floats, inputs: Iterable[Floats]) -> Floats:
    """The sum of inputs (..., boards) times the first of the weights (any, ..., boards or 1)."""
    total: Floats = reduce(iadd, map(np.multiply, inputs, weights))
    return total


def _rounded(values: Floats, step: float = STEP) -> Floats:
    values *= 1 / step
    np.rint(values, out=values)
    values *= step
    return values
