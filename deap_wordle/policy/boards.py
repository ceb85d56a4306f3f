"""Boards: the guesses of games under way, with their colours. They are a network's input."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from deap_wordle.game.feedback import tile_colours
from deap_wordle.game.rules import Rules
from deap_wordle.game.words import Ints


@dataclass(frozen=True, eq=False)
class Boards:
    """Some boards that all have the same number of guesses, which may be none."""

    #: Each guess's letters, as places in the alphabet: shape (boards, guesses, length).
    letters: Ints
    #: Each guess's colour code: shape (boards, guesses).
    codes: Ints
    rules: Rules

    def __len__(self) -> int:
        return len(self.letters)

    @property
    def colours(self) -> Ints:
        """0 for green, 1 for yellow and 2 for grey: shape (boards, guesses, length)."""
        return tile_colours(self.codes, self.rules.length)

    @property
    def tiles(self) -> NDArray[np.float32]:
        """How often each board shows each tile: shape (boards, 3 colours, length, alphabet)."""
        counts = np.zeros((len(self), 3, self.rules.length, len(self.rules.alphabet)), np.float32)
        boards, positions = np.ogrid[: len(self), : self.rules.length]
        colours = self.colours
        for turn in range(self.letters.shape[1]):
            counts[boards, colours[:, turn], positions, self.letters[:, turn]] += 1
        return counts
