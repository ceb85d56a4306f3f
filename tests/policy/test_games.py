import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import deap_wordle as dw
from deap_wordle.game.feedback import code_of
from deap_wordle.game.words import Vocabulary
from deap_wordle.policy.games import OWN, deal_games, fresh_games, opened_games, random_starts
from tests import reference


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
    outcome = dw.Outcome(
        np.array([2, 7]), np.zeros((2, 6), int), codes, Vocabulary.of(["crane"]), None
    )
    assert outcome.win_rate == 0.5
    assert outcome.classic_score == pytest.approx(14 / 15 / 2)
    assert outcome.colour_credit == pytest.approx((1.5 + 25) / 60)


def test_a_win_in_the_last_of_twenty_turns_beats_a_loss():
    words, played = Vocabulary.of(["crane"], rules=dw.Rules(turns=20)), np.zeros((1, 20), int)
    scores = [
        dw.Outcome(np.array([n]), played, played, words, None).classic_score for n in (1, 20, 21)
    ]
    assert scores[0] == 1 > scores[1] > scores[2] == 0


@given(st.integers(2, 8), st.integers(0, 3), st.booleans())
def test_boards_have_different_answers_that_no_forced_guess_solves(some_words, boards, spare, skew):
    words = Vocabulary.of(some_words[:12], rules=dw.Rules(boards=boards, turns=9))
    rng, pool = np.random.default_rng(0), np.arange(boards + spare)
    drawn = opened_games(np.resize(pool, 30), len(words), rng, turns=2)
    games = deal_games(drawn, words, rng, pool, 1.0 * (pool == 0) if skew else None)
    assert games.answers[:, 0].tolist() == drawn.answers.tolist() and games.luck is None
    for answers, openers, _ in map(games.take, range(30)):
        assert len(set(answers) & set(pool) - set(openers)) == boards
    assert spare < 2 or OWN not in games.openers


def test_wordle_draws_nothing_and_too_few_answers_are_refused(some_words):
    games = fresh_games(np.arange(3))
    assert deal_games(games, Vocabulary.of(some_words), rng=None).answers is games.answers
    few = Vocabulary.of(some_words[:3], rules=dw.Rules.named("quordle"))
    with pytest.raises(dw.InputError, match="quordle needs 4 answers or more, not 3"):
        deal_games(games, few, np.random.default_rng(0))


def test_a_forced_second_guess_is_any_legal_word_but_the_answer(some_words):
    words, rng = some_words[:12], np.random.default_rng(0)
    games = random_starts(Vocabulary.of(words), np.zeros(3000, int), 2, rng, hard=True)
    for first in range(1, 12):
        board = [(words[first], reference.feedback(words[first], words[0]))]
        legal = {n for n in range(1, 12) if n != first and reference.is_legal(words[n], board)}
        assert set(games.openers[games.openers[:, 0] == first, 1]) == (legal or {OWN})
