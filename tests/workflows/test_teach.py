import numpy as np
import pytest

import deap_wordle as dw
from deap_wordle.networks.published.penalty import free_flag


@pytest.fixture(scope="module")
def guesses(some_words):
    return sorted(set(dw.bundled_words()) - set(some_words))


@pytest.fixture(scope="module")
def marked(trained_genome, guesses):
    return dw.teach(trained_genome, guesses=guesses)


def wins(model, answers):
    card = dw.evaluate_model(model, answers)
    return card.own_opener.win_rate + card.random_opener.win_rate


def test_marked_guesses_cost_fewer_games_than_as_many_answers(trained_genome, marked, guesses):
    answers = trained_genome.words
    assert marked.guess_only == set(guesses)
    assert marked.tails[:, -1].tolist() == [0] * 200 + [1] * len(guesses)
    assert wins(marked, answers) > wins(trained_genome, answers) - 0.03
    assert wins(marked, answers) > wins(dw.teach(trained_genome, guesses), answers) + 0.03


def test_the_network_and_no_filter_holds_them_back(marked):
    free = marked.copy()
    free.layers["head"].bias[-1] *= -10
    assert dw.rank_guesses(free)[0].word in marked.guess_only


def test_later_words_keep_the_price_and_get_their_own_marks(marked, guesses):
    taught = dw.teach(marked, ["quoth", guesses[0]], guesses=["xyzzy", "quoth", marked.words[0]])
    assert taught.words == (*marked.words, "quoth", "xyzzy")
    assert taught.guess_only == {*guesses[1:], "xyzzy"}
    assert taught.tails[:, -1].tolist() == [word in taught.guess_only for word in taught.words]
    assert np.array_equal(taught.weights, marked.weights)
    assert dw.play_games(taught, ["quoth", guesses[0]]).max() < 7


def test_a_last_value_in_use_is_handed_to_the_others(dense_genome):
    model = dense_genome.copy()
    model.tails[:, -1] = 3 * model.tails[:, 0] - model.tails[:, 5] + 1
    before = dict(dw.rank_guesses(model, [("crane", "-Y--G")], top=None))
    free_flag(model)
    after = dict(dw.rank_guesses(model, [("crane", "-Y--G")], top=None))
    assert not model.tails[:, -1].any()
    assert np.ptp([after[word] - before[word] for word in before]) < 1e-3
