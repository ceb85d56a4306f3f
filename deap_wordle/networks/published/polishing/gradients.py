"""The forward pass that keeps its activations, and the backward pass."""

from typing import NamedTuple

import numpy as np

from deap_wordle.game.words import Ints
from deap_wordle.networks.published.layers import (
    ALPHABET,
    ENCODED,
    MAX_GUESSES,
    TURNS_SEEN,
    turn_inputs,
)
from deap_wordle.policy.model import Model
from deap_wordle.policy.network import Floats


class Moments(NamedTuple):
    """Distinct moments of some games: board `i` is the first `turns[i]` rows of game `games[i]`."""

    letters: Ints  # (games, 5 turns, 5)
    codes: Ints  # (games, 5 turns)
    games: Ints  # (boards,)
    turns: Ints  # (boards,), from 0 to 5


class Trace:
    """How a model comes by its scores for some `words` (boards, k).

    `inputs` and `sums` hold what went into each layer and what came out, before any ReLU. They
    have a row for each turn played in the encoder, and for each board after it.
    """

    def __init__(self, model: Model, boards: Moments, words: Ints) -> None:
        self._layers, self._boards, self._words = model.layers, boards, words
        self.inputs: dict[str, Floats] = {}
        self.sums: dict[str, Floats] = {}
        self._seen = np.arange(TURNS_SEEN) < boards.turns[:, None]
        self._played = np.zeros(boards.codes.shape, bool)
        np.logical_or.at(self._played, boards.games, self._seen)

        rows = turn_inputs(boards.letters[self._played], boards.codes[self._played])
        rows = np.maximum(self._forward("encoder_hidden", rows), 0)
        encoded = np.zeros((*self._played.shape, ENCODED), np.float32)
        encoded[self._played] = self._forward("encoder_output", rows)
        rows = (encoded[boards.games] * self._seen[..., None]).reshape(len(words), -1)
        rows = np.maximum(self._forward("trunk_first", rows), 0)
        rows = np.maximum(self._forward("trunk_second", rows), 0)
        self._forward("head", rows)
        self._embeddings = np.ascontiguousarray(model.embeddings().T)

    def scores(self) -> Floats:
        """The score of each of the words: shape (boards, k)."""
        return (self._embeddings.take(self._words, 0) @ self.sums["head"][..., None])[..., 0]

    def _forward(self, name: str, rows: Floats) -> Floats:
        self.inputs[name] = rows
        self.sums[name] = rows @ self._layers[name].weight + self._layers[name].bias
        return self.sums[name]

    def backward(self, slopes: Floats, *, encoder: bool = True) -> dict[str, Floats]:
        """From a loss's slopes in the scores (boards, k), its slopes in each layer's `sums`.

        A layer's gradient is then `inputs.T @ slopes`. The entry "tails" has shape (words, 38).
        The encoder's entries can be left out.
        """
        from scipy.sparse import csr_array  # slow to load, and every command imports this file

        boards, places = np.nonzero(slopes)
        entries = slopes[boards, places], (boards, self._words[boards, places])
        by_word = csr_array(entries, shape=(len(slopes), len(self._embeddings)))
        found = {"head": by_word @ self._embeddings}

        def through(name: str) -> Floats:
            return np.asarray(found[name] @ self._layers[name].weight.T)

        found["trunk_second"] = through("head") * (self.sums["trunk_second"] > 0)
        found["trunk_first"] = through("trunk_second") * (self.sums["trunk_first"] > 0)
        if encoder:
            by_board = (
                through("trunk_first").reshape(-1, TURNS_SEEN, ENCODED) * self._seen[..., None]
            )
            by_game = np.zeros((*self._played.shape, ENCODED), np.float32)
            for turns in range(1, MAX_GUESSES):
                chosen = self._boards.turns == turns
                by_game[self._boards.games[chosen]] += by_board[chosen]
            found["encoder_output"] = by_game[self._played]
            found["encoder_hidden"] = through("encoder_output") * (self.sums["encoder_hidden"] > 0)

        found["tails"] = np.asarray(by_word.T @ self.sums["head"][:, ALPHABET:])
        return found
