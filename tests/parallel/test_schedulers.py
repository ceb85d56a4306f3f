"""Cluster jobs, with stand-ins for scontrol and ssh."""

import os
import random
import socket
import subprocess

import pytest

from deap_wordle.errors import InputError
from deap_wordle.parallel.hosts import place_workers
from deap_wordle.parallel.pool import launch, run_with_workers
from deap_wordle.parallel.schedulers import job_hosts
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
                {"SLURM_JOB_NODELIST": "n[1-3]", "SLURM_JOB_CPUS_PER_NODE": "2,1,2(x1)"},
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
@pytest.mark.parametrize(("workers", "expected"), [(None, {"n1": 2, "n3": 2}), (2, {"n1": 1})])
def test_workers_fill_this_node_and_then_the_others(enter_job, scheduler, workers, expected):
    enter_job(scheduler)
    assert placement(workers) == (expected, [])


@pytest.mark.parametrize("scheduler", ["SLURM", "PBS", "SGE"])
def test_more_workers_than_slots_are_spread_with_a_warning(enter_job, scheduler):
    enter_job(scheduler)
    placed, (warning,) = placement(15)
    assert placed == {"localhost": 2, "n1": 6, "n3": 6}
    assert f"15 workers must share the 5 slots of this {scheduler} job" in warning


@pytest.mark.parametrize(
    ("cpus", "workers", "expected"),
    [
        ("60(x3)", 180, {"localhost": 59, "n1": 60, "n3": 60}),
        ("72(x2),36", None, {"localhost": 71, "n1": 72, "n3": 36}),
    ],
)
def test_a_slurm_job_with_one_task_a_node_uses_every_cpu(enter_job, cpus, workers, expected):
    enter_job("SLURM", SLURM_TASKS_PER_NODE="1(x3)", SLURM_JOB_CPUS_PER_NODE=cpus)
    assert placement(workers) == (expected, [])


@pytest.mark.parametrize(("mpiprocs", "ncpus"), [(1, 16), (16, 16), (16, 1)])
def test_a_pbs_chunk_gives_all_its_cpus(enter_job, tmp_path, mpiprocs, ncpus):
    (tmp_path / "nodes").write_text(f"{HERE}\n" * mpiprocs + "n2\n" * mpiprocs)
    enter_job("PBS", PBS_NODEFILE=tmp_path / "nodes", NCPUS=ncpus)
    for workers in None, 32:
        assert placement(workers) == ({"localhost": 15, "n2": 16}, [])


@pytest.mark.parametrize(("mpiprocs", "ncpus"), [(1, 2), (1, 16), (16, 16), (16, 1)])
def test_pbs_chunks_on_one_host_add_up(enter_job, tmp_path, mpiprocs, ncpus):
    (tmp_path / "nodes").write_text("".join(f"{n}\n" * mpiprocs for n in (HERE, "n2", HERE)))
    enter_job("PBS", PBS_NODEFILE=tmp_path / "nodes", NCPUS=ncpus)
    chunk = max(mpiprocs, ncpus)
    assert placement(None)[0] == {"localhost": 2 * chunk - 1, "n2": chunk}


def test_slurms_older_name_for_the_nodes_is_read(enter_job, monkeypatch):
    enter_job("SLURM", SLURM_NODELIST="n[1-3]")
    monkeypatch.delenv("SLURM_JOB_NODELIST")
    assert placement(None)[0] == {"n1": 2, "n3": 2}


def test_each_copy_that_srun_starts_stays_on_its_node_and_says_so(enter_job):
    enter_job("SLURM", SLURM_STEP_NUM_TASKS=3)
    placed, (notice,) = placement(4)
    assert placed == {"localhost": 3}
    assert "srun started 3 copies" in notice and "on its own node" in notice


def test_every_node_gets_its_share_to_within_one(enter_job, tmp_path):
    enter_job("SGE", PE_HOSTFILE=tmp_path / "nodes")
    rng = random.Random(0)
    for _ in range(100):
        slots = {name: rng.randint(1, 40) for name in ("n1", "localhost", "n3", "n4")}
        (tmp_path / "nodes").write_text("".join(f"{name} {n}\n" for name, n in slots.items()))
        workers = (total := sum(slots.values())) + rng.randrange(300)
        placed, notices = placement(workers)
        placed["localhost"] = placed.get("localhost", 0) + 1
        assert sum(placed.values()) == workers and len(notices) == (workers > total)
        assert all(abs(placed[name] - n * workers / total) < 1 for name, n in slots.items())


def test_slurms_name_for_this_node_counts(enter_job):
    enter_job("SLURM", SLURMD_NODENAME="n3")
    assert placement(None)[0] == {"localhost": 2, "n1": 2}


@pytest.mark.parametrize(
    ("scheduler", "fault"),
    [
        ("SLURM", {"SLURM_JOB_NODELIST": "unknown"}),
        ("SLURM", {"SLURM_JOB_CPUS_PER_NODE": "8(x2)"}),
        ("PBS", {"PBS_NODEFILE": "absent"}),
        ("PBS", {"PBS_NODEFILE": os.devnull}),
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
