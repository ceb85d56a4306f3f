import json
import sys
from pathlib import Path

import numpy as np
import pytest

import deap_wordle as dw
from deap_wordle.reports.text import percent
from tests.runs.ways import command, contents, error_line

pytestmark = pytest.mark.usefixtures("model_file")


def test_evaluate_prints_the_scores_of_the_games_played(trained_genome, capsys):
    turns = dw.play_games(trained_genome, trained_genome.words)
    assert command("evaluate", "model.npz", "--json") == 0
    scores = json.loads(capsys.readouterr().out)
    assert scores["own_opener"]["win_rate"] == pytest.approx(np.mean(turns < 7))
    assert scores["own_opener"]["mean_guesses"] == pytest.approx(turns[turns < 7].mean())
    assert scores["random_opener"]["distribution"]["1"] == 0
    assert command("evaluate", "model.npz") == 0
    heading, _, own, *_ = capsys.readouterr().out.splitlines()
    assert heading == "wordle, 200 words, evolution alone, on any designed prior"
    assert own.split()[2] == f"{np.mean(turns < 7):.1%}"
    assert list(map(int, own.split()[4:])) == np.bincount(turns, minlength=8)[1:].tolist()


def test_evaluate_names_the_words_that_it_cannot_play(some_words, capsys):
    Path("list.txt").write_text("\n".join([*some_words[:3], "XYZZY", "cat"]))
    line = "evaluate", "model.npz", "--words", "list.txt", "--skip-invalid"
    assert command(*line, "--json") == 0
    out, err = capsys.readouterr()
    assert (json.loads(out)["words"], json.loads(out)["unknown_words"]) == (3, ["xyzzy"])
    assert "skipped 1 invalid entry" in err
    wins = 3 * json.loads(out)["own_opener"]["win_rate"] / 4
    assert json.loads(out)["whole_list"]["own_opener"] == pytest.approx(wins)
    assert command(*line) == 0
    out = capsys.readouterr().out
    assert "xyzzy" in out and f"list of 4, unknown words counted as lost: {wins:.1%} (own" in out


def test_several_models_are_named(dense_genome, capsys):
    dw.save_model(dense_genome, "poor.npz")
    assert command("evaluate", "model.npz", "poor.npz", "--json") == 0
    both = json.loads(capsys.readouterr().out)
    assert command("evaluate", "poor.npz", "--json") == 0
    assert both[1] == {"model": "poor.npz"} | json.loads(capsys.readouterr().out)
    assert command("evaluate", "model.npz", "poor.npz") == 0
    lines = capsys.readouterr().out.splitlines()
    assert [line.split(":")[0] for line in lines if "words" in line] == ["model.npz", "poor.npz"]
    wins = [line.split()[2] for line in lines if line.startswith("own")]
    assert wins == [percent(one["own_opener"]["win_rate"]) for one in both]


@pytest.mark.parametrize("line", ["evaluate model.npz", "polish model.npz --steps 1 --out new.npz"])
def test_a_hard_mode_figure_stands_beside_its_control(trained_genome, capsys, line):
    assert command(*line.split(), "--hard") == 0
    control = dw.evaluate_model(trained_genome, hard=True).control["own_opener"]
    assert percent(control.win_rate) in capsys.readouterr().out.partition("a random legal word")[2]


def test_play_in_hard_mode(dense_genome, some_words, capsys):
    dw.save_model(dense_genome, "poor.npz")
    assert command("play", some_words[7], "--model", "poor.npz", "--hard") == 0
    played = [row.split()[1].lower() for row in capsys.readouterr().out.splitlines()[:-1]]
    hard, easy = (dw.play_game(dense_genome, some_words[7], hard=h) for h in (True, False))
    assert played == [guess for guess, _ in hard] != [guess for guess, _ in easy]


def test_each_command_adds_guesses_as_guess_only_words(some_words, capsys):
    Path("all.txt").write_text("\n".join([*some_words, "xyzzy", "plugh"]))
    for line in "teach model.npz --out taught.npz", "polish model.npz --steps 1 --out polished.npz":
        assert command(*line.split(), "--guesses", "all.txt") == 0
        assert dw.load_model(line.split()[-1]).guess_only == {"xyzzy", "plugh"}
    capsys.readouterr()
    assert command("evaluate", "model.npz", "--guesses", "all.txt") == 0
    out = capsys.readouterr().out
    assert out.startswith("wordle, 200 words and 2 guess-only")
    assert command("evaluate", "taught.npz") == 0
    assert capsys.readouterr().out == out


def test_a_column_is_that_of_the_words_or_else_of_the_guesses(some_words, capsys):
    Path("both.csv").write_text(f"answers,guesses\n{some_words[0]},xyzzy\n")
    line = "evaluate", "model.npz", "--guesses", "both.csv"
    assert command(*line, "--column", "guesses") == 0
    assert "1 guess-only" in capsys.readouterr().out
    assert command(*line, "--words", "both.csv", "--column", "answers") == 2
    assert "deap-wordle words" in error_line(capsys)


@pytest.mark.parametrize("line", ["teach model.npz xyzzy", "polish model.npz --steps 1"])
def test_a_file_that_appears_during_the_work_is_not_replaced(monkeypatch, line):
    copy = dw.Model.copy
    monkeypatch.setattr(dw.Model, "copy", lambda m: Path("new.npz").write_text("mine") and copy(m))
    assert command(*line.split(), "--out", "new.npz") == 2
    assert Path("new.npz").read_text() == "mine"


def test_the_bundled_champion_is_the_default_and_is_not_adapted(capsys):
    Path("list.txt").write_text("agora\nxyzzy\n")
    assert command("evaluate", "--words", "list.txt", "--json") == 0
    out, err = capsys.readouterr()
    assert json.loads(out)["unknown_words"] == ["xyzzy"]
    assert f"chooses among {len(dw.wide_words()):,} words" in err


def test_an_empty_name_is_not_the_default_model(capsys):
    assert command("evaluate", "") == 2
    assert "not a run folder" in error_line(capsys)


def test_a_job_ends_with_scores_on_a_sample_of_a_long_list(monkeypatch, output):
    monkeypatch.setattr("deap_wordle.policy.scorecard.some_answers.__defaults__", (30,))
    monkeypatch.setattr("deap_wordle.cli.models.SAMPLE", 30)
    out, err = output("adapt general --out new.npz")
    assert out.startswith("wordle, 30 words") and "Scoring on 30 of the" in err
    assert output("evaluate model.npz").out.startswith("wordle, 200 words")


def test_play_shows_each_row_in_plain_text(trained_genome, some_words, capsys):
    answer = some_words[7]
    assert command("play", answer.upper(), "--model", "model.npz", "--runners-up", 2) == 0
    *rows, last = capsys.readouterr().out.splitlines()
    grid = dw.play_game(trained_genome, answer)
    assert [tuple(row.split()[1:3]) for row in rows] == [(g.upper(), c) for g, c in grid]
    others = [word for word, _ in dw.rank_guesses(trained_genome, top=3)[1:]]
    assert rows[0].endswith(f"runners-up: {', '.join(others)}")
    assert last == (f"Won in {len(grid)}." if grid[-1][0] == answer else lost(answer))


def lost(answer):
    return f"Lost: the answer was {answer.upper()}."


def test_a_lost_game_shows_its_answer(dense_genome, some_words, capsys):
    dw.save_model(dense_genome, "poor.npz")
    answer = some_words[dw.play_games(dense_genome, some_words, ["xyzzy"] * 200).argmax()]
    assert command("play", answer, "--model", "poor.npz", "--opener", "xyzzy") == 0
    lines = capsys.readouterr().out.splitlines()
    assert (len(lines), lines[0].split()[1], lines[-1]) == (7, "XYZZY", lost(answer))


@pytest.mark.parametrize(
    ("variables", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False), ({"TERM": "dumb"}, False)]
)
def test_tiles_on_a_terminal(some_words, monkeypatch, capsys, variables, coloured):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    for name, value in ({"NO_COLOR": "", "TERM": "xterm"} | variables).items():
        monkeypatch.setenv(name, value)
    assert command("play", some_words[0], "--model", "model.npz", "--opener", some_words[0]) == 0
    out = capsys.readouterr().out
    assert ("\x1b[" in out, "GGGGG" in out) == (coloured, True)


def test_teach_adds_new_words_after_the_old_and_leaves_its_input(model_file, some_words, capsys):
    before, old = model_file.read_bytes(), dw.load_model(model_file)
    Path("list.txt").write_text(f"qwert\n{some_words[0]}\nxyzzy\n")
    line = "teach", model_file, "XYZZY", "--out", "new.npz", "plugh", "--words", "list.txt"
    assert command(*line, "--injection", "Median") == 0
    out, err = capsys.readouterr()
    assert "old words after (200)" in out and "new words (3)" in out and "3 answers and 0" in err
    new, words = dw.load_model("new.npz"), ["xyzzy", "plugh", "qwert"]
    assert new.words == (*old.words, *words)
    assert new == dw.teach(old, words, injection="median") != dw.teach(old, words)
    assert model_file.read_bytes() == before and old == dw.load_model(model_file)


def test_teaching_only_known_words_copies_the_model(some_words, capsys):
    assert command("teach", "model.npz", some_words[0], "--out", "new.npz") == 0
    assert "new words" not in capsys.readouterr().out
    assert dw.load_model("new.npz") == dw.load_model("model.npz")


def test_polish_writes_a_model_that_owns_up_to_gradients(model_file, capsys):
    before = model_file.read_bytes()
    assert command("polish", "model.npz", "--steps", 3, "--out", "new.npz") == 0
    assert "trained with gradients" in capsys.readouterr().out
    assert dw.load_model("new.npz").traits.gradients
    assert model_file.read_bytes() == before


def test_words_prints_the_list_as_read(capsys):
    Path("list.csv").write_text("a,b\nCIGAR,sissy\nRebut,humph\ncigar,awake\n")
    assert command("words", "list.csv", "--column", "a") == 0
    assert capsys.readouterr() == ("cigar\nrebut\n", "")
    Path("more.csv").write_text("a\nrebut\nsissy\n")
    assert command("words", "list.csv", "--column", "a", "more.csv") == 0
    assert capsys.readouterr().out == "cigar\nrebut\nsissy\n"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "COMMAND"),
        ("fly", "invalid choice"),
        ("train", "--out DIR"),
        ("train --out run --pop 8", "unrecognized arguments: --pop"),
        ("resume . --generations all", "generations must be"),
        ("evaluate missing.npz", "missing.npz: No such file"),
        ("evaluate list.txt", "list.txt: damaged, or not a deap-wordle model"),
        ("evaluate .", "not a run folder"),
        ("evaluate model.npz other.npz", "other.npz: No such file"),
        ("evaluate model.npz --words list.txt", "does not know xyzzy"),
        ("evaluate model.npz --seed -1", "seed"),
        ("evaluate model.npz --guesses missing.txt", "missing.txt"),
        ("evaluate --words list.txt --words b.txt", "--words takes one value"),
        ("train --out run --guesses list.txt --guesses b.txt", "--guesses takes one value"),
        ("adapt model.npz --out new.npz", "only an attention model"),
        ("play cat", "'cat' is not five letters"),
        ("play xyzzy", "teach"),
        ("play xyzzy --runners-up -1", "--runners-up"),
        ("assist --model list.txt", "list.txt"),
        ("teach model.npz --out new.npz", "name the words"),
        ("teach model.npz señor --out new.npz", "señor"),
        ("teach model.npz xyzzy --out model.npz", "already exists"),
        ("teach model.npz xyzzy --out none/new.npz", "no folder none"),
        ("teach model.npz xyzzy --out new.npz --force", "unrecognized arguments: --force"),
        ("polish model.npz --out model.npz", "already exists"),
        ("polish model.npz --out new.npz --steps 0", "--steps"),
        ("polish model.npz --out new.npz --seed -1", "seed must be"),
        ("words model.npz", "not a text file"),
        ("report .", "not a run folder"),
        ("export . --out list.txt", "already exists"),
        ("export model.npz --out m.onnx", "cannot write m.onnx"),
        ("export . --out pedigree.json", "cannot write pedigree.json"),
        ("export model.npz --out pedigree.csv", "pedigree of a run's folder"),
        ("export model.npz --out player.html --tree", "--tree"),
        ("export . --out pedigree.csv --hard", "--hard"),
        ("export list.txt --out player.html", "list.txt"),
        ("launch list.txt", "-n N"),
        ("launch -n 0 list.txt", "workers"),
        ("launch -n 2 missing.py", "no such script"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(tmp_path, capsys, line, message):
    Path("list.txt").write_text("xyzzy\n")
    before = contents(tmp_path)
    assert command(*line.split()) == 2
    assert message in error_line(capsys)
    assert contents(tmp_path) == before
