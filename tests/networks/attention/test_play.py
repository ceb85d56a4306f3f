from functools import partial

import numpy as np
import pytest

import deap_wordle as dw
from deap_wordle.game.rules import MASTERMIND, all_codes
from deap_wordle.networks.attention import network, passes
from deap_wordle.operators.score import draw_games, sample_games


def some_games(model):
    draw = partial(sample_games, count=12)
    return draw_games(draw, model.vocabulary, model.answers, np.random.default_rng(0))


def guesses(outcomes):
    return [outcome.guesses.tolist() for outcome in outcomes]


def assert_plays_by_its_scores(models, hard=False):
    games, words = some_games(models[0]), models[0].vocabulary
    plain = dw.Network.play(models[0].network, models, games, words, hard)
    assert guesses(dw.play_population(models, games, hard=hard)) == guesses(plain)


@pytest.mark.parametrize("seed", range(9))
def test_play_picks_the_best_scores_under_any_rules(near_general, seed):
    rng = np.random.default_rng(seed)
    letters = [chr(0x4E00 + i) for i in range(rng.choice([3, 5, 10, 33, 128]))]
    length, turns = (12 if seed == 4 else int(rng.integers(3, 10))), int(rng.integers(3, 9))
    marking, boards = ("wordle", "fibble", "counts")[seed % 3], 1 + seed // 6 * 2
    rules = dw.Rules(length, "".join(letters), turns, marking, boards)
    words = ["".join(word) for word in rng.choice(letters, (rng.choice([10, 64, 150]), length))]
    answers = words[: len(words) // (1 + seed % 2)]
    models = near_general(answers, 2, rng.choice([0.3, 3]), guesses=words, rules=rules)
    assert_plays_by_its_scores(models, hard=rules.is_wordle)


@pytest.mark.parametrize("version", ["-no-covariance", "-no-variance", "-one-pass"])
def test_so_does_each_version(near_general, four_letters, version):
    assert_plays_by_its_scores(near_general(four_letters, 2, 1.0, "attention" + version))


def test_so_it_does_with_odd_weights_and_tails(near_general, four_letters):
    models = near_general(four_letters[:60], 6, 0.3)
    models[0].weights[:] = 0
    models[1].weights *= 1e4
    models[2].weights[-1] = np.nan
    models[3].layers["row"][0, 0] = np.nan
    models[4].tails[::2] *= -1
    assert_plays_by_its_scores(models)


@pytest.mark.parametrize("spelled", [True, False])
def test_no_batch_changes_a_models_play(near_general, four_letters, monkeypatch, spelled):
    models = near_general(four_letters, 4, 2.0)
    models[0].layers["gain"][0] = -3.8
    if not spelled:  # anagrams' tails are then near ties, which the last bits would part
        blurred = (2 * models[0].tails + np.roll(models[0].tails, 26, 1)) / 3
        for model in models:
            model.tails = blurred
    games = some_games(models[0])
    together = guesses(dw.play_population(models, games))
    assert together == [guesses(dw.play_population([model], games))[0] for model in models]
    alone = [guesses(dw.play_population(models[:1], games.take([i])))[0][0] for i in range(12)]
    assert alone == together[0]
    monkeypatch.setattr(passes, "_BLOCK", 1)
    monkeypatch.setattr(network, "_CELLS", 1)
    assert guesses(dw.play_population(models, games)) == together


@pytest.mark.parametrize("hard", [False, True])
def test_play_follows_the_ranking_after_an_unknown_opener(general, four_letters, hard):
    model = dw.adapt(general, four_letters)
    for answer in four_letters[::60]:
        board = dw.play_game(model, answer, "qqqa", hard=hard)
        for turn, (guess, _) in enumerate(board[1:], 1):
            assert dw.rank_guesses(model, board[:turn], hard=hard)[0].word == guess


@pytest.mark.parametrize("game", ["wordle", "quordle", "fibble", "counts", "mastermind"])
def test_a_bundled_model_wins_each_game(game):
    rules = dw.Rules.named(game)
    words = all_codes(MASTERMIND) if game == "mastermind" else dw.bundled_words()[::3]
    model = dw.adapt("general", words, rules=rules)
    games = draw_games(sample_games, model.vocabulary, model.answers, np.random.default_rng(0))
    assert dw.play_population([model], games)[0].win_rate > 0.98
