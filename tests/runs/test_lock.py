"""A process writes only to the folder that it locked."""

import errno
import os
import shutil
from pathlib import Path
from unittest import mock

import pytest

from tests.runs.ways import WAYS, at_generation, command, contents, error_line, outcome, train_line

pytestmark = pytest.mark.skipif(os.name != "posix", reason="Windows cannot delete an open lock")
SAMPLE = Path(__file__).parents[1] / "samples" / "format-1" / "tuned"
COMMAND = WAYS["small"]


@pytest.fixture
def run(tmp_path):
    return tmp_path / "run"


@pytest.mark.parametrize("generation", [0, 3])
def test_a_new_run_in_a_deleted_runs_place_is_left_alone(way, run, capsys, generation):
    new = {}

    def start_another():
        shutil.rmtree(run)
        shutil.copytree(SAMPLE, run)
        new.update(contents(run))

    with at_generation(generation, start_another):
        assert way.run(run) == 2
    err = capsys.readouterr().err
    assert "was deleted or moved" in err.splitlines()[-1] and "is saved" not in err
    assert contents(run) == new


def test_a_run_whose_lock_is_deleted_gives_way_to_a_rival(unbroken, run):
    left = {}

    def rival():
        if not left:
            left["begun"] = (run / ".lock").unlink()
            assert command("resume", run) == 0
            left.update(contents(run))

    with at_generation(3, rival):
        assert COMMAND.run(run) == 2
    assert contents(run) | {"begun": None} == left
    assert outcome(run) == outcome(unbroken(COMMAND))


@pytest.mark.parametrize(
    ("number", "status", "message"),
    [(errno.EACCES, 2, "permissions"), (errno.EROFS, 2, "permissions"), (errno.ENOSPC, 1, "space")],
)
def test_a_read_only_place_is_bad_input_and_a_full_one_is_not(run, capsys, number, status, message):
    with mock.patch.object(Path, "mkdir", side_effect=OSError(number, os.strerror(number), run)):
        assert command(*train_line(run)) == status
    assert message in error_line(capsys)


def test_a_reader_that_keeps_a_file_open_does_not_end_the_run(unbroken, run, monkeypatch, capsys):
    replace, reading = os.replace, [True]

    def as_on_windows(source, target):
        if reading and Path(target).name == "champion.npz":
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(source, target)

    monkeypatch.setattr(os, "replace", as_on_windows)
    with at_generation(6, reading.clear):
        assert COMMAND.run(run) == 0
    assert "champion.npz: Access is denied; it will be saved later" in capsys.readouterr().err
    assert outcome(run) == outcome(unbroken(COMMAND))
