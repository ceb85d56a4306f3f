from copy import deepcopy

import numpy as np
import pytest

import deap_wordle as dw
from deap_wordle.networks.published import play as stacks
from deap_wordle.networks.published import scoring
from deap_wordle.networks.published.sparse import Sparse
from deap_wordle.policy import play as playing
from deap_wordle.policy import trees
from deap_wordle.policy.games import fresh_games, join_games, opened_games
from deap_wordle.policy.model import Traits
from tests import reference


def assert_matches_reference(model, games, hard=False):
    outcome, table, compared = playing.play(model, games, hard=hard), reference.embeddings(model), 0
    for answer, openers, guesses, turns in zip(
        *games[:2], outcome.guesses, outcome.turns, strict=True
    ):
        forced = [model.words[i] for i in openers if i >= 0]
        expected, close = reference.play(model, model.words[answer], forced, table, hard)
        if not close:
            assert [model.words[i] for i in guesses if i >= 0] == expected
            assert turns == (len(expected) if model.words[answer] in expected else 7)
            compared += 1
    assert compared > 0.9 * len(games.answers)


def mixed_games(known, count=40):
    answers, rng = np.arange(0, known, -(-known // count)), np.random.default_rng(0)
    forced = [opened_games(answers, known, rng, turns=turns) for turns in (1, 2)]
    return join_games(fresh_games(answers), *forced)


def test_merged_trees_match_one_game_at_a_time(any_genome):
    assert_matches_reference(any_genome, mixed_games(200))


@pytest.mark.parametrize("block", [64, 4096])
def test_hard_mode_matches_too(any_genome, monkeypatch, block):
    monkeypatch.setattr(scoring, "_WORDS", block)
    monkeypatch.setattr(stacks, "_MASKS", 5)
    assert_matches_reference(any_genome, mixed_games(200, 15), hard=True)


def test_hard_mode_plays_no_illegal_guess_where_the_easy_one_does(dense_genome):
    def illegal(hard):
        boards = [dw.play_game(dense_genome, word, hard=hard) for word in dense_genome.words[:20]]
        return sum(not reference.is_legal(g[i][0], g[:i]) for g in boards for i in range(len(g)))

    assert illegal(True) == 0 < illegal(False)


@pytest.mark.parametrize("hard", [False, True])
def test_a_stack_gives_each_model_what_it_gets_alone(
    trained_genome, dense_genome, hard, monkeypatch
):
    monkeypatch.setattr(stacks, "_MODELS", 3)
    rng, games = np.random.default_rng(0), mixed_games(200)
    models = [dw.mutate_tied(deepcopy(trained_genome), rng=rng)[0] for _ in range(4)]
    models += [
        trained_genome.copy(),
        dense_genome,
        dw.Model(np.zeros(150_272), np.zeros((200, 38)), dense_genome.words),
    ]
    for model, outcome in zip(
        models, playing.play_population(models, games, hard=hard), strict=True
    ):
        alone = playing.play(model, games, hard=hard)
        for name in "turns", "guesses", "codes":
            assert np.array_equal(getattr(outcome, name), getattr(alone, name))


def test_sparse_weights_play_as_dense_ones_do(trained_genome):
    sparse, dense = deepcopy(trained_genome), trained_genome.copy()
    assert isinstance(sparse.read_weights(), Sparse)
    assert dense.weights is dense.read_weights()
    games = mixed_games(200)
    assert np.array_equal(playing.play(sparse, games).guesses, playing.play(dense, games).guesses)


def test_the_bundled_champion_matches_too():
    model = dw.load_model()
    assert_matches_reference(model, mixed_games(len(model.words)))


def test_blocks_of_games_nodes_and_words_change_nothing(any_genome, monkeypatch):
    monkeypatch.setattr(trees, "GAMES", 50)
    monkeypatch.setattr(stacks, "GAMES", 50)
    monkeypatch.setattr(stacks, "_SHARING", 0)
    monkeypatch.setattr(stacks, "_BLOCK", 7)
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
