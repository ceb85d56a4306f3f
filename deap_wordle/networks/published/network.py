"""The published network as a `Network`: its forward pass, and its play for several models."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from types import MappingProxyType
from typing import Any

import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.game.feedback import legal_words
from deap_wordle.game.letters import A_TO_Z
from deap_wordle.game.rules import Rules
from deap_wordle.game.words import Vocabulary
from deap_wordle.networks.published.layers import (
    COLOUR_ROWS,
    ENCODED,
    LATENT,
    LAYERS,
    LETTER_CODES,
    MAX_GUESSES,
    SPELLING,
    TAIL,
    TILE_STARTS,
    WEIGHTS,
    WORD_LENGTH,
    Layer,
    Sparse,
    split_layers,
    to_sparse,
)
from deap_wordle.networks.published.penalty import Penalised
from deap_wordle.networks.published.symmetric import Symmetric
from deap_wordle.networks.published.tied import Tied
from deap_wordle.policy.games import Boards, Games, Outcome, slices
from deap_wordle.policy.model import Model
from deap_wordle.policy.network import SKETCH, Network, sketch_signs
from deap_wordle.policy.trees import GAMES, Level, grow_trees
from deap_wordle.typing import Floats, Ints, Rng

_STACK = 80_000  # words, over all the models of a stack; it bounds the memory
_CELLS = 2**20  # scores at a time, so that they stay in cache
_CLOSE = 1e-4  # a lead under this share of a latent's largest value may be due to rounding
_COLOUR_INPUTS = np.flatnonzero(COLOUR_ROWS.any(0))
_COLOUR_FLAGS = COLOUR_ROWS[:, _COLOUR_INPUTS]


class Forward:
    """A model's weights, made ready to play.

    A board's *state* is the trunk's first sum. A turn not yet played adds nothing to it, so the
    state after a guess is the state before it plus that one turn's part.
    """

    def __init__(self, weights: Any) -> None:
        weights = to_sparse(weights)
        if isinstance(weights, Sparse):
            first, *later = _layout(weights.pattern)
            layers = [_live_layer(*places, weights.values) for places in later]
            hidden_values = weights.values[: len(first[1])].tobytes()
            self._by_letter, self._by_colours = _shared_sums(weights.pattern, hidden_values)
        else:
            hidden, *layers = split_layers(weights).values()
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
    for part in slices(len(models), size):
        stack = models[part]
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
        before = self._starts
        self._starts = level.starts
        letters = level.playable.letters.take(level.played[:, -1:].ravel(), 0)
        latents = np.empty((len(level.played), LATENT), np.float32)
        for number, (start, stop) in enumerate(pairwise(level.starts.tolist())):
            forward = self._forwards[number]
            own = slice(start, stop)
            states = forward.start
            if level.turn:
                states = forward.turn_part(level.turn - 1, letters[own], level.codes[own, -1])
                states += self._states[number].take(level.parents[own] - before[number], 0)
            self._states[number] = states
            latents[own] = forward.latents(states)
        models = np.arange(len(self._forwards)).repeat(np.diff(level.starts))
        parts = slices(len(latents), max(_CELLS // len(self._words), 32))
        return np.concatenate([self._best_words(latents[p], models[p], level, p) for p in parts])

    def _best_words(self, latents: Floats, models: Ints, level: Level, nodes: slice) -> Ints:
        """The guesses (n,) at some nodes, given their latents (n, 64) and their models (n,)."""
        owners, rows, known = self._owners[models], np.arange(len(latents)), len(self._words)
        used = LATENT - np.flip(latents.any(0)).argmax()  # `tuned` leaves the last values at zero
        width = len(level.playable) + -len(level.playable) % 16  # in whole cache lines
        scores = np.empty((len(rows), width), np.float32)
        for start, stop in pairwise(np.diff(owners, prepend=-1, append=-1).nonzero()[0].tolist()):
            embeddings = self._embeddings[owners[start]][:used]
            np.matmul(latents[start:stop, :used], embeddings, out=scores[start:stop, :known])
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
            close = np.flatnonzero(scores[row] > bar[row])
            board = level.boards([nodes.start + row])
            alone = self._forwards[models[row]].board_latents(board.letters, board.codes)[0]
            embeddings = self._embeddings[owners[row]][:, close].astype(np.float64)
            best[row] = close[(alone @ embeddings).astype(np.float32).argmax()]
        return best


class Published(Network):
    """A shared encoder for each turn, a trunk and a head: 150,272 weights, and tails of 38."""

    size = WEIGHTS
    tail_size = TAIL
    scale = 0.02  # the published mutation's deviation
    flags_guess_only = True
    encodings = MappingProxyType({"tied": Tied, "symmetric": Symmetric})

    play = staticmethod(play_stacks)
    layers = staticmethod(split_layers)
    pack = staticmethod(to_sparse)

    def check_rules(self, rules: Rules) -> None:
        if (rules.length, rules.alphabet) != (WORD_LENGTH, A_TO_Z) or rules.turns > MAX_GUESSES:
            raise InputError(
                "the published network plays five letters from a to z in up to six turns, not "
                f"{rules.word_form} in {rules.turns}: use the preset attention, or the model "
                "general, or --turns 6"
            )

    def latents(self, weights: Any, boards: Boards) -> Floats:
        return Forward(weights).board_latents(boards.letters, boards.codes)

    def spelled_tails(self, words: Vocabulary) -> Floats:
        """A code for the letter at each position: a designed prior that treats letters alike."""
        tails = np.zeros((len(words), TAIL), np.float32)
        tails[:, :SPELLING] = LETTER_CODES.take(words.letters, 0).reshape(-1, SPELLING)
        return tails

    def draw(self, rng: Rng) -> Floats:
        """He-normal weights and zero biases."""
        weights = np.zeros(WEIGHTS, np.float32)
        for weight, _bias in split_layers(weights).values():
            weight[:] = rng.standard_normal(weight.shape, np.float32) * (2 / len(weight)) ** 0.5
        return weights

    @cached_property
    def names(self) -> Sequence[str]:
        return tuple(
            f"{name}_weight_{row}_{unit}" if row < inputs else f"{name}_bias_{unit}"
            for name, (inputs, outputs) in LAYERS.items()
            for row in range(inputs + 1)
            for unit in range(outputs)
        )

    def arrays(self, weights: Floats) -> dict[str, Floats]:
        return {
            f"{name}_{part}": view
            for name, layer in split_layers(weights).items()
            for part, view in layer._asdict().items()
        }

    def sketch(self, weights: Any) -> Floats:
        weights = to_sparse(weights)  # so that either form gives the same last bits
        if not isinstance(weights, Sparse):
            return super().sketch(weights)
        # `SKETCH` is a power of two, and `%` is slow.
        signed = sketch_signs(WEIGHTS).take(weights.places) * weights.values
        return np.bincount(weights.places & SKETCH - 1, signed, SKETCH).astype(np.float32)

    def with_penalty(self, encoding: Any) -> Any:
        return Penalised(encoding)
