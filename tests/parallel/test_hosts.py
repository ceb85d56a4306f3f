import os
import random
import re
import socket
import subprocess

import pytest

from deap_wordle.errors import InputError
from deap_wordle.parallel.hosts import Host, job_hosts, place_workers, read_hosts
from deap_wordle.parallel.pool import launch, run_with_workers
from tests.parallel import tasks
from tests.parallel.launcher import launch_command
from tests.parallel.processes import PATIENCE


@pytest.mark.parametrize(
    "data",
    [
        b"localhost 2\nann@lab-1.example 1\n",
        b"# the lab\n\n  localhost\t2  # here\nann@lab-1.example",
        b"\xef\xbb\xbflocalhost 2\r\nann@lab-1.example\r\n",
        "localhost 2\r\nann@lab-1.example\r\n".encode("utf-16"),
        "# salle d'été, près de l'entrée\nlocalhost 2\nann@lab-1.example\n".encode("cp1252"),
        b"localhost slots=2\nann@lab-1.example slots=1\n",
        b"localhost workers=2\nann@lab-1.example workers = 1\n",
        b"localhost\nann@lab-1.example\nlocalhost\n",
    ],
)
def test_reads_host_files_as_people_keep_them(tmp_path, data):
    (tmp_path / "hosts").write_bytes(data)
    assert read_hosts(tmp_path / "hosts") == [Host("localhost", 2), Host("ann@lab-1.example", 1)]


@pytest.mark.parametrize(
    "name",
    [
        "192.0.2.7",
        "2001:db8::7",
        "::ffff:192.0.2.7",
        "1:2:3:4:5:6:7:8",
        "ann@2001:db8::7",
        "my_alias",
    ],
)
def test_accepts_addresses_and_aliases(tmp_path, name):
    (tmp_path / "hosts").write_text(f"{name} 3\n")
    assert read_hosts(tmp_path / "hosts") == [Host(name, 3)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("node[01-03]", {"node01": 1, "node02": 1, "node03": 1}),
        ("ann@n[9-10,007].lab workers=4", {"ann@n9.lab": 4, "ann@n10.lab": 4, "ann@n007.lab": 4}),
        ("r[1-2]n[1-2] 2\nr1n1", {"r1n1": 3, "r1n2": 2, "r2n1": 2, "r2n2": 2}),
        ("head,n[1,3],tail", {"head": 1, "n1": 1, "n3": 1, "tail": 1}),
        ("a all\nb workers=all\nb 2\nc", {"a": None, "b": None, "c": 1}),
    ],
)
def test_reads_ranges_and_all_cores(tmp_path, text, expected):
    (tmp_path / "hosts").write_text(text)
    assert read_hosts(tmp_path / "hosts") == [Host(*host) for host in expected.items()]


@pytest.mark.parametrize(
    "line",
    [
        "lab 0",
        "lab -1",
        "lab two",
        "lab 1.5",
        "lab 2 3",
        "lab 99999",
        "lab:4",
        "abc:22",
        "-v",
        "-oPort=1",
        "ann@-v",
        "lab;true",
        "$(true)",
        "`true`",
        "lab%h",
        "ann@",
        "abc:22:4",
        "lab,4",
        "node[4-1]",
        "node[1-",
        "node[a-c]",
        "node[]",
        "lab workers=",
    ],
)
def test_a_bad_line_is_named(tmp_path, line):
    (tmp_path / "hosts").write_text(f"# hosts\nlocalhost\n{line}\n")
    with pytest.raises(InputError, match="hosts, line 3: ") as caught:
        read_hosts(tmp_path / "hosts")
    assert line.split()[0] in str(caught.value)


@pytest.mark.parametrize("data", [b"", b"# nothing\n\n", bytes(range(256)) * 9, b"a\n" * 600_000])
def test_an_unusable_file_is_named(tmp_path, data):
    (tmp_path / "machines").write_bytes(data)
    with pytest.raises(InputError, match="machines"):
        read_hosts(tmp_path / "machines")


@pytest.mark.parametrize("line", ["n[1-999999999]", "n" + "[0-9]" * 8, "n" + "[1]" * 5000])
def test_a_huge_range_is_refused_without_being_listed(tmp_path, line):
    (tmp_path / "hosts").write_text(line)
    with pytest.raises(InputError, match=r"line 1: (more than the limit|.* is not a host name)"):
        read_hosts(tmp_path / "hosts")


def test_any_file_gives_safe_names_or_one_line(tmp_path, monkeypatch):
    for module, name in (subprocess, "Popen"), (socket, "getaddrinfo"), (socket, "gethostbyname"):
        monkeypatch.setattr(module, name, pytest.fail)
    lines = [b"n[01-03,7] workers=4", b"ann@lab slots=2 # x", b"2001:db8::7 all", b"a,b[1-2]"]
    noise = [*(bytes([c]) for c in b"[]-,@:=#. \t\r\n09$%;\0\xff"), "²".encode(), b"9" * 5000]
    rng, path, read = random.Random(0), tmp_path / "hosts", 0
    for _ in range(200):
        data = bytearray(b"\n".join(rng.sample(lines, 2)))
        for _ in range(rng.randint(1, 3)):
            start = rng.randrange(len(data))
            data[start : start + rng.randrange(3)] = rng.choice(noise)
        path.write_bytes(data)
        try:
            hosts = read_hosts(path)
        except InputError as error:
            assert re.fullmatch(rf"{re.escape(str(path))}[:,] .{{1,300}}", str(error)), data
            continue
        read += 1
        assert all(re.fullmatch(r"(?!-)(?!.*@-)[\w.:@-]+", h.name, re.ASCII) for h in hosts), data
        assert set(place_workers(None, hosts)) == {host.name for host in hosts}, data
    assert 10 < read < 190


def test_a_host_made_in_code_is_checked_too():
    with pytest.raises(InputError, match="not a host name"):
        Host("-v")


@pytest.mark.parametrize(
    ("workers", "hosts", "expected"),
    [
        (None, None, {}),
        (1, None, {}),
        (3, None, {"localhost": 2}),
        (None, [Host("localhost", 2), Host("lab", 2)], {"localhost": 1, "lab": 2}),
        (None, [Host("lab", 2), Host("127.0.0.1")], {"lab": 2}),
        (None, [Host("lab", 2)], {"lab": 2}),
        (None, [Host(socket.gethostname(), 2)], {"localhost": 1}),
        (None, [Host("ann@localhost")], {"ann@localhost": 1}),
        (3, [Host("localhost", 2), Host("lab", 2), Host("spare")], {"localhost": 1, "lab": 1}),
        (1, [Host("lab", 2)], {}),
    ],
)
def test_places_workers_beside_the_main_process(workers, hosts, expected):
    assert place_workers(workers, hosts) == expected


@pytest.mark.parametrize(("workers", "hosts"), [(0, None), (-1, None), (4, [Host("lab", 2)])])
def test_refuses_counts_that_do_not_fit(workers, hosts):
    with pytest.raises(InputError, match=str(workers)):
        place_workers(workers, hosts)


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
