import json
import os
import random
import signal
import stat
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import pytest

from deap_wordle.errors import InputError
from deap_wordle.parallel import channel
from deap_wordle.parallel.channel import WorkerError
from deap_wordle.parallel.engine import controller
from deap_wordle.parallel.hosts import Host
from deap_wordle.parallel.pool import run_with_workers
from tests.parallel import tasks
from tests.parallel.processes import parent_of, processes_marked, wait_for

pytestmark = pytest.mark.usefixtures("mark")

SQUARES = [number * number for number in range(20)]


class Pool:
    def __init__(self, folder):
        self.roster = folder / "workers.json"
        self.notices = []

    def run(self, job, workers=2, hosts=None):
        return run_with_workers(
            job, workers=workers, hosts=hosts, roster=self.roster, notify=self.notices.append
        )

    def pids(self):
        wait_for(self.roster.exists, "the workers to start")
        return [worker["pid"] for worker in json.loads(self.roster.read_text())]


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    """A waiting main process looks at its coordinator every 2 s."""
    monkeypatch.setattr(controller._types, "POLLING_TIME", 100)


@pytest.fixture
def pool(tmp_path):
    return Pool(tmp_path)


def squares(parallel_map):
    return list(parallel_map(tasks.square, range(20)))


def test_one_worker_is_the_builtin_map(pool):
    assert pool.run(lambda parallel_map: parallel_map, workers=1) is map
    assert not pool.notices


def test_other_systems_run_in_one_process_and_say_so(pool, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        assert pool.run(lambda parallel_map: parallel_map) is map
    assert "one process" in pool.notices[0]


def test_the_main_process_and_the_listed_workers_all_compute(pool, tmp_path, mark):
    def job(parallel_map):
        threads = tasks.on_each(parallel_map, tmp_path / "meeting", 3, tasks.blas_threads)
        assert threads == {pid: {1} for pid in [os.getpid(), *pool.pids()]}
        assert {worker["host"] for worker in json.loads(pool.roster.read_text())} == {"localhost"}
        return squares(parallel_map)

    import numpy  # noqa: F401  The main process's BLAS is loaded before the run, as in training.

    state = random.getstate()
    assert pool.run(job, workers=3) == SQUARES
    assert random.getstate() == state
    assert not pool.notices
    assert not pool.roster.exists()
    assert not processes_marked(mark)


def imported_and_drawn():
    import numpy.random

    return "wave" in sys.modules, numpy.random.random()  # noqa: NPY002


def test_workers_share_what_their_host_loaded_but_not_its_random_numbers(tmp_path):
    def job(parallel_map):
        found = tasks.on_each(parallel_map, tmp_path / "meeting", 3, imported_and_drawn)
        del found[os.getpid()]
        return list(found.values())

    preload = ["wave", "numpy.random"]
    first, second = run_with_workers(job, workers=3, notify=print, preload=preload)
    assert first[0] and second[0] and first[1] != second[1]


def test_the_job_begins_while_local_workers_start(pool, tmp_path, monkeypatch):
    def job(parallel_map):
        (tmp_path / "go").touch()
        return len(tasks.on_each(parallel_map, tmp_path / "meeting", 2, os.getpid))

    source = (
        f"import os, time\nwhile not os.path.exists({str(tmp_path / 'go')!r}): time.sleep(0.02)"
    )
    (tmp_path / "slow_import.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    assert run_with_workers(job, workers=2, notify=pytest.fail, preload=["slow_import"]) == 2


def test_a_job_that_has_begun_goes_on_if_no_worker_can_start(pool):
    options = {"notify": pool.notices.append, "preload": ["no_such_module"]}
    assert run_with_workers(squares, workers=2, **options) == SQUARES
    assert pool.notices[0].startswith("host localhost: ")


def test_no_process_hoards_tasks(pool, tmp_path):
    # Each pair of tasks can only finish side by side.
    def job(parallel_map):
        for turn in range(10):
            folders = [tmp_path / f"{turn}-{pair}" for pair in (0, 0, 1, 1)]
            pids = list(parallel_map(tasks.meet, folders, [2] * 4))
            assert sorted(pids) == sorted([os.getpid(), *pool.pids()] * 2)

    pool.run(job)


class Traveller:
    """Counts the times that it is unpickled."""

    def __init__(self, log):
        self.log = log

    def __setstate__(self, state):
        with open(state["log"], "a") as file:
            print(os.getpid(), file=file)


def test_arguments_travel_once_and_never_back(pool, tmp_path):
    def job(parallel_map):
        tasks.on_each(parallel_map, tmp_path / "meeting", 2, partial(id, Traveller(log)))
        return pool.pids()

    log = tmp_path / "log"
    assert pool.run(job) == [int(log.read_text())]


def test_a_host_can_give_all_its_cores(pool, tmp_path, stub_ssh):
    def job(parallel_map):
        found = tasks.on_each(parallel_map, tmp_path / "meeting", 1 + cores, tasks.stub_host)
        return sorted(found.values()), len(pool.pids())

    cores = min(len(allowed := os.sched_getaffinity(0)), 2)
    os.sched_setaffinity(0, sorted(allowed)[:cores])
    try:
        hosts = [Host("lab", None)]
        assert pool.run(job, None, hosts) == (["lab"] * cores + ["localhost"], cores)
        with pytest.raises(InputError, match=f"room for {1 + cores},"):
            pool.run(pytest.fail, 2 + cores, hosts)
    finally:
        os.sched_setaffinity(0, allowed)


def long_task(folder, name):
    if name == "slow":
        wait_for((folder / "seen").exists, "the main process to see the other result")
    elif name == "deadly":
        tasks.crash()
    return name, os.getpid()


def test_long_tasks_report_as_they_finish_and_fail_last(tmp_path):
    def job(parallel_map):
        results = parallel_map(long_task, [tmp_path] * 3, ["slow", "deadly", "quick"])
        first = next(results)
        (tmp_path / "seen").touch()
        names, pids = zip(first, next(results), strict=True)
        assert names == ("quick", "slow") and os.getpid() not in pids
        with pytest.raises(WorkerError):
            next(results)
        return sorted(squares(parallel_map))

    assert run_with_workers(job, workers=2, notify=print, long_tasks=True) == SQUARES


def test_a_waiting_main_process_computes_once_no_worker_is_left(tmp_path):
    def job(parallel_map):
        squares(parallel_map)
        os.kill(parent_of(Pool(tmp_path).pids()[0]), signal.SIGKILL)
        return sorted(squares(parallel_map))

    roster, notices = tmp_path / "workers.json", []
    options = {"roster": roster, "notify": notices.append, "long_tasks": True}
    assert run_with_workers(job, workers=2, **options) == SQUARES
    assert notices == ["lost the workers on localhost; going on without them"]


def test_the_roster_keeps_to_its_folder_when_another_takes_its_name(tmp_path):
    def job(parallel_map):
        (first,) = pool.pids()
        folder.rename(tmp_path / "moved")
        folder.mkdir()
        pool.roster.write_text("another run's")
        os.kill(first, signal.SIGKILL)
        tasks.on_each(parallel_map, tmp_path / "meeting", 2, os.getpid)

    (folder := tmp_path / "run").mkdir()
    (pool := Pool(folder)).run(job)
    assert pool.roster.read_text() == "another run's"
    assert not list((tmp_path / "moved").iterdir())


def test_a_bound_method_sees_its_object_change(pool):
    def job(parallel_map):
        scale = tasks.Scale()
        for scale.factor in 2, 3:
            assert list(parallel_map(scale.apply, [1] * 8)) == [scale.factor] * 8

    pool.run(job)


def test_the_sockets_are_private_even_under_a_long_temporary_path(pool, tmp_path, monkeypatch):
    (tmp_path / ("long" * 30)).mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / ("long" * 30)))

    def job(_):
        coordinator = parent_of(parent_of(pool.pids()[0]))
        held = {os.readlink(path) for path in Path(f"/proc/{coordinator}/fd").iterdir()}
        rows = [line.split() for line in Path("/proc/net/unix").read_text().splitlines()]
        paths = {Path(row[7]) for row in rows if f"socket:[{row[6]}]" in held and row[7:]}
        (folder,) = {path.parent for path in paths}
        assert stat.S_IMODE(folder.stat().st_mode) == 0o700
        return folder

    assert not pool.run(job).exists()


def test_an_exception_comes_with_the_workers_traceback(pool, tmp_path):
    with pytest.raises(ZeroDivisionError, match="no luck") as caught:
        pool.run(partial(tasks.in_a_worker, folder=tmp_path / "m", function=tasks.faulty_operator))
    assert "in faulty_operator" in caught.value.__notes__[0]
    assert not pool.roster.exists()


def test_what_cannot_be_pickled_is_an_error_and_kills_no_worker(pool, tmp_path):
    def job(parallel_map):
        with pytest.raises(RuntimeError, match="AwkwardError: this and that"):
            tasks.in_a_worker(parallel_map, tmp_path / "error", tasks.raise_awkward)
        with pytest.raises(InputError, match="cannot pickle 'generator'"):
            tasks.in_a_worker(parallel_map, tmp_path / "result", tasks.unpicklable_result)
        with pytest.raises(InputError, match="cannot pickle 'generator'"):
            list(parallel_map(tasks.square, [tasks.unpicklable_result()]))
        return squares(parallel_map)

    assert pool.run(job) == SQUARES
    assert not pool.notices


def test_a_worker_killed_while_busy_is_replaced(pool, tmp_path):
    def job(parallel_map):
        (first,) = pool.pids()
        die_once = partial(tasks.signal_self_once, tmp_path / "flag", signal.SIGKILL)
        second = tasks.in_a_worker(parallel_map, tmp_path / "meeting", die_once)
        assert second not in (first, os.getpid())
        wait_for(lambda: pool.pids() == [second], "the roster")
        return first

    first = pool.run(job)
    assert len(pool.notices) == 1
    assert f"worker {first} on localhost" in pool.notices[0]


def test_idle_workers_killed_together_do_not_count_against_a_task(pool, tmp_path):
    def job(parallel_map):
        tasks.on_each(parallel_map, tmp_path / "before", 5, os.getpid)
        victims = pool.pids()
        for pid in victims:
            os.kill(pid, signal.SIGKILL)
        assert squares(parallel_map) == SQUARES
        assert not tasks.on_each(parallel_map, tmp_path / "after", 5, os.getpid).keys() & victims

    pool.run(job, workers=5)


def test_frozen_workers_are_replaced_and_a_slow_one_is_not(pool, tmp_path, monkeypatch):
    def job(parallel_map):
        tasks.on_each(parallel_map, tmp_path / "before", 4, os.getpid)
        idle, busy, slow = pool.pids()
        os.kill(idle, signal.SIGSTOP)  # It has asked for a task, which it will never begin.
        results = list(parallel_map(freeze_or_outlast, [tmp_path / "m"] * 4, [busy] * 4))
        assert slow in results
        assert len(results) == 4
        wait_for(lambda: not {idle, busy} & set(pool.pids()), "the roster")

    monkeypatch.setenv("DEAP_WORDLE_TIMEOUTS", "frozen_worker=0.3")
    pool.run(job, workers=4)
    assert ["frozen" in notice for notice in pool.notices] == [True, True]


def freeze_or_outlast(folder, victim):
    tasks.meet(folder, 3)
    if os.getpid() == victim:
        os.kill(victim, signal.SIGSTOP)
    return tasks.outlast_then_report(victim)


def test_a_task_that_keeps_killing_workers_is_an_error_in_the_job(pool, tmp_path):
    def job(parallel_map):
        with pytest.raises(WorkerError, match=r"a task killed 3 workers.*localhost.*signal 9"):
            tasks.in_a_worker(parallel_map, tmp_path / "meeting", tasks.crash)
        return squares(parallel_map)

    assert pool.run(job) == SQUARES


def kill_ancestor(generations):
    pid = os.getpid()
    for _ in range(generations):
        pid = parent_of(pid)
    os.kill(pid, signal.SIGKILL)
    signal.pause()


@pytest.mark.parametrize(("generations", "notice"), [(1, "workers on localhost"), (2, "broker")])
def test_the_main_process_finishes_alone_if_the_keeper_or_broker_dies(
    pool, tmp_path, generations, notice
):
    def job(parallel_map):
        sabotage = partial(kill_ancestor, generations)
        with pytest.raises(KeyError, match="worker"):  # The main process ran both tasks.
            tasks.in_a_worker(parallel_map, tmp_path / "meeting", sabotage)
        return squares(parallel_map)

    assert pool.run(job) == SQUARES
    assert notice in pool.notices[0]
    assert not pool.roster.exists()


@pytest.mark.parametrize("wakes", [True, False])
def test_a_frozen_coordinator_is_woken_or_left_behind(pool, monkeypatch, wakes):
    def job(parallel_map):
        squares(parallel_map)
        os.kill(parent_of(parent_of(pool.pids()[0])), signal.SIGSTOP)
        return squares(parallel_map)

    if not wakes:
        monkeypatch.setattr(channel, "signal_on_input", lambda *_: None)
        monkeypatch.setenv("DEAP_WORDLE_TIMEOUTS", "silent_coordinator=2")
    assert pool.run(job) == SQUARES
    assert ["in one process" in notice for notice in pool.notices] == [True] * (not wakes)
    assert not pool.roster.exists()


def test_a_hang_up_is_left_to_the_main_process(pool, tmp_path):
    def job(parallel_map):
        before = tasks.on_each(parallel_map, tmp_path / "before", 2, os.getpid)
        (worker,) = pool.pids()
        for pid in worker, parent_of(worker), parent_of(parent_of(worker)):
            os.kill(pid, signal.SIGHUP)
        assert squares(parallel_map) == SQUARES and not pool.notices
        assert tasks.on_each(parallel_map, tmp_path / "after", 2, os.getpid) == before

    pool.run(job)


def interrupt_and_stall(main):
    time.sleep(0.5)  # The main process finishes its own task, and waits.
    os.kill(main, signal.SIGUSR1)
    signal.pause()


def test_an_interrupt_reaches_the_job_while_a_worker_is_busy(pool, tmp_path):
    def job(parallel_map):
        try:
            tasks.in_a_worker(parallel_map, tmp_path / "m", partial(interrupt_and_stall, main))
        except KeyboardInterrupt:
            return "saved"

    main = os.getpid()
    previous = signal.signal(signal.SIGUSR1, signal.default_int_handler)
    try:
        assert pool.run(job) == "saved"
    finally:
        signal.signal(signal.SIGUSR1, previous)


def test_a_killed_main_process_leaves_nothing_behind(pool, mark):
    source = f"""
import pathlib, signal
from deap_wordle.parallel.pool import run_with_workers
roster = pathlib.Path({str(pool.roster)!r})
run_with_workers(lambda _: signal.pause(), workers=3, roster=roster, notify=print)
"""
    with subprocess.Popen([sys.executable, "-c", source]) as main:
        try:
            wait_for(pool.roster.exists, "the roster")
            worker = pool.pids()[0]
            for pid in parent_of(parent_of(worker)), parent_of(worker), worker:
                os.kill(pid, signal.SIGSTOP)
        finally:
            main.kill()
        wait_for(lambda: not processes_marked(mark), "the last process to end")
    assert not pool.roster.exists()


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("echo 'ssh: No route to host' >&2; exit 255", "No route to host"),
        ("""echo Welcome; echo 'deap-wordle:["version", "0.0.1"]'; cat >/dev/null""", "0.0.1"),
        ("exec sleep 600", "no answer"),
        (None, "cannot run"),
    ],
)
def test_a_bad_host_is_named_before_the_job_starts(pool, tmp_path, monkeypatch, script, reason):
    ssh = tmp_path / "ssh"
    if script:
        ssh.write_text(f"#!/bin/sh\n{script}\n")
        ssh.chmod(0o755)
    monkeypatch.setenv("DEAP_WORDLE_SSH", str(ssh))
    if reason == "no answer":
        monkeypatch.setenv("DEAP_WORDLE_TIMEOUTS", "host_start=0.2")
    with pytest.raises(InputError, match=f"^host lab-7: .*{reason}"):
        pool.run(pytest.fail, workers=None, hosts=[Host("localhost", 2), Host("lab-7")])
    assert not pool.roster.exists()
