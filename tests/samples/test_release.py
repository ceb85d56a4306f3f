"""Runs and models that the first release made."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import deap_wordle as dw
from tests.runs.ways import command, contents, table
from tests.samples import scripts

SAMPLES = Path(__file__).parent / "format-1"
RUNS = ["tuned", "classic", "killed", "tuned-script", "classic-script"]


@pytest.fixture(params=RUNS)
def run(request, tmp_path):
    """At generation 3, with 15 of 20 words. `killed` had 6 to do, and its tables reach 4."""
    return shutil.copytree(SAMPLES / request.param, tmp_path / request.param)


def go_on(run, generations):
    if run.name.endswith("-script"):
        getattr(scripts, run.name.removesuffix("-script"))(run, generations)
    else:
        assert command("resume", run, "--generations", generations) == 0


def test_a_run_loads_evaluates_and_exports(run, tmp_path, capsys):
    loaded, killed = dw.load_run(run), run.name == "killed"
    assert loaded.generations["vocabulary"].tolist() == [10, 10, 15, 15] + [15] * killed
    assert (loaded.finished, len(loaded.champion.words)) == (not killed, 15)
    assert command("evaluate", run) == 0
    assert (
        f"{dw.evaluate_model(loaded.champion).own_opener.win_rate:.1%}" in capsys.readouterr().out
    )
    assert command("export", run, "--out", tmp_path / "tree.csv") == 0
    assert len(table(tmp_path, "tree")) == len(table(run, "individuals"))


def test_the_runs_are_reported_together(tmp_path, unrendered):
    assert command("report", *(SAMPLES / name for name in RUNS), "--out", tmp_path / "a.html") == 0
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert all(name in page for name in RUNS)


def test_a_scripts_run_has_a_page_of_its_own(tmp_path, words_only):
    assert command("report", SAMPLES / "classic-script", "--out", tmp_path / "a.html") == 0
    assert "</html>" in (tmp_path / "a.html").read_text(encoding="utf-8")


def test_a_run_resumes_and_extends(run):
    before = contents(run)
    go_on(run, 6 if run.name == "killed" else 3)
    assert dw.load_run(run).finished
    if run.name != "killed":
        assert {name: contents(run)[name] for name in before} == before
    go_on(run, 8)
    loaded, old = dw.load_run(run), table(SAMPLES / run.name, "scores")
    old = [row for row in old if int(row["generation"]) <= 3]
    new = table(run, "scores")[: len(old)]
    assert [{column: row[column] for column in old[0]} for row in new] == old
    assert loaded.generations["vocabulary"].tolist() == [10, 10, 15, 15, 15, 20, 20, 20, 20]
    assert loaded.finished and len(loaded.champion.words) == 20


def test_a_script_gets_back_its_attributes_chapters_and_hall_of_fame(tmp_path):
    run = shutil.copytree(SAMPLES / "tuned-script", tmp_path / "run")
    population, logbook, best = scripts.tuned(run, 4)
    mutations = logbook.chapters["mutations"].select("max")
    most = max(getattr(one, "mutations", 0) for one in population)
    assert (mutations[:2], mutations[4:]) == ([0, 1], [most]) and most > 1
    assert logbook.chapters["fitness"].select("max") == logbook.select("fitness_max")
    assert len(best) == 1


@pytest.mark.parametrize(
    ("name", "turns", "gradients"),
    [("taught", "23133342222233255", False), ("polished", "231333422222332", True)],
)
def test_a_model_plays_learns_and_evolves(tmp_path, name, turns, gradients):
    model = dw.load_model(path := SAMPLES / f"{name}.npz")
    assert "".join(map(str, dw.play_games(model, model.words))) == turns
    assert command("evaluate", path) == 0
    assert command("teach", path, "awake", "--out", tmp_path / "new.npz") == 0
    assert dw.load_model(tmp_path / "new.npz").words == (*model.words, "awake")
    toolbox = dw.make_toolbox(scripts.WORDS, games=16)
    founders = [toolbox.from_model(model) for _ in range(4)]
    population, _ = dw.ea_curriculum(founders, toolbox, 2, verbose=False)
    assert any(not np.array_equal(one.weights, model.weights) for one in population)
    assert {one.traits.gradients for one in population} == {gradients}
