"""One seed gives one run, however it is spread out. SCOOP and sshd are real."""

import json
import os
import signal
import subprocess
import sys

import pytest

from deap_wordle.workflows import train
from tests.parallel.namespaces import REMOTE, two_hosts
from tests.parallel.processes import PATIENCE
from tests.runs import own_operators
from tests.runs.ways import (
    PROGRAM,
    WAYS,
    at_generation,
    command,
    contents,
    error_line,
    interrupted_at,
    outcome,
    table,
    train_line,
)
from tests.workflows.sabotage import Deadly

pytestmark = pytest.mark.usefixtures("mark")

COMMAND, SCRIPT = WAYS["command"], WAYS["script"]


@pytest.fixture
def run(tmp_path):
    return tmp_path / "run"


def roster(run):
    return json.loads((run / "workers.json").read_text())


def run_process(*line, **options):
    return subprocess.run(line, capture_output=True, text=True, timeout=PATIENCE, **options)


@pytest.mark.parametrize("islands", [1, 3])
def test_a_killed_worker_and_a_resume_with_another_count(run, unbroken, islands):
    def kill_a_worker():
        first, _ = roster(run)
        os.kill(first["pid"], signal.SIGKILL)

    with at_generation(0, kill_a_worker), interrupted_at(5):
        assert command(*train_line(run, workers=3, islands=islands)) == 130
    assert command("resume", run, "--workers", 2) == 0
    assert not (run / "workers.json").exists()
    assert outcome(run) == outcome(unbroken(COMMAND, islands=islands))


def test_a_cluster_job_that_is_hung_up_on(run, unbroken, tmp_path, monkeypatch, stub_ssh):
    (tmp_path / "nodes").write_text("localhost 1\nn2 1\n")
    monkeypatch.setenv("PE_HOSTFILE", str(tmp_path / "nodes"))
    with interrupted_at(3, signal.SIGHUP):
        assert command(*train_line(run, workers=2)) == 129
    assert stub_ssh() == ["n2"]
    assert command("resume", run, "--workers", 1) == 0
    assert outcome(run) == outcome(unbroken(COMMAND))


@pytest.mark.slow
def test_two_hosts_and_a_report_at_the_end(run, unbroken, tmp_path):
    with two_hosts(tmp_path / "lab") as lab:
        done = lab.here.run([*PROGRAM, *train_line(run, hosts=lab.host_file, islands=3)])
        assert done.returncode == 0, done.stderr
        assert "Accepted publickey" in (tmp_path / "lab" / "sshd.log").read_text()
    assert REMOTE not in done.stderr  # as it would be, had the host been lost
    assert outcome(run) == outcome(unbroken(COMMAND, islands=3))
    assert "</html>" in (run / "report.html").read_text(encoding="utf-8")


def test_a_bad_host_leaves_the_folder_intact(run, tmp_path, monkeypatch, capsys):
    (tmp_path / "ssh").write_text("echo 'No route to host' >&2; exit 255")
    monkeypatch.setenv("DEAP_WORDLE_SSH", f"sh {tmp_path / 'ssh'}")
    (hosts := tmp_path / "hosts").write_text("lab.invalid 2")
    assert command(*train_line(run, hosts=hosts)) == 2
    assert "lab.invalid" in error_line(capsys) and contents(run) == {}

    with interrupted_at(2):
        assert command(*train_line(run)) == 130
    before, _ = contents(run), capsys.readouterr()
    assert command("resume", run, "--hosts", hosts, "--generations", 99) == 2
    assert "lab.invalid" in error_line(capsys) and contents(run) == before


def test_a_task_that_keeps_killing_workers_ends_the_run_saved(
    run, unbroken, tmp_path, monkeypatch, capsys
):
    armed, toolbox_for = tmp_path / "armed", train.toolbox_for

    def deadly_toolbox(*args):
        toolbox = toolbox_for(*args)
        toolbox.register("evaluate", Deadly(armed, toolbox.evaluate))
        return toolbox

    monkeypatch.setattr(train, "toolbox_for", deadly_toolbox)
    with at_generation(3, armed.touch):
        assert command(*train_line(run, workers=2)) == 1
    messages = capsys.readouterr().err
    assert "saved at generation 3" in messages
    assert "error: a task killed 3 workers" in messages.splitlines()[-1]
    assert command("resume", run) == 0
    assert outcome(run) == outcome(unbroken(COMMAND))


def test_a_script_under_launch(run, unbroken, islands=3):
    done = run_process(
        *PROGRAM, "launch", "-n", "2", own_operators.__file__, run, "scoop", f"{islands}"
    )
    assert done.returncode == 0, done.stderr
    assert outcome(run) == outcome(unbroken(SCRIPT, islands=islands))


def test_a_script_with_a_spawned_pool(run, unbroken):
    done = run_process(sys.executable, own_operators.__file__, run, "spawn", "3")
    assert done.returncode == 0, done.stderr
    assert outcome(run) == outcome(unbroken(SCRIPT, islands=3))


def test_an_operators_exception_shows_its_traceback(run, monkeypatch):
    monkeypatch.setenv("FAULTY_OPERATOR", "1")
    done = run_process(*PROGRAM, "launch", "-n", "2", own_operators.__file__, run, "scoop", "3")
    assert done.returncode == 1
    for part in "Traceback", "in jiggle", "ZeroDivisionError: no luck", "saved at generation 0":
        assert part in done.stderr
    assert len(table(run, "generations")) == 1
