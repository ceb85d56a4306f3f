import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import deap_wordle as dw
from deap_wordle.policy import play as playing
from deap_wordle.policy import scoring
from deap_wordle.policy.games import fresh_games, join_games, opened_games
from deap_wordle.policy.model import Traits
from tests import reference


def assert_matches_reference(model, games):
    outcome, table, compared = playing.play(model, games), reference.embeddings(model), 0
    for answer, openers, guesses, turns in zip(*games, outcome.guesses, outcome.turns, strict=True):
        forced = [model.words[i] for i in openers if i >= 0]
        expected, close = reference.play(model, model.words[answer], forced, table)
        if not close:
            assert [model.words[i] for i in guesses if i >= 0] == expected
            assert turns == (len(expected) if model.words[answer] in expected else 7)
            compared += 1
    assert compared > 0.9 * len(games.answers)


def mixed_games(known):
    answers, rng = np.arange(0, known, -(-known // 40)), np.random.default_rng(0)
    forced = [opened_games(answers, known, rng, turns=turns) for turns in (1, 2)]
    return join_games(fresh_games(answers), *forced)


def test_merged_trees_match_one_game_at_a_time(any_genome):
    assert_matches_reference(any_genome, mixed_games(200))


def test_the_bundled_champion_matches_too():
    model = dw.load_model()
    assert_matches_reference(model, mixed_games(len(model.words)))


def test_blocks_of_games_nodes_and_words_change_nothing(any_genome, monkeypatch):
    monkeypatch.setattr(playing, "_BATCH", 50)
    monkeypatch.setattr(playing, "_SHARING", 0)
    monkeypatch.setattr(playing, "_BLOCK", 7)
    monkeypatch.setattr(scoring, "_NODES", 1)
    monkeypatch.setattr(scoring, "_WORDS", 64)
    assert_matches_reference(any_genome, mixed_games(200))


@pytest.mark.parametrize("dead", [0.5, 0.9])
def test_scattered_dead_units_change_nothing(dense_genome, dead):
    model, rng = dense_genome.copy(), np.random.default_rng(0)
    for name in "trunk_second", "head":
        weight = model.layers[name].weight
        weight[rng.random(len(weight)) < dead] = 0
    assert_matches_reference(model, mixed_games(200))


def test_another_absent_letter_value_is_used(dense_genome):
    model = dense_genome.copy()
    model.traits = Traits(absent_letter=0.25)
    assert_matches_reference(model, mixed_games(200))


@pytest.mark.parametrize("block", [3, 4096])
def test_ties_go_to_the_first_word_not_yet_played(some_words, monkeypatch, block):
    monkeypatch.setattr(scoring, "_WORDS", block)
    words = some_words[:8]
    blank = dw.Model(np.zeros(150_272), np.zeros((8, 38)), words)
    assert dw.play_games(blank, words).tolist() == [1, 2, 3, 4, 5, 6, 7, 7]
    assert dw.play_games(blank, words, [words[1]] * 8).tolist() == [2, 1, 3, 4, 5, 6, 7, 7]


@given(st.integers(1, 6), st.integers(0, 100))
def test_six_words_or_fewer_are_always_won(some_words, count, seed):
    toolbox = dw.make_toolbox(some_words[:count], seed=seed, preset="classic")
    assert dw.play_games(toolbox.individual(), toolbox.words).max() <= count


def test_an_opener_may_be_a_word_that_the_model_lacks(trained_genome):
    answer = trained_genome.words[5]
    grid = dw.play_game(trained_genome, answer.upper(), "SALET")
    guesses, _ = reference.play(trained_genome, answer, ["salet"])
    assert grid == [(guess, reference.feedback(guess, answer)) for guess in guesses]
    assert dw.play_games(trained_genome, [answer], ["salet"]).tolist() == [len(grid)]


def test_no_answers_give_no_games(trained_genome):
    assert dw.play_games(trained_genome, []).shape == (0,)


def test_unknown_answers_and_missing_openers_are_errors(trained_genome):
    with pytest.raises(dw.InputError, match=r"does not know qajaq.*teach"):
        dw.play_games(trained_genome, ["qajaq"])
    with pytest.raises(dw.InputError, match="as many openers"):
        dw.play_games(trained_genome, trained_genome.words[:2], ["crane"])
