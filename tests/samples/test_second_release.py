"""Runs, a study and a model that the second release made."""

import shutil
import sys
from pathlib import Path

import pytest

import deap_wordle as dw
from tests.runs.ways import command, contents, table
from tests.samples import imported, scripts

SAMPLES = Path(__file__).parent / "format-2"
# The size of each generation.
RUNS = {
    "grid": [4] * 4,
    "es-plain": [4] * 4,
    "cma": [4] * 4,
    "killed": [4] * 5,  # it had 6 to do, and its checkpoint is of generation 3
    "plain_cma-script": [8, 17, 17, 17],
    "batches-script": [8, 8, 16],
    "plus-script": [4] * 4,
}


@pytest.fixture(params=RUNS)
def run(request, tmp_path):
    return shutil.copytree(SAMPLES / request.param, tmp_path / request.param)


def go_on(run, generations):
    if run.name.endswith("-script"):
        getattr(scripts, run.name.removesuffix("-script"))(run, generations)
    else:
        assert command("resume", run, "--generations", generations) == 0


def test_a_run_loads_whole(run, tmp_path):
    loaded = dw.load_run(run)
    assert loaded.scores.groupby("generation").size().tolist() == RUNS[run.name]
    assert len(loaded.individuals) == len(table(run, "individuals"))
    assert loaded.finished == (run.name != "killed")
    assert loaded.shards["word"].tolist() == list(loaded.champion.words)
    assert loaded.shards["generation"].tolist() == [0] * 10 + [2] * 5
    assert command("export", run, "--out", tmp_path / "tree.csv") == 0


@pytest.mark.parametrize("names", [["plain_cma-script"], ["plus-script"], RUNS], ids=len)
def test_the_runs_are_reported(tmp_path, names, unrendered):
    assert command("report", *(SAMPLES / name for name in names), "--out", tmp_path / "a") == 0
    page = (tmp_path / "a").read_text(encoding="utf-8")
    assert all(name in page for name in names) and "Wins in a fixed test" in page


def test_a_run_resumes_and_extends(run):
    if run.name != "killed":
        before = contents(run)
        go_on(run, len(RUNS[run.name]) - 1)
        assert {name: contents(run)[name] for name in before} == before
    go_on(run, 6)
    old = [row for row in table(SAMPLES / run.name, "scores") if int(row["generation"]) <= 3]
    new = table(run, "scores")[: len(old)]
    assert [{column: row[column] for column in old[0]} for row in new] == old
    loaded = dw.load_run(run)
    champion = loaded.champion
    assert loaded.shards["word"].tolist() == list(champion.words)
    assert loaded.shards["generation"].tolist() == [0] * 10 + [2] * 5 + [5] * 5
    assert loaded.finished and len(loaded.generations) == 7


def test_the_study_opens_and_reports(tmp_path, unrendered):
    study = dw.load_study(SAMPLES / "study")
    assert study.results["random_opener_win_rate"].tolist() == [0.6, 1.0, 0.85, 1.0]
    page = dw.write_report(SAMPLES / "study", tmp_path / "study.html")
    assert "bold" in page.read_text(encoding="utf-8")


@pytest.mark.skipif(sys.version_info[:2] != (3, 11), reason="another Python changes a function arm")
def test_the_study_takes_a_new_seed(tmp_path, unrendered):
    folder = shutil.copytree(SAMPLES / "study", tmp_path / "study")
    results = scripts.study(folder, 3).results
    assert results["seed"].tolist() == [1, 2, 3] * 2
    assert results["random_opener_win_rate"].iloc[[0, 1, 3, 4]].tolist() == [0.6, 1.0, 0.85, 1.0]
    old = contents(SAMPLES / "study" / "bold" / "seed-1")
    assert {name: contents(folder / "bold" / "seed-1")[name] for name in old} == old


@pytest.mark.skipif(sys.version_info[:2] != (3, 11), reason="another Python changes a function arm")
def test_a_study_that_reaches_our_functions_and_a_model_takes_a_seed(tmp_path, unrendered):
    folder = shutil.copytree(SAMPLES / "imported", tmp_path / "study")
    assert imported.study(folder, 2).results["seed"].tolist() == [1, 2]


def test_a_model_with_guess_only_words_plays_and_learns(tmp_path):
    model = dw.load_model(path := SAMPLES / "guess-only.npz")
    assert model.guess_only == {"aahed", "zymic"}
    assert "".join(map(str, dw.play_games(model, scripts.WORDS))) == "22323434322343122234"
    assert command("teach", path, "awake", "--out", tmp_path / "new.npz") == 0
    taught = dw.load_model(tmp_path / "new.npz")
    assert (taught.words, taught.guess_only) == ((*model.words, "awake"), model.guess_only)
