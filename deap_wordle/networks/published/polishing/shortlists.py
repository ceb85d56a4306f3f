"""Shortlists of guesses, a row for each board."""

import numpy as np

from deap_wordle.game.words import Flags, Ints
from deap_wordle.policy.network import Floats


def leaders(scores: Floats, count: int) -> Ints:
    """The best column (n, count) in each of `count` runs of the columns of `scores` (n, words).

    On shuffled words these are nearly the best `count`, at a fraction of the cost of sorting.
    """
    if spare := -scores.shape[1] % count:
        padded = np.full((len(scores), scores.shape[1] + spare), -np.inf, np.float32)
        padded[:, :-spare] = scores
        return leaders(padded, count).clip(max=scores.shape[1] - 1)
    runs = scores.reshape(len(scores), count, -1)
    best: Ints = runs.argmax(2) + runs.shape[2] * np.arange(count)
    return best


def repeats(guesses: Ints, played: Ints) -> Flags:
    """Which guesses (n, k) were played (n, turns), or stand earlier in their row."""
    words = np.hstack([played, guesses])
    order = np.argsort(words, axis=1, kind="stable")
    marks = np.zeros(words.shape, bool)
    np.put_along_axis(marks, order[:, 1:], np.diff(np.take_along_axis(words, order, 1)) == 0, 1)
    return marks[:, played.shape[1] :]
