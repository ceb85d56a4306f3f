"""The process that starts, watches and ends the workers of one host.

It receives ``layout`` and ``start``. It sends ``version``, ``cores``, ``refused``, ``started`` and
``ended``. When the coordinator hangs up or falls silent, it kills its workers and exits.
"""

import contextlib
import os
import signal
import sys
import traceback
from dataclasses import dataclass
from math import inf
from typing import NoReturn

from deap_wordle.parallel.channel import Channel, signal_on_input
from deap_wordle.parallel.commands import socket_files
from deap_wordle.parallel.engine.controller import run_worker
from deap_wordle.parallel.memory import keep_freed_memory
from deap_wordle.parallel.timeouts import read_timeouts
from deap_wordle.version import __version__

_WATCH_INTERVAL = 0.1  # Seconds.


@dataclass
class _Worker:
    pid: int
    lifeline: int
    stopped_at: float = inf


class _Keeper:
    def __init__(self, *, remote: bool) -> None:
        self._remote, self._timeouts = remote, read_timeouts()
        self._channel = Channel(0, 1 if remote else 0)
        self._workers: dict[str, _Worker] = {}

    def run(self) -> None:
        self._channel.send("version", __version__)
        self._channel.send("cores", len(os.sched_getaffinity(0)))
        while not self._channel.closed:
            for message in self._channel.receive(_WATCH_INTERVAL):
                match message:
                    case ["layout", directory, argv, sockets, size]:
                        self._argv, self._sockets, self._size = argv, sockets, size
                        if obstacle := _enter(directory, argv, sockets):
                            self._channel.send("refused", obstacle)
                            return
                    case ["start", name]:
                        self._start(name)
            for name in list(self._workers):
                self._watch(name)
            # Later than the coordinator gives this host up.
            if self._remote and self._channel.silence > self._timeouts.silent_host * 4 / 3:
                break
        for worker in self._workers.values():
            _kill(worker)
            os.waitpid(worker.pid, 0)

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
            run_worker(name, sockets=self._sockets, size=self._size, argv=self._argv)
        except Exception:
            traceback.print_exc()
        finally:
            os._exit(1)

    def _watch(self, name: str) -> None:
        worker = self._workers[name]
        changed, status = os.waitpid(worker.pid, os.WNOHANG | os.WUNTRACED | os.WCONTINUED)
        if not changed:
            if self._channel.age - worker.stopped_at > self._timeouts.frozen_worker:
                _kill(worker)
        elif os.WIFSTOPPED(status) or os.WIFCONTINUED(status):
            worker.stopped_at = self._channel.age if os.WIFSTOPPED(status) else inf
        else:
            _kill(worker)  # Whatever its tasks started.
            os.close(self._workers.pop(name).lifeline)
            status, frozen = os.waitstatus_to_exitcode(status), worker.stopped_at < inf
            self._channel.send("ended", name, status, frozen)


def _kill(worker: _Worker) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(worker.pid, signal.SIGKILL)


def _enter(directory: str, argv: list[str], sockets: str) -> str | None:
    """Move to the run's folder, if this host has it, and say what stands in the way of work."""
    with contextlib.suppress(OSError):
        os.chdir(directory)
    if argv and not os.path.isfile(argv[0]):
        return f"it has no {os.path.join(directory, argv[0])}"
    for path in socket_files(sockets):
        try:
            status = os.lstat(path)
        except OSError:
            return "ssh could not forward a socket file (see AllowStreamLocalForwarding)"
        if status.st_uid != os.getuid() or status.st_mode & 0o077:
            return "other users could reach the tunnel (see StreamLocalBindMask)"
    return None


if __name__ == "__main__":
    signal_on_input(0, os.getpid(), signal.SIGCONT)  # If stopped, wake to see the end of the run.
    signal.signal(signal.SIGHUP, lambda *_: None)  # The main process saves, then ends us.
    keep_freed_memory()
    _Keeper(remote="--remote" in sys.argv).run()
    os._exit(0)  # The main process is waiting, and nothing is left to tidy.
