"""A file of another run is refused by every reader, and nothing is overwritten."""

import shutil
from pathlib import Path

import pytest

import deap_wordle as dw
from tests.runs.ways import WORDS, command, contents, error_line

SAMPLES = Path(__file__).parents[1] / "samples"


def train(folder, seed, *more):
    (words := folder.parent / "words.txt").write_text("\n".join(WORDS[:8]))
    tiny = "--population", 2, "--generations", 1, "--games", 4
    assert command("train", "--out", folder, "--words", words, "--seed", seed, *tiny, *more) == 0
    return folder


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    home = tmp_path_factory.mktemp("runs")
    return {
        "own": train(home / "own", 1),
        "seed": train(home / "seed", 2),
        "setting": train(home / "setting", 1, "--preset", "symmetric"),
        "format": SAMPLES / "format-2" / "from",
    }


@pytest.fixture
def run(originals, tmp_path, capsys):
    capsys.readouterr()
    return shutil.copytree(originals["own"], tmp_path / "run")


@pytest.mark.parametrize("other", ["setting", "format"])
@pytest.mark.parametrize("name", ["checkpoint.npz", "progress.json", "champion.npz", "scores.csv"])
def test_resume_refuses_it_and_changes_nothing(originals, run, capsys, name, other):
    shutil.copy(originals[other] / name, run)
    before = contents(run)
    assert command("resume", run, "--generations", 2) == 2
    assert name in (line := error_line(capsys)) and "damaged" not in line
    assert contents(run) == before


def test_a_foreign_spare_is_not_used(originals, run, capsys):
    shutil.copy(originals["seed"] / "checkpoint.npz", run / "checkpoint.previous.npz")
    (run / "checkpoint.npz").write_bytes(b"PK")
    assert command("resume", run, "--generations", 2) == 2
    assert "checkpoint.previous.npz belongs to another run" in error_line(capsys)


@pytest.mark.parametrize("name", ["run.json", "progress.json", "champion.npz"])
def test_every_reader_of_a_champion_refuses_it(originals, run, tmp_path, capsys, name):
    shutil.copy(originals["seed"] / name, run)
    with pytest.raises(dw.InputError, match="belongs to another run"):
        assert dw.load_run(run).champion
    lines = ("evaluate", run), ("evaluate", run / "champion.npz"), ("report", run), ("resume", run)
    for line in *lines, ("train", "--from", run, "--out", tmp_path / "next"):
        assert command(*line) == 2
        assert "belongs to another run" in capsys.readouterr().err.splitlines()[-1]


def test_another_word_list_is_refused(originals, run):
    shutil.copy(originals["format"] / "vocabulary.txt", run)
    with pytest.raises(dw.InputError, match=r"vocabulary\.txt: the word list is not the same"):
        dw.load_run(run)


@pytest.mark.parametrize("name", ["checkpoint.npz", "progress.json", "champion.npz"])
def test_moving_it_away_mends_the_run_as_the_message_says(originals, run, name):
    for missing in {name, "champion.npz"}:  # without a champion, a resume needs a checkpoint
        (run / missing).unlink()
    assert command("resume", run) == 0
    assert dw.load_run(run).champion == dw.load_run(originals["own"]).champion


def test_one_seed_gives_the_same_files_in_any_folder(originals, tmp_path):
    again, first = contents(train(tmp_path / "again", 1)), contents(originals["own"])
    assert again.keys() == first.keys()
    assert {name for name in first if again[name] != first[name]} <= {"generations.csv"}  # timings


@pytest.mark.parametrize("source", ["format-2/grid", "format-1/tuned", "new"])
def test_an_older_folder_refuses_a_foreign_checkpoint_too(originals, tmp_path, capsys, source):
    run = shutil.copytree(SAMPLES / "format-2" / "from", tmp_path / "run")
    shutil.copy((originals["own"] if source == "new" else SAMPLES / source) / "checkpoint.npz", run)
    capsys.readouterr()
    assert command("resume", run, "--generations", 9) == 2
    assert "checkpoint.npz belongs to another run" in error_line(capsys)
