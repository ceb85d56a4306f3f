# ruff: noqa: RUF001
import pytest

import deap_wordle as dw
from deap_wordle.policy.advice import clean_guess, fitting_words, likely_slips
from tests import reference
from tests.game import plain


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


@pytest.mark.parametrize("marking", ["wordle", "fibble", "counts", plain.no_yellows])
def test_fitting_words_follow_the_marking(some_words, marking):
    model = plain.player(some_words, rules := dw.Rules(marking=marking))
    board = [
        (guess, dw.feedback(guess, some_words[7], rules)) for guess in ("salet", some_words[0])
    ]
    expected = [
        word
        for word in some_words
        if all(colours in plain.colourings(guess, word, rules) for guess, colours in board)
    ]
    assert fitting_words(model, board) == expected and some_words[7] in expected
    assert fitting_words(model, []) == list(some_words)


def test_counts_may_be_typed_in_any_order(some_words):
    model = plain.player(some_words, dw.Rules.named("counts"))
    assert dw.rank_guesses(model, [("salet", "-Y-GY")]) == dw.rank_guesses(
        model, [("salet", "GYY--")]
    )


def test_a_solved_board_counts_for_nothing(some_words):
    model = plain.player(some_words, dw.Rules.named("dordle"))
    alone = dw.rank_guesses(model.with_rules(dw.Rules()), [("salet", "-Y---"), ("crony", "--G--")])
    for later in None, "GGGGG", "Y----":
        rows = [("salet", ("GGGGG", "-Y---")), ("crony", [later, "--G--"])]
        assert dw.rank_guesses(model, rows) == alone
    for rows, cause in [
        ([("salet", "-Y---")], r"colours for 2 board\(s\)"),
        ([("salet", (None, "GGGGG"))], "every board is solved"),
        ([("salet", (None, "-----")), ("crony", ("-----", "-----"))], "board 1, which is solved"),
    ]:
        with pytest.raises(dw.InputError, match=cause):
            dw.rank_guesses(model, rows)


def test_all_green_may_be_a_lie(some_words):
    model = plain.player(some_words, dw.Rules(turns=9, marking="fibble", boards=2))
    alone = dw.rank_guesses(model.with_rules(dw.Rules.named("fibble")), [("salet", "GGGGG")])
    assert dw.rank_guesses(model, [("salet", (None, "GGGGG"))]) == alone


def test_a_guess_may_hold_a_letter_that_no_word_has():
    words = ["niños", "señor", "nariz", "ruina", "reina"]
    model = plain.player(words, dw.Rules.of(words))
    wider = plain.player(words, dw.Rules.of([*words, "kiwis"]))
    board = [("KIWIS", "-Y---")]
    ranked = [guess.word for guess in dw.rank_guesses(model, board, hard=True)]
    assert ranked == [guess.word for guess in dw.rank_guesses(wider, board, hard=True)] != []
    assert fitting_words(model, board) == ["ruina", "reina"]
    assert clean_guess(model, "KIWIS") == "kiwis"


def test_other_characters_are_still_slips_of_the_keyboard(trained_genome):
    pegs = plain.player(["abcd", "ffee"], dw.Rules.named("mastermind"))
    own = plain.player(["crane", "moist"], dw.Rules())
    for model, guess in (pegs, "abcg"), (own, "cr4ne"), (own, "сrane"), (trained_genome, "señor"):
        with pytest.raises(dw.InputError, match="letters from"):
            dw.rank_guesses(model, [(guess, "-" * len(guess))])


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
