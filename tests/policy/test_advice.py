import pytest

import deap_wordle as dw
from deap_wordle.policy.advice import fitting_words, is_legal, likely_slips
from tests import reference


def test_the_top_guess_is_the_one_played(any_genome):
    board = dw.play_game(any_genome, any_genome.words[17])
    for turn, (guess, _) in enumerate(board):
        assert dw.rank_guesses(any_genome, board[:turn])[0].word == guess


def test_scores_are_the_networks_and_played_words_are_left_out(dense_genome):
    board = [(dense_genome.words[0], "-Y--G"), ("salet", "G----")]
    scores = reference.embeddings(dense_genome) @ reference.latent(dense_genome, board)
    ranked = dw.rank_guesses(dense_genome, board, top=None)
    assert dict(ranked) == pytest.approx(
        dict(zip(dense_genome.words[1:], scores[1:], strict=True)), abs=1e-4
    )
    assert ranked == sorted(ranked, key=lambda guess: -guess.score)


@pytest.mark.parametrize(
    "board", [[], [("salet", "-Y--G")], [("eerie", "Y-Y-G"), ("crane", "-G--G")]]
)
def test_hard_mode_leaves_out_just_the_forbidden_words(dense_genome, board):
    ranked = dw.rank_guesses(dense_genome, board, top=None)
    legal = [guess for guess in ranked if reference.is_legal(guess.word, board)]
    assert dw.rank_guesses(dense_genome, board, top=None, hard=True) == legal
    assert [guess for guess in ranked if is_legal(guess.word, board)] == legal


@pytest.mark.parametrize(
    ("typed", "slips"),
    [
        (["-----", "GGG-Y"], [(1, "GGG--")]),
        (["-----", "GG-G-"], [(1, "GGG--")]),
        (["-Y---", "GGG--"], [(0, "-----")]),
        (["GGGGY", "GG-G-"], []),
    ],
)
def test_a_slip_in_one_row_is_found(trained_genome, typed, slips):
    model = dw.Model(trained_genome.weights, trained_genome.tails[:2], ["crane", "moist"])
    assert likely_slips(model, list(zip(["dumpy", "craft"], typed, strict=True))) == slips


def test_fitting_words(trained_genome):
    words, board = trained_genome.words, [("salet", "-Y---")]
    expected = [word for word in words if reference.feedback("salet", word) == "-Y---"]
    assert fitting_words(trained_genome, board) == expected != []
    assert fitting_words(trained_genome, []) == list(words)


@pytest.mark.parametrize(
    ("board", "cause"),
    [
        ([("crane", "-----")] * 6, "no guess left"),
        (["crane"], "pair"),
        ([("crane", "GG")], "colours"),
    ],
)
def test_impossible_boards(trained_genome, board, cause):
    with pytest.raises(dw.InputError, match=cause):
        dw.rank_guesses(trained_genome, board)
