import numpy as np
import pytest

import deap_wordle as dw
from deap_wordle.networks.attention import play
from deap_wordle.networks.attention.network import Attention
from deap_wordle.operators.score import draw_games, sample_games
from deap_wordle.policy.play import play_population


def some_games(model):
    def draw(known, rng):
        return sample_games(known, rng, count=24)

    return draw_games(draw, model.answers, np.random.default_rng(0))


def guesses(outcomes):
    return [outcome.guesses.tolist() for outcome in outcomes]


def assert_plays_as_the_plain_path(models, hard=False):
    games, words = some_games(models[0]), models[0].vocabulary
    plain = dw.Network.play(models[0].network, models, games, words, hard)
    assert guesses(play_population(models, games, hard=hard)) == guesses(plain)


@pytest.mark.parametrize("hard", [False, True])
@pytest.mark.parametrize("seed", range(8))
def test_the_fast_path_picks_the_plain_paths_words_under_any_rules(near_general, seed, hard):
    rng = np.random.default_rng(seed)
    letters = [chr(0x4E00 + i) for i in range(rng.choice([2, 5, 10, 33, 64]))]
    rules = dw.Rules(int(rng.integers(3, 13)), "".join(letters), int(rng.integers(2, 13)))
    words = [
        "".join(word) for word in rng.choice(letters, (rng.choice([3, 64, 150]), rules.length))
    ]
    answers = words[: len(words) // (1 + seed % 2)]
    models = near_general(answers, 3, rng.choice([0.3, 3]), guesses=words, rules=rules)
    assert_plays_as_the_plain_path(models, hard)


@pytest.mark.parametrize("version", ["", "-no-covariance", "-no-variance", "-one-pass"])
def test_so_it_does_on_real_words(near_general, four_letters, version):
    assert_plays_as_the_plain_path(near_general(four_letters, 4, 1.0, "attention" + version))


def test_so_it_does_with_odd_weights_and_tails(near_general, four_letters):
    models = near_general(four_letters[:60], 7, 0.3)
    models[5].weights *= 1e4
    models[0].weights[:] = 0
    models[1].weights[:7] /= 20
    models[2].weights[-1] = np.nan
    models[3].tails[::2] *= -1
    models[4].weights[:7] *= -1
    assert_plays_as_the_plain_path(models)


def test_a_trained_model_takes_the_fast_path(general, four_letters, monkeypatch):
    monkeypatch.delattr(Attention, "table_scores")
    assert (dw.play_games(dw.adapt(general, four_letters), four_letters) <= 6).mean() > 0.95


def test_no_stack_or_batch_changes_a_models_play(near_general, four_letters, monkeypatch):
    models = near_general(four_letters, 6, 1.0)
    games = some_games(models[0])
    together = guesses(play_population(models, games))
    assert together == [guesses(play_population([model], games))[0] for model in models]
    monkeypatch.setattr(play, "_BLOCK", 1)
    assert guesses(play_population(models, games)) == together


@pytest.mark.parametrize("hard", [False, True])
def test_play_follows_the_ranking_after_an_unknown_opener(general, four_letters, hard):
    model = dw.adapt(general, four_letters)
    for answer in four_letters[::30]:
        board = dw.play_game(model, answer, "qqqa", hard=hard)
        for turn, (guess, _) in enumerate(board[1:], 1):
            assert dw.rank_guesses(model, board[:turn], hard=hard)[0].word == guess
