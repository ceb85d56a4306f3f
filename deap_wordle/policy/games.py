"""Batches of games, as word numbers, and their outcomes."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from deap_wordle.game.feedback import COLOURS, GREY, LOSS, MAX_GUESSES
from deap_wordle.game.words import Ints

OWN = -1  # in place of a forced guess: the model picks
UNPLAYED = -1  # in place of a guess after the win

_CREDIT = (GREY - COLOURS).sum(1) / (2 * COLOURS.shape[1])


class Games(NamedTuple):
    """Games to play, as places in a model's `words`.

    `answers` has shape (games,). `openers` has shape (games, forced turns), and holds -1 where
    the model picks the guess.
    """

    answers: Ints
    openers: Ints


def fresh_games(answers: Ints) -> Games:
    """One game for each answer, with no forced guess."""
    return Games(answers, np.empty((len(answers), 0), np.intp))


def opened_games(answers: Ints, known: int, rng: np.random.Generator, *, turns: int = 1) -> Games:
    """One game for each answer, after `turns` different random guesses that are not the answer.

    The guesses come from the first `known` words. If those run out, the model picks.
    """
    taken = answers[:, None]
    for turn in range(min(turns, known - 1)):
        opener = rng.integers(known - 1 - turn, size=len(answers))
        for word in np.sort(taken).T:
            opener += opener >= word
        taken = np.column_stack([taken, opener])
    return Games(answers, taken[:, 1:])


def games_among(games: Games, places: Ints) -> Games:
    """Games on a short list, as games on a longer one in which its words stand at `places`."""
    return Games(places[games.answers], np.where(games.openers == OWN, OWN, places[games.openers]))


def join_games(*batches: Games) -> Games:
    """Several batches as one."""
    turns = max(batch.openers.shape[1] for batch in batches)
    openers = [
        np.pad(batch.openers, ((0, 0), (0, turns - batch.openers.shape[1])), constant_values=OWN)
        for batch in batches
    ]
    return Games(np.concatenate([batch.answers for batch in batches]), np.concatenate(openers))


@dataclass(frozen=True)
class Outcome:
    """How a batch of games went."""

    #: The guesses that each game took, 7 for a loss: shape (games,).
    turns: Ints
    #: Each guess as a place in the model's words, -1 after the win: shape (games, 6).
    guesses: Ints
    #: Each guess's colour code, all green from the win on: shape (games, 6).
    codes: Ints

    @property
    def win_rate(self) -> float:
        """The share of games won."""
        return float(np.count_nonzero(self.turns < LOSS) / len(self.turns))

    @property
    def classic_score(self) -> float:
        """The published score: the mean of `(16 - turn) / 15` for a win and 0 for a loss."""
        return float((16 - self.turns[self.turns < LOSS]).sum() / (15 * len(self.turns)))

    @property
    def colour_credit(self) -> float:
        """The mean over all six rows' tiles of 1 for green and 1/2 for yellow."""
        return float(_CREDIT.take(self.codes).sum() / (MAX_GUESSES * len(self.turns)))
