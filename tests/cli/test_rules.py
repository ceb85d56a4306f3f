"""Every command that takes a list or a model follows its rules."""

# ruff: noqa: RUF001
import json
from pathlib import Path

import pytest

import deap_wordle as dw
from tests import reference
from tests.runs.ways import command, error_line

TURKISH = ["ılık", "kişi", "ışık", "iğne", "sıra", "gibi", "skip", "kapı"]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("tr.txt").write_text("\n".join(TURKISH[:6]), "utf-8")
    Path("more.txt").write_text("SKİP\nKAPI", "utf-8")
    dw.save_model(dw.adapt("general", TURKISH[:6], rules=dw.Rules.of(TURKISH, 4)), "tr.npz")


def suggestions(out):
    return [line.split()[2] for line in out.splitlines() if line.startswith("Guess")]


@pytest.mark.parametrize("flags", ["--words tr.txt", "--model tr.npz --turns 6"])
def test_play_and_assist_show_the_models_game_in_its_own_capitals(output, flags):
    rules = dw.Rules.of(TURKISH if "--model" in flags else TURKISH[:6])
    board = dw.play_game(dw.adapt("general", TURKISH[:6], rules=rules), "ışık", "kişi")
    *rows, last = output(f"play IŞIK --opener KİŞİ {flags}").out.splitlines()
    assert [tuple(row.split()[1:]) for row in rows] == [(rules.upper(g), c) for g, c in board]
    assert rows[0].split()[1:] == ["KİŞİ", reference.feedback("kişi", "ışık")]
    out, err = output(f"assist {flags}", f"KİŞİ {board[0][1]}", *(c for _, c in board[1:]))
    assert suggestions(out)[1:] == [rules.upper(guess) for guess, _ in board[1:]]
    assert (last, out.splitlines()[-1]) == (f"Won in {len(board)}.", f"Solved in {len(board)}.")
    assert "(gy--)" in err and "Warning" not in err


def test_assist_tells_words_from_commands_and_colours(output):
    out, _ = output("assist --words tr.txt --guesses more.txt", "skip y---", "wxyz y---", "QUIT")
    assert "SKİP  Y---" in out and "WXYZ  Y---" in out and len(suggestions(out)) == 3
    assert "'слон' is not four letters" in output("assist --words tr.txt", "слон y---").err
    Path("sums.txt").write_text("1+2=3\n9-5=4\n2+2=4")
    out, _ = output("assist --words sums.txt", "-----", "8/4=2 ---g-")
    assert out.count("  -----\n") == 1 and "8/4=2  ---G-" in out
    Path("primes.txt").write_text("10007\n10009\n21011\n99991\n54323")
    out, _ = output("assist --words primes.txt --turns 2", "10007", "22220", "21011 00000")
    assert "10007  GGGG-" in out and out.endswith("21011  -----\nOut of guesses.\n")


def test_a_row_past_the_ninth_can_be_fixed(output):
    out, _ = output("assist --length 4 --turns 12", *["----"] * 11, "fix 11 gggg")
    assert out.endswith("Solved in 11.\n")
    assert suggestions(out)[0].lower() in dw.bundled_words(4)


def test_typed_accents_are_folded_too(output):
    Path("fr.txt").write_text("élève\ncœur\nforêt", "utf-8")
    out = output("play Élève --opener forêt --words fr.txt --fold-accents").out
    assert "1  FORET  ---Y-" in out and "ELEVE  GGGGG" in out


def test_evaluate_and_teach_read_lists_by_the_models_rules(output):
    output("teach tr.npz SKİP --guesses more.txt --out new.npz")
    taught = dw.load_model("new.npz")
    assert taught.words == tuple(TURKISH) and taught.guess_only == {"kapı"}
    scores = json.loads(output("evaluate new.npz --words tr.txt --turns 9 --json").out)
    assert scores["words"] == 6 and list(scores["own_opener"]["distribution"])[-2:] == ["9", "lost"]


@pytest.mark.parametrize("hard", ["", "--hard"])
def test_baselines_stand_beside_the_model_and_leave_its_scores_alone(output, hard):
    family = [f"{letter}atch" for letter in "bchlmpw"]
    dw.save_model(dw.adapt("general", family, guesses=["blimp", "chowk"]), "family.npz")
    line = f"evaluate family.npz --turns 3 {hard}"
    scores = json.loads(output(f"{line} --json --baselines").out)
    assert scores | {"baselines": None} == json.loads(output(f"{line} --json").out)
    consistent, entropy = (scores["baselines"][name] for name in ("consistent", "entropy"))
    assert (
        list(entropy) == ["own_opener", "random_opener", "two_random_guesses"] == list(consistent)
    )
    assert entropy["own_opener"]["win_rate"] == 1 > consistent["own_opener"]["win_rate"]
    assert entropy["two_random_guesses"]["mean_guesses"] == 3
    assert "solver: greedy entropy" in output(f"{line} --baselines").out


def test_solvers_say_when_they_play_a_sample(output, monkeypatch):
    monkeypatch.setattr("deap_wordle.game.baselines.Solver.games_a_minute", lambda *_: 2)
    out = output("evaluate tr.npz --baselines").out
    assert "fits the board, on a sample of games\n" in out and "greedy entropy\n" in out


@pytest.mark.parametrize(
    "line",
    [
        "evaluate general",
        "play mačka",
        "assist",
        "adapt general --out new.npz",
        "teach sl.npz --out new.npz",
        "train --out run --preset attention --population 2 --generations 1",
    ],
)
def test_a_charset_goes_with_every_list(output, capsys, line):
    Path("sl.txt").write_text("mačka\nžival\nšolar", "iso8859-2")
    dw.save_model(dw.adapt("general", ["mačka", "žival", "šolar"]), "sl.npz")
    assert command(*line.split(), "--words", "sl.txt") == 2
    assert "--charset" in error_line(capsys)
    output(f"{line} --words sl.txt --charset latin2")


def test_words_prints_a_list_under_any_rules(output):
    out, err = output("words tr.txt --length AUTO --alphabet Auto")
    assert out.split() == TURKISH[:6] and "four letters from 'abegiklnrsğış'" in err
    assert output("words --length 7").out.split() == dw.bundled_words(7)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("words tr.txt", "--length 4 --alphabet auto reads it"),
        ("words tr.txt --length 13", "from 3 to 12"),
        ("words tr.txt --length four", "or 'auto'"),
        ("words tr.txt --alphabet z-a", "not a range"),
        ("evaluate --words tr.txt", "need another model"),
        ("evaluate bundled --length 4", "only an attention model"),
        ("evaluate bundled --turns 7", "attention"),
        ("evaluate tr.npz --turns 1", "from 2 to 20"),
        ("teach tr.npz crane --out new.npz", "'crane' is not four letters"),
        ("play kapı --words tr.txt", "is not in tr.txt"),
        ("play kişi --words tr.txt --turns 0", "from 2 to 20"),
        ("assist --model bundled --words tr.txt", "only an attention model"),
        ("assist --length 9", "word list of your own"),
    ],
)
def test_rules_that_do_not_fit_get_one_line(capsys, line, message):
    assert command(*line.split()) == 2
    assert message in error_line(capsys)
