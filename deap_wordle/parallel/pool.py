"""Running a job with a parallel ``map``, with this process as the main one."""

import contextlib
import faulthandler
import os
import re
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from threadpoolctl import threadpool_limits

from deap_wordle.errors import InputError
from deap_wordle.parallel import commands
from deap_wordle.parallel.channel import HEARTBEAT, Child
from deap_wordle.parallel.errors import WorkerError
from deap_wordle.parallel.hosts import Host, place_workers
from deap_wordle.parallel.jobs import job_hosts
from deap_wordle.parallel.memory import keep_freed_memory
from deap_wordle.parallel.timeouts import read_timeouts

T = TypeVar("T")

_COORDINATOR_START, _COORDINATOR_EXIT = 120.0, 10.0  # Seconds.


class Layout(NamedTuple):
    """The main process's orders to the coordinator. ``sockets`` is the stem of two files."""

    workers: int | None
    hosts: list[tuple[str, int | None]]
    long_tasks: bool
    argv: Sequence[str]
    roster: str | None
    sockets: str


def run_with_workers(
    job: Callable[[Callable[..., Any]], T],
    *,
    workers: int | None,
    hosts: Sequence[Host] | None = None,
    roster: Path | None = None,
    notify: Callable[[str], None],
    long_tasks: bool = False,
    argv: Sequence[str] = (),
) -> T:
    """Call ``job(map_function)`` in this process, and return its result or raise its exception.

    Args:
        job: Its tasks must be picklable, and their functions importable.
        workers: How many processes compute, this one included. ``None`` fills ``hosts``.
        hosts: Where they run; by default here, and then on a cluster job's other nodes.
        roster: A JSON file that lists the other workers for as long as the run lasts.
        notify: Takes one-line messages, such as the loss of a worker, on the calling thread.
        long_tasks: A worker takes this process's place, so that the map can yield each result
            as it comes, in any order. It raises a task's exception after all the results.
        argv: A script for workers to import, and its arguments. SCOOP then runs even with none.

    Raises:
        InputError: Before ``job`` is called, if a host cannot be used.
        WorkerError: From the map's results inside ``job``, if a task keeps killing workers.
    """
    hosts = hosts or (job_hosts(workers, notify) if workers else None)
    if (placement := place_workers(workers, hosts)) and sys.platform != "linux":
        notify("workers need Linux; running in one process")
        placement = {}
    if not placement and not argv:
        return job(map)
    with contextlib.ExitStack() as stack:
        coordinator = None
        if placement:
            sockets = f"{stack.enter_context(_private_folder())}/broker"
            slots = [(host.name, host.slots) for host in hosts or ()]
            if roster:  # In case the coordinator cannot. Another folder may have the name by then.
                stack.callback(os.close, folder := os.open(roster.parent, os.O_PATH))
                stack.callback(Path(f"/proc/self/fd/{folder}", roster.name).unlink, missing_ok=True)
            listing = str(roster.resolve()) if roster else None
            layout = Layout(workers, slots, long_tasks, argv, listing, sockets)
            coordinator = _CoordinatorProcess(layout, notify)
            stack.callback(coordinator.stop)

        # Slow, so it loads while the coordinator starts.
        from deap_wordle.parallel.engine.controller import run_main

        keep_freed_memory()
        stack.enter_context(threadpool_limits(1))
        if not faulthandler.is_enabled():  # A task that crashes this process should be named.
            faulthandler.enable(2)
            stack.callback(faulthandler.disable)
        if coordinator is None:
            return run_main(job, argv)
        while not coordinator.size:
            if not coordinator.lives(HEARTBEAT) and not coordinator.size:
                raise WorkerError("SCOOP's broker did not start")
        return run_main(job, argv, sockets, coordinator.lives, coordinator.size, long_tasks)


class _CoordinatorProcess(Child):
    def __init__(self, layout: Layout, notify: Callable[[str], None]) -> None:
        self._timeout = read_timeouts().silent_coordinator
        super().__init__(commands.python_command("coordinator"), commands.child_environment())
        self._notify, self.size = notify, 0
        self.send("layout", *layout)

    def lives(self, timeout: float = 0) -> bool:
        """Read its messages, and end it if it is frozen."""
        if self.closed:
            return False
        for message in self.receive(timeout):
            match message:
                case ["ready", size]:
                    self.size = size
                case ["failed", reason]:
                    raise InputError(reason)
                case ["notice", text]:
                    self._notify(text)
                case ["empty"]:
                    self.end(_COORDINATOR_EXIT)
                    return False
        if self.closed or self.silence > (self._timeout if self.size else _COORDINATOR_START):
            self.end(HEARTBEAT)
            if self.size:
                self._notify("lost SCOOP's broker and its workers; going on in one process")
        return not self.closed

    def stop(self) -> None:
        try:
            if self.size:
                self.lives()
        finally:
            self.send("stop")
            self.end(_COORDINATOR_EXIT)


def _private_folder() -> tempfile.TemporaryDirectory[str]:
    # A socket's path is limited to 107 bytes, and ssh reads some characters in it as syntax.
    parent = None if re.fullmatch(r"[\w/.-]{1,70}", tempfile.gettempdir(), re.ASCII) else "/tmp"
    return tempfile.TemporaryDirectory("", "deap-wordle-", parent, ignore_cleanup_errors=True)
