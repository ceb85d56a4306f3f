"""What the attention network's two passes compute from their weights.

Letters share their weights, and so do positions. Each colour has weights of its own, so nothing
here says what one means.

One call serves many models: a layer's first axis is the boards', or the models'. Every product over
words is sparse, and so adds its terms in one order. BLAS would round a board's values differently
beside other boards, and a model's play would depend on its batch.
"""

from collections.abc import Iterable
from functools import cache, reduce
from itertools import combinations
from operator import iadd
from typing import Any

import numpy as np
import scipy  # which loads `sparse` on first use: it is slow to load
from numpy.typing import NDArray

from deap_wordle.game.words import features
from deap_wordle.networks.attention.embeddings import Table
from deap_wordle.networks.attention.weights import CONTEXT, MOMENTS, Layers, split_layers
from deap_wordle.policy.games import slices
from deap_wordle.typing import Floats, Ints

GAIN = 24.0  # of the evidence tile by tile, so that weights near 1 give sharp attention
MARGIN = 2.0  # a misfit up to this costs nothing, so the words that fit get even attention
REACH = 6.0  # a word whose evidence is so far below the best gets no attention
SHORTLIST = 12  # the best guesses, for which the second pass reads how they split the attention
SAMPLE = 48  # for that, of `n` attended words it reads about the root of `SAMPLE * n`
FEW = 32  # while at most so many words hold attention, it also reads covariances
FAVOURITES = 8  # the best guesses, for which it does so
# A split by counts has fewer groups, and varies less between guesses.
SPLIT_GAINS = np.array([12, 36], np.float32)
# The passes give multiples of these steps, and the second stays within the limit. Their float32
# sums are then exact in any order, so words that should tie do.
FIRST_STEP, STEP, LIMIT = 2.0**-4, 2.0**-10, 256

_BLOCK = 110_000  # values at a time, so that they stay in cache
_GROUPS = 4093  # a prime; words of over five letters can share more patterns, and some then merge


def tile_evidence(layers: Layers, letters: Ints, colours: Ints) -> Floats:
    """What rows of letters and colours (rows, length) add to a latent: shape (rows, 2 * length).

    That is one value for each of the guess's `features`. A count gets a weighted sum of the
    colours on its letter, and of the copies to the right less those to the left. A place in the
    tail gets its colour's weight.
    """
    same = (letters[:, :, None] == letters[:, None, :]).astype(np.float32)
    positions = np.arange(letters.shape[1])
    letter = layers["letter"]
    order = np.einsum("rij,ij->ri", same, np.sign(positions - positions[:, None], dtype=np.float32))
    shown = same @ np.eye(3, dtype=np.float32).take(colours, 0)
    counts = order * letter[:, 3:] + sum(shown[..., c] * letter[:, c, None] for c in range(3))
    added = np.concatenate([counts, np.take_along_axis(layers["tile"], colours, 1)], 1)
    return _rounded(GAIN * np.maximum(1 + layers["gain"][:, :1] / 4, 0) * added, FIRST_STEP)


def row_evidence(layers: Layers, length: int) -> Floats:
    """The row layer's output (models, cases), from layers whose first axis is the models'.

    A unit squares a weighted sum of the counts. Only the ratios of its weights matter, so a search
    that lets them grow makes ever finer steps.
    """
    inputs = row_inputs(length)[0]
    row = layers["row"]
    scales = _exp(layers["evidence"] + layers["gain"][:, 1:2])
    scales /= 10 * (0.01 + np.square(row).mean(2))
    misfits = [scale @ np.square(units @ inputs) for scale, units in zip(scales, row, strict=True)]
    return _rounded(np.minimum(MARGIN - np.array(misfits), 0), FIRST_STEP)


@cache
def row_inputs(length: int) -> tuple[Floats, Ints]:
    """Every input (counts, cases) that the row layer can get, so that it runs once for a model.

    With them comes the first case (greens, yellows) of each kind of row.
    """
    cases: list[Floats] = []
    starts = np.zeros((length + 1, length + 1), np.intp)
    for greens in range(length + 1):
        for yellows in range(length + 1 - greens):
            starts[greens, yellows] = sum(map(len, cases))
            greys = length - greens - yellows
            ranges = np.repeat([greens, yellows, greys], 2) + 1
            found = np.indices(ranges, np.float32).reshape(3, 2, -1).transpose(2, 0, 1)
            # Greys are most of a row. At full size, they would drown the other counts' signal.
            counts = np.insert(found, 0, [greens, yellows, greys / 2], 2).reshape(-1, 9)
            cases.append(np.hstack([counts, found.sum(1)]))
    return np.concatenate(cases).T.copy(), starts


def row_cases(colours: Ints) -> tuple[Ints, NDArray[np.int16]]:
    """Each row's first case (rows,), and how far each of its own values moves a word from there."""
    tiles = (colours[..., None] == np.arange(3)).sum(1)
    spans = np.square(tiles + 1)
    present = spans[:, ::-1].cumprod(1)[:, ::-1] // spans
    strides = [np.take_along_axis(x, colours, 1) for x in (present, present * (tiles + 1))]
    starts = row_inputs(colours.shape[1])[1][tiles[:, 0], tiles[:, 1]]
    return starts, np.hstack(strides).astype(np.int16)


class Passes:
    """The two passes of some models, whose weights (models, size) go with one table.

    Wherever there are boards, `owners` (boards,) gives each one's model.
    """

    def __init__(self, weights: Floats, table: Table, moments: int) -> None:
        self.weights, self.table, self.moments = weights, table, moments
        self.worth = row_evidence(split_layers(weights), table.rules.length)

    def layers(self, owners: Ints) -> Layers:
        return split_layers(self.weights.T.take(owners, 1).T)  # each weight's values side by side

    def add_row(self, evidence: Floats, owners: Ints, letters: Ints, colours: Ints) -> None:
        """The first pass: add a row (boards, length) to each board's evidence (boards, words)."""
        table = self.table
        starts, strides = row_cases(colours)
        starts += owners * self.worth.shape[1]
        places = features(letters, table.rules, colours)
        for block in _blocks(evidence):
            cases = _product(strides[block], places[block], table.having) + starts[block, None]
            evidence[block] += self.worth.take(cases, mode="clip")
        if (split_layers(self.weights)["gain"][:, 0] > -4).any():
            places = features(letters, table.rules)
            added = tile_evidence(self.layers(owners), letters, colours) * (places > 0)
            evidence += _product(added, places, table.embeddings)

    def attend(self, evidence: Floats) -> Any:
        """A softmax of evidence (boards, words) over the answers, cut off. The best word has 1."""
        evidence[:, self.table.guess_only] = -np.inf
        best = evidence.max(1)
        words = evidence.shape[1]
        cells = np.flatnonzero(evidence > best[:, None] - REACH)
        firsts = words * np.arange(len(evidence) + 1)
        starts = cells.searchsorted(firsts)
        held = np.diff(starts)
        weights = np.exp(evidence.take(cells) - best.repeat(held))
        return scipy.sparse.csr_array(
            (weights, cells - firsts[:-1].repeat(held), starts), evidence.shape
        )

    def scores(self, evidence: Floats, owners: Ints, games: Ints, played: Any, left: int) -> Floats:
        """The second pass: each game's scores (games, words), with so many turns `left`.

        `games` (boards,) gives each board's game, in order. The scores that `played` indexes are
        minus infinity.
        """
        if not self.moments:
            scores: Floats = _adding(games) @ evidence
            scores[played] = -np.inf
            return scores
        attention = self.attend(evidence)
        words = evidence.shape[1]
        held = np.diff(attention.indptr)
        total = attention.sum(1)
        scores = np.zeros((games[-1] + 1, words), np.float32)
        trusted = trust(self.layers(owners), total, left).repeat(held) * attention.data
        np.add.at(scores.ravel(), (games * words).repeat(held) + attention.indices, trusted)
        scores[played] = -np.inf
        # With attention on one word, a board adds nothing more, and trust picks that word.
        boards = np.flatnonzero(held > 1)
        if len(boards):
            self._probe(scores, attention[boards], owners[boards], games[boards], left)
        return scores

    def _probe(self, scores: Floats, attention: Any, owners: Ints, games: Ints, left: int) -> None:
        """Add to the scores what each guess would tell of the attended words (boards, words)."""
        table, layers, total = self.table, self.layers(owners), attention.sum(1)
        means = squares = (attention @ table.values).T.copy() / total
        if not table.is_spelled:
            squares = (attention @ np.square(table.values)).T / total
        variances = np.abs(squares - np.square(means)) * (self.moments > 1)
        rows, games = np.unique(games, return_inverse=True)
        adding = _adding(games)
        latents = adding @ second_latents(layers, table, means, variances, total).T
        shortlist = np.empty((min(SHORTLIST, scores.shape[1]), len(rows)), np.intp)
        for block in _blocks(scores[: len(rows)]):
            some = scores[rows[block]]
            some += (table.sparse @ latents[block].T).T
            scores[rows[block]] = some
            some.clip(-1e38, out=some)  # so that a played word, too, is taken only once
            for best in shortlist[:, block]:
                some[np.arange(len(some)), some.argmax(1, out=best)] = -np.inf
        if self.moments < 3:
            return
        guesses = shortlist.take(games, 1)
        gains = split(layers, table, attention, guesses)
        few = np.flatnonzero(np.diff(attention.indptr) <= FEW)
        if len(few):
            gains[:FAVOURITES, few] += overlap(
                self.layers(owners[few]), table, attention[few], guesses[:FAVOURITES, few], left
            )
        scores[rows, shortlist] += (adding @ gains.T).T


def read_context(total: Floats, left: int) -> Floats:
    """The context (4, boards), from the turns left and the attention's total (boards,).

    The best word's attention is 1, so the total is about the number of words that hold any.
    """
    context = np.empty((len(CONTEXT), len(total)), np.float32)
    context[0] = 1
    context[3] = 5 / left - 2
    context[1] = np.log(total) / 2 - 1
    context[2] = 2 / total - 1
    return context


def second_latents(
    layers: Layers, table: Table, means: Floats, variances: Floats, total: Floats
) -> Floats:
    """The second latents (features, boards), from the features' moments under attention.

    They are scaled by the share of the attention that is not on the best word.
    """
    spreads = 4 * variances
    deviations = np.sqrt(spreads)
    latents = np.empty(means.shape, np.float32)
    # A letter's own moments are weighed once, and not for each of its features.
    shared = means[: len(table.rules.alphabet)], spreads[: len(table.rules.alphabet)]
    for head, part in enumerate([slice(table.split), slice(table.split, None)]):
        own = (means[part], spreads[part], deviations[part])
        letters = table.letters[part]
        hidden = layers["hidden"][:, head].T / 2
        output = layers["output"][:, head].T
        direct, *units = (
            _weighed(weights, own) + _weighed(weights[len(own) :], shared).take(letters, 0)
            for weights in (output, *hidden.swapaxes(0, 1))
        )
        units = [np.maximum(unit, 0, out=unit) for unit in units]
        np.add(direct, _weighed(output[len(MOMENTS) :], units), out=latents[part])
    latents *= 1 - 1 / total
    return _rounded(latents.clip(-LIMIT, LIMIT, out=latents))


def trust(layers: Layers, total: Floats, left: int) -> Floats:
    """What a word's score gains (boards,) for each unit of attention that it holds."""
    worth = _exp(_weighed(layers["trust"].T, read_context(total, left)) + 1)
    return _rounded(worth / total) + STEP


def split(layers: Layers, table: Table, attention: Any, guesses: Ints) -> Floats:
    """What guesses (shortlist, boards) gain by how evenly they split the attended words.

    The words fall into groups by which of the guess's own values they have, and again by how many
    of its counts and of its tiles. Evenness is a Rényi entropy of the groups' attention, of order
    1/4 and 1/2. The least gain on a board is 0.
    """
    length = table.rules.length
    held = np.diff(attention.indptr)
    strides = np.ceil(np.sqrt(held / SAMPLE)).astype(np.intp)
    sizes = -(-held // strides)
    boards = np.arange(len(held)).repeat(sizes)
    starts = sizes.cumsum() - sizes
    entries = np.arange(len(boards))
    sample = attention.indptr[boards] + (entries - starts[boards]) * strides[boards]
    words = attention.indices[sample]
    weights = attention.data[sample].astype(np.float64)

    patterns = min(4**length, _GROUPS)
    counts = (length + 1) ** 2
    by_pattern = boards * patterns
    by_count = boards * counts
    last = np.empty(len(held) * patterns, np.int32)
    sums = np.empty((2, *guesses.shape), np.float32)
    for guess, which, count in zip(guesses, *sums, strict=True):
        bits = table.shared(guess.repeat(sizes), words)
        groups = by_pattern + (bits if patterns < _GROUPS else bits % patterns)
        last[groups] = entries  # one entry stands for each group, with no sort
        masses = np.bincount(last.take(groups), weights, len(entries)).astype(np.float32)
        which[:] = np.add.reduceat(np.sqrt(np.sqrt(masses)), starts)
        groups = by_count + (np.bitwise_count(bits >> length) * length + np.bitwise_count(bits))
        masses = np.bincount(groups, weights, len(held) * counts).astype(np.float32)
        count[:] = np.einsum("ij->i", np.sqrt(masses).reshape(-1, counts))
    scales = layers["split"] * SPLIT_GAINS * _exp(layers["gain"][:, 2:] / np.float32(2))
    return _above_least(_weighed(scales.T, np.log(sums)))


def overlap(layers: Layers, table: Table, attention: Any, guesses: Ints, left: int) -> Floats:
    """What guesses (favourites, boards) gain by the covariances of their own values.

    The squares are summed over the pairs in which 0, 1 and 2 of the values are tiles. The least
    gain on a board is 0.
    """
    total = attention.sum(1)
    length = table.rules.length
    own = table.own.take(guesses.T, 1).repeat(np.diff(attention.indptr), 1)
    values = table.embeddings.take(own * attention.shape[1] + attention.indices[:, None])
    adding = scipy.sparse.csr_array((attention.data, np.arange(attention.nnz), attention.indptr))
    totals = total[:, None].repeat(len(guesses), 1)
    means = [adding @ value / totals for value in values]
    squares = np.zeros((3, *totals.shape), np.float32)
    for i, j in combinations(range(2 * length), 2):
        covariances = adding @ (values[i] * values[j]) / totals - means[i] * means[j]
        squares[i // length + j // length] += np.square(covariances)
    weights = 16 * _weighed(layers["overlap"].T, read_context(total, left)[:2])
    return _above_least(_weighed(weights, squares.swapaxes(1, 2)))


def _above_least(gains: Floats) -> Floats:
    """Gains (guesses, boards) that cannot drop a shortlisted guess below the rest."""
    gains = _rounded(gains)
    gains -= gains.min(0)
    return gains


def _adding(games: Ints) -> Any:
    """The matrix (games, boards) that adds up each game's boards."""
    starts = games.searchsorted(np.arange(games[-1] + 2))
    return scipy.sparse.csr_array((np.ones(len(games), np.float32), np.arange(len(games)), starts))


def _product(values: Any, places: Ints, matrix: Any) -> Any:
    """Rows with `values` at `places` (rows, any) and zeros elsewhere, times a matrix."""
    starts = np.arange(0, values.size + 1, values.shape[1])
    rows = scipy.sparse.csr_array(
        (values.ravel(), places.ravel(), starts), (len(values), len(matrix))
    )
    return rows @ matrix


def _blocks(values: Any) -> list[slice]:
    """A few rows at a time. Their number is odd, since a power of two is slow to transpose."""
    return slices(len(values), max(_BLOCK // values.shape[1], 8) | 1)


def _exp(values: Floats) -> Floats:
    return np.exp(values.clip(-30, 30))  # type: ignore[no-any-return]


def _weighed(weights: Floats, inputs: Iterable[Floats]) -> Floats:
    """The sum of inputs (..., boards) times the first of the weights (any, ..., boards or 1)."""
    return reduce(iadd, map(np.multiply, inputs, weights))


def _rounded(values: Floats, step: float = STEP) -> Floats:
    values *= 1 / step
    np.rint(values, out=values)
    values *= step
    return values
