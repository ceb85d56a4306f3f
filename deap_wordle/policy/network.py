"""The network's shape and its forward pass."""

from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deap_wordle.game.feedback import COLOURS, MAX_GUESSES
from deap_wordle.game.words import ALPHABET, WORD_LENGTH, Ints

Floats = NDArray[np.float32]

TILE = ALPHABET + 3  # one position's inputs: a letter, then a colour
TURN = WORD_LENGTH * TILE
TURNS_SEEN = MAX_GUESSES - 1
ENCODED = 64
LATENT = 64
TAIL = LATENT - ALPHABET

#: Each layer's inputs and outputs.
LAYERS = {
    "encoder_hidden": (TURN, 128),
    "encoder_output": (128, ENCODED),
    "trunk_first": (TURNS_SEEN * ENCODED, 256),
    "trunk_second": (256, 128),
    "head": (128, LATENT),
}


class Layer(NamedTuple):
    """A weight matrix of shape (inputs, outputs) and a bias of shape (outputs,)."""

    weight: Floats
    bias: Floats


def _spans() -> dict[str, slice]:
    spans, start = {}, 0
    for name, shape in LAYERS.items():
        spans[name] = slice(start, start := start + prod(shape) + shape[1])
    return spans


#: Where each layer, its weights and then its biases, lies in the flat vector.
SPANS = _spans()
WEIGHTS = SPANS["head"].stop


def split_layers(weights: Floats) -> dict[str, Layer]:
    """Views, by name, of the layers in a flat vector of shape (150272,)."""
    layers = {}
    for name, (inputs, outputs) in LAYERS.items():
        block = weights[SPANS[name]].reshape(inputs + 1, outputs)
        layers[name] = Layer(block[:-1], block[-1])
    return layers


_TILE_STARTS = TILE * np.arange(WORD_LENGTH)
_COLOUR_ROWS = np.zeros((len(COLOURS), TURN), np.float32)
np.put_along_axis(_COLOUR_ROWS, _TILE_STARTS + ALPHABET + COLOURS, 1, axis=1)
_COLOUR_INPUTS = np.flatnonzero(_COLOUR_ROWS.any(0))


def turn_inputs(letters: Ints, codes: Ints) -> Floats:
    """The inputs (turns, 145) for guesses' letters (turns, 5) and colour codes (turns,)."""
    rows = _COLOUR_ROWS.take(codes, 0)
    rows.put(letters + _TILE_STARTS + np.arange(0, rows.size, TURN)[:, None], 1)
    return rows


def _affine(rows: Floats, layer: Layer) -> Floats:
    out = rows @ layer.weight
    out += layer.bias
    return out


def _relu(rows: Floats, *, in_place: bool = True) -> Floats:
    # An array of zeros takes NumPy's vector loop, which a scalar does not.
    return np.maximum(rows, np.zeros(rows.shape[-1], np.float32), out=rows if in_place else None)


class Network:
    """A genome's weights, made ready to play.

    A grid's *state* is the trunk's first sum. A turn not yet played adds nothing to it, so the
    state after a guess is the state before it plus that one turn's part.
    Trunk units that feed nothing are left out: they are over half of a `tuned` genome.
    """

    def __init__(self, weights: Floats) -> None:
        hidden, self._encoded, first, second, head = split_layers(weights).values()
        # A turn's inputs are one-hot, so the first product is a sum of rows.
        self._by_letter = hidden.weight
        self._by_colours = _affine(
            _COLOUR_ROWS[:, _COLOUR_INPUTS], _keep_inputs(hidden, _COLOUR_INPUTS)
        )
        live = _feeding(head.weight)
        head, second = _keep_inputs(head, live), _keep_outputs(second, live)
        live = _feeding(second.weight)
        second, first = _keep_inputs(second, live), _keep_outputs(first, live)
        self._second, self._head = second, head
        self._by_turn = first.weight.reshape(TURNS_SEEN, ENCODED, len(first.bias))
        #: The state of an empty grid: shape (1, units).
        self.start: Floats = first.bias[None]

    def turn_part(self, turn: int, letters: Ints, codes: Ints) -> Floats:
        """What guesses (n, 5) with colours (n,) add to the state, from turn 0: (n, units)."""
        hidden = self._by_colours.take(codes, 0)
        for inputs in (letters + _TILE_STARTS).T:
            hidden += self._by_letter.take(inputs, 0)
        part: Floats = _affine(_relu(hidden), self._encoded) @ self._by_turn[turn]
        return part

    def latents(self, states: Floats) -> Floats:
        """The latents (n, 64) of states (n, units)."""
        return _affine(_relu(_affine(_relu(states, in_place=False), self._second)), self._head)

    def grid_latents(self, letters: Ints, codes: Ints) -> Floats:
        """The latents (n, 64) of grids given as letters (n, turns, 5) and codes (n, turns)."""
        states = self.start.repeat(len(letters), 0)
        for turn in range(letters.shape[1]):
            states += self.turn_part(turn, letters[:, turn], codes[:, turn])
        return self.latents(states)


def _feeding(outgoing: Floats) -> Ints:
    return np.flatnonzero((outgoing != 0).any(1))


def _keep_inputs(layer: Layer, units: Ints) -> Layer:
    if len(units) == len(layer.weight):
        return layer
    return Layer(layer.weight.take(units, 0), layer.bias)


def _keep_outputs(layer: Layer, units: Ints) -> Layer:
    if len(units) == len(layer.bias):
        return layer
    if len(units) == 0 or units[-1] == len(units) - 1:  # the first few: a view will do
        return Layer(layer.weight[:, : len(units)], layer.bias[: len(units)])
    return Layer(layer.weight.take(units, 1), layer.bias.take(units))
