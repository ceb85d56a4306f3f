"""Runs, models and a study that the third release made. Never write these samples again.

`expected.json` holds what that release made of them: each model's games, the tables of `load_run`,
and the shards of each run once it was extended to generation 6. Each run is saved at generation 3,
with a shard still to come. `killed` had 6 to do, and its tables reach 4.
"""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import deap_wordle as dw
from deap_wordle.reports.figures import Image
from deap_wordle.workflows.train import resume
from tests.runs.ways import command, contents, table
from tests.samples import third_scripts as scripts

SAMPLES = Path(__file__).parent / "format-3"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text(encoding="utf-8"))
RUNS = ["tuned", "symmetric", "attention", "greek", "killed", "curriculum-script"]


@pytest.fixture(params=RUNS)
def run(request, tmp_path):
    return shutil.copytree(SAMPLES / request.param, tmp_path / request.param)


def games(model):
    answers = [model.words[place] for place in model.answers]
    return {word: " ".join(row[0] for row in dw.play_game(model, word)) for word in answers}


def check_rows(found, expected):
    """A table may have gained columns, and has lost nothing."""
    columns = json.loads(found[list(expected)].to_json(double_precision=12))
    found = pd.DataFrame({name: list(cells.values()) for name, cells in columns.items()})
    pd.testing.assert_frame_equal(found, pd.DataFrame(expected), check_dtype=False, rtol=1e-9)


def go_on(run, generations):
    if run.name == "curriculum-script":
        scripts.curriculum(run, generations)
    else:
        resume(run, generations=generations)


@pytest.mark.parametrize("name", RUNS)
def test_a_run_has_its_rows_and_its_champion_plays_as_before(name):
    run, expected = dw.load_run(SAMPLES / name), EXPECTED[name]
    for frame in "generations", "individuals", "scores", "tests", "shards", "genes":
        check_rows(getattr(run, frame), expected[frame])
    assert (run.finished, run.champion_id) == (name != "killed", expected["champion_id"])
    assert games(run.champion) == expected["play"]


@pytest.mark.parametrize(
    "names",
    [["attention"], [*RUNS[::2], "../format-1/classic-script", "../format-2/cma"]],
    ids="+".join,
)
def test_the_runs_are_reported(tmp_path, names, unrendered):
    page = tmp_path / "page.html"
    assert command("report", *(SAMPLES / name for name in names), "--out", page) == 0
    text = page.read_text(encoding="utf-8")
    assert "</html>" in text and all(Path(name).name in text.lower() for name in names)


def test_a_run_resumes_and_extends(run):
    if run.name != "killed":
        before = contents(run)
        go_on(run, 3)
        assert {name: contents(run)[name] for name in before} == before
    go_on(run, 6)
    loaded = dw.load_run(run)
    assert loaded.finished and loaded.scores.groupby("generation").size().tolist() == [4] * 7
    old, new = table(SAMPLES / run.name, "scores")[:16], table(run, "scores")
    assert [{column: row[column] for column in old[0]} for row in new[:16]] == old
    check_rows(loaded.shards, EXPECTED[run.name]["shards_at_6"])
    assert list(loaded.champion.words) == loaded.shards["word"].tolist()
    assert loaded.tests["generation"].iloc[-1] == 6
    go_on(run, 7)  # from a checkpoint of today's format
    assert len(dw.load_run(run).generations) == 8


@pytest.mark.parametrize("name", ["tuned", "symmetric", "attention", "greek"])
def test_the_checkpoint_holds_the_champion(tmp_path, name):
    run = shutil.copytree(SAMPLES / name, tmp_path / name)
    (run / "champion.npz").unlink()
    go_on(run, 3)
    assert games(dw.load_run(run).champion) == EXPECTED[name]["play"]


@pytest.mark.parametrize("search", ["es", "cma", "random"])
def test_a_script_goes_on_with_more_weights_and_the_presets_new_defaults(tmp_path, capsys, search):
    run = shutil.copytree(SAMPLES / f"attention-{search}-script", tmp_path / "run")
    scripts.attention(run, search, 3)
    assert "began under an earlier release" in capsys.readouterr().err
    after = dw.load_run(run)
    assert after.finished and len(after.generations) == 4 and len(after.champion.weights) > 51


def test_a_script_gets_back_its_population_logbook_and_hall_of_fame(tmp_path):
    run = shutil.copytree(SAMPLES / "curriculum-script", tmp_path / "run")
    population, logbook, best = scripts.curriculum(run, 3)
    expected = EXPECTED["curriculum-script"]
    assert [games(one) for one in population] == expected["population"]
    assert [games(one) for one in best] == expected["hall_of_fame"]
    assert logbook.select("best") == pytest.approx(expected["generations"]["stats.best"])


@pytest.mark.parametrize(("name", "new"), [("adapted.npz", "wave"), ("greek.npz", "τονος")])
def test_a_model_plays_as_before_learns_and_is_saved_again(tmp_path, name, new):
    model = dw.load_model(SAMPLES / name)
    assert games(model) == EXPECTED[name]["play"]
    dw.save_model(model, tmp_path / "again.npz")
    assert games(dw.load_model(tmp_path / "again.npz")) == EXPECTED[name]["play"]
    assert command("teach", SAMPLES / name, new, "--out", tmp_path / "taught.npz") == 0
    assert dw.load_model(tmp_path / "taught.npz").words == (*model.words, new)


@pytest.mark.parametrize("path", ["greek.npz", "greek/champion.npz"])
def test_a_greek_model_keeps_both_sigmas(path):
    model = dw.load_model(SAMPLES / path)
    assert {"σ", "ς"} <= set(model.rules.alphabet)  # noqa: RUF001
    assert dw.feedback("σκυλο", "νομος", model.rules)[0] == dw.feedback("fjord", "waltz")[0]


def test_the_study_opens_reports_and_takes_a_new_seed(tmp_path, monkeypatch):
    monkeypatch.setattr("deap_wordle.studies.page.draw", lambda *_, **__: Image("data:,", 1))
    folder = shutil.copytree(SAMPLES / "study", tmp_path / "study")
    expected = EXPECTED["study"]["results"]
    check_rows(dw.load_study(folder).results, expected)
    assert "bold" in dw.write_report(folder, tmp_path / "page.html").read_text(encoding="utf-8")
    study = scripts.study(folder, 3)
    results, added = study.results, study.runs["attention", 3].settings
    assert (added["rate"], added["start_words"], added["replay"]) == (0.4, 50, 30)  # as its arm had
    assert results["seed"].tolist() == [1, 2, 3] * 2
    check_rows(results[results["seed"] < 3], expected)
    old = contents(SAMPLES / "study" / "bold" / "seed-1")
    assert {name: contents(folder / "bold" / "seed-1")[name] for name in old} == old
