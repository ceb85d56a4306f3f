"""Whether a player's guesses follow what the colours have told it."""

from math import nan
from typing import Any

import numpy as np
from numpy.typing import NDArray

from deap_wordle.game.feedback import COLOURS, GREEN, GREY, YELLOW
from deap_wordle.game.words import Ints, Vocabulary
from deap_wordle.policy.games import UNPLAYED, Outcome


def measure_habits(vocabulary: Vocabulary, outcome: Outcome) -> dict[str, float]:
    """For each habit, the share of guesses that show it, among those that could; else NaN.

    `keeps_greens`: every earlier green is in its place. `avoids_greys`: no letter is one that has
    been ruled out. `reuses_yellows`: every letter that has been yellow is played.
    `moves_yellows`: of such letters played, none is where it was yellow.
    """
    # Sets of letters as bit masks: shape (games, turns, positions).
    letters: Ints = 1 << vocabulary.letters[outcome.guesses].astype(np.intp)
    colours = COLOURS[outcome.codes]
    green, yellow, grey = (
        np.bitwise_or.accumulate(letters * (colours == colour), 1)[:, :-1]
        for colour in (GREEN, YELLOW, GREY)
    )
    guess, played = letters[:, 1:], outcome.guesses[:, 1:] != UNPLAYED
    used, hinted = _union(guess), _union(yellow)
    absent = _union(grey) & ~_union(green | yellow)  # a spare copy of a letter is grey too

    def share(shows: NDArray[np.bool_], could: Ints) -> float:
        counted = shows[played & (could != 0)]
        return float(counted.mean()) if len(counted) else nan

    return {
        "keeps_greens": share(_union(green & ~guess) == 0, _union(green)),
        "avoids_greys": share(used & absent == 0, absent),
        "reuses_yellows": share(hinted & ~used == 0, hinted),
        "moves_yellows": share(_union(yellow & guess) == 0, hinted & used),
    }


def _union(masks: NDArray[Any]) -> Ints:
    union: Ints = np.bitwise_or.reduce(masks, -1)
    return union
