"""Lessons for `polish`: grids from a model's own play, with the teacher's view of a few guesses."""

from typing import NamedTuple

import numpy as np

from deap_wordle.game.feedback import LOSS, MAX_GUESSES, WIN
from deap_wordle.game.words import Ints, Vocabulary
from deap_wordle.policy.games import OWN, Games, opened_games
from deap_wordle.policy.model import Model
from deap_wordle.policy.network import TURNS_SEEN, Floats, Network
from deap_wordle.polishing.gradients import Grids
from deap_wordle.polishing.teacher import Fits, Teacher, teacher_for

# The games of one step.
_GAMES = 192
_OWN_OPENER = 48  # these begin with the opener that is being taught
_TWO_RANDOM = 48  # these with two random guesses, and the rest with one
#: How often an answer is drawn, by the guesses that it has lately taken (7 for a loss).
_NEED = np.array([0, 1, 1, 1, 1, 3, 12, 60])

# The guesses that are valued on each grid.
_FAVOURITES = 24  # the model's
_FITTING = 6
_PROBES = 6  # words of letters that tell the fitting words apart


class Lessons(NamedTuple):
    """Grids, some guesses for each, and their costs: infinite for a repeat or a played word."""

    grids: Grids
    guesses: Ints  # (grids, k)
    costs: Floats  # (grids, k)


class Course:
    """Draws the games of each step, with more of them on the answers that go badly."""

    def __init__(self, vocabulary: Vocabulary, rng: np.random.Generator) -> None:
        self._teacher, self._rng = teacher_for(vocabulary), rng
        # The own opener's games have their own record, since a loss there would recur every time.
        self._needs = np.ones((2, len(vocabulary)))

    def lessons(self, model: Model) -> Lessons:
        """The lessons of some new games."""
        known, counts = self._needs.shape[1], (_OWN_OPENER, _GAMES - _OWN_OPENER)
        answers = np.concatenate(
            [
                self._rng.choice(known, count, p=need / need.sum())
                for need, count in zip(self._needs, counts, strict=True)
            ]
        )
        games = opened_games(answers, known, self._rng, turns=2)
        games.openers[:_OWN_OPENER, 0] = self._teacher.opener
        games.openers[:-_TWO_RANDOM, 1:] = OWN
        lessons, turns = play_lessons(model, self._teacher, games, self._rng.permutation(known))
        drawn = np.repeat([0, 1], counts), answers
        self._needs[drawn] += 0.3 * (_NEED[turns] - self._needs[drawn])
        return lessons


def play_lessons(model: Model, teacher: Teacher, games: Games, order: Ints) -> tuple[Lessons, Ints]:
    """Play games whose first guess is forced. Each grid met is a lesson, and so is the empty one.

    `order` (words,) shuffles the words. The guesses that each game took (games,) come back too.
    """
    network, letters = Network(model.weights), model.vocabulary.letters
    embeddings, holds = model.embeddings()[:, order], teacher.holds[order].T
    places = np.argsort(order)
    played = np.zeros((len(games.answers), MAX_GUESSES), np.intp)
    codes, taken = np.zeros_like(played), np.full(len(played), LOSS)

    guesses = np.full((1, _FAVOURITES + _FITTING + _PROBES), teacher.opener)
    scores = network.latents(network.start) @ embeddings
    guesses[:, :_FAVOURITES] = order[_leaders(scores, _FAVOURITES)]
    costs = (guesses != teacher.opener).astype(np.float32)
    _strike_repeats(costs, guesses, played[:1, :0])
    parts = [(np.zeros(1, np.intp), np.zeros(1, np.intp), guesses, costs)]

    alive, guess = np.arange(len(played)), games.openers[:, 0]
    states, fits = network.start.repeat(len(alive), 0), None
    for turn in range(1, MAX_GUESSES + 1):
        code = teacher.codes(guess, games.answers[alive])
        played[alive, turn - 1], codes[alive, turn - 1] = guess, code
        going = code != WIN
        taken[alive[~going]] = turn
        alive = alive[going]
        if turn == MAX_GUESSES or not len(alive):
            break
        if fits is None:
            fits = teacher.fits(guess[going], code[going], order)
        else:
            fits = teacher.narrow(fits, guess, code)
        states = states[going] + network.turn_part(turn - 1, letters[guess[going]], code[going])

        scores = network.latents(states) @ embeddings
        np.put_along_axis(scores, places[played[alive, :turn]], -np.inf, 1)
        probes = _leaders(teacher.letter_worth(fits) @ holds, _PROBES)
        guesses = np.hstack([order[_leaders(scores, _FAVOURITES)], _some(fits), order[probes]])
        costs = teacher.costs(fits, guesses, turn)
        _strike_repeats(costs, guesses, played[alive, :turn])
        parts.append((alive, np.full(len(alive), turn), guesses, costs))

        guess = order[scores.argmax(1)]
        if turn < games.openers.shape[1]:
            forced = games.openers[alive, turn]
            guess = np.where(forced == OWN, guess, forced)

    numbers, turns, guesses, costs = map(np.concatenate, zip(*parts, strict=True))
    grids = Grids(letters[played[:, :TURNS_SEEN]], codes[:, :TURNS_SEEN], numbers, turns)
    return Lessons(grids, guesses, costs), taken


def _leaders(scores: Floats, count: int) -> Ints:
    """The best column (n, count) in each of `count` runs of the columns of `scores` (n, words).

    On shuffled words these are nearly the best `count`, at a fraction of the cost of sorting.
    """
    words = scores.shape[1]
    starts, length = np.arange(count) * words // count, -(-words // count)
    return np.stack([start + scores[:, start : start + length].argmax(1) for start in starts], 1)


def _some(fits: Fits) -> Ints:
    sizes = fits.sizes()[:, None]
    words: Ints = fits.words[sizes.cumsum(0) - sizes + np.arange(_FITTING) % sizes]
    return words


def _strike_repeats(costs: Floats, guesses: Ints, played: Ints) -> None:
    """Rule out the guesses (n, k) that were played (n, turns) or stand earlier in their row."""
    words = np.hstack([played, guesses])
    order = np.argsort(words, axis=1, kind="stable")
    marks = np.zeros(words.shape, bool)
    np.put_along_axis(marks, order[:, 1:], np.diff(np.take_along_axis(words, order, 1)) == 0, 1)
    costs[marks[:, played.shape[1] :]] = np.inf
