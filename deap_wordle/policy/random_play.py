"""Random guesses: those forced at the start of a game, and those of hard mode's control."""

import numpy as np

from deap_wordle.game.feedback import WIN, feedback_codes
from deap_wordle.game.hard import demands, legal_words
from deap_wordle.game.words import Ints, Vocabulary
from deap_wordle.policy.games import OWN, Games, opened_games

_CELLS = 2**17  # of a mask at a time, so that it stays in cache


def random_starts(
    vocabulary: Vocabulary, answers: Ints, turns: int, rng: np.random.Generator, *, hard: bool
) -> Games:
    """A game for each answer, after `turns` random guesses that are legal and not the answer."""
    games = opened_games(answers, len(vocabulary), rng, turns=min(turns, 1) if hard else turns)
    for _ in range(1, turns if hard and games.openers.size else 0):
        guesses = _draw_legal(vocabulary, games.openers, answers, rng, may_win=False)
        games = Games(answers, np.column_stack([games.openers, guesses]))
    return games


def play_random_legal(vocabulary: Vocabulary, games: Games, rng: np.random.Generator) -> Ints:
    """The guesses (games,) of a player of any new word that hard mode allows."""
    turns, alive = np.full(len(games.answers), vocabulary.rules.loss), np.arange(len(games.answers))
    played = np.empty((len(alive), 0), np.intp)
    for turn in range(vocabulary.rules.turns):
        answers, forced = games.answers[alive], turn < games.openers.shape[1]
        guesses = games.openers[alive, turn] if forced else np.full(len(alive), OWN)
        own = guesses == OWN
        guesses[own] = _draw_legal(vocabulary, played[own], answers[own], rng, may_win=True)
        going = feedback_codes(vocabulary, guesses, answers) != WIN
        turns[alive[~going]] = turn + 1
        alive, played = alive[going], np.column_stack([played, guesses])[going]
    return turns


def _draw_legal(
    vocabulary: Vocabulary, played: Ints, answers: Ints, rng: np.random.Generator, *, may_win: bool
) -> Ints:
    """A legal word (n,) that is not among `played` (n, turns), or -1 if there is none."""
    codes = feedback_codes(vocabulary, played, answers[:, None])
    demanded = demands(vocabulary.letters[played], codes, vocabulary.rules)
    barred = played if may_win else np.column_stack([played, answers])
    drawn, step = np.full(len(answers), OWN), max(_CELLS // len(vocabulary), 1)
    for start in range(0, len(answers), step):
        legal = legal_words(vocabulary, demanded[start : start + step])
        np.put_along_axis(legal, barred[start : start + step], False, 1)
        counts = np.count_nonzero(legal, axis=1)
        rows = np.flatnonzero(counts)
        places = counts.cumsum()[rows] - 1 - rng.integers(counts[rows])
        drawn[start + rows] = np.flatnonzero(legal)[places] % len(vocabulary)
    return drawn
