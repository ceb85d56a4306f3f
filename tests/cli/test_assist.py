import io
import sys

import pytest

import deap_wordle as dw
from tests.runs.ways import command


@pytest.fixture
def talk(model_file, monkeypatch, capsys):
    def talk(*replies, model=model_file):
        typed = "".join(f"{reply}\n" for reply in replies).encode(errors="surrogateescape")
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed), encoding="utf-8"))
        assert command("assist", "--model", model) == 0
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
    assert "nothing to undo" in err and f"Took back {first.upper()}" in err
    assert out.endswith(f"{first.upper()}  GGGGG\nSolved in 1.\n")


def test_a_grid_that_no_word_fits_gets_a_warning_while_it_can_be_undone(talk):
    out, err = talk(*["ggggy"] * 6)
    assert err.count("no word that the model knows fits") == 5
    assert out.endswith("Out of guesses.\n")


def test_quit_and_the_end_of_input_leave_a_clean_line(talk):
    assert talk("quit", "ggggg") == talk()
    assert talk().err.endswith("> \n")


def test_a_model_that_runs_out_of_words(talk):
    dw.save_model(dw.make_toolbox(["cigar"]).individual(), "one.npz")
    assert "every word that it knows" in talk("-----", model="one.npz").err
