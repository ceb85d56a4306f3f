"""The games that show how a champion plays."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from deap_wordle.game.feedback import colours_of
from deap_wordle.game.words import Ints
from deap_wordle.policy.games import Outcome, random_starts
from deap_wordle.policy.model import Model
from deap_wordle.policy.play import play
from deap_wordle.policy.scorecard import Scorecard, Tally, evaluate_model
from deap_wordle.reports.rescues import Rescue, best_rescue

REPLAYS = 12
SUSPECTS = 120


class SampleGame(NamedTuple):
    """A game with the model's own opener, as pairs of a guess and its colours."""

    answer: str
    board: list[tuple[str, str]]
    won: bool


@dataclass(frozen=True)
class Trial:
    """A game for each of a model's answers with each opener, in the mode that it was bred for."""

    model: Model
    own: Outcome
    forced: Outcome

    @classmethod
    def of(cls, model: Model) -> "Trial":
        """Play every answer with the model's own opener, and with a random one."""
        rng = np.random.default_rng(0)
        return cls(model, *(_play(model, model.answers, forced, rng) for forced in (0, 1)))

    @cached_property
    def hard_card(self) -> Scorecard | None:
        """In hard mode, `evaluate`'s results, for they hold the control."""
        return evaluate_model(self.model, hard=True) if self.model.traits.hard else None

    def tallies(self) -> dict[str, Tally]:
        """The results with each opener, as `evaluate` gives them."""
        if card := self.hard_card:
            return {"own opener": card.own_opener, "random opener": card.random_opener}
        own, forced = (Tally.of(one.turns, one.rules) for one in (self.own, self.forced))
        return {"own opener": own, "random opener": forced}

    def sample_games(self, count: int = 4) -> list[SampleGame]:
        """Games of lengths from the quickest to the longest. A lucky first guess shows nothing."""
        model, turns = self.model, self.own.turns
        lengths = np.unique(turns[turns > 1])
        places = np.linspace(0, len(lengths) - 1, min(count, len(lengths))).round().astype(int)
        firsts = [model.answers[np.argmax(turns == length)] for length in lengths[places]]
        return [self.game(model.words[answer]) for answer in firsts]

    def game(self, answer: str) -> SampleGame:
        """The game of one answer."""
        model, own = self.model, self.own
        game = model.answers.searchsorted(model.words.index(answer))
        rows = zip(own.guesses[game, : own.turns[game]], own.codes[game], strict=False)
        board = [(model.words[guess], colours_of(code, own.rules.length)) for guess, code in rows]
        return SampleGame(answer, board, bool(own.won[game]))

    def rescue(self) -> Rescue | None:
        """The probe that did most for a game with the model's own opener, if any did much."""
        return best_rescue(self.model.vocabulary, self.own)

    def lost_words(self, count: int = 18) -> list[tuple[str, int]]:
        """The words most often lost, and their losses in the two games and `REPLAYS` more."""
        model, losses = self.model, (~self.own.won).astype(int) + ~self.forced.won
        suspects = np.argsort(-losses, kind="stable")[: min(SUSPECTS, np.count_nonzero(losses))]
        if not len(suspects):
            return []
        again = _play(model, model.answers[suspects].repeat(REPLAYS), 1, np.random.default_rng(1))
        losses[suspects] += (~again.won).reshape(-1, REPLAYS).sum(1)
        worst = suspects[np.argsort(-losses[suspects], kind="stable")[:count]]
        return [(model.words[model.answers[place]], int(losses[place])) for place in worst]


def _play(model: Model, answers: Ints, forced: int, rng: np.random.Generator) -> Outcome:
    hard = model.traits.hard
    games = random_starts(model.vocabulary, answers, forced, rng, hard=hard)
    return play(model, games, hard=hard)
