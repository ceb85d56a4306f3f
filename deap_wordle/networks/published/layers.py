"""The published network's shape, and its inputs."""

from math import prod
from typing import NamedTuple

import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.game.feedback import tile_colours
from deap_wordle.game.words import Ints
from deap_wordle.policy.model import Model
from deap_wordle.policy.network import Floats

WORD_LENGTH = 5
ALPHABET = 26
MAX_GUESSES = 6
CODES = 3**WORD_LENGTH
#: The five colours of each code: shape (243, 5).
COLOURS = tile_colours(np.arange(CODES), WORD_LENGTH)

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


TILE_STARTS = TILE * np.arange(WORD_LENGTH)
COLOUR_ROWS = np.zeros((len(COLOURS), TURN), np.float32)
np.put_along_axis(COLOUR_ROWS, TILE_STARTS + ALPHABET + COLOURS, 1, axis=1)


def turn_inputs(letters: Ints, codes: Ints) -> Floats:
    """The inputs (turns, 145) for guesses' letters (turns, 5) and colour codes (turns,)."""
    rows = COLOUR_ROWS.take(codes, 0)
    rows.put(letters + TILE_STARTS + np.arange(0, rows.size, TURN)[:, None], 1)
    return rows


def check_published(model: Model, what: str, remedy: str) -> None:
    """Raise an error unless the model's network is the published one."""
    if (name := model.network.name) != "published":
        raise InputError(f"{what} is for the published network, not for {name}: {remedy}")
