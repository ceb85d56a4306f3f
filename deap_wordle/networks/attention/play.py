"""The attention network's fast path. It picks the words that `Attention.scores` picks.

Normalised injection keeps the tails spelled, so embeddings are zeros and ones, and a row adds to
only a few values of the latent. No word can then score more than one that has each value that went
up and none that went down. If every change is at least the attention's reach, and there are such
words, attention lies evenly on them. Sets of bits find them with no product and no softmax, once
for all the models whose changes have the same signs. At any other node, the product is taken. If
attention is even there too, the node goes on with the others; if not, it takes the plain path.

Products with zeros and ones are exact, so one serves many models, and neither the stack nor the
number of workers can change a bit of their scores.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby, pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from deap_wordle.game.feedback import tile_colours
from deap_wordle.game.hard import legal_words, obeys
from deap_wordle.game.words import Ints, Vocabulary
from deap_wordle.networks.attention import passes
from deap_wordle.networks.attention.embeddings import Table, embed, own_values
from deap_wordle.networks.attention.spelled import Spelled, WordSets, spelled_table
from deap_wordle.networks.attention.weights import split_layers
from deap_wordle.policy.games import Games, Outcome
from deap_wordle.policy.model import Model
from deap_wordle.policy.network import Floats
from deap_wordle.policy.trees import GAMES, Level, choose_by_scores, grow_trees

if TYPE_CHECKING:
    from deap_wordle.networks.attention.network import Attention

_BLOCK = 2**20  # scores at a time, so that they stay in cache
_EXACT = 2**18  # while a first latent's values add up to less, its product is exact


def play_stacks(
    network: "Attention", models: Sequence[Model], games: Games, playable: Vocabulary, hard: bool
) -> list[Outcome]:
    """Each model's outcome. They know the same words, and `playable` adds any that are forced."""
    words, size, outcomes = models[0].vocabulary, max(GAMES // max(len(games.answers), 1), 1), []
    for _, group in groupby(models, lambda model: id(model.read_tails())):
        alike = list(group)
        for model in alike:
            model.check_shapes()
        tails = alike[0].read_tails()
        spelled = np.array_equal(tails, network.shared_tails(words))
        table = spelled_table(words) if spelled else Table(embed(words, tails), words.rules)
        for start in range(0, len(alike), size):
            weights = np.array([model.read_weights() for model in alike[start : start + size]])
            stack = _Stack(network, weights, words, table)
            outcomes += grow_trees(stack.choose, len(weights), games, playable, hard)
    return outcomes


class _Stack:
    """Some models' weights (models, size), and the attention at their trees' newest nodes."""

    #: The distinct sets of words that hold attention, and each node's. An empty one is not known.
    sets: WordSets
    set_of: Ints
    #: Each node's first latent, as a sum of `changes` at `places`: shapes (nodes, any).
    places: Ints
    changes: Floats

    def __init__(
        self, network: "Attention", weights: Floats, words: Vocabulary, table: Table
    ) -> None:
        self.network, self.weights, self.words, self.table = network, weights, words, table
        self.layers = split_layers(weights)

    def choose(self, level: Level) -> Ints:
        """The guess (nodes,) at each node."""
        owners = np.arange(len(self.weights)).repeat(np.diff(level.starts))
        best = np.full(len(owners), -1)
        if isinstance(self.table, Spelled) and self.network.moments:
            with np.errstate(all="ignore"):
                self._attend(self.table, level, owners)
                self._attend_by_product(self.table)
                self._choose_fast(self.table, level, owners, best)
        for model, nodes in _by_model(np.flatnonzero(best < 0), owners):
            demanded = None if level.demanded is None else level.demanded[nodes]
            some = level._replace(
                played=level.played[nodes], codes=level.codes[nodes], demanded=demanded
            )
            score: Any = partial(self.network.table_scores, self.weights[model])
            table: Any = self.table
            best[nodes] = choose_by_scores(score, table, self.words, some)
        return best

    def _attend(self, table: Spelled, level: Level, owners: Ints) -> None:
        """Bring `sets` and `set_of` from the parents to the nodes of this level."""
        if not level.turn:
            self.sets, self.set_of = table.answers, np.zeros_like(owners)
            self.places, self.changes = level.played, level.played.astype(np.float32)
            return
        guesses, rules = level.played[:, -1], table.rules
        letters = level.playable.letters.take(guesses, 0)
        colours = tile_colours(level.codes[:, -1], rules.length)
        tile, letter = (self.layers[name].take(owners, 0) for name in ("tile", "letter"))
        changes = passes.first_pass(tile, letter, letters, colours)
        places = own_values(letters, rules)
        self.places = np.hstack([self.places.take(level.parents, 0), places])
        self.changes = np.hstack([self.changes.take(level.parents, 0), changes])
        large = np.abs(changes).min(1) >= passes.REACH
        down, parents = changes < 0, self.set_of.take(level.parents)
        row = (parents * len(level.playable) + guesses) << down.shape[1]
        row += down @ (1 << np.arange(down.shape[1]))
        _, first, self.set_of = np.unique(np.where(large, row, -1), True, True)
        self.sets = self.sets.take(parents[first], 0)
        self.sets[~large[first]] = 0
        flips = -down[first].astype(np.uint64)
        for place, flip in zip(places[first].T, flips.T, strict=True):
            self.sets &= table.having.take(place, 0) ^ flip[:, None]

    def _attend_by_product(self, table: Spelled) -> None:
        """Give a set to each node that has none yet, if its attention is even."""
        exact = np.abs(self.changes).sum(1) < _EXACT
        nodes = np.flatnonzero(~self.sets.any(1).take(self.set_of) & exact)
        self.set_of[nodes] = len(self.sets) + np.arange(len(nodes))
        found, size = [self.sets], len(table.having)
        for block, scores in _blocks(table, nodes):
            cells = self.places[block] * len(block) + np.arange(len(block))[:, None]
            latents = np.bincount(cells.ravel(), self.changes[block].ravel(), size * len(block))
            table.score(latents.reshape(size, -1).take(table.places, 0).astype(np.float32), scores)
            scores[:, table.guess_only] = -np.inf
            top = scores.max(1, keepdims=True)
            best, within = table.packed(scores == top), table.packed(scores > top - passes.REACH)
            found.append(best * (best == within).all(1, keepdims=True))
        self.sets = np.concatenate(found)

    def _choose_fast(self, table: Spelled, level: Level, owners: Ints, best: Ints) -> None:
        """Fill in `best` at the nodes whose attention is known."""
        counts = np.bitwise_count(self.sets).sum(1, dtype=np.intp).take(self.set_of)
        # With attention on one word, the second latent is zero, and trust picks that word.
        alone = np.flatnonzero(counts == 1)
        best[alone] = table.members(self.sets.take(self.set_of[alone], 0))[1]
        barred = (level.played[alone] == best[alone, None]).any(1)
        if level.demanded is not None:
            barred |= ~obeys(self.words, best[alone], level.demanded[alone])
        best[alone[barred]] = -1

        nodes = np.flatnonzero(counts > 1)
        nodes = nodes[np.lexsort([self.set_of[nodes], counts[nodes] > passes.FEW])]
        for block, scores in _blocks(table, nodes):
            self._score(table, level, block, owners[block], scores)
            best[block] = self._pick(scores, level, block)

    def _score(
        self, table: Spelled, level: Level, nodes: Ints, owners: Ints, scores: Floats
    ) -> None:
        """Write the scores (nodes, width). Nodes with `FEW` words come first."""
        layers = split_layers(self.weights.T.take(owners, 1).T)
        distinct, sets = np.unique(self.set_of[nodes], return_inverse=True)
        held = _Held(table, self.sets.take(distinct, 0))
        total, means = held.totals.take(sets), held.means.take(sets, 0).T.copy()
        context = passes.read_context(total, table.rules.turns - level.turn)
        variances = means - np.square(means) if self.network.moments > 1 else np.zeros_like(means)
        table.score(passes.second_pass(layers, table, means, variances, total), scores)
        attended = np.flatnonzero(np.unpackbits(held.sets.take(sets, 0).view(np.uint8)).view(bool))
        scores.ravel()[attended] += passes.trust(layers, context, total).repeat(
            total.astype(np.intp)
        )
        played = np.minimum(level.played[nodes], len(self.words))  # a forced guess may be unknown
        scores[np.arange(len(nodes))[:, None], played] = -np.inf
        if self.network.moments > 2 and (few := np.count_nonzero(total <= passes.FEW)):
            shortlist, taken = passes.take_shortlist(scores[:few])
            own = table.own.take(shortlist, 1, mode="clip")
            having = held.having.take(own + sets[:few] * len(table.places))
            first, second, _ = passes.feature_pairs(len(having))
            both = having.take(first, 0) & having.take(second, 0)
            sums, products = np.bitwise_count(having), np.bitwise_count(both)
            layers = {name: layer[:few] for name, layer in layers.items()}
            taken += passes.overlap(layers, context[:, :few], sums, products, total[:few])
            passes.return_shortlist(scores[:few], shortlist, taken)

    def _pick(self, scores: Floats, level: Level, nodes: Ints) -> Ints:
        """The best words (nodes,), or -1 where the scores are not finite."""
        scores = scores if level.demanded is None else scores[:, : len(self.words)]
        best = scores.argmax(1)
        if level.demanded is not None:  # most favourites are legal, and need no mask
            illegal = np.flatnonzero(~obeys(self.words, best, level.demanded[nodes]))
            legal = legal_words(self.words, level.demanded[nodes[illegal]])
            scores[illegal] = masked = np.where(legal, scores[illegal], -np.inf)
            best[illegal] = masked.argmax(1)
        return np.where(np.isfinite(scores[np.arange(len(best)), best]), best, -1)


class _Held:
    """What the second pass reads of some sets of words (sets, width / 64) that hold attention."""

    def __init__(self, table: Spelled, sets: WordSets) -> None:
        which, words = table.members(sets)
        counts, shape = np.bincount(which), (len(sets), len(table.places))
        cells = table.own.take(words, 1)
        cells += which * shape[1]
        self.sets, self.totals = sets, counts.astype(np.float32)
        sums = np.bincount(cells.ravel(), minlength=np.prod(shape)).astype(np.float32)
        #: Shape (sets, features).
        self.means = sums.reshape(shape) / self.totals[:, None]
        #: In a set of `FEW` words, those that have each feature, as bits: shape (sets * features,).
        self.having = np.zeros(len(sums), np.uint32)
        few = np.flatnonzero((counts <= passes.FEW).take(which))
        bits = (1 << few - (counts.cumsum() - counts).take(which[few])).astype(np.uint32)
        for row in cells:
            np.add.at(self.having, row.take(few), bits)


def _blocks(table: Spelled, nodes: Ints) -> Iterator[tuple[Ints, Floats]]:
    """A few nodes at a time, each time with room for their scores (nodes, width)."""
    room = np.empty((min(max(_BLOCK // table.width, 64), 1024), table.width), np.float32)
    for start in range(0, len(nodes), len(room)):
        yield nodes[start : start + len(room)], room[: len(nodes) - start]


def _by_model(nodes: Ints, owners: Ints) -> Iterator[tuple[int, Ints]]:
    """Each model that has some of these nodes, which are in the models' order, with its share."""
    models, starts = np.unique(owners[nodes], return_index=True)
    for model, (start, stop) in zip(models, pairwise([*starts, len(nodes)]), strict=True):
        yield model, nodes[start:stop]
