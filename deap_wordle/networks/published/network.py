"""The published network, as a `Network`."""

from collections.abc import Sequence
from functools import cache, lru_cache
from types import MappingProxyType
from typing import Any

import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.game.letters import A_TO_Z
from deap_wordle.game.rules import Rules
from deap_wordle.game.words import Ints, Vocabulary
from deap_wordle.networks.published.encodings.symmetric import Symmetric
from deap_wordle.networks.published.encodings.tied import Tied
from deap_wordle.networks.published.forward import Forward
from deap_wordle.networks.published.layers import (
    LAYERS,
    MAX_GUESSES,
    TAIL,
    WEIGHTS,
    WORD_LENGTH,
    Layer,
    split_layers,
)
from deap_wordle.networks.published.penalty import Penalised
from deap_wordle.networks.published.play import play_stacks
from deap_wordle.networks.published.sparse import Pattern, Sparse, to_sparse
from deap_wordle.networks.published.spelling import spelled_tails
from deap_wordle.policy.games import Boards
from deap_wordle.policy.network import SKETCH, Floats, Network, Weights, sketch_signs


class Published(Network):
    """A shared encoder for each turn, a trunk and a head: 150,272 weights, and tails of 38."""

    size = WEIGHTS
    tail_size = TAIL
    scale = 0.02  # the published mutation's deviation
    flags_guess_only = True
    encodings = MappingProxyType({"tied": Tied, "symmetric": Symmetric})

    play = staticmethod(play_stacks)

    def check_rules(self, rules: Rules) -> None:
        if (rules.length, rules.alphabet) != (WORD_LENGTH, A_TO_Z) or rules.turns > MAX_GUESSES:
            raise InputError(
                "the published network plays five letters from a to z in up to six turns, not "
                f"{rules.word_form} in {rules.turns}: use the preset attention, or the model "
                "general"
            )

    def latents(self, weights: Weights, boards: Boards) -> Floats:
        return Forward(weights).board_latents(boards.letters, boards.codes)

    def spelled_tails(self, words: Vocabulary) -> Floats:
        return spelled_tails(words.letters)

    def draw(self, rng: np.random.Generator) -> Floats:
        """He-normal weights and zero biases."""
        weights = np.zeros(WEIGHTS, np.float32)
        for weight, _bias in split_layers(weights).values():
            weight[:] = rng.standard_normal(weight.shape, np.float32) * (2 / len(weight)) ** 0.5
        return weights

    @property
    def names(self) -> Sequence[str]:
        return _names()

    def layers(self, weights: Floats) -> dict[str, Layer]:
        return split_layers(weights)

    def arrays(self, weights: Floats) -> dict[str, Floats]:
        return {
            f"{name}_{part}": view
            for name, layer in split_layers(weights).items()
            for part, view in layer._asdict().items()
        }

    def pack(self, weights: Floats, places: Ints | None = None) -> Weights:
        if places is None:
            return to_sparse(weights)
        return Sparse(Pattern.of(places), weights[places])

    def sketch(self, weights: Weights) -> Floats:
        # Packed first, or reading `model.weights` would change the last bits.
        if isinstance(weights := to_sparse(weights), Sparse):
            columns, signs = _signs_at(weights.pattern)
            return np.bincount(columns, signs * weights.values, SKETCH).astype(np.float32)
        return super().sketch(np.asarray(weights))

    def with_penalty(self, encoding: Any) -> Any:
        return Penalised(encoding)


@cache
def _names() -> tuple[str, ...]:
    return tuple(
        f"{name}_weight_{row}_{unit}" if row < inputs else f"{name}_bias_{unit}"
        for name, (inputs, outputs) in LAYERS.items()
        for row in range(inputs + 1)
        for unit in range(outputs)
    )


@lru_cache(maxsize=16)
def _signs_at(pattern: Pattern) -> tuple[Ints, Floats]:
    return pattern.places % SKETCH, sketch_signs(WEIGHTS).take(pattern.places)
