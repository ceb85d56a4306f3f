"""The published network as a `Network`: its shape, and its play for several models."""

from collections.abc import Sequence
from functools import cached_property
from itertools import groupby, pairwise
from types import MappingProxyType
from typing import Any

import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.game.feedback import legal_words
from deap_wordle.game.letters import A_TO_Z
from deap_wordle.game.rules import Rules
from deap_wordle.game.words import Vocabulary
from deap_wordle.networks.published.forward import Forward
from deap_wordle.networks.published.layers import (
    LATENT,
    LAYERS,
    LETTER_CODES,
    MAX_GUESSES,
    SPELLING,
    TAIL,
    WEIGHTS,
    WORD_LENGTH,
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
_MODELS = 32  # in a stack, which holds a copy of their weights


def play_stacks(
    models: Sequence[Model], games: Games, playable: Vocabulary, hard: bool
) -> list[Outcome]:
    """Each model's outcome. They know the same words, and `playable` adds any that are forced.

    A stack shares the trees' bookkeeping, and one product with any embeddings that are shared. That
    moves last bits, which decide no guess: see `_Stack._best_words`.
    """
    size = max(min(GAMES // max(len(games.answers), 1), _STACK // len(playable), _MODELS), 1)
    pairs = [(model, to_sparse(model.weights)) for model in models]
    outcomes = []
    for part in slices(len(pairs), size):
        for _, alike in groupby(pairs[part], lambda pair: getattr(pair[1], "pattern", None)):
            stack, weights = zip(*alike, strict=True)
            outcomes += grow_trees(_Stack(stack, weights).choose, len(stack), games, playable, hard)
    return outcomes


class _Stack:
    """Some models, and the states (units, models * boards) of their trees' newest level."""

    _states: Floats
    #: Where each of that level's nodes is among those models and boards.
    _places: Ints

    def __init__(self, models: Sequence[Model], weights: Any) -> None:
        self._words = models[0].vocabulary
        self._forward = Forward(weights)
        self._weights = weights
        self._embeddings: list[Floats] = []  # a strategy's candidates share theirs
        for _, (first, *rest) in groupby(models, lambda one: (id(one.tails), one.traits)):
            self._embeddings += [first.embeddings()] * (1 + len(rest))
        self._owners = np.array(list(map(id, self._embeddings)))

    def choose(self, level: Level) -> Ints:
        """The guess (nodes,) at each node: the first best word that is not masked."""
        forward = self._forward
        counts = np.diff(level.starts)
        models = np.arange(len(counts)).repeat(counts)
        width = counts.max()
        states = forward.start
        if level.turn:
            # Each model gets as many boards as the one with most, and its spare ones are ignored.
            nodes = level.starts[:-1, None] + np.arange(width)
            nodes = nodes.clip(max=len(models) - 1)
            letters = level.playable.letters.take(level.played[nodes, -1], 0)
            states = forward.turn_part(level.turn - 1, letters, level.codes[nodes, -1])
            states += self._states.take(self._places[level.parents[nodes]], 1)
        self._states = states.reshape(len(states), len(counts) * width)
        self._places = np.arange(len(models)) + models * width - level.starts[models]
        latents = forward.latents(states).reshape(LATENT, -1).take(self._places, 1).T
        parts = slices(len(latents), max(_CELLS // len(self._words), 32))
        return np.concatenate([self._best_words(latents[p], models[p], level, p) for p in parts])

    def _best_words(self, latents: Floats, models: Ints, level: Level, nodes: slice) -> Ints:
        """The guesses (n,) at some nodes, given their latents (n, 64) and their models (n,)."""
        rows = np.arange(len(latents))
        known = len(self._words)
        used = LATENT - np.flip(latents.any(0)).argmax()  # `tuned` leaves the last values at zero
        scores = np.empty((len(rows), len(level.playable)), np.float32)
        changes = np.diff(self._owners[models], prepend=0, append=0)
        for start, stop in pairwise(np.flatnonzero(changes).tolist()):
            embeddings = self._embeddings[models[start]][:used]
            np.matmul(latents[start:stop, :used], embeddings, out=scores[start:stop, :known])
        scores[rows[:, None], level.played[nodes]] = scores[:, known:] = -np.inf
        if level.demanded is not None:
            scores[:, :known][~legal_words(self._words, level.demanded[nodes])] = -np.inf
        best: Ints = scores.argmax(1)
        top = scores[rows, best]
        scores[rows, best] = -np.inf
        # Last bits depend on the other boards in a dense product, so a near tie is decided again
        # for its board alone, as `Network.scores` would. Thus a game is the same in any batch.
        bar = top - _CLOSE * np.abs(latents).max(1)
        for row in np.flatnonzero(scores[rows, scores.argmax(1)] > bar):
            scores[row, best[row]] = top[row]
            close = np.flatnonzero(scores[row] > bar[row])
            alone = latents[row]
            if not self._forward.is_exact:
                forward = Forward([self._weights[models[row]]])
                (alone,) = forward.board_latents(level.boards([nodes.start + row]))
            embeddings = self._embeddings[models[row]][:, close].astype(np.float64)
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
    with_penalty = staticmethod(Penalised)  # type: ignore[assignment]

    def check_rules(self, rules: Rules) -> None:
        if (rules.length, rules.alphabet) != (WORD_LENGTH, A_TO_Z) or rules.turns > MAX_GUESSES:
            raise InputError(
                "the published network plays five letters from a to z in up to six turns, not "
                f"{rules.word_form} in {rules.turns}: use the preset attention, or the model "
                "general, or --turns 6"
            )

    def latents(self, weights: Any, boards: Boards) -> Floats:
        return Forward([to_sparse(weights)]).board_latents(boards)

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
