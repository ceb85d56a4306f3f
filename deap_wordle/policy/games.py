"""Batches of games, as word numbers, and their outcomes."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deap_wordle.game.feedback import GREY, tile_colours
from deap_wordle.game.rules import STANDARD, Rules
from deap_wordle.game.words import Ints, Vocabulary

OWN = -1  # in place of a forced guess: the model picks
UNPLAYED = -1  # in place of a guess after the win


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

    #: The guesses that each game took, and one more than the turns for a loss: shape (games,).
    turns: Ints
    #: Each guess as a place in the model's words, -1 after the win: shape (games, turns).
    guesses: Ints
    #: Each guess's colour code, all green from the win on: shape (games, turns).
    codes: Ints
    #: The model's words, and then any forced guesses that it lacks.
    vocabulary: Vocabulary | None = None
    #: The games that were played.
    games: Games | None = None

    @property
    def rules(self) -> Rules:
        """The rules that the games were played by."""
        return STANDARD if self.vocabulary is None else self.vocabulary.rules

    @property
    def won(self) -> NDArray[np.bool_]:
        """Whether each game was won: shape (games,)."""
        return self.turns < self.rules.loss

    @property
    def win_rate(self) -> float:
        """The share of games won."""
        return float(np.count_nonzero(self.won) / len(self.turns))

    @property
    def classic_score(self) -> float:
        """The published score: the mean of `(16 - turn) / 15` for a win and 0 for a loss."""
        return float((16 - self.turns[self.won]).sum() / (15 * len(self.turns)))

    @property
    def colour_credit(self) -> float:
        """The mean over all the rows' tiles of 1 for green and 1/2 for yellow."""
        return float(_credits(self.rules.length).take(self.codes).sum() / self.codes.size)


@cache
def _credits(length: int) -> NDArray[np.float64]:
    """A row's colour credit, by its code."""
    credits: NDArray[np.float64] = (GREY - tile_colours(np.arange(3**length), length)).sum(1) / (
        2 * length
    )
    return credits
