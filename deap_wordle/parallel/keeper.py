"""The process that starts, watches and ends the workers of one host.

It hears ``plan``, ``start`` and ``beat``. It says ``version``, ``refused``, ``started``, ``ended``
and ``beat``. When the coordinator hangs up or falls silent, it kills its workers and exits.
"""

import contextlib
import os
import signal
import sys
import traceback
from dataclasses import dataclass
from typing import NoReturn

from deap_wordle.parallel import engine, timing
from deap_wordle.parallel.channel import Channel, signal_on_input
from deap_wordle.parallel.memory import keep_freed_memory
from deap_wordle.parallel.plan import Plan
from deap_wordle.version import __version__

_WATCH_INTERVAL = 0.1


@dataclass
class _Worker:
    pid: int
    lifeline: int
    stopped_at: float | None = None


class _Keeper:
    _plan: Plan

    def __init__(self, *, remote: bool) -> None:
        self._remote = remote
        self._channel = Channel(0, 1 if remote else 0)
        self._clock = timing.AwakeClock()
        self._workers: dict[str, _Worker] = {}

    def run(self) -> None:
        self._channel.send("version", __version__)
        try:
            self._serve()
        finally:
            for worker in self._workers.values():
                _kill(worker)
            for worker in self._workers.values():
                os.waitpid(worker.pid, 0)

    def _serve(self) -> None:
        heard = spoke = self._clock()
        while not self._channel.closed:
            for message in self._channel.receive(_WATCH_INTERVAL):
                heard = self._clock()
                match message:
                    case ["plan", plan]:
                        self._plan = plan
                        if obstacle := _enter(plan):
                            self._channel.send("refused", obstacle)
                            return
                    case ["start", name]:
                        self._start(name)
            for name in list(self._workers):
                self._watch(name)
            now = self._clock()
            if self._remote and now - heard > timing.SILENT_COORDINATOR:
                return
            if now - spoke > timing.HEARTBEAT:
                spoke = now
                self._channel.send("beat")

    def _start(self, name: str) -> None:
        theirs, ours = os.pipe()
        pid = os.fork()
        if pid == 0:
            self._become_worker(name, theirs, ours)
        with contextlib.suppress(ProcessLookupError):
            os.setpgid(pid, pid)
        os.close(theirs)
        self._workers[name] = _Worker(pid, ours)
        self._channel.send("started", name, pid)

    def _become_worker(self, name: str, lifeline: int, keepers_end: int) -> NoReturn:
        try:
            # However the keeper dies, the kernel then kills this worker and its children.
            os.setpgid(0, 0)
            signal_on_input(lifeline, -os.getpid(), signal.SIGKILL)
            for descriptor in [keepers_end, *(w.lifeline for w in self._workers.values())]:
                os.close(descriptor)
            os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
            if self._remote:
                os.dup2(2, 1)  # Standard output is the channel.
            if numpy_random := sys.modules.get("numpy.random"):
                numpy_random.seed()  # Or all forked workers would draw the same numbers.
            plan, script = self._plan, None
            if plan["argv"]:
                sys.argv, script = plan["argv"], plan["argv"][0]
                sys.path.insert(0, os.path.dirname(os.path.realpath(script)))
            size = 1 + sum(plan["placement"].values())
            engine.run_worker(name, sockets=plan["sockets"], size=size, script=script)
        except Exception:
            traceback.print_exc()
        finally:
            os._exit(1)

    def _watch(self, name: str) -> None:
        worker = self._workers[name]
        changed, status = os.waitpid(worker.pid, os.WNOHANG | os.WUNTRACED | os.WCONTINUED)
        if not changed:
            stopped_at = worker.stopped_at
            if stopped_at is not None and self._clock() - stopped_at > timing.FROZEN_WORKER:
                _kill(worker)
        elif os.WIFSTOPPED(status):
            worker.stopped_at = self._clock()
        elif os.WIFCONTINUED(status):
            worker.stopped_at = None
        else:
            _kill(worker)  # Whatever its tasks started.
            os.close(self._workers.pop(name).lifeline)
            frozen = worker.stopped_at is not None
            self._channel.send("ended", name, os.waitstatus_to_exitcode(status), frozen)


def _kill(worker: _Worker) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(worker.pid, signal.SIGKILL)


def _enter(plan: Plan) -> str | None:
    """Move to the run's folder, if this host has it, and say what stands in the way of work."""
    with contextlib.suppress(OSError):
        os.chdir(plan["directory"])
    if plan["argv"] and not os.path.isfile(plan["argv"][0]):
        return f"it has no {os.path.join(plan['directory'], plan['argv'][0])}"
    for path in plan["sockets"]["tasks"], plan["sockets"]["constants"]:
        try:
            status = os.lstat(path)
        except OSError:
            return "ssh could not forward a socket file (see AllowStreamLocalForwarding)"
        if status.st_uid != os.getuid() or status.st_mode & 0o077:
            return "other users could reach the tunnel (see StreamLocalBindMask)"
    return None


if __name__ == "__main__":
    signal_on_input(0, os.getpid(), signal.SIGCONT)  # If stopped, wake to see the end of the run.
    keep_freed_memory()
    _Keeper(remote="--remote" in sys.argv).run()
    os._exit(0)  # The origin is waiting, and nothing is left to tidy.
