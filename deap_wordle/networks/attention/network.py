"""The attention network, and the versions of it that lack a part."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from types import MappingProxyType
from typing import Any

import numpy as np

from deap_wordle.errors import InputError, check_number
from deap_wordle.game.feedback import legal_words, tile_colours
from deap_wordle.game.words import Vocabulary, features
from deap_wordle.networks.attention.embeddings import Table, embed, spelled_table
from deap_wordle.networks.attention.passes import Passes, row_cases, row_evidence, tile_evidence
from deap_wordle.networks.attention.weights import MEANINGS, NAMES, split_layers
from deap_wordle.policy.advice import Board, read_rows, typed_boards
from deap_wordle.policy.games import Boards, Games, Outcome, slices
from deap_wordle.policy.model import Model
from deap_wordle.policy.network import Network
from deap_wordle.policy.trees import Level, grow_trees
from deap_wordle.typing import Doubles, Flags, Floats, Ints, Rng

_CELLS = 2**21  # boards times words in the trees at one time; it bounds the memory
_FINE = "row", "evidence", "gain_row"
_MODELS = 64  # whose trees grow together


class Attention(Network):
    """Reads the rows, attends to its own embeddings, and scores the words by what it finds there.

    The first pass turns each row into evidence for each word, and a softmax of the sum is the
    attention. The second reads the attended embeddings, and how a guess would split them.
    """

    size, names, several_boards = len(NAMES), NAMES, True
    #: `es` samples the row layer more finely than the rest: a small error there loses the answer.
    sample_scales = tuple(1 / 3 if name.startswith(_FINE) else 1.0 for name in NAMES)
    #: What each of `layers` does, in a sentence.
    meanings = MappingProxyType(MEANINGS)
    prior = (
        "Designed: two passes with attention between them, what each counts and measures, weights "
        "that all letters and positions share, tails that spell the words, and founders that tend "
        "to guess what they attend to. Evolved: every weight, and so what the colours mean, what "
        "to guess, and when to probe."
    )
    layers = staticmethod(split_layers)
    #: The highest moments that the second pass reads: 1 for means, 2 for variances too, and 3 for
    #: covariances and splits too. With 0, there is no second pass.
    moments = 3

    @property
    def latent_size(self) -> int:
        return self.rules.features

    def draw(self, rng: Rng) -> Doubles:
        """Standard normal, but for two weights.

        The evidence tile by tile starts off, as it would drown the row layer's. Trust starts high,
        or about one run in ten learns to attend to the words that do not fit, and to shun them.
        """
        weights = rng.standard_normal(len(NAMES))
        weights[NAMES.index("gain_tiles")] -= 24
        weights[NAMES.index("trust_bias")] += 2
        return weights

    def embeddings(self, model: Model) -> Floats:
        return embed(model.vocabulary, model.read_tails())

    def latents(self, weights: Floats, boards: Boards) -> Floats:
        """The evidence that each guess itself would lose without each of its own values.

        Injection makes tails of these. Play needs none, since the row layer is not linear.
        """
        latents = np.zeros((len(boards), self.latent_size))
        layers = split_layers(weights[None])
        letters = boards.letters.reshape(-1, self.rules.length)
        colours = boards.colours.reshape(letters.shape)
        (worth,) = row_evidence(layers, self.rules.length)
        starts, strides = row_cases(colours)
        whole = (starts + strides.sum(1))[:, None]
        added = tile_evidence(layers, letters, colours) + worth[whole] - worth[whole - strides]
        board = np.arange(len(boards)).repeat(boards.letters.shape[1])[:, None]
        np.add.at(latents, (board, features(letters, self.rules)), added.astype(np.float64))
        latents[:, 0] = 0  # where letters that the alphabet lacks were put
        return latents.astype(np.float32)

    @np.errstate(all="ignore")
    def scores(self, weights: Floats, boards: Boards, embeddings: Floats, played: Flags) -> Floats:
        """A game's boards share one shortlist, so its first board holds the scores of all."""
        passes = Passes(weights[None], Table(embeddings, self.rules), self.moments)
        games = np.arange(len(boards)) if boards.games is None else boards.games
        _, firsts, games = np.unique(games, return_index=True, return_inverse=True)
        left = self.rules.turns - boards.letters.shape[1]
        evidence = _evidence(passes, boards)
        scores = np.zeros(played.shape, np.float32)
        scores[firsts] = passes.scores(evidence, np.zeros_like(games), games, played[firsts], left)
        return scores

    @np.errstate(all="ignore")
    def play(
        self, models: Sequence[Model], games: Games, playable: Vocabulary, hard: bool
    ) -> list[Outcome]:
        if type(self).__module__ != __name__:  # a user's subclass may have other `scores`
            return super().play(models, games, playable, hard)
        words = models[0].vocabulary
        outcomes = []
        at_once = max(_CELLS // len(words) // self.rules.boards, 32)
        for _, group in groupby(models, lambda model: id(model.read_tails())):
            alike = list(group)
            tails = alike[0].read_tails()
            if np.array_equal(tails, self.shared_tails(words)):
                table = spelled_table(words)
            else:
                table = Table(embed(words, tails), self.rules)
            step = min(max(at_once // max(len(games.answers), 1), 1), _MODELS)
            for part in slices(len(alike), step):
                weights = np.array([model.read_weights() for model in alike[part]])
                player = _Player(Passes(weights, table, self.moments), words)
                outcomes += grow_trees(player.choose, len(weights), games, playable, hard, at_once)
        return outcomes


class WithoutCovariance(Attention):
    """The second pass reads means and variances."""

    moments = 2


class WithoutVariance(Attention):
    """The second pass reads only means."""

    moments = 1


class OnePass(Attention):
    """The first pass's evidence picks the guess."""

    moments = 0
    prior = (
        "Designed: one pass, weights that all letters and positions share, and tails that spell "
        "the words. Evolved: every weight, and so what the colours mean."
    )


def attention_over_words(model: Model, rows: Board = (), *, board: int = 0) -> dict[str, float]:
    """Each attended word's share of an attention model's attention, largest first.

    `rows` are as for `rank_guesses`. In a game of several boards, `board` picks one, from 0.

    >>> attention_over_words(load_model("general"), [("stare", "GGG-G")])  # doctest: +SKIP
    {'stage': 0.25, 'state': 0.25, 'stake': 0.25, 'stale': 0.25}
    """
    if not isinstance(model.network, Attention):
        raise InputError(f"the network {model.network.name} has no attention")
    check_number("board", board, 0, model.rules.boards - 1)
    typed = read_rows(model.vocabulary, rows, model.rules.boards)
    if (typed.codes[:, board] < 0).any():
        raise InputError(f"board {board} is solved")
    passes = Passes(model.weights[None], Table(model.embeddings(), model.rules), 0)
    shown = typed_boards(model, typed._replace(codes=typed.codes[:, [board]]))
    attention = passes.attend(_evidence(passes, shown))
    shares = attention.toarray()[0] / attention.sum()
    order = np.argsort(-shares, kind="stable")[: attention.nnz]
    return {model.words[word]: float(shares[word]) for word in order}


def _evidence(passes: Passes, boards: Boards) -> Floats:
    """One model's evidence (boards, words), from all the rows."""
    evidence = np.zeros((len(boards), len(passes.table.values)), np.float32)
    owners = np.zeros(len(boards), np.intp)
    for turn in range(boards.letters.shape[1]):
        passes.add_row(evidence, owners, boards.letters[:, turn], boards.colours[:, turn])
    return evidence


@dataclass
class _Player:
    """Chooses as `scores` would, for several models, and reads each row only once."""

    passes: Passes
    words: Vocabulary
    #: The last level's evidence (boards, words), and where each node's boards are in it.
    evidence: Any = None
    places: Any = None

    def choose(self, level: Level) -> Ints:
        """The guess (nodes,) at each node."""
        rules = self.words.rules
        known = len(self.words)
        nodes, boards = np.nonzero(level.unsolved)
        owners = level.starts.searchsorted(nodes, "right") - 1
        if level.turn:
            self.evidence = self.evidence.take(self.places[level.parents[nodes], boards], 0)
            codes = level.codes[:, -1].reshape(level.unsolved.shape)[nodes, boards]
            letters = level.playable.letters[level.played[nodes, -1]]
            self.passes.add_row(self.evidence, owners, letters, tile_colours(codes, rules.length))
        else:
            self.evidence = np.zeros((len(nodes), known), np.float32)
        self.places = level.unsolved.cumsum().reshape(level.unsolved.shape) - 1
        node, turn = np.nonzero(level.played < known)  # a forced guess may be unknown
        played = node, level.played[node, turn]
        scores = self.passes.scores(self.evidence, owners, nodes, played, rules.turns - level.turn)
        if level.demanded is not None:
            scores[~legal_words(self.words, level.demanded)] = -np.inf
        return scores.argmax(1)  # type: ignore[no-any-return]
