"""Networks as a user would write them."""

from dataclasses import dataclass

import numpy as np

import deap_wordle as dw


class Tiles(dw.Network):
    """Each colour has a worth for its letter, and another for its letter at its position."""

    size = 7

    def latents(self, weights, boards):
        tiles = boards.tiles
        letters = np.einsum("c,bcpl->bl", weights[:3], tiles) + weights[6]
        positions = np.einsum("c,bcpl->bpl", weights[3:6], tiles)
        return np.hstack([letters, positions.reshape(len(boards), -1)])


@dataclass
class Common(dw.Network):
    """It has an argument, statistics, flags, a tail of its own size, and a second pass."""

    width: int = 9
    flags_guess_only = True
    scale = 0.5

    @property
    def tail_size(self):
        return self.width

    @property
    def size(self):
        return (3 * len(self.rules.alphabet) + 1) * (len(self.rules.alphabet) + self.width)

    def measure(self, words):
        return {"shares": (words.counts > 0).mean(0)}

    def latents(self, weights, boards):
        seen = boards.tiles.sum(2) * (1 + self.statistics["shares"])
        inputs = np.hstack([seen.reshape(len(boards), -1), np.ones((len(boards), 1))])
        return inputs @ weights.reshape(inputs.shape[1], -1)

    def scores(self, weights, boards, embeddings, played):
        first = self.latents(weights, boards) @ embeddings
        favourite = embeddings.T[np.where(played, -np.inf, first).argmax(1)]
        return first - 0.5 * favourite @ embeddings
