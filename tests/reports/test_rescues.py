import numpy as np
import pytest

import deap_wordle as dw
from deap_wordle.game.words import Vocabulary
from deap_wordle.reports.rescues import best_rescue, fitting_chance
from tests.runs.test_habits import outcome_of

ATCH = ["batch", "catch", "hatch", "latch", "match", "patch", "watch"]
WORDS = Vocabulary.of([*ATCH, "blimp", "dutch", "fjord", "crane"])


def plain_chance(fitting, answer, turns):
    def after(guess):
        left = [w for w in fitting if dw.feedback(guess, w) == dw.feedback(guess, answer)]
        return 1 if guess == answer else plain_chance(left, answer, turns - 1)

    return np.mean([after(guess) for guess in fitting]) if turns else 0


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_the_chance_is_that_of_every_order_of_guesses(turns):
    for answer in "watch", "blimp":
        found = fitting_chance(WORDS, WORDS.answers, WORDS.words.index(answer), turns)
        assert found == pytest.approx(plain_chance(WORDS.words, answer, turns))


def test_the_most_useful_probe_of_a_won_game_is_found():
    games = [
        ("match", ["hatch", "fjord", "catch", "blimp", "match"]),
        ("patch", ["hatch", "blimp", "patch"]),
    ]
    rescue = best_rescue(WORDS, outcome_of(WORDS, games))
    assert rescue[:4] == ("match", 3, ["batch", "latch", "match", "patch", "watch"], 1)
    assert rescue[4:] == pytest.approx((3 / 5, 1))


@pytest.mark.parametrize(
    "guesses",
    [
        ["hatch", "catch", "fjord", "match"],  # a blunder, and then luck
        ["hatch", "catch", "batch", "match"],
        ["hatch", "catch", "blimp", "fjord", "crane", "dutch"],
    ],
)
def test_other_games_were_not_saved(guesses):
    assert best_rescue(WORDS, outcome_of(WORDS, [("match", guesses)])) is None
