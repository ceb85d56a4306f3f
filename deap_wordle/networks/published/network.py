"""The published network, as a `Network`."""

from collections.abc import Sequence
from functools import cache
from types import MappingProxyType
from typing import Any

import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.game.letters import A_TO_Z
from deap_wordle.game.rules import Rules
from deap_wordle.game.words import Vocabulary
from deap_wordle.networks.published.layers import (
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
from deap_wordle.networks.published.play import Forward, play_stacks
from deap_wordle.networks.published.symmetric import Symmetric
from deap_wordle.networks.published.tied import Tied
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
    layers = staticmethod(split_layers)
    pack = staticmethod(to_sparse)

    def check_rules(self, rules: Rules) -> None:
        if (rules.length, rules.alphabet) != (WORD_LENGTH, A_TO_Z) or rules.turns > MAX_GUESSES:
            raise InputError(
                "the published network plays five letters from a to z in up to six turns, not "
                f"{rules.word_form} in {rules.turns}: use the preset attention, or the model "
                "general, or --turns 6"
            )

    def latents(self, weights: Weights, boards: Boards) -> Floats:
        return Forward(weights).board_latents(boards.letters, boards.codes)

    def spelled_tails(self, words: Vocabulary) -> Floats:
        """A code for the letter at each position: a designed prior that treats letters alike."""
        tails = np.zeros((len(words), TAIL), np.float32)
        tails[:, :SPELLING] = LETTER_CODES.take(words.letters, 0).reshape(-1, SPELLING)
        return tails

    def draw(self, rng: np.random.Generator) -> Floats:
        """He-normal weights and zero biases."""
        weights = np.zeros(WEIGHTS, np.float32)
        for weight, _bias in split_layers(weights).values():
            weight[:] = rng.standard_normal(weight.shape, np.float32) * (2 / len(weight)) ** 0.5
        return weights

    @property
    def names(self) -> Sequence[str]:
        return _names()

    def arrays(self, weights: Floats) -> dict[str, Floats]:
        return {
            f"{name}_{part}": view
            for name, layer in split_layers(weights).items()
            for part, view in layer._asdict().items()
        }

    def sketch(self, weights: Weights) -> Floats:
        weights = to_sparse(weights)  # so that either form gives the same last bits
        if not isinstance(weights, Sparse):
            return super().sketch(np.asarray(weights))
        signed = sketch_signs(WEIGHTS).take(weights.places) * weights.values
        return np.bincount(weights.places % SKETCH, signed, SKETCH).astype(np.float32)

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
