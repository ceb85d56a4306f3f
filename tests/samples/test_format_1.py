"""Files that the first release wrote must keep opening. Never write these samples again."""

import shutil
from hashlib import sha256
from pathlib import Path

import pytest

import deap_wordle as dw
from deap_wordle.policy.model import Traits
from tests.runs.ways import command, table

SAMPLES = Path(__file__).parent / "format-1"
DIGEST = "6cae435c9c1e1b3a985764b05fd8fb5db6d7489942b7194264439f4fcf4e5e2b"


@pytest.fixture
def run(tmp_path):
    """A run of two genomes, stopped after generation 3 of 6, with 15 of its 20 words."""
    return shutil.copytree(SAMPLES / "run", tmp_path / "run")


def digest(model):
    return sha256(
        model.weights.astype("<f4").tobytes() + model.tails.astype("<f4").tobytes()
    ).hexdigest()


def test_the_model_loads_plays_and_learns(tmp_path):
    model = dw.load_model(path := SAMPLES / "model.npz")
    assert (len(model.words), model.words[:2], digest(model)) == (15, ("flour", "bloat"), DIGEST)
    assert model.traits == Traits(absent_letter=-1, injection="median", hints="anagrams")
    assert command("evaluate", path) == 0
    assert command("teach", path, "cigar", "--out", tmp_path / "new.npz") == 0


def test_the_checkpoint_holds_the_model(run):
    assert command("resume", run, "--generations", 3) == 0
    loaded = dw.load_run(run)
    assert (loaded.champion_id, digest(loaded.champion)) == (4, DIGEST)


def test_the_run_loads_reports_and_exports(run, tmp_path, capsys, unrendered):
    loaded = dw.load_run(run)
    assert loaded.generations["vocabulary"].tolist() == [10, 10, 15, 15]
    assert loaded.individuals["id"].tolist() == [0, 1, 2, 4, 7]
    assert command("report", run) == 0
    assert command("export", run, "--tree", "--out", tmp_path / "tree.csv") == 0
    assert capsys.readouterr().out == f"{run / 'report.html'}\n{tmp_path / 'tree.csv'}\n"
    assert "</html>" in (run / "report.html").read_text(encoding="utf-8")
    assert [row["id"] for row in table(tmp_path, "tree")] == ["0", "1", "2", "4", "7"]


def test_the_run_resumes(run):
    assert command("resume", run) == 0
    assert dw.load_run(run).finished
    assert table(run, "scores")[:8] == table(SAMPLES / "run", "scores")
    assert dw.load_run(run).generations["vocabulary"].tolist() == [10, 10, 15, 15, 15, 20, 20]
