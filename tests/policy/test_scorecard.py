import numpy as np
import pytest

import deap_wordle as dw


def test_a_tally():
    tally = dw.Tally.of(np.array([1, 4, 4, 7]))
    assert (tally.win_rate, tally.mean_guesses) == (0.75, 3)
    assert tally.distribution == {"1": 1, "2": 0, "3": 0, "4": 2, "5": 0, "6": 0, "lost": 1}
    assert dw.Tally.of(np.array([7])).mean_guesses is None


def test_forced_guesses_count_and_never_win(trained_genome):
    card = dw.evaluate_model(trained_genome)
    assert card.own_opener == dw.Tally.of(dw.play_games(trained_genome, trained_genome.words))
    assert card.own_opener.distribution["1"] == 1
    assert card.random_opener.distribution["1"] == 0 < card.random_opener.distribution["2"]
    assert card.two_random_guesses.distribution["2"] == 0
    assert card == dw.evaluate_model(trained_genome) != dw.evaluate_model(trained_genome, seed=1)


def test_only_answers_are_played(trained_genome):
    model, done = trained_genome.copy(), []
    model.guess_only = model.words[150:]
    card = dw.evaluate_model(model, progress=done.append)
    assert (card.words, card.guess_only, sum(done)) == (150, 50, 450)
    assert card.own_opener == dw.Tally.of(dw.play_games(model, model.words[:150]))


def test_hard_mode_comes_with_its_control(dense_genome):
    card = dw.evaluate_model(dense_genome, hard=True)
    turns = dw.play_games(dense_genome, dense_genome.words, hard=True)
    assert card.hard and card.own_opener == dw.Tally.of(turns)
    assert card.control.keys() == card.tallies.keys()
    easy = dw.evaluate_model(dense_genome)
    assert easy.control is None
    assert card.control["own_opener"].win_rate > 5 * easy.own_opener.win_rate


def test_some_answers_only(trained_genome):
    assert dw.evaluate_model(trained_genome, trained_genome.words[:3] * 2).words == 3
    with pytest.raises(dw.InputError, match="no answers"):
        dw.evaluate_model(trained_genome, [])
