"""A process writes only to the folder that it locked."""

import errno
import os
import shutil
import socket
from contextlib import nullcontext
from pathlib import Path, PureWindowsPath
from unittest import mock

import pytest

from deap_wordle import atomic
from deap_wordle.atomic import write_text
from deap_wordle.cli.main import main
from deap_wordle.runs import folder, lock
from deap_wordle.workflows import train
from tests.runs.ways import WAYS, at_generation, command, contents, error_line, outcome, train_line

pytestmark = pytest.mark.skipif(os.name != "posix", reason="Windows cannot delete an open lock")
SAMPLE = Path(__file__).parents[1] / "samples" / "format-1" / "tuned"
COMMAND = WAYS["command"]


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


def test_the_report_does_not_go_to_a_new_run(run, monkeypatch):
    def replace_and_write(files):
        shutil.rmtree(run)
        run.mkdir()
        write_text(files.report, "the old run's page")

    monkeypatch.setattr(train, "_write_report", replace_and_write)
    assert main(train_line(run, 1)) == 2
    assert not list(run.iterdir())


def test_deleting_the_lock_file_lets_no_rival_in(unbroken, run, capsys):
    statuses = []

    def rival():
        (run / ".lock").unlink()
        statuses.append(command("resume", run))

    with at_generation(3, rival):
        assert COMMAND.run(run) == 0
    assert statuses == [2] and "another process is running" in capsys.readouterr().err
    assert outcome(run) == outcome(unbroken(COMMAND))


def test_where_a_folder_cannot_be_locked_the_first_process_gives_way(unbroken, run, monkeypatch):
    monkeypatch.setattr(lock, "_directory_locked", lambda folder: nullcontext(True))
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


def test_without_flock_a_killed_jobs_marker_is_named(unbroken, run, monkeypatch, capsys):
    monkeypatch.setattr("fcntl.flock", mock.Mock(side_effect=OSError(errno.ENOSYS, "No flock")))
    markers = []
    with at_generation(2, lambda: markers.append((run / ".lock").read_text())):
        assert COMMAND.run(run, 3) == 0
    assert socket.gethostname() in markers[0] and not (run / ".lock").exists()
    (run / ".lock").write_text(markers[0].replace(socket.gethostname(), "node-7", 1))
    capsys.readouterr()
    assert COMMAND.run(run) == 2
    assert error_line(capsys).endswith(f"if it has ended, delete {run / '.lock'}\n")
    (run / ".lock").unlink()
    assert COMMAND.run(run) == 0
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
    monkeypatch.setattr(atomic, "_PAUSES", ())
    with at_generation(6, reading.clear):
        assert COMMAND.run(run) == 0
    assert "champion.npz: Access is denied; it will be saved later" in capsys.readouterr().err
    assert outcome(run) == outcome(unbroken(COMMAND))


@pytest.mark.parametrize(
    ("path", "quoted"),
    [(r"C:\runs\a", r"C:\runs\a"), (r"my runs\a&b", r'"my runs\a&b"'), ("it's", '"it\'s"')],
)
def test_a_path_is_quoted_for_windows(monkeypatch, path, quoted):
    monkeypatch.setattr(folder, "_WINDOWS", True)
    assert folder.shell_path(PureWindowsPath(path)) == quoted
