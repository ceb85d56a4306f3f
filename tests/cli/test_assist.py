import io
import sys

import pytest

import deap_wordle as dw
from tests import reference
from tests.runs.ways import command


@pytest.fixture
def talk(model_file, monkeypatch, capsys):
    def talk(*replies, model=model_file, flags=()):
        typed = "".join(f"{reply}\n" for reply in replies).encode(errors="surrogateescape")
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed), encoding="utf-8"))
        assert command("assist", "--model", model, *flags) == 0
        return capsys.readouterr()

    return talk


def suggestions(out):
    return [line.split()[2].lower() for line in out.splitlines() if line.startswith("Guess")]


def test_it_suggests_the_game_that_the_model_plays(talk, trained_genome, some_words):
    turns = dw.play_games(trained_genome, some_words).tolist()
    grid = dw.play_game(trained_genome, some_words[turns.index(3)])
    out, err = talk(*(colours for _, colours in grid))
    assert suggestions(out) == [guess for guess, _ in grid]
    assert out.endswith("Solved in 3.\n") and "Warning" not in err


@pytest.mark.parametrize("typed", ["gy--g", " GYBBG\r", "21002", "🟩🟨⬛⬜🟩", "g y - - g"])
def test_colours_as_people_type_them(talk, typed):
    assert "  GY--G\n" in talk(typed).out


@pytest.mark.parametrize("replies", [["crane gy--g"], ["CRANE: 2 1 0 0 2"], ["crane", "gy--g"]])
def test_another_word_was_played(talk, trained_genome, replies):
    out = talk(*replies).out
    assert "CRANE  GY--G" in out
    assert suggestions(out)[1] == dw.rank_guesses(trained_genome, [("crane", "GY--G")])[0].word


@pytest.mark.parametrize("typo", ["gy-", "gybbh", "crane gy", "cat gy--g", ",", "\udcff"])
def test_a_typo_is_asked_again(talk, typo):
    out, err = talk(typo, "gy--g")
    assert "Try again" in err and out == talk("gy--g").out


def test_undo_takes_back_a_word_or_a_row(talk):
    out, err = talk("undo", "crane", "undo", "-----", "undo", "ggggg")
    first = suggestions(out)[0]
    assert "nothing to undo" in err and suggestions(out)[2] == first
    assert out.endswith(f"{first.upper()}  GGGGG\nSolved in 1.\n")


def test_a_grid_that_no_word_fits_gets_a_warning_while_it_can_be_undone(talk):
    out, err = talk(*["ggggy"] * 6)
    assert err.count("no answer that the model knows fits") == 5
    assert out.endswith("Out of guesses.\n")


@pytest.mark.parametrize("reply", ["refused", "No", "not in word list", "r"])
def test_a_refused_word_gives_way_to_the_next(talk, trained_genome, reply):
    first, second, third = (word for word, _ in dw.rank_guesses(trained_genome, top=3))
    out, _ = talk(reply, reply, "undo", "ggggg")
    assert suggestions(out) == [first, second, third, second]
    assert out.endswith("Solved in 1.\n")


def test_a_refusal_lasts_for_the_whole_puzzle(talk, trained_genome):
    later, instead = dw.rank_guesses(trained_genome, [("crane", "-Y---")], top=2)
    assert suggestions(talk(f"refused {later.word}", "crane -y---").out)[-1] == instead.word


def test_a_slip_is_named_and_can_be_fixed(talk, trained_genome):
    dw.save_model(
        dw.Model(trained_genome.weights, trained_genome.tails[:2], ["crane", "moist"]), "two.npz"
    )
    out, err = talk("dumpy -y---", "craft ggg--", "fix 1 -----", "crane ggggg", model="two.npz")
    assert "if row 1, DUMPY, was ----- and not -Y---, type: fix 1 -----" in err
    assert err.count("Warning") == 2 and "teach" in err
    assert out.endswith("Solved in 3.\n")
    err = talk("dumpy ggggy", "craft gg-g-", model="two.npz").err
    assert "if row" not in err.split("Warning")[2]  # no one slip explains both rows


@pytest.mark.parametrize("reply", ["fix", "fix 2 gy--g", "fix 0 gy--g", "fix 1", "fix 1 gy"])
def test_a_bad_fix_is_asked_again(talk, reply):
    out, err = talk("-----", reply)
    assert "Try again" in err and out == talk("-----").out


def test_a_guess_only_word_is_no_answer_that_fits(talk, trained_genome):
    dw.save_model(dw.teach(trained_genome, guesses=["xyzzy"]), "more.npz")
    assert "no answer that the model knows" in talk("xyzza gggg-", model="more.npz").err


def test_hard_mode_suggests_only_legal_words(talk, dense_genome):
    dw.save_model(dense_genome, "poor.npz")
    out, _ = talk("crane --y-g", model="poor.npz", flags=["--hard"])
    assert reference.is_legal(suggestions(out)[1], [("crane", "--Y-G")])


def test_quit_and_the_end_of_input_leave_a_clean_line(talk):
    assert talk("quit", "ggggg") == talk()
    assert talk().err.endswith("> \n")


def test_a_model_that_runs_out_of_words(talk):
    dw.save_model(dw.make_toolbox(["cigar"]).individual(), "one.npz")
    out, err = talk("-----", "ggggg", "refused", "moody ggggg", model="one.npz")
    assert "tried every word" in err and err.count("Try again") == 2
    assert out.endswith("Solved in 2.\n")
