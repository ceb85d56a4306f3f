import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import deap_wordle as dw
from deap_wordle.game.feedback import code_of
from deap_wordle.policy.games import opened_games


@given(st.integers(1, 9), st.integers(1, 3), st.integers(0, 99))
def test_forced_guesses_differ_from_the_answer_and_each_other(known, turns, seed):
    games = opened_games(np.arange(40) % known, known, np.random.default_rng(seed), turns=turns)
    assert games.openers.shape == (40, min(turns, known - 1))
    for answer, openers in zip(*games[:2], strict=True):
        assert len({answer, *openers} & set(range(known))) == len(openers) + 1


def test_every_other_word_is_as_likely_an_opener():
    games = opened_games(np.full(8000, 2), 5, np.random.default_rng(0), turns=2)
    for openers in games.openers.T:
        assert np.bincount(openers) / 8000 == pytest.approx([0.25, 0.25, 0, 0.25, 0.25], abs=0.02)


def test_an_outcomes_scores():
    codes = np.array([[code_of("GY---")] + [0] * 5, [code_of("-----")] * 6])
    outcome = dw.Outcome(np.array([2, 7]), np.zeros((2, 6), int), codes)
    assert outcome.win_rate == 0.5
    assert outcome.classic_score == pytest.approx(14 / 15 / 2)
    assert outcome.colour_credit == pytest.approx((1.5 + 25) / 60)
