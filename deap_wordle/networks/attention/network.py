"""The attention network, and the versions of it that lack a part."""

from collections.abc import Sequence

import numpy as np

from deap_wordle.game.words import Flags, Vocabulary
from deap_wordle.networks.attention import passes
from deap_wordle.networks.attention.embeddings import Table, embed, embedding_size, own_values
from deap_wordle.networks.attention.play import play_stacks
from deap_wordle.networks.attention.weights import NAMES, Layers, split_layers
from deap_wordle.policy.games import Boards, Games, Outcome
from deap_wordle.policy.model import Model
from deap_wordle.policy.network import Floats, Network


class Attention(Network):
    """Reads the board, attends to its own embeddings, and scores the words by what it finds there.

    The first pass gives the latent, whose scores set the attention over the answers. The second
    reads the embeddings' means, variances and covariances under that attention.
    """

    size, names = len(NAMES), NAMES
    prior = (
        "Designed: two passes with attention between them, weights that all letters and positions "
        "share, and tails that spell the first words. Evolved: every weight, and so what each "
        "colour means, what to guess, and when to probe."
    )
    #: The highest moments that the second pass reads: 1 for means, 2 for variances too, and 3 for
    #: covariances too. With 0, there is no second pass.
    moments = 3

    @property
    def latent_size(self) -> int:
        return embedding_size(self.rules)

    def layers(self, weights: Floats) -> Layers:
        return split_layers(weights)

    def embeddings(self, model: Model) -> Floats:
        return embed(model.vocabulary, model.read_tails()).T

    def latents(self, weights: Floats, boards: Boards) -> Floats:
        """The first pass's: the sum of what each row adds."""
        layers, latents = split_layers(weights[None]), np.zeros((len(boards), self.latent_size))
        letters, colours = (
            x.reshape(-1, self.rules.length) for x in (boards.letters, boards.colours)
        )
        added = passes.first_pass(layers["tile"], layers["letter"], letters, colours)
        board = np.arange(len(boards)).repeat(boards.letters.shape[1])[:, None]
        np.add.at(latents, (board, own_values(letters, self.rules)), added.astype(np.float64))
        return latents.astype(np.float32)

    def scores(self, weights: Floats, boards: Boards, embeddings: Floats, played: Flags) -> Floats:
        return self.table_scores(weights, boards, Table(embeddings.T, self.rules), played)

    @np.errstate(all="ignore")
    def table_scores(self, weights: Floats, boards: Boards, table: Table, played: Flags) -> Floats:
        """`scores`, for any weights and tails. The fast path must pick the same words."""
        scores: Floats = self.latents(weights, boards).take(table.places, 1) @ table.values.T
        if not self.moments:
            return scores
        attention = _attend(scores, table.is_answer)
        layers, total = split_layers(weights[None]), attention.sum(1)
        context = passes.read_context(total, self.rules.turns - boards.letters.shape[1])
        held = np.flatnonzero(attention.any(0))
        values, weighed = table.values.take(held, 0).T, attention.take(held, 1).T
        means = values @ weighed / total
        variances = np.abs(np.square(values) @ weighed / total - np.square(means))
        variances *= self.moments > 1
        scores = passes.second_pass(layers, table, means, variances, total).T @ table.values.T
        scores += passes.trust(layers, context, total)[:, None] * attention
        scores[played] = -np.inf
        counts = np.count_nonzero(weighed, 0)
        if self.moments > 2 and (few := (counts > 1) & (counts <= passes.FEW)).any():
            scores[few] = _revise(layers, table, scores[few], attention[few], context[:, few])
        return scores

    def play(
        self, models: Sequence[Model], games: Games, playable: Vocabulary, hard: bool
    ) -> list[Outcome]:
        if type(self).__module__ != __name__:  # the fast path knows nothing of a user's changes
            return super().play(models, games, playable, hard)
        return play_stacks(self, models, games, playable, hard)


class WithoutCovariance(Attention):
    """The second pass reads means and variances."""

    moments = 2


class WithoutVariance(Attention):
    """The second pass reads only means."""

    moments = 1


class OnePass(Attention):
    """The first pass's scores pick the guess."""

    moments = 0
    prior = (
        "Designed: one pass, weights that all letters and positions share, and tails that spell "
        "the first words. Evolved: every weight, and so what each colour means."
    )


def _attend(scores: Floats, is_answer: Flags) -> Floats:
    """A softmax over the answers, cut off and not yet divided by its total, in place."""
    scores[:, ~is_answer] = -np.inf
    scores -= scores.max(1, keepdims=True)
    within = scores > -passes.REACH
    np.exp(np.maximum(scores, -passes.REACH, out=scores), out=scores)
    scores *= within
    return scores


def _revise(
    layers: Layers, table: Table, scores: Floats, attention: Floats, context: Floats
) -> Floats:
    """Add `overlap` to scores (boards, words), on boards where few words hold attention."""
    board, word = np.divmod(np.flatnonzero(attention > 0), attention.shape[1])
    rank = np.arange(len(board)) - board.searchsorted(board)
    held = np.zeros((len(scores), 1, 1, rank.max() + 1), np.intp)
    weighed = np.zeros(held.shape, np.float32)
    held[board, 0, 0, rank], weighed[board, 0, 0, rank] = word, attention[board, word]
    shortlist, taken = passes.take_shortlist(scores)
    own = table.own.take(shortlist, 1).T[..., None]
    values = table.values.take(held * len(table.places) + own)  # (boards, shortlist, own, held)
    first, second, _ = passes.feature_pairs(len(table.own))
    sums = (values @ weighed.swapaxes(2, 3))[..., 0]
    products = ((values * weighed) @ values.swapaxes(2, 3))[..., first, second]
    gains = passes.overlap(layers, context, sums.T.copy(), products.T.copy(), attention.sum(1))
    passes.return_shortlist(scores, shortlist, taken + gains)
    return scores
