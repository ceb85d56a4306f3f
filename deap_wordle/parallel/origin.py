"""Running a job in this process as the origin of a pool, from its start to its end."""

import contextlib
import faulthandler
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from deap_wordle.errors import InputError
from deap_wordle.parallel import commands, timing
from deap_wordle.parallel.channel import Child
from deap_wordle.parallel.errors import WorkerError
from deap_wordle.parallel.memory import keep_freed_memory
from deap_wordle.parallel.plan import Plan, Sockets
from deap_wordle.parallel.roster import remove_roster
from deap_wordle.parallel.usage import Usage

T = TypeVar("T")


def run_as_origin(
    job: Callable[[Callable[..., Any]], T],
    placement: dict[str, int],
    *,
    notify: Callable[[str], None],
    usage: Usage,
    roster: Path | None = None,
    argv: Sequence[str] = (),
) -> T:
    """Start the workers, call ``job`` with SCOOP's map, and end them whatever happens."""
    with contextlib.ExitStack() as stack:
        folder = _private_folder()
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        if roster:
            roster = roster.absolute()
            stack.callback(remove_roster, roster)
        plan = Plan(
            placement=placement,
            sockets=Sockets(tasks=f"{folder}/tasks", constants=f"{folder}/constants"),
            directory=os.getcwd(),
            argv=list(argv),
            roster=str(roster) if roster else None,
        )
        coordinator = _Coordinator(plan, notify)
        stack.callback(coordinator.stop)

        from deap_wordle.parallel import engine  # Slow, so it loads while the coordinator starts.

        keep_freed_memory()
        stack.enter_context(threadpool_limits(1))
        if not faulthandler.is_enabled():  # A task that crashes this process should be named.
            faulthandler.enable(2)
            stack.callback(faulthandler.disable)
        coordinator.wait_until_ready()
        return engine.run_origin(
            lambda: job(engine.parallel_map),
            sockets=plan["sockets"],
            size=1 + sum(placement.values()),
            usage=usage,
            broker_lives=coordinator.lives,
        )


class _Coordinator:
    """The origin's handle on the coordinator's process."""

    def __init__(self, plan: Plan, notify: Callable[[str], None]) -> None:
        self._notify = notify
        self._ready = False
        self._child = Child(
            commands.python_command("coordinator"), env=commands.child_environment()
        )
        self._channel = self._child.channel
        self._channel.send("plan", plan)

    def wait_until_ready(self) -> None:
        while not self._ready:
            self._listen(timing.HEARTBEAT)
            if self._channel.closed:
                raise WorkerError("SCOOP's broker did not start")

    def lives(self) -> bool:
        if not self._channel.closed:
            self._listen(0)
            if self._channel.closed:
                self._notify("lost SCOOP's broker and its workers; going on in one process")
        return not self._channel.closed

    def stop(self) -> None:
        try:
            if self._ready:
                self._listen(0)
        finally:
            self._channel.send("stop")
            self._child.end(timing.COORDINATOR_EXIT)

    def _listen(self, timeout: float) -> None:
        for message in self._channel.receive(timeout):
            match message:
                case ["ready"]:
                    self._ready = True
                case ["failed", reason]:
                    raise InputError(reason)
                case ["notice", text]:
                    self._notify(text)


def _private_folder() -> str:
    # A socket's path is limited to 107 bytes, and ssh reads some characters in it as syntax.
    parent = tempfile.gettempdir()
    usable = re.fullmatch(r"[\w/.-]{1,70}", parent, re.ASCII)
    return tempfile.mkdtemp(prefix="deap-wordle-", dir=parent if usable else "/tmp")
