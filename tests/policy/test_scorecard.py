import json

import numpy as np
import pandas as pd
import pytest

import deap_wordle as dw
from deap_wordle.game.words import Vocabulary
from deap_wordle.policy.games import fresh_games
from deap_wordle.policy.scorecard import play_random_legal
from tests import reference
from tests.game import plain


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


def test_the_control_takes_as_long_as_a_plain_one(some_words):
    words, rng = some_words[:15], np.random.default_rng(0)

    def plain(answer):
        board = []
        for turn in range(1, 7):
            legal = [w for w in words if w not in dict(board) and reference.is_legal(w, board)]
            if (guess := legal[rng.integers(len(legal))]) == answer:
                return turn
            board.append((guess, reference.feedback(guess, answer)))
        return 7

    turns = play_random_legal(Vocabulary.of(words), fresh_games(np.arange(9000) % 15), rng)
    assert turns.mean() == pytest.approx(np.mean([plain(word) for word in words * 100]), abs=0.1)


@pytest.mark.parametrize("game", ["wordle", "quordle", "fibble", "counts"])
def test_a_card_follows_the_models_game_and_pairs_it_with_the_solvers(some_words, game):
    model, done = plain.player(some_words[:16], dw.Rules.named(game)), []
    card = dw.evaluate_model(model, baselines=True, progress=done.append)
    players = ["consistent", "entropy", "parts"][: 3 if game == "wordle" else 2]
    assert (card.game, list(card.baselines), card.notes) == (game, players, ())
    assert sum(done) == 3 * 16 * (1 + len(players))
    assert next(iter(card.own_opener.distribution)) == str(model.rules.boards)
    assert card.tallies == dw.evaluate_model(model).tallies
    assert json.loads(json.dumps(card.as_json()))["game"] == game
    games = pd.DataFrame(card.games).query("start == 'random_opener'")
    assert dw.Tally.of(games.entropy, model.rules) == card.baselines["entropy"]["random_opener"]
    assert dw.Tally.of(games.model, model.rules) == card.random_opener
    if game != "fibble":
        answers = games.answers.str.split() if game == "quordle" else games.answers
        assert dw.play_games(model, answers, games.openers).tolist() == games.model.tolist()


def test_a_solver_on_a_long_list_plays_a_sample(some_words, monkeypatch):
    monkeypatch.setattr("deap_wordle.game.baselines.GreedyEntropy.games_a_minute", lambda *_: 5)
    card = dw.evaluate_model(plain.player(some_words[:9], dw.Rules()), baselines=True)
    assert pd.DataFrame(card.games)[["consistent", "entropy"]].count().tolist() == [27, 15]
    assert sum(card.baselines["entropy"]["own_opener"].distribution.values()) == 5


def test_a_users_random_marking_has_no_solvers_and_says_so(some_words):
    model = plain.player(some_words[:9], dw.Rules(marking=plain.foggy))
    card = dw.evaluate_model(model, baselines=True)
    assert (card.game, card.baselines) == ("foggy", None) and "random" in card.notes[0]
