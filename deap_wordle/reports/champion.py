"""The games that show how a champion plays."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from deap_wordle.game.feedback import LOSS
from deap_wordle.game.words import Ints
from deap_wordle.policy.model import Model
from deap_wordle.policy.play import play, play_game
from deap_wordle.policy.random_play import random_starts
from deap_wordle.policy.scorecard import Scorecard, Tally, evaluate_model

REPLAYS = 12
SUSPECTS = 120


class SampleGame(NamedTuple):
    """A game with the model's own opener, as pairs of a guess and its colours."""

    answer: str
    grid: list[tuple[str, str]]
    won: bool


@dataclass(frozen=True)
class Trial:
    """The guesses that each of a model's answers took, in the mode that it was bred for."""

    model: Model
    own: Ints
    forced: Ints

    @classmethod
    def of(cls, model: Model) -> "Trial":
        """Play every answer with the model's own opener, and with a random one."""
        rng = np.random.default_rng(0)
        return cls(model, *(_turns(model, model.answers, forced, rng) for forced in (0, 1)))

    @cached_property
    def hard_card(self) -> Scorecard | None:
        """In hard mode, `evaluate`'s results, for they hold the control."""
        return evaluate_model(self.model, hard=True) if self.model.traits.hard else None

    def tallies(self) -> dict[str, Tally]:
        """The results with each opener, as `evaluate` gives them."""
        if card := self.hard_card:
            return {"own opener": card.own_opener, "random opener": card.random_opener}
        return {"own opener": Tally.of(self.own), "random opener": Tally.of(self.forced)}

    def sample_games(self, count: int = 4) -> list[SampleGame]:
        """Games of lengths from the quickest to the longest. A lucky first guess shows nothing."""
        model, lengths = self.model, np.unique(self.own[self.own > 1])
        places = np.linspace(0, len(lengths) - 1, min(count, len(lengths))).round().astype(int)
        games = []
        for length in lengths[places]:
            answer = model.words[model.answers[np.argmax(self.own == length)]]
            grid = play_game(model, answer, hard=model.traits.hard)
            games.append(SampleGame(answer, grid, length < LOSS))
        return games

    def lost_words(self, count: int = 18) -> list[tuple[str, int]]:
        """The words most often lost, and their losses in the two games and `REPLAYS` more."""
        model, losses = self.model, (self.own == LOSS).astype(int) + (self.forced == LOSS)
        suspects = np.argsort(-losses, kind="stable")[: min(SUSPECTS, np.count_nonzero(losses))]
        if not len(suspects):
            return []
        again = _turns(model, model.answers[suspects].repeat(REPLAYS), 1, np.random.default_rng(1))
        losses[suspects] += (again == LOSS).reshape(-1, REPLAYS).sum(1)
        worst = suspects[np.argsort(-losses[suspects], kind="stable")[:count]]
        return [(model.words[model.answers[place]], int(losses[place])) for place in worst]


def _turns(model: Model, answers: Ints, forced: int, rng: np.random.Generator) -> Ints:
    hard = model.traits.hard
    games = random_starts(model.vocabulary, answers, forced, rng, hard=hard)
    return play(model, games, hard=hard).turns
