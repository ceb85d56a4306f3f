"""The network's forward pass, on only the units that are alive."""

from functools import lru_cache, reduce

import numpy as np

from deap_wordle.game.words import Ints, Vocabulary
from deap_wordle.networks.published.layers import (
    ALPHABET,
    COLOUR_ROWS,
    ENCODED,
    LAYERS,
    SPANS,
    TILE,
    TILE_STARTS,
    TURN,
    TURNS_SEEN,
    WORD_LENGTH,
    Layer,
    split_layers,
)
from deap_wordle.networks.published.scratch import Allocate, aligned
from deap_wordle.networks.published.sparse import Pattern, Sparse
from deap_wordle.policy.network import Floats, Weights

_COLOUR_INPUTS = np.flatnonzero(COLOUR_ROWS.any(0))
_COLOUR_FLAGS = COLOUR_ROWS[:, _COLOUR_INPUTS]
_ZEROS = np.zeros(2**14, np.float32)
_REUSES = 8  # of a first layer, after which a table of its words pays


def _affine(rows: Floats, layer: Layer) -> Floats:
    out = rows @ layer.weight
    out += layer.bias
    return out


def _relu(rows: Floats, *, in_place: bool = True) -> Floats:
    # An array of zeros takes NumPy's vector loop, which a scalar does not.
    few = rows.size <= len(_ZEROS)
    zeros = _ZEROS[: rows.size].reshape(rows.shape) if few else _ZEROS[: rows.shape[-1]]
    return np.maximum(rows, zeros, out=rows if in_place else None)


class Forward:
    """A genome's weights, made ready to play.

    A board's *state* is the trunk's first sum. A turn not yet played adds nothing to it, so the
    state after a guess is the state before it plus that one turn's part.
    Trunk units that feed nothing are left out: they are over half of a `tuned` genome.
    """

    def __init__(self, weights: Weights, allocate: Allocate = aligned) -> None:
        if isinstance(weights, Sparse):
            layout = _layout(weights.pattern)
            self._hidden = layout.hidden(weights.values)
            layers = layout.layers(weights.values, allocate)
        else:
            hidden, *layers = _live_layers(np.asarray(weights))
            self._hidden = _Hidden(hidden)
        self._encoded, first, self._second, self._head = layers
        self._by_turn = first.weight.reshape(TURNS_SEEN, ENCODED, len(first.bias))
        #: The state of an empty board: shape (1, units).
        self.start: Floats = first.bias[None]

    def turn_part(self, turn: int, letters: Ints, codes: Ints) -> Floats:
        """What guesses (n, 5) with colours (n,) add to the state, from turn 0: (n, units)."""
        return self._part(turn, self._hidden.of_letters(letters, codes))

    def word_part(self, turn: int, vocabulary: Vocabulary, words: Ints, codes: Ints) -> Floats:
        """The same to the bit, for guesses given as their places (n,) in a vocabulary."""
        return self._part(turn, self._hidden.of_words(vocabulary, words, codes))

    def _part(self, turn: int, sums: Floats) -> Floats:
        part: Floats = _affine(_relu(sums), self._encoded) @ self._by_turn[turn]
        return part

    def latents(self, states: Floats) -> Floats:
        """The latents (n, 64) of states (n, units)."""
        return _affine(_relu(_affine(_relu(states, in_place=False), self._second)), self._head)

    def board_latents(self, letters: Ints, codes: Ints) -> Floats:
        """The latents (n, 64) of boards given as letters (n, turns, 5) and codes (n, turns)."""
        states = self.start.repeat(len(letters), 0)
        for turn in range(letters.shape[1]):
            states += self.turn_part(turn, letters[:, turn], codes[:, turn])
        return self.latents(states)


class _Hidden:
    """The first layer. A turn's inputs are one-hot, so its product is a sum of rows."""

    def __init__(self, layer: Layer) -> None:
        self._by_letter, self.uses = layer.weight, 0
        by_colour = Layer(layer.weight.take(_COLOUR_INPUTS, 0), layer.bias)
        self._by_colours = _affine(_COLOUR_FLAGS, by_colour)
        self._table: tuple[Vocabulary, Floats | None] | None = None

    def of_letters(self, letters: Ints, codes: Ints) -> Floats:
        sums = self._by_colours.take(codes, 0)
        for inputs in (letters + TILE_STARTS).T:
            sums += self._by_letter.take(inputs, 0)
        return sums

    def of_words(self, vocabulary: Vocabulary, words: Ints, codes: Ints) -> Floats:
        if self.uses < _REUSES or (by_word := self._by_word(vocabulary)) is None:
            return self.of_letters(vocabulary.letters.take(words, 0), codes)
        sums = self._by_colours.take(codes, 0)
        sums += by_word.take(words, 0)
        return sums

    def _by_word(self, vocabulary: Vocabulary) -> Floats | None:
        """Each word's sum (words, 128), if no unit reads two positions: their order would count."""
        if (table := self._table) is None or table[0] != vocabulary:
            read = self._by_letter.reshape(WORD_LENGTH, TILE, -1)[:, :ALPHABET].any(1).sum(0)
            rows = (self._by_letter.take(i, 0) for i in (vocabulary.letters + TILE_STARTS).T)
            table = self._table = vocabulary, reduce(np.add, rows) if read.max() <= 1 else None
        return table[1]


class _Layout:
    """Where a pattern's values lie in the live layers, worked out once for a whole population."""

    def __init__(self, pattern: Pattern) -> None:
        numbers = np.arange(1, len(pattern.places) + 1, dtype=np.float32)
        _, *layers = _live_layers(np.asarray(Sparse(pattern, numbers)))
        self._shapes = [(len(weight) + 1, len(bias)) for weight, bias in layers]
        flat = np.concatenate([part.ravel() for layer in layers for part in layer])
        self._size, self._targets = len(flat), np.flatnonzero(flat != 0)
        self._sources = flat[self._targets].astype(np.intp) - 1
        self._first = pattern.places[pattern.places < SPANS["encoder_hidden"].stop]
        self._shared = lru_cache(maxsize=6)(self._make_hidden)

    def layers(self, values: Floats, allocate: Allocate) -> list[Layer]:
        flat, layers = allocate(self._size), []
        flat.fill(0)
        flat[self._targets] = values.take(self._sources)
        for rows, columns in self._shapes:
            block, flat = flat[: rows * columns].reshape(rows, columns), flat[rows * columns :]
            layers.append(Layer(block[:-1], block[-1]))
        return layers

    def hidden(self, values: Floats) -> _Hidden:
        """One for all whose first layer is the same, as a `tuned` population's is."""
        hidden = self._shared(values[: len(self._first)].tobytes())
        hidden.uses += 1
        return hidden

    def _make_hidden(self, values: bytes) -> _Hidden:
        block = np.zeros((TURN + 1, LAYERS["encoder_hidden"][1]), np.float32)
        block.ravel()[self._first] = np.frombuffer(values, np.float32)
        return _Hidden(Layer(block[:-1], block[-1]))


_layout = lru_cache(maxsize=4)(_Layout)


def _live_layers(weights: Floats) -> list[Layer]:
    hidden, encoded, first, second, head = split_layers(weights).values()
    live = _feeding(head.weight)
    head, second = _keep_inputs(head, live), _keep_outputs(second, live)
    live = _feeding(second.weight)
    return [hidden, encoded, _keep_outputs(first, live), _keep_inputs(second, live), head]


def _feeding(outgoing: Floats) -> Ints:
    if outgoing[:, :1].all() and outgoing.size:  # dense weights need no full pass
        return np.arange(len(outgoing))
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
