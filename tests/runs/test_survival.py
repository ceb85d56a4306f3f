"""What a run must survive, whether the command or a script makes it."""

import errno
import json
import shutil
import signal
import subprocess
import sys
from functools import cache
from pathlib import Path
from unittest import mock

import numpy as np
import pytest

from tests.parallel.namespaces import private_machine
from tests.parallel.processes import PATIENCE
from tests.runs import killer
from tests.runs.ways import (
    GENERATIONS,
    WAYS,
    at_generation,
    both_ways,
    checkpoints_every,
    contents,
    error_line,
    interrupted_at,
    outcome,
    table,
)

posix = pytest.mark.skipif(sys.platform != "linux", reason="needs fork and resource limits")


@pytest.fixture(scope="session")
def stopped_runs(tmp_path_factory):
    @cache
    def folder_of(way):
        run = tmp_path_factory.mktemp("stopped") / "run"
        with checkpoints_every(1e9), interrupted_at(4):
            assert way.run(run) == 130
        return run

    return folder_of


@pytest.fixture
def stopped(way, stopped_runs, tmp_path, capsys):
    """A run saved at generation 4, with a spare checkpoint of generation 0."""
    run = shutil.copytree(stopped_runs(way), tmp_path / "run")
    capsys.readouterr()
    return run


@pytest.fixture
def crashed(way, stopped, tmp_path):
    """A run as a power cut leaves it: the tables are ahead of the checkpoint, and end mid-row."""
    copy = tmp_path / "crashed"
    with checkpoints_every(1e9), at_generation(6, lambda: shutil.copytree(stopped, copy)):
        way.run(stopped)
    with open(copy / "individuals.csv", "a") as file:
        file.write("56,7,4")
    return copy


def run_process(line, **options):
    return subprocess.run(line, capture_output=True, text=True, timeout=PATIENCE, **options)


def kill(plan, name, folder):
    line = [sys.executable, "-m", killer.__name__, plan, name, folder]
    done = subprocess.run(line, capture_output=True, text=True, cwd=Path(__file__).parents[2])
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("way", "islands", "signum"),
    [("small", 1, signal.SIGINT), ("script", 2, signal.SIGTERM)],
    indirect=["way"],
)
def test_a_resumed_run_equals_an_unbroken_one(way, unbroken, tmp_path, capsys, islands, signum):
    for generation in 0, 2, 4, GENERATIONS:
        with interrupted_at(generation, signum):
            assert way.run(tmp_path / "run", islands=islands) == 128 + signum
        assert "To go on, run" in capsys.readouterr().err.splitlines()[-1]
    assert way.run(tmp_path / "run", islands=islands) == 0
    assert outcome(tmp_path / "run") == outcome(unbroken(way, islands=islands))


def test_rows_after_the_checkpoint_are_written_again_and_earlier_ones_stay(way, unbroken, crashed):
    before = (crashed / "generations.csv").read_bytes().splitlines()[:6]  # with their timings
    assert way.run(crashed) == 0
    assert (crashed / "generations.csv").read_bytes().splitlines()[:6] == before
    assert outcome(crashed) == outcome(unbroken(way))


@both_ways
def test_a_changed_setting_is_refused(way, stopped, capsys):
    before = contents(stopped)
    assert way.run_with_another_seed(stopped) == 2
    assert "seed was 1 and is now 2" in error_line(capsys)
    assert contents(stopped) | {"settings.toml": b""} == before | {"settings.toml": b""}


@pytest.mark.parametrize(("way", "islands"), [("small", 1), ("script", 2)], indirect=["way"])
def test_an_extended_run_equals_one_that_was_long_from_the_start(way, unbroken, tmp_path, islands):
    assert way.run(tmp_path / "run", 4, islands=islands) == 0  # inside a round of the islands
    assert way.run(tmp_path / "run", islands=islands) == 0
    extended, long = outcome(tmp_path / "run"), outcome(unbroken(way, islands=islands))
    for one in extended, long:  # statistics are compiled wherever a round ends, even early
        rows = one.get("generations.statistics", [])
        one["generations.statistics"] = [row for row in rows if row["generation"] != "4"]
        for suffix in "", ".crc32":
            one["progress"].rows.pop(f"generations.statistics.csv{suffix}", None)
    assert extended == long


@both_ways
def test_a_finished_run_is_left_as_it_is(way, unbroken, tmp_path):
    run = shutil.copytree(unbroken(way), tmp_path / "run")
    assert way.run(run) == 0
    assert way.run(run, GENERATIONS - 1) == 2
    assert contents(run) == contents(unbroken(way))


@posix
def test_sigkill_at_random_moments(unbroken, tmp_path):
    run, name = tmp_path / "run", "script"
    kill("at_random", name, run)
    reached = len(table(run, "generations"))
    assert reached > 2
    assert WAYS[name].run(run, reached + 1) == 0
    assert outcome(run) == outcome(unbroken(WAYS[name], reached + 1))
    assert not list(run.glob(".*.part"))


@posix
def test_sigkill_before_each_file_takes_its_place(tmp_path):
    name = "small"  # which writes all that a script does, and its settings
    kill("before_each_rename", name, tmp_path / "run")
    runs = list(tmp_path.glob("run-*"))
    assert len(runs) > 12
    killer.tiny(tmp_path / "unbroken")
    for run in runs:
        assert killer.tiny(run) == 0, run
        assert outcome(run) == outcome(tmp_path / "unbroken"), run
        assert not list(run.glob(".*.part"))


def test_a_checkpoint_that_cannot_be_written_leaves_the_last_one(way, unbroken, stopped, capsys):
    def fill_the_disk(file, **arrays):
        file.write(b"PK")
        raise OSError(errno.ENOSPC, "No space left on device")

    saved = (stopped / "checkpoint.npz").read_bytes()
    numpy = mock.Mock(wraps=np, ndarray=np.ndarray, generic=np.generic, uint8=np.uint8)
    numpy.savez_compressed = fill_the_disk
    with mock.patch("deap_wordle.runs.checkpoint.np", numpy):
        assert way.run(stopped) == 1
    *_, note, error = capsys.readouterr().err.splitlines()
    assert "saved at generation 4" in note and "checkpoint.npz: No space left" in error
    assert (stopped / "checkpoint.npz").read_bytes() == saved
    assert way.run(stopped) == 0
    assert outcome(stopped) == outcome(unbroken(way))


def test_a_full_disk(way, unbroken, stopped, tmp_path):
    (disk := tmp_path / "disk").mkdir()
    with private_machine() as machine:
        machine.shell(f"mount -t tmpfs -o size=8m tmpfs {disk}; cp -r {stopped} {disk}/run")
        machine.shell(f"head -c 8m /dev/zero >{disk}/ballast || true")
        done = machine.run(way.resume_line(disk / "run"))
        machine.shell(f"cp -r {disk}/run {tmp_path}/rescued")
    assert done.returncode == 1
    assert all(part in done.stderr.splitlines()[-1] for part in (str(disk), "No space left"))
    assert way.run(tmp_path / "rescued") == 0
    assert outcome(tmp_path / "rescued") == outcome(unbroken(way))


def test_a_cut_off_checkpoint_gives_way_to_the_one_before(way, unbroken, stopped, capsys):
    stump = (stopped / "checkpoint.npz").read_bytes()[:2000]
    (stopped / "checkpoint.npz").write_bytes(stump)
    assert way.run(stopped) == 0
    messages = capsys.readouterr().err
    assert "checkpoint.npz: damaged" in messages and "after generation 0" in messages
    assert (stopped / "checkpoint.damaged.npz").read_bytes() == stump
    assert outcome(stopped) == outcome(unbroken(way))


@pytest.mark.parametrize(
    ("pattern", "harm", "message"),
    [
        ("checkpoint*", lambda data: data[:99], "no earlier checkpoint"),
        ("checkpoint*", None, "no earlier checkpoint"),
        ("[cp][hr][eo]*", None, "no earlier checkpoint"),  # progress.json too
        ("scores.csv", lambda data: data[:-3], "scores.csv: cut off at line 21"),
        ("scores.csv", lambda data: data.replace(b",", b";"), "scores.csv: line 1"),
        ("individuals.csv", None, "individuals.csv: missing"),
        ("run.json", lambda data: data[:30], "run.json, line 3"),
        ("run.json", lambda data: data.replace(b'version": 4', b'version": 5'), "upgrade"),
    ],
)
def test_damage_past_repair_is_named_and_wipes_nothing(
    way, stopped, capsys, pattern, harm, message
):
    for file in stopped.glob(pattern):
        file.write_bytes(harm(file.read_bytes())) if harm else file.unlink()
    before = contents(stopped)
    assert way.run(stopped) == 2
    assert message in error_line(capsys)
    assert contents(stopped) == before


def test_a_second_process_is_refused(way, unbroken, tmp_path):
    run, rivals = tmp_path / "run", []
    with at_generation(3, lambda: rivals.append(run_process(way.resume_line(run)))):
        assert way.run(run) == 0
    assert rivals[0].returncode != 0
    assert "another process is running in this folder" in rivals[0].stderr
    assert outcome(run) == outcome(unbroken(way))


def test_a_copied_or_moved_folder_resumes(way, unbroken, tmp_path):
    stopped = tmp_path / "run"
    with interrupted_at(6):
        assert way.run(stopped) == 130
    for words in tmp_path.glob("words*.txt"):
        words.unlink()
    copy = shutil.copytree(stopped, tmp_path / "else [where]" / "=1+1")
    for run in copy, stopped.rename(tmp_path / "déplacé"):
        assert way.run(run) == 0
        assert outcome(run) == outcome(unbroken(way))
    assert not stopped.exists()


def test_another_version_of_a_package_gets_a_note(way, stopped, capsys):
    about = json.loads((stopped / "run.json").read_text())
    about["versions"]["numpy"] = "1.0"
    (stopped / "run.json").write_text(json.dumps(about))
    assert way.run(stopped) == 0
    assert "began with numpy 1.0 (now" in capsys.readouterr().err
