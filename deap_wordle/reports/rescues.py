"""Finding a game that a probe saved. A probe is a guess that the board had already ruled out."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from deap_wordle.game.feedback import feedback_codes
from deap_wordle.game.words import Ints, Vocabulary
from deap_wordle.policy.games import Outcome
from deap_wordle.runs.fixed_test import ruled_out

_GAMES = 150  # searched, from the longest down
_MOST_FITTING = 14  # words; the exact chance may visit every subset of them
_LEAST_GAIN = 0.1


class Rescue(NamedTuple):
    """A probe, with the answers that fitted the board before and after it.

    A chance is that of winning from there by guessing fitting words at random.
    """

    answer: str
    turn: int  # from 0
    fitted: list[str]
    left: int
    chance_before: float
    chance_after: float


def best_rescue(words: Vocabulary, outcome: Outcome) -> Rescue | None:
    """Of the probes in games that were won, the one that most raised the chance of a win."""
    probes = ruled_out(outcome)
    games = np.flatnonzero(probes.any(1) & outcome.won)
    games = games[np.argsort(-outcome.turns[games], kind="stable")][:_GAMES]
    rescues = (
        rescue
        for game in games
        for rescue in _rescues(words, outcome.guesses[game, : outcome.turns[game]], probes[game])
        if rescue.chance_after - rescue.chance_before >= _LEAST_GAIN
    )
    return max(rescues, key=lambda one: one.chance_after - one.chance_before, default=None)


def _rescues(words: Vocabulary, guesses: Ints, probes: Ints) -> Iterator[Rescue]:
    answer, after = guesses[-1:], words.answers
    for turn, guess in enumerate(guesses[:-1, None]):
        before, turns = after, words.rules.turns - turn
        after = before[feedback_codes(words, guess, before) == feedback_codes(words, guess, answer)]
        if probes[turn] and turns < len(before) <= _MOST_FITTING:
            yield Rescue(
                words.words[answer[0]],
                turn,
                sorted(words.words[word] for word in before),
                len(after),
                fitting_chance(words, before, int(answer[0]), turns),
                fitting_chance(words, after, int(answer[0]), turns - 1),
            )


def fitting_chance(words: Vocabulary, fitting: Ints, answer: int, turns: int) -> float:
    """The exact chance that random guesses among the words that still fit find `answer` in time."""
    codes = feedback_codes(words, fitting[:, None], fitting)
    alike = codes == codes[:, fitting == answer]
    keeps = {
        guess: frozenset(fitting[row].tolist())
        for guess, row in zip(fitting.tolist(), alike, strict=True)
    }

    @cache
    def chance(left: frozenset[int], turns: int) -> float:
        if turns == 0 or len(left) <= turns:
            return float(turns > 0)
        misses = (chance(left & keeps[guess], turns - 1) for guess in left - {answer})
        return (1 + sum(misses)) / len(left)

    return chance(frozenset(keeps), turns)
