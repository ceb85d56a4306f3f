"""The process that starts, watches and ends the workers of one host.

It receives ``prepare`` and ``start``. It sends ``version``, ``cores``, ``started`` and ``ended``.
It exits when the coordinator hangs up or falls silent, or with the reason why it cannot work.
"""

import importlib
import os
import signal
import sys
import traceback
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from math import inf

from deap_wordle.parallel.channel import Channel, read_timeouts, signal_on_input, socket_files
from deap_wordle.parallel.engine.controller import run_worker
from deap_wordle.version import __version__


@dataclass
class _Worker:
    pid: int
    pipe: int  # When this end closes, the kernel kills the worker and its children.
    stopped_at: float = inf


class _Keeper:
    def __init__(self, remote: bool) -> None:
        self._remote = remote
        self._timeouts = read_timeouts()
        self._channel = Channel(0, int(remote))
        self._workers: dict[str, _Worker] = {}

    def run(self) -> None:
        self._channel.send("version", __version__)
        self._channel.send("cores", len(os.sched_getaffinity(0)))
        # Later than the coordinator gives this host up.
        limit = self._timeouts.silent_host * 4 / 3 if self._remote else inf
        while not self._channel.closed and self._channel.silence < limit:
            for message in self._channel.receive(0.1):
                match message:
                    case ["prepare", directory, sockets, size, {"argv": argv, "preload": modules}]:
                        _enter(directory, argv, sockets)
                        for module in modules:
                            importlib.import_module(module)
                        self._run_worker = partial(run_worker, sockets, size, argv)
                    case ["start", name]:
                        self._start(name)
            for name, worker in list(self._workers.items()):
                self._watch(name, worker)
        for worker in self._workers.values():
            _kill(worker)
            os.waitpid(worker.pid, 0)

    def _start(self, name: str) -> None:
        theirs, ours = os.pipe()
        pid = os.fork()
        self._workers[name] = _Worker(pid, ours)
        with suppress(ProcessLookupError):
            os.setpgid(pid, pid)  # On both sides of the fork, as either may need it first.
        if pid:
            os.close(theirs)
            self._channel.send("started", name, pid)
            return
        try:
            signal_on_input(theirs, -os.getpid(), signal.SIGKILL)
            for worker in self._workers.values():
                os.close(worker.pipe)
            os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
            if self._remote:
                os.dup2(2, 1)  # Standard output is the channel.
            if "numpy.random" in sys.modules:  # Or every worker would draw the same numbers.
                sys.modules["numpy.random"].seed()
            self._run_worker(name)
        except Exception:
            traceback.print_exc()
        finally:
            os._exit(1)

    def _watch(self, name: str, worker: _Worker) -> None:
        changed, status = os.waitpid(worker.pid, os.WNOHANG | os.WUNTRACED | os.WCONTINUED)
        if not changed:
            if self._channel.age - worker.stopped_at > self._timeouts.frozen_worker:
                _kill(worker)
        elif os.WIFSTOPPED(status):
            worker.stopped_at = self._channel.age
        elif os.WIFCONTINUED(status):
            worker.stopped_at = inf
        else:
            _kill(worker)  # Whatever its tasks started.
            os.close(self._workers.pop(name).pipe)
            code = os.waitstatus_to_exitcode(status)
            ending = f"exited with status {code}"
            if worker.stopped_at < inf:
                ending = "was frozen"
            elif code < 0:
                ending = f"died of signal {-code} ({signal.strsignal(-code)})"
            self._channel.send("ended", name, ending)


def _kill(worker: _Worker) -> None:
    with suppress(ProcessLookupError):
        os.killpg(worker.pid, signal.SIGKILL)


def _enter(directory: str, argv: list[str], sockets: str) -> None:
    """Move to the run's folder, if this host has it. Exit if anything stands in the way of work."""
    with suppress(OSError):
        os.chdir(directory)
    if argv and not os.path.isfile(argv[0]):
        sys.exit(f"it has no {os.path.join(directory, argv[0])}")
    for path in socket_files(sockets):
        if not os.path.lexists(path):
            sys.exit("ssh could not forward a socket file (see AllowStreamLocalForwarding)")
        status = os.lstat(path)
        if status.st_uid != os.getuid() or status.st_mode & 0o077:
            sys.exit("other users could reach the tunnel (see StreamLocalBindMask)")


if __name__ == "__main__":
    signal_on_input(0, os.getpid(), signal.SIGCONT)  # If stopped, wake to see the end of the run.
    signal.signal(signal.SIGHUP, lambda *_: None)  # The main process saves, then ends us.
    _Keeper("--remote" in sys.argv).run()
    os._exit(0)  # The main process is waiting, and nothing is left to tidy.
