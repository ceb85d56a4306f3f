"""The games that show how a champion plays."""

from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from deap_wordle.game.baselines import solvers_for
from deap_wordle.networks.attention.network import attention_over_words
from deap_wordle.policy.model import Model
from deap_wordle.policy.play import play, play_game
from deap_wordle.policy.scorecard import Scorecard, Tally, deal_starts, evaluate_model, some_answers
from deap_wordle.typing import Function

# Solvers are slow, and the page is part of every run. A slow game gets fewer games than this.
_SOLVER_GAMES = 100


class Board(NamedTuple):
    """One board of a game, with its rows as pairs of a guess and its colours."""

    answer: str
    rows: list[tuple[str, str]]


class Player(NamedTuple):
    """A result with each opener, on the games that the champion and the solvers share."""

    label: str
    tallies: list[Tally]
    #: With the own opener: 1 if the champion needs fewer guesses, -1 if more, and 0 if unclear.
    lead: int


@dataclass
class ChampionGames:
    """The games of `evaluate`, on at most 2,500 answers, in the mode that the model was bred in."""

    model: Model

    @cached_property
    def card(self) -> Scorecard:
        """How they went."""
        answers = some_answers(self.model.vocabulary.answer_words)
        return evaluate_model(self.model, answers, hard=self.model.traits.hard)

    def beside_solvers(self, engine: Function = map) -> Any:
        """A `Player` for each solver, slowest first, and for the champion, on one sample of games.

        Workers begin on them at once, and the caller waits only when it reads them.
        """
        names = ["entropy", "consistent", ""] if self.model.rules.is_predictable else [""]
        return engine(partial(_player, self.model), names)

    def samples(self) -> list[list[Board]]:
        """Up to five games with the own opener, quickest first. A lucky opener shows nothing."""
        games = self.card.games
        by_length = dict(zip(games["model"][: self.card.words], games["answers"], strict=False))
        lengths = sorted(by_length.keys() - {1})
        chosen = lengths[:: -(len(lengths) // 5 + 1)]
        return [self._boards(by_length[length].split()) for length in reversed(chosen)]

    def _boards(self, answers: list[str]) -> list[Board]:
        rows = play_game(self.model, answers if answers[1:] else answers[0], hard=self.card.hard)
        cells = np.reshape([colours for _, colours in rows], (len(rows), -1)).T
        return [
            Board(answer, [(row[0], one) for row, one in zip(rows, shown, strict=True) if one])
            for answer, shown in zip(answers, cells, strict=True)
        ]

    def attention(self, board: Board) -> list[dict[str, float]]:
        """The attention over words after each of a board's rows but its last."""
        # A board's attention depends on its own rows alone, so it stands in for the others.
        rows = [(guess, (colours,) * self.model.rules.boards) for guess, colours in board.rows]
        return [attention_over_words(self.model, rows[:turn]) for turn in range(1, len(rows))]


def _player(model: Model, name: str) -> Player:
    """The solver of this name, or with none the model itself."""
    rng, words, hard = np.random.default_rng(0), model.vocabulary, model.traits.hard
    solvers = {k: kind(words, words.answers, rng) for k, kind in solvers_for(model.rules).items()}
    size = min([_SOLVER_GAMES, *(max(one.games_a_minute(1) // 30, 30) for one in solvers.values())])
    sample = rng.permutation(len(words.answers))[:size]
    games = [one.take(sample) for one in deal_starts(model, hard=hard).values()][:2]
    ours = turns = [play(model, one, hard=hard).turns for one in games]
    if name:
        turns = [solvers[name].play(*one, hard) for one in games]
    gaps = turns[0] - ours[0]
    is_clear = gaps.mean() ** 2 > 4 * gaps.var() / len(gaps)  # by two standard errors
    tallies = [Tally.of(one, model.rules) for one in turns]
    return Player(name and solvers[name].label, tallies, np.sign(gaps.mean()) * is_clear)


@lru_cache(maxsize=1)
def champion_games(run: Any) -> ChampionGames | None:
    """None if a `Run` has no champion, or it needs a user's code that was not given."""
    model = run.champion
    if model is not None and model.network.can_play and model.rules.can_mark:
        return ChampionGames(model)
    return None
