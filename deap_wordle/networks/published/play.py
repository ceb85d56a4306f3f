"""Playing the network: its forward pass, several models at once, and a fixed set of games."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from deap_wordle.game.hard import legal_words
from deap_wordle.game.words import Ints, Vocabulary
from deap_wordle.networks.published.layers import (
    COLOUR_ROWS,
    ENCODED,
    LATENT,
    TILE_STARTS,
    Layer,
    Sparse,
    split_layers,
    to_sparse,
)
from deap_wordle.policy.games import Games, Outcome, deal_games, join_games, random_starts
from deap_wordle.policy.model import Model
from deap_wordle.policy.network import Floats, Weights
from deap_wordle.policy.play import play
from deap_wordle.policy.trees import GAMES, Level, grow_trees

_STACK = 80_000  # words, over all the models of a stack; it bounds the memory
_CELLS = 2**19  # scores at a time, so that they stay in cache
_CLOSE = 1e-4  # a lead under this share of a latent's largest value may be due to rounding
_COLOUR_INPUTS = np.flatnonzero(COLOUR_ROWS.any(0))
_COLOUR_FLAGS = COLOUR_ROWS[:, _COLOUR_INPUTS]
_LOSS_COST = 40  # in a validation, in guesses
_OWN_OPENER_WEIGHT = 4  # it is how a model is mostly played


class Forward:
    """A model's weights, made ready to play.

    A board's *state* is the trunk's first sum. A turn not yet played adds nothing to it, so the
    state after a guess is the state before it plus that one turn's part.
    """

    def __init__(self, weights: Weights) -> None:
        weights = to_sparse(weights)
        if isinstance(weights, Sparse):
            first, *later = _layout(weights.pattern)
            layers = [_live_layer(*places, weights.values) for places in later]
            hidden_values = weights.values[: len(first[1])].tobytes()
            self._by_letter, self._by_colours = _shared_sums(weights.pattern, hidden_values)
        else:
            hidden, *layers = split_layers(np.asarray(weights)).values()
            self._by_letter, self._by_colours = _sums(hidden)
        self._encoded, self._first, self._second, self._head = layers
        #: The state of an empty board: shape (1, units).
        self.start: Floats = self._first.bias[None]

    def turn_part(self, turn: int, letters: Ints, codes: Ints) -> Floats:
        """What guesses (n, 5) with colours (n,) add to the state, from turn 0: (n, units)."""
        # The inputs are one-hot, so their product with the weights is a sum of rows.
        sums = self._by_letter.take((letters + TILE_STARTS).T, 0).sum(0)
        sums += self._by_colours.take(codes, 0)
        weight = self._first.weight[ENCODED * turn : ENCODED * (turn + 1)]
        return _after_relu(sums, self._encoded) @ weight

    def latents(self, states: Floats) -> Floats:
        """The latents (n, 64) of states (n, units)."""
        return _after_relu(_after_relu(states, self._second), self._head)

    def board_latents(self, letters: Ints, codes: Ints) -> Floats:
        """The latents (n, 64) of boards given as letters (n, turns, 5) and codes (n, turns)."""
        states = self.start.repeat(len(letters), 0)
        for turn in range(letters.shape[1]):
            states += self.turn_part(turn, letters[:, turn], codes[:, turn])
        return self.latents(states)


def _after_relu(rows: Floats, layer: Layer) -> Floats:
    zeros = np.zeros(rows.shape[1], np.float32)  # quicker than a scalar
    sums = np.maximum(rows, zeros) @ layer.weight
    sums += layer.bias
    return sums


def _sums(hidden: Layer) -> tuple[Floats, Floats]:
    """What each input (145, 128) and each colour code (243, 128) adds to the first layer's sums."""
    return hidden.weight, _COLOUR_FLAGS @ hidden.weight[_COLOUR_INPUTS] + hidden.bias


@lru_cache(maxsize=6)  # A designed encoding has few first layers, which then stay in cache.
def _shared_sums(pattern: bytes, values: bytes) -> tuple[Floats, Floats]:
    return _sums(_live_layer(*_layout(pattern)[0], np.frombuffer(values, np.float32)))


def _live_layer(shape: tuple[int, ...], targets: Ints, sources: Ints, values: Floats) -> Layer:
    block = np.zeros(shape, np.float32)
    block.ravel()[targets] = values.take(sources)
    return Layer(block[:-1], block[-1])


@lru_cache(maxsize=4)
def _layout(pattern: bytes) -> list[tuple[tuple[int, ...], Ints, Ints]]:
    """For each layer with its biases: its shape, where it has values, and which those are.

    Trunk units that feed nothing are left out. They are over half of a `tuned` genome's.
    """
    count = len(np.frombuffer(pattern, np.intp))
    numbers = np.asarray(Sparse(pattern, np.arange(1, count + 1, dtype=np.float32)))
    blocks = [np.vstack(layer).astype(np.intp) for layer in split_layers(numbers).values()]
    for later in 4, 3:
        live = np.flatnonzero(blocks[later][:-1].any(1))
        blocks[later], blocks[later - 1] = blocks[later][[*live, -1]], blocks[later - 1][:, live]
    return [(block.shape, np.flatnonzero(block), block[block > 0] - 1) for block in blocks]


def play_stacks(
    models: Sequence[Model], games: Games, playable: Vocabulary, hard: bool
) -> list[Outcome]:
    """Each model's outcome. They know the same words, and `playable` adds any that are forced.

    A stack shares the trees' bookkeeping, and one product with any embeddings that are shared. That
    moves last bits, which decide no guess: see `_Stack._best_words`.
    """
    size = max(min(GAMES // max(len(games.answers), 1), _STACK // len(playable)), 1)
    outcomes = []
    for first in range(0, len(models), size):
        stack = models[first : first + size]
        outcomes += grow_trees(_Stack(stack).choose, len(stack), games, playable, hard)
    return outcomes


class _Stack:
    """Some models, and the states (nodes, units) of the newest level of each one's tree."""

    def __init__(self, models: Sequence[Model]) -> None:
        self._words = models[0].vocabulary
        self._forwards = [Forward(model.read_weights()) for model in models]
        self._states = [forward.start for forward in self._forwards]
        self._starts = np.arange(len(models) + 1)
        # For each model, the first with the same embeddings: a strategy's candidates share theirs.
        firsts: dict[tuple[int, float], int] = {}
        keys = [(id(model.tails), model.traits.absent_letter) for model in models]
        self._owners = np.array([firsts.setdefault(key, i) for i, key in enumerate(keys)])
        self._embeddings = {i: models[i].embeddings() for i in firsts.values()}

    def choose(self, level: Level) -> Ints:
        """The guess (nodes,) at each node: the first best word that is not masked."""
        before, self._starts = self._starts, level.starts
        letters = level.playable.letters.take(level.played[:, -1:].ravel(), 0)
        latents = np.empty((len(level.played), LATENT), np.float32)
        for number, (start, stop) in enumerate(pairwise(level.starts.tolist())):
            forward, own = self._forwards[number], slice(start, stop)
            states = forward.start
            if level.turn:
                states = forward.turn_part(level.turn - 1, letters[own], level.codes[own, -1])
                states += self._states[number].take(level.parents[own] - before[number], 0)
            self._states[number], latents[own] = states, forward.latents(states)
        models = np.arange(len(self._forwards)).repeat(np.diff(level.starts))
        step = max(_CELLS // len(self._words), 32)
        parts = (slice(start, start + step) for start in range(0, len(latents), step))
        return np.concatenate([self._best_words(latents[p], models[p], level, p) for p in parts])

    def _best_words(self, latents: Floats, models: Ints, level: Level, nodes: slice) -> Ints:
        """The guesses (n,) at some nodes, given their latents (n, 64) and their models (n,)."""
        owners, rows, known = self._owners[models], np.arange(len(latents)), len(self._words)
        width = len(level.playable) + -len(level.playable) % 16  # in whole cache lines
        scores = np.empty((len(rows), width), np.float32)
        for start, stop in pairwise(np.diff(owners, prepend=-1, append=-1).nonzero()[0].tolist()):
            embeddings = self._embeddings[owners[start]]
            np.matmul(latents[start:stop], embeddings, out=scores[start:stop, :known])
        scores[rows[:, None], level.played[nodes]] = scores[:, known:] = -np.inf
        if level.demanded is not None:
            scores[:, :known][~legal_words(self._words, level.demanded[nodes])] = -np.inf
        best: Ints = scores.argmax(1)
        top = scores[rows, best]
        scores[rows, best] = -np.inf
        # Last bits depend on the other boards in a product, so a near tie is decided again for its
        # board alone, as `Network.scores` would. Thus a game is the same in any batch.
        bar = top - _CLOSE * np.abs(latents).max(1)
        for row in np.flatnonzero(scores[rows, scores.argmax(1)] > bar):
            scores[row, best[row]] = top[row]
            close, board = np.flatnonzero(scores[row] > bar[row]), level.boards([nodes.start + row])
            alone = self._forwards[models[row]].board_latents(board.letters, board.codes)[0]
            embeddings = self._embeddings[owners[row]][:, close].astype(np.float64)
            best[row] = close[(alone @ embeddings).astype(np.float32).argmax()]
        return best


class Validation:
    """Games after 0, 1 and 2 random guesses, so that memorising one tree does not pass.

    Up to `most` answers are played with the own opener, and half as many in each other way. A
    game counts by its answer's `odds` (words,).
    """

    def __init__(
        self,
        model: Model,
        most: int,
        rng: np.random.Generator,
        *,
        hard: bool,
        odds: NDArray[np.float64] | None = None,
    ) -> None:
        answers = rng.permutation(model.answers)[:most]
        batches = [
            random_starts(model.vocabulary, some, turns, rng, hard=hard)
            for turns, some in enumerate([answers, *[answers[: most // 2]] * 2])
        ]
        self._games, self._hard = deal_games(join_games(*batches), model.vocabulary, rng), hard
        self._weights = np.ones(len(self._games.answers))
        self._weights[: len(answers)] = _OWN_OPENER_WEIGHT
        if odds is not None:
            self._weights *= odds[self._games.answers]

    def cost(self, model: Model) -> float:
        """The guesses that a model with the same words takes, a loss counting heavily."""
        turns = play(model, self._games, hard=self._hard).turns
        return float(self._weights @ np.where(turns == model.rules.loss, _LOSS_COST, turns))
