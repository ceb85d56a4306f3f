"""Cluster jobs, with stand-ins for scontrol and ssh."""

import os
import socket
import subprocess

import pytest

from deap_wordle.errors import InputError
from deap_wordle.parallel.hosts import job_hosts, place_workers
from deap_wordle.parallel.launch import launch
from deap_wordle.parallel.pool import run_with_workers
from tests.parallel import tasks
from tests.parallel.launcher import launch_command
from tests.parallel.processes import PATIENCE

pytestmark = pytest.mark.usefixtures("mark", "stub_ssh")

HERE = socket.gethostname().partition(".")[0] + ".cluster.invalid"


@pytest.fixture
def enter_job(tmp_path, monkeypatch):
    """Gives this machine one slot, between two other nodes with two each."""

    def enter(scheduler, **variables):
        listing = tmp_path / "scontrol"
        text, names = {
            "SLURM": (
                f'#!/bin/sh\n[ "$*" = "show hostnames n[1-3]" ] && printf "n1\\n{HERE}\\nn3\\n"',
                {"SLURM_NODELIST": "n[1-3]", "SLURM_TASKS_PER_NODE": "2,1,2(x1)"},
            ),
            "PBS": (
                f"n1\nn1\n{HERE}\nn3\nn3\n",
                {"PBS_ENVIRONMENT": "PBS_BATCH", "PBS_NODEFILE": listing},
            ),
            "SGE": (
                f"n1 2 all.q@n1 UNDEFINED\n{HERE} 1 all.q@n2 UNDEFINED\nn3 2 all.q@n3 UNDEFINED\n",
                {"PE_HOSTFILE": listing},
            ),
        }[scheduler]
        listing.write_text(text)
        listing.chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
        for name, value in (names | variables).items():
            monkeypatch.setenv(name, str(value))

    return enter


def placement(workers):
    notices = []
    return place_workers(workers, job_hosts(workers, notices.append)), notices


@pytest.mark.parametrize("scheduler", ["SLURM", "PBS", "SGE"])
@pytest.mark.parametrize(
    ("workers", "expected"),
    [(None, {"n1": 2, "n3": 2}), (2, {"n1": 1}), (7, {"localhost": 2, "n1": 2, "n3": 2})],
)
def test_workers_fill_this_node_and_then_the_others(enter_job, scheduler, workers, expected):
    enter_job(scheduler)
    placed, (notice,) = placement(workers)
    assert placed == expected
    assert f"this {scheduler} job" in notice


@pytest.mark.parametrize("variable", ["SLURM_CPUS_PER_TASK", "SLURM_STEP_NUM_TASKS"])
def test_a_task_with_cores_of_its_own_stays_on_its_node(enter_job, variable):
    enter_job("SLURM", **{variable: 4})
    assert placement(4) == ({"localhost": 3}, [])


def test_slurms_name_for_this_node_counts(enter_job):
    enter_job("SLURM", SLURMD_NODENAME="n3")
    assert placement(None)[0] == {"localhost": 2, "n1": 2}


@pytest.mark.parametrize(
    ("scheduler", "fault"),
    [
        ("SLURM", {"SLURM_NODELIST": "unknown"}),
        ("SLURM", {"SLURM_TASKS_PER_NODE": "2"}),
        ("PBS", {"PBS_NODEFILE": "absent"}),
        ("SGE", {"PE_HOSTFILE": __file__}),
    ],
)
def test_an_unreadable_job_is_named(enter_job, scheduler, fault):
    enter_job(scheduler, **fault)
    placed, (notice,) = placement(3)
    assert placed == {"localhost": 2} and "all workers run on this machine" in notice
    with pytest.raises(InputError, match=f"this {scheduler} job .*--hosts FILE"):
        placement(None)


def test_a_run_takes_only_the_workers_that_it_asks_for(enter_job, stub_ssh, tmp_path):
    def job(parallel_map):
        return sorted(tasks.on_each(parallel_map, tmp_path / "m", 2, tasks.stub_host).values())

    enter_job("PBS")
    assert run_with_workers(lambda given: given, workers=None, notify=pytest.fail) is map
    assert run_with_workers(job, workers=2, notify=print) == ["localhost", "n1"]
    assert stub_ssh() == ["n1"]


def test_launch_needs_a_count_only_outside_a_job(enter_job, stub_ssh, tmp_path):
    source = "import scoop\nif __name__ == '__main__': print(scoop.SIZE)"
    command = launch_command(tmp_path, source, workers=None)
    with pytest.raises(InputError, match="needs -n N"):
        launch(command[-1], [], workers=None, notify=print)
    enter_job("SLURM")
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    assert done.stdout == "5\n", done.stderr
    assert stub_ssh() == ["n1", "n3"]
