"""The network's shape and its forward pass."""

from functools import lru_cache
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deap_wordle.game.feedback import COLOURS, MAX_GUESSES
from deap_wordle.game.words import ALPHABET, WORD_LENGTH, Ints
from deap_wordle.policy.sparse import Pattern, Sparse, Weights, to_dense

Floats = NDArray[np.float32]

TILE = ALPHABET + 3  # one position's inputs: a letter, then a colour
TURN = WORD_LENGTH * TILE
TURNS_SEEN = MAX_GUESSES - 1
ENCODED = 64
LATENT = 64
TAIL = LATENT - ALPHABET
#: In a model with guess-only words, this value of a tail is 1 for those and 0 for answers.
MARK = TAIL - 1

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
_COLOUR_FLAGS = _COLOUR_ROWS[:, _COLOUR_INPUTS]


def turn_inputs(letters: Ints, codes: Ints) -> Floats:
    """The inputs (turns, 145) for guesses' letters (turns, 5) and colour codes (turns,)."""
    rows = _COLOUR_ROWS.take(codes, 0)
    rows.put(letters + _TILE_STARTS + np.arange(0, rows.size, TURN)[:, None], 1)
    return rows


_FEW = 128  # up to so many turns, one gather of all their rows stays in cache
_ZEROS = np.zeros(2**16, np.float32)


def tile_rows(letters: Ints, codes: Ints) -> Ints:
    """The rows (6, n) of a network's `tiles` that guesses (n, 5) with colour codes (n,) sum."""
    return np.vstack([codes + TURN, (letters + _TILE_STARTS).T])


def _affine(rows: Floats, layer: Layer) -> Floats:
    out = rows @ layer.weight
    out += layer.bias
    return out


def _relu(rows: Floats, *, in_place: bool = True) -> Floats:
    # An array of zeros takes NumPy's vector loop, which a scalar does not.
    few = rows.size <= len(_ZEROS)
    zeros = _ZEROS[: rows.size].reshape(rows.shape) if few else _ZEROS[: rows.shape[-1]]
    return np.maximum(rows, zeros, out=rows if in_place else None)


class Network:
    """A genome's weights, made ready to play.

    A grid's *state* is the trunk's first sum. A turn not yet played adds nothing to it, so the
    state after a guess is the state before it plus that one turn's part.
    Trunk units that feed nothing are left out: they are over half of a `tuned` genome.
    """

    def __init__(self, weights: Weights) -> None:
        if isinstance(weights, Sparse):
            layout = _layout(weights.pattern)
            tiles, layers = layout.tiles(weights.values), layout.layers(weights.values)
        else:
            hidden, *layers = _live_layers(weights)
            tiles = _tile_table(hidden)
        #: What each letter at each position, and each row of colours, adds to the encoder's sum.
        self.tiles = tiles
        self._encoded, first, self._second, self._head = layers
        self._by_turn = first.weight.reshape(TURNS_SEEN, ENCODED, len(first.bias))
        #: The state of an empty grid: shape (1, units).
        self.start: Floats = first.bias[None]

    def hidden(self, rows: Ints) -> Floats:
        """The encoder's hidden units (n, 128) for `tile_rows` (6, n). One-hot inputs just add."""
        if rows.shape[1] <= _FEW:
            return _relu(np.add.reduce(self.tiles.take(rows, 0)))
        sums = self.tiles.take(rows[0], 0)
        for inputs in rows[1:]:
            sums += self.tiles.take(inputs, 0)
        return _relu(sums)

    def encoded_part(self, turn: int, hidden: Floats) -> Floats:
        """What hidden units (n, 128) add to the state, from turn 0: (n, units)."""
        part: Floats = _affine(hidden, self._encoded) @ self._by_turn[turn]
        return part

    def turn_part(self, turn: int, letters: Ints, codes: Ints) -> Floats:
        """What guesses (n, 5) with colours (n,) add to the state, from turn 0: (n, units)."""
        return self.encoded_part(turn, self.hidden(tile_rows(letters, codes)))

    def latents(self, states: Floats) -> Floats:
        """The latents (n, 64) of states (n, units)."""
        return _affine(_relu(_affine(_relu(states, in_place=False), self._second)), self._head)

    def grid_latents(self, letters: Ints, codes: Ints) -> Floats:
        """The latents (n, 64) of grids given as letters (n, turns, 5) and codes (n, turns)."""
        states = self.start.repeat(len(letters), 0)
        for turn in range(letters.shape[1]):
            states += self.turn_part(turn, letters[:, turn], codes[:, turn])
        return self.latents(states)


def _tile_table(hidden: Layer) -> Floats:
    table = np.empty((TURN + len(COLOURS), len(hidden.bias)), np.float32)
    table[:TURN] = hidden.weight
    np.matmul(_COLOUR_FLAGS, hidden.weight.take(_COLOUR_INPUTS, 0), out=table[TURN:])
    table[TURN:] += hidden.bias
    return table


class _Layout:
    """Where a pattern's values lie in the live layers, worked out once for a whole population."""

    def __init__(self, pattern: Pattern) -> None:
        numbers = np.arange(1, len(pattern.places) + 1, dtype=np.float32)
        _, *layers = _live_layers(to_dense(Sparse(pattern, numbers)))
        self._shapes = [(len(weight) + 1, len(bias)) for weight, bias in layers]
        flat = np.concatenate([part.ravel() for layer in layers for part in layer])
        self._size, self._targets = len(flat), np.flatnonzero(flat != 0)
        self._sources = flat[self._targets].astype(np.intp) - 1
        self._hidden = pattern.places[pattern.places < SPANS["encoder_hidden"].stop]
        self._latest: tuple[bytes, Floats] | None = None

    def layers(self, values: Floats) -> list[Layer]:
        flat, layers = np.zeros(self._size, np.float32), []
        flat[self._targets] = values.take(self._sources)
        for rows, columns in self._shapes:
            block, flat = flat[: rows * columns].reshape(rows, columns), flat[rows * columns :]
            layers.append(Layer(block[:-1], block[-1]))
        return layers

    def tiles(self, values: Floats) -> Floats:
        """The same table while the first layer is the same, as in a `tuned` population."""
        latest, own = self._latest, values[: len(self._hidden)]
        if latest is None or latest[0] != own.tobytes():
            block = np.zeros((TURN + 1, LAYERS["encoder_hidden"][1]), np.float32)
            block.ravel()[self._hidden] = own
            latest = self._latest = own.tobytes(), _tile_table(Layer(block[:-1], block[-1]))
        return latest[1]


_layout = lru_cache(maxsize=16)(_Layout)


def _live_layers(weights: Floats) -> list[Layer]:
    hidden, encoded, first, second, head = split_layers(weights).values()
    live = _feeding(head.weight)
    head, second = _keep_inputs(head, live), _keep_outputs(second, live)
    live = _feeding(second.weight)
    return [hidden, encoded, _keep_outputs(first, live), _keep_inputs(second, live), head]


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
