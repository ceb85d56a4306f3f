"""Running a job, or a user's SCOOP script, with workers. This process is the main one."""

import os
import re
import runpy
import signal
import sys
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import Any

from threadpoolctl import threadpool_limits

from deap_wordle.disk import StrPath
from deap_wordle.errors import InputError
from deap_wordle.parallel.channel import HEARTBEAT, ONE_THREAD, Child, python_command, read_timeouts
from deap_wordle.parallel.hosts import LOCALHOST, Host, job_hosts, place_workers
from deap_wordle.typing import Function, Notify, Values

_COORDINATOR_START = 120.0  # Seconds.
_COORDINATOR_EXIT = 10.0


def run_with_workers(
    job: Function,
    *,
    workers: int | None,
    hosts: Sequence[Host] | None = None,
    roster: Path | None = None,
    notify: Notify,
    long_tasks: bool = False,
    argv: Sequence[str] = (),
    preload: Sequence[str] = (),
) -> Any:
    """Call ``job(map_function)`` in this process, and return its result or raise its exception.

    If all the workers are on this machine, the job runs up to its first map while they start.

    Args:
        job: Its tasks must be picklable, and their functions importable.
        workers: How many processes compute, this one included. ``None`` fills ``hosts``.
        hosts: Where they run; by default here, and then on a cluster job's other nodes.
        roster: A JSON file that lists the other workers, from their start to the run's end.
        notify: Takes one-line messages, such as the loss of a worker, on the calling thread.
        long_tasks: A worker takes this process's place, so that the map can yield each result
            as it comes, in any order. It raises a task's exception after all the results.
        argv: A script for workers to import, and its arguments. SCOOP then runs even with none.
        preload: Modules that tasks need. A host imports them once, for all its workers.

    Raises:
        InputError: Before ``job`` is called, if a host cannot be used.
        WorkerError: From the map's results inside ``job``, if a task keeps killing workers.
    """
    if workers and not hosts:
        hosts = job_hosts(workers, notify)
    placement = place_workers(workers, hosts)
    if placement and sys.platform != "linux":
        notify("workers need Linux; running in one process")
        placement.clear()
    if not placement and not argv:
        return job(map)
    with ExitStack() as stack:
        connection: Values = {}
        if placement:
            # A socket's path is limited to 107 bytes, and ssh reads some characters as syntax.
            parent = None if re.fullmatch(r"(?a)[\w/.-]{1,70}", gettempdir()) else "/tmp"
            private = TemporaryDirectory("", "deap-wordle-", parent, ignore_cleanup_errors=True)
            sockets = f"{stack.enter_context(private)}/broker"
            coordinator = _CoordinatorProcess(sockets, notify)
            stack.callback(coordinator.stop, roster)
            orders = {
                "workers": workers,
                "hosts": [(host.name, host.slots) for host in hosts or ()],
                "long_tasks": long_tasks,
                "roster": roster and str(roster.resolve()),
                "argv": argv,
                "preload": preload,
            }
            coordinator.send("start", orders)
            if argv or not workers or placement.keys() != {LOCALHOST}:
                coordinator.lives(before_job=True)
            size = coordinator.size or workers or 1
            connection = {"sockets": sockets, "broker_lives": coordinator.lives, "size": size}

        from deap_wordle.parallel.engine.controller import run_main  # It is slow to load.

        stack.enter_context(threadpool_limits(1))
        return run_main(job, argv, long_tasks, **connection)


def launch(
    script: StrPath,
    args: Sequence[str],
    *,
    workers: int | None,
    hosts: Sequence[Host] | None = None,
    notify: Notify,
    preload: Sequence[str] = (),
) -> Any:
    """Run ``script`` as this process's ``__main__``, with workers behind ``scoop.futures``.

    Returns the exit status, 130 after Ctrl-C, and leaves the script's exceptions to the caller.
    It takes over the process: ``sys.argv`` and the rest stay as the script leaves them.
    """
    path = os.fspath(script)
    if not os.path.isfile(path):
        raise InputError(f"{path}: no such script")
    if workers is None and not hosts:
        hosts = job_hosts(None, notify)
        if not hosts:
            raise InputError("launch needs -n N or --hosts FILE, unless it has a whole cluster job")

    def run_script(_: Function) -> int:
        with suppress(KeyboardInterrupt):
            runpy.run_path(path, run_name="__main__")
            return 0
        return 128 + signal.SIGINT

    os.environ.update(ONE_THREAD)  # For the libraries that the script has yet to load.
    return run_with_workers(
        run_script,
        workers=workers,
        hosts=hosts,
        notify=notify,
        argv=[path, *args],
        preload=preload,
    )


class _CoordinatorProcess(Child):
    size = 0  # The processes that compute, once all have connected.

    def __init__(self, sockets: str, notify: Notify) -> None:
        self._notify = notify
        self._timeout = read_timeouts().silent_coordinator
        # It must import what this process can. Other hosts have their own installed packages.
        installed = [Path(sys.prefix, sys.platlibdir), Path(sys.base_prefix, sys.platlibdir)]
        folders = [Path(entry).absolute() for entry in sys.path]
        own = [str(f) for f in folders if f.exists() and not any(map(f.is_relative_to, installed))]
        env = {**ONE_THREAD, "PYTHONPATH": os.pathsep.join(own)}
        super().__init__([*python_command("coordinator"), sockets], env)

    def lives(self, before_job: bool = False) -> bool:
        """Wait until the workers have started, read its messages, and end it if it is frozen."""
        while not self.closed:
            for message in self.receive(0 if self.size else HEARTBEAT):
                match message:
                    case ["ready", size]:
                        self.size = size
                    case ["failed", reason] if before_job:
                        raise InputError(reason)
                    case ["notice" | "failed", text]:
                        self._notify(text)
                    case ["empty"]:
                        self.end(_COORDINATOR_EXIT)
                        return False
            if self.closed or self.silence > (self._timeout if self.size else _COORDINATOR_START):
                self.end(HEARTBEAT)
                self._notify("lost SCOOP's broker and its workers; going on in one process")
            elif self.size:
                return True
        return False

    def stop(self, roster: Path | None) -> None:
        try:
            if self.size:
                self.lives()  # For its last notices.
        finally:
            self.end(_COORDINATOR_EXIT)
            if roster and self.process.returncode:  # It was killed before it could do this.
                roster.unlink(missing_ok=True)
