"""The games that show how a champion plays."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from deap_wordle.game.baselines import solvers_for
from deap_wordle.game.feedback import colours_of, feedback_codes
from deap_wordle.game.words import Ints
from deap_wordle.networks.attention import network
from deap_wordle.policy.model import Model
from deap_wordle.policy.play import play
from deap_wordle.policy.scorecard import Tally, deal_starts, evaluate_model
from deap_wordle.reports.loading import Run

OPENERS = {"own opener": "own_opener", "random opener": "random_opener"}
# Solvers are slow, and the page is part of every run. A slow game gets fewer games than this.
_SOLVERS, _SOLVER_GAMES = ("consistent", "entropy"), 100
_RESCUE_GAMES = 150  # searched, from the longest down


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


class Rescue(NamedTuple):
    """A probe in a game, at a turn from 0, with the answers that fitted before it and after."""

    game: int
    turn: int
    fitted: list[str]
    left: int


class ChampionGames:
    """The games of `evaluate` with each opener, in the mode that the model was bred for."""

    def __init__(self, model: Model) -> None:
        self.model, self.rules, self.hard = model, model.rules, model.traits.hard
        starts = deal_starts(model, hard=self.hard)
        self.games = [starts[start] for start in OPENERS.values()]
        self.outcomes = [play(model, games, hard=self.hard) for games in self.games]
        self.own = self.outcomes[0]
        self.tallies = {
            opener: Tally.of(outcome.turns, self.rules)
            for opener, outcome in zip(OPENERS, self.outcomes, strict=True)
        }
        #: In hard mode, the results of a player of random legal words, by start.
        self.control = evaluate_model(model, hard=True).control if self.hard else None

    def beside_solvers(self) -> list[Player]:
        """The champion and then each solver, on one sample of the games."""
        rng, kinds = np.random.default_rng(0), solvers_for(self.rules)
        words = self.model.vocabulary
        solvers = [kinds[name](words, words.answers, rng) for name in _SOLVERS if name in kinds]
        size = min([_SOLVER_GAMES, *(max(one.games_a_minute(1) // 30, 30) for one in solvers)])
        sample = rng.permutation(len(words.answers))[:size]
        ours = [outcome.turns[sample] for outcome in self.outcomes]
        results = {"": ours}
        for solver in solvers:
            results[solver.label] = [
                solver.play(*one.take(sample), self.hard) for one in self.games
            ]
        return [
            Player(label, [Tally.of(one, self.rules) for one in turns], _sign(turns[0] - ours[0]))
            for label, turns in results.items()
        ]

    def sample_games(self) -> list[int]:
        """Up to five games, from a quick one to the longest. A lucky opener shows nothing."""
        lengths, firsts = np.unique(self.own.turns, return_index=True)
        firsts = firsts[lengths > 1]
        return list(firsts[:: -(len(firsts) // 5 + 1)][::-1])

    def boards(self, game: int) -> list[Board]:
        """The boards of a game with the own opener, each up to the guess that solved it."""
        words, guesses = self.model.words, self.own.guesses[game]
        boards, codes = [], self.own.codes[game].reshape(len(guesses), -1)
        for board, answer in enumerate(self.games[0].answers[game].ravel()):
            rows = []
            for guess, code in zip(guesses, codes[:, board], strict=True):
                rows.append((words[guess], colours_of(code, self.rules.length)))
                if guess == answer:
                    break
            boards.append(Board(words[answer], rows))
        return boards

    def attention(self, board: Board) -> list[dict[str, float]]:
        """The attention over words after each of a board's rows but its last."""
        # A board's attention depends on its own rows alone, so it stands in for the others.
        rows = [(guess, (colours,) * self.rules.boards) for guess, colours in board.rows]
        return [
            network.attention_over_words(self.model, rows[:turn]) for turn in range(1, len(rows))
        ]

    def rescue(self) -> Rescue | None:
        """The latest probe that made a win certain, among the longest wins.

        A probe is a guess that the board had ruled out. Before this one, more answers fitted than
        there were guesses left, and after it no more. With several boards or a random marking,
        there is no such thing.
        """
        if self.rules.boards > 1 or self.rules.is_random:
            return None
        words, own, found = self.model.vocabulary, self.own, []
        for game in np.argsort(-own.turns * own.won)[: min(_RESCUE_GAMES, own.won.sum())]:
            after = words.answers
            for turn, guess in enumerate(own.guesses[game, : own.turns[game] - 1, None]):
                before = after
                after = before[feedback_codes(words, guess, before) == own.codes[game, turn]]
                if guess not in before and len(after) < self.rules.turns - turn < len(before):
                    found.append(Rescue(game, turn, [words.words[w] for w in before], len(after)))
        return max(found, key=lambda rescue: rescue.turn, default=None)


@lru_cache(maxsize=1)
def champion_games(run: Run) -> ChampionGames | None:
    """None if there is no champion, or it needs a user's code that was not given."""
    model = run.champion
    if model is not None and model.network.can_play and model.rules.can_mark:
        return ChampionGames(model)
    return None


def _sign(differences: Ints) -> int:
    """The sign of a mean, or 0 if that is within two standard errors of zero."""
    mean = differences.mean()
    return int(np.sign(mean) * (mean**2 > 4 * differences.var() / len(differences)))
