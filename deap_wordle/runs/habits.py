"""How a player's guesses follow what the colours have told it."""

from math import nan
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from deap_wordle.errors import InputError
from deap_wordle.game.feedback import GREEN, GREY, YELLOW, feedback_codes, tile_colours
from deap_wordle.game.words import Vocabulary
from deap_wordle.policy.games import UNPLAYED, Outcome

Flags = NDArray[np.bool_]
Masks = NDArray[np.uint64]


def behaviour(outcome: Outcome) -> dict[str, float]:
    """For each habit, the share of the player's guesses that show it, among those that could.

    It is NaN if none could. Openers and forced guesses are not counted.

    `keeps_greens`: every earlier green is in its place. `avoids_greys`: no letter is one that has
    been ruled out. `reuses_yellows`: every letter that has been yellow is played.
    `moves_yellows`: of such letters played, none is where it was yellow.
    `probes`: the board had already ruled the word out.
    """
    vocabulary = _words(outcome)
    # Sets of letters as bit masks: shape (games, turns, positions).
    letters = np.uint64(1) << vocabulary.letters[outcome.guesses].astype(np.uint64)
    colours = tile_colours(outcome.codes, vocabulary.rules.length)
    green, yellow, grey = (
        np.bitwise_or.accumulate(letters * (colours == colour), 1)[:, :-1]
        for colour in (GREEN, YELLOW, GREY)
    )
    guess, chosen = letters[:, 1:], _chosen(outcome)[:, 1:]
    used, hinted = _union(guess), _union(yellow)
    absent = _union(grey) & ~_union(green | yellow)  # a spare copy of a letter is grey too

    def share(shows: Flags, could: Masks | Flags) -> float:
        counted = shows[chosen & (could != 0)]
        return float(counted.mean()) if len(counted) else nan

    return {
        "keeps_greens": share(_union(green & ~guess) == 0, _union(green)),
        "avoids_greys": share(used & absent == 0, absent),
        "reuses_yellows": share(hinted & ~used == 0, hinted),
        "moves_yellows": share(_union(yellow & guess) == 0, hinted & used),
        "probes": share(ruled_out(outcome)[:, 1:], chosen),
    }


def ruled_out(outcome: Outcome) -> Flags:
    """Whether the rows above each guess show that it is not the answer: shape (games, turns)."""
    vocabulary, guesses = _words(outcome), outcome.guesses
    found = np.zeros(guesses.shape, bool)
    for turn in range(1, guesses.shape[1]):
        live = guesses[:, turn] != UNPLAYED
        would_get = feedback_codes(vocabulary, guesses[live, :turn], guesses[live, turn, None])
        found[live, turn] = (would_get != outcome.codes[live, :turn]).any(1)
    return found


def _words(outcome: Outcome) -> Vocabulary:
    if getattr(outcome, "vocabulary", None) is None:
        raise InputError("behaviour needs an Outcome of play_generation or play_population")
    return cast(Vocabulary, outcome.vocabulary)


def _chosen(outcome: Outcome) -> Flags:
    """Whether the player picked each guess: shape (games, turns)."""
    chosen: Flags = outcome.guesses != UNPLAYED
    if outcome.games is not None:  # in hard mode, it picks in place of an illegal forced guess
        forced = outcome.games.openers[:, : outcome.rules.turns]
        chosen[:, : forced.shape[1]] &= forced != outcome.guesses[:, : forced.shape[1]]
    return chosen


def _union(masks: NDArray[Any]) -> Masks:
    union: Masks = np.bitwise_or.reduce(masks, -1)
    return union
