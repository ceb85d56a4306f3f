"""The games that show how a champion plays."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from deap_wordle.game.feedback import LOSS
from deap_wordle.game.words import Ints
from deap_wordle.policy.games import fresh_games, opened_games
from deap_wordle.policy.model import Model
from deap_wordle.policy.play import play, play_game
from deap_wordle.policy.scorecard import Tally

REPLAYS = 12
SUSPECTS = 120


class SampleGame(NamedTuple):
    """A game with the model's own opener, as pairs of a guess and its colours."""

    answer: str
    grid: list[tuple[str, str]]
    won: bool


@dataclass(frozen=True)
class Trial:
    """The guesses that each of a model's words took, in the games that `evaluate` plays."""

    model: Model
    own: Ints
    forced: Ints

    @classmethod
    def of(cls, model: Model) -> "Trial":
        """Play every word with the model's own opener, and with a random one."""
        answers = np.arange(len(model.words))
        opened = opened_games(answers, len(answers), np.random.default_rng(0))
        return cls(model, play(model, fresh_games(answers)).turns, play(model, opened).turns)

    def tallies(self) -> dict[str, Tally]:
        """The results with each opener."""
        return {"own opener": Tally.of(self.own), "random opener": Tally.of(self.forced)}

    def sample_games(self, count: int = 4) -> list[SampleGame]:
        """Games of lengths from the quickest to the longest. A lucky first guess shows nothing."""
        lengths = np.unique(self.own[self.own > 1])
        places = np.linspace(0, len(lengths) - 1, min(count, len(lengths))).round().astype(int)
        games = []
        for length in lengths[places]:
            answer = self.model.words[int(np.argmax(self.own == length))]
            games.append(SampleGame(answer, play_game(self.model, answer), length < LOSS))
        return games

    def lost_words(self, count: int = 18) -> list[tuple[str, int]]:
        """The words most often lost, and their losses in the two games and `REPLAYS` more."""
        losses = (self.own == LOSS).astype(int) + (self.forced == LOSS)
        suspects = np.argsort(-losses, kind="stable")[: min(SUSPECTS, np.count_nonzero(losses))]
        if not len(suspects):
            return []
        games = opened_games(suspects.repeat(REPLAYS), len(losses), np.random.default_rng(1))
        losses[suspects] += (play(self.model, games).turns == LOSS).reshape(-1, REPLAYS).sum(1)
        worst = suspects[np.argsort(-losses[suspects], kind="stable")[:count]]
        return [(self.model.words[word], int(losses[word])) for word in worst]
