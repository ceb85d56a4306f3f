from copy import deepcopy

import numpy as np
import pytest

import deap_wordle as dw
from deap_wordle.networks.published import network as stacks
from deap_wordle.networks.published.layers import Sparse
from deap_wordle.policy import play as playing
from deap_wordle.policy import trees
from deap_wordle.policy.games import Games, fresh_games, join_games, opened_games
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


def test_hard_mode_matches_too(any_genome):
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
    monkeypatch.setattr(stacks, "_STACK", 600)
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


@pytest.mark.parametrize("preset", ["tuned", "symmetric", "classic"])
def test_models_whose_trees_differ_in_size_play_as_they_do_alone(some_words, preset):
    models = dw.make_toolbox(some_words[:60], preset=preset, start_words="all").population(n=5)
    games = mixed_games(60, 8)
    for model, outcome in zip(models, playing.play_population(models, games), strict=True):
        assert np.array_equal(outcome.guesses, playing.play(model, games).guesses)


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
    monkeypatch.setattr(stacks, "_CELLS", 1)
    assert_matches_reference(any_genome, mixed_games(200))


def test_scattered_dead_units_of_sparse_weights_change_nothing(dense_genome):
    model, rng = dense_genome.copy(), np.random.default_rng(0)
    model.weights = np.where(rng.random(150_272) < 0.2, 3 * model.weights, 0)
    for name in "trunk_second", "head":
        weight = model.layers[name].weight
        weight[rng.random(len(weight)) < 0.5] = 0
    assert isinstance(model.network.pack(model.weights), Sparse)
    assert_matches_reference(model, mixed_games(200))


@pytest.mark.parametrize("noise", [0, 1e-7])
def test_a_near_tie_goes_the_same_way_in_any_batch(any_genome, noise):
    anagrams = "least stale steal slate tales spare spear parse pears reaps notes stone onset tones"
    words, rng = anagrams.split(), np.random.default_rng(0)
    tails = np.tile(any_genome.tails[0], (len(words), 1)) + noise * rng.normal(
        size=(len(words), 38)
    )
    model = dw.Model(any_genome.weights, tails, words)
    answers, openers = words * 3, [*rng.permutation(words * 3)]
    games = Games(model.vocabulary.numbers(answers), model.vocabulary.numbers(openers)[:, None])
    for answer, opener, guesses in zip(
        answers, openers, playing.play(model, games).guesses, strict=True
    ):
        board = dw.play_game(model, answer, opener)
        assert [guess for guess, _ in board] == [words[i] for i in guesses if i >= 0]
        if len(board) > 1:
            assert dw.rank_guesses(model, board[:1], top=1)[0].word == board[1][0]


@pytest.mark.parametrize("marking", ["fibble", "counts", lambda g, a, _: np.where(g == a, 0, 2)])
def test_it_plays_any_marking_of_one_board(trained_genome, marking):
    model = trained_genome.with_rules(dw.Rules(marking=marking))
    table, answers = reference.embeddings(model), model.words[:12]
    boards = [dw.play_game(model, answer, seed=3) for answer in answers]
    for board in boards:
        scores = table @ reference.latent(model, board[:-1])
        scores[[model.words.index(guess) for guess, _ in board[:-1]]] = -np.inf
        assert scores[model.words.index(board[-1][0])] == pytest.approx(scores.max(), abs=1e-3)
    assert dw.play_games(model, answers, seed=3).clip(max=6).tolist() == list(map(len, boards))
    assert "qajaq" in dw.teach(model, [], guesses=["qajaq"]).guess_only
    with pytest.raises(dw.InputError, match="oracle for wordle"):
        dw.polish(model)


@pytest.mark.parametrize(
    ("rules", "cause"), [(dw.Rules(boards=2), "plays one board"), (dw.Rules(turns=9), "--turns 6")]
)
def test_it_refuses_several_boards_and_more_turns(some_words, rules, cause):
    with pytest.raises(dw.InputError, match=cause):
        dw.make_toolbox(some_words, rules=rules)


def test_another_absent_letter_value_is_used(dense_genome):
    model = dense_genome.copy()
    model.traits = Traits(absent_letter=0.25)
    assert_matches_reference(model, mixed_games(200))


def test_ties_go_to_the_first_word_not_yet_played(some_words):
    words = some_words[:8]
    blank = dw.Model(np.zeros(150_272), np.zeros((8, 38)), words)
    assert dw.play_games(blank, words).tolist() == [1, 2, 3, 4, 5, 6, 7, 7]
    assert dw.play_games(blank, words, [words[1]] * 8).tolist() == [2, 1, 3, 4, 5, 6, 7, 7]
