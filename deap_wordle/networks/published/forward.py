"""The published network's forward pass, for several models at once.

Values have shape (units, models, boards). A layer is one matrix for all the models, with their
biases as the weights of a last input of 1. It is sparse if most of its weights are zero, as they
are in a designed encoding.
"""

from collections.abc import Sequence
from copy import copy
from functools import lru_cache
from typing import Any

import numpy as np
import scipy  # which loads `sparse` on first use: it is slow to load

from deap_wordle.networks.published.layers import (
    ENCODED,
    LAYERS,
    SPANS,
    Sparse,
    turn_inputs,
)
from deap_wordle.policy.games import Boards
from deap_wordle.typing import Floats, Ints


class Forward:
    """Some models' packed weights, all arrays or all of one pattern, made ready to play.

    A board's *state* is the trunk's first sum. A turn not yet played adds nothing to it, so the
    state after a guess is the state before it plus that one turn's part.
    """

    def __init__(self, weights: Sequence[Any]) -> None:
        values = np.array([getattr(one, "values", one) for one in weights])
        if isinstance(weights[0], Sparse):
            values = np.insert(values, 0, 0, 1)
            layers = [_filled(one, values) for one in _layout(weights[0].pattern, len(weights))]
        else:
            layers = _matrices(values)
        bias = layers.pop(-3)
        self._hidden, self._encoded, *self._turns, self._second, self._head = layers
        #: Whether a board's latent has the same bits beside any others. BLAS does not see to that.
        self.is_exact = all(layer.ndim == 2 for layer in layers)
        #: The state of an empty board: shape (units, models, 1).
        self.start = _times(bias, np.ones((1, len(weights), 1), np.float32))

    def turn_part(self, turn: int, letters: Ints, codes: Ints) -> Any:
        """What guesses (models, boards, 5) with these codes add to the state, from turn 0."""
        hidden = _times(self._hidden, turn_inputs(letters, codes))
        return _times(self._turns[turn], _after_relu(self._encoded, hidden))

    def latents(self, states: Floats) -> Floats:
        """The latents (64, models, boards) of some states."""
        return _after_relu(self._head, _after_relu(self._second, states))  # type: ignore[no-any-return]

    def board_latents(self, boards: Boards) -> Floats:
        """One model's latents (boards, 64)."""
        states = self.start.repeat(len(boards), 2)
        for turn in range(boards.letters.shape[1]):
            states += self.turn_part(
                turn, boards.letters[None, :, turn], boards.codes[None, :, turn]
            )
        return self.latents(states)[:, 0].T


def _after_relu(layer: Any, sums: Floats) -> Any:
    inputs = np.empty((len(sums) + 1, *sums.shape[1:]), np.float32)
    inputs[-1] = 1
    np.maximum(sums, np.zeros_like(inputs[0]), out=inputs[:-1])  # a scalar is slower
    return _times(layer, inputs)


def _times(layer: Any, inputs: Floats) -> Any:
    models, boards = inputs.shape[1:]
    if layer.ndim == 2:
        sums = layer @ inputs.reshape(layer.shape[1], boards)
        return sums.reshape(len(sums) // models, models, boards)
    sums = np.empty((layer.shape[1], models, boards), np.float32)
    np.matmul(layer, inputs.swapaxes(0, 1), out=sums.swapaxes(0, 1))
    return sums


def _matrices(weights: Any) -> list[Any]:
    """The layers (..., outputs, inputs) in weights (..., 150272).

    The trunk's first comes in six parts: one for each turn, and its biases.
    """
    layers = [
        weights[..., SPANS[name]].reshape(*weights.shape[:-1], -1, outputs).mT
        for name, (_, outputs) in LAYERS.items()
    ]
    layers[2:3] = np.split(layers[2], range(ENCODED, layers[2].shape[-1], ENCODED), -1)
    return layers


def _filled(numbers: Any, values: Floats) -> Any:
    """A layer of `_layout`, with the models' values (models, any) in it."""
    if isinstance(numbers, np.ndarray):
        return values.take(numbers, 1)
    layer = copy(numbers)  # the constructor's checks would take longer than the rest
    layer.data = values.take(numbers.data)
    return layer


@lru_cache(maxsize=32)
def _layout(pattern: bytes, models: int) -> list[Any]:
    """Each layer, with its weights' places among the values, which follow a zero.

    Trunk units that feed nothing are left out. They are over half of a `tuned` genome's.
    """
    count = len(np.frombuffer(pattern, np.intp))
    numbers = np.asarray(Sparse(pattern, np.arange(1, count + 1, dtype=np.float32)), np.intp)
    hidden, encoded, *first, second, head = _matrices(numbers)
    late = np.flatnonzero(head[:, :-1].any(0))
    early = np.flatnonzero(second[late, :-1].any(0))
    trunk = [*(part[early] for part in first), second[late][:, [*early, -1]], head[:, [*late, -1]]]
    layout = []
    for layer in hidden, encoded, *trunk:
        if np.count_nonzero(layer) < layer.size / 5:
            layer = scipy.sparse.kron(layer, scipy.sparse.eye_array(models), "csr").astype(np.intp)
            layer.data += (count + 1) * (layer.indices % models)
        layout.append(layer)
    return layout
