"""The process that runs SCOOP's broker and keeps every host's workers going.

It is apart from the origin so that a long task there delays no one, and so that it can clean up
after the origin is killed. It hears ``plan`` and ``stop``, and says ``ready``, ``failed`` and
``notice``.
"""

import contextlib
import itertools
import os
import selectors
import shutil
import signal
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from deap_wordle.errors import InputError
from deap_wordle.parallel import engine, timing
from deap_wordle.parallel.channel import Channel
from deap_wordle.parallel.link import Link
from deap_wordle.parallel.memory import keep_freed_memory
from deap_wordle.parallel.plan import Plan
from deap_wordle.parallel.roster import remove_roster, write_roster
from deap_wordle.version import __version__

_MAX_FALSE_STARTS = 3


class _Stop(Exception):
    """The run is over."""


@dataclass
class _Worker:
    link: Link
    false_starts: int
    pid: int | None = None


class _Coordinator:
    def __init__(self, origin: Channel, plan: Plan) -> None:
        self._origin, self._plan = origin, plan
        self._parent = os.getppid()
        self._roster = Path(plan["roster"]) if plan["roster"] else None
        self._listed: list[tuple[str, int]] | None = None
        self._links: list[Link] = []
        self._workers: dict[str, _Worker] = {}
        self._serial = itertools.count(1)
        self._ready = False
        self._clock = timing.AwakeClock()
        self._beat_at = 0.0
        self._selector = selectors.EpollSelector()
        self._selector.register(origin, selectors.EVENT_READ)
        self._broker = engine.Broker(plan["sockets"])
        for path in plan["sockets"]["tasks"], plan["sockets"]["constants"]:
            os.chmod(path, 0o600)

    def run(self) -> None:
        try:
            for host in self._plan["placement"]:
                self._connect(host)
            self._broker.run(self._supervise, self._selector.fileno(), timing.HEARTBEAT / 4)
        except InputError as error:
            self._origin.send("failed", str(error))
        except _Stop:
            pass
        finally:
            self._clean_up()

    def _connect(self, host: str) -> None:
        link = Link(host, self._plan)
        self._links.append(link)
        self._selector.register(link.channel, selectors.EVENT_READ, link)
        if link.stderr:
            self._selector.register(link.stderr, selectors.EVENT_READ, link)

    def _supervise(self) -> None:
        self._hear_origin()
        for key, _ in self._selector.select(0):
            link: Link | None = key.data
            if link is None:
                continue
            if key.fd == link.channel.fileno():
                for message in link.channel.receive():
                    self._hear_keeper(link, message)
            elif not link.read_stderr(show=self._ready):
                self._selector.unregister(key.fileobj)
        self._check_links()
        if self._workers.keys() <= self._broker.serving:
            self._broker.release_suspects()
        if self._ready:
            with contextlib.suppress(InputError):  # A full disk is for the origin to report.
                self._update_roster()
        else:
            self._check_start()

    def _hear_origin(self) -> None:
        if ["stop"] in self._origin.receive():
            raise _Stop
        # A fork of the origin may hold the channel open, hence the second test.
        if self._origin.closed or os.getppid() != self._parent:
            with contextlib.suppress(OSError):
                print("The main process ended abruptly; stopping its workers.", file=sys.stderr)
            raise _Stop

    def _hear_keeper(self, link: Link, message: list[Any]) -> None:
        link.heard_at = self._clock()
        match message:
            case ["version", version] if version != __version__:
                raise InputError(
                    f"host {link.host}: it has deap-wordle {version}, and we have {__version__}"
                )
            case ["version", _]:
                link.channel.send("plan", link.plan)
                for _ in range(self._plan["placement"][link.host]):
                    self._start_worker(link, false_starts=0)
            case ["refused", obstacle]:
                raise InputError(f"host {link.host}: {obstacle}")
            case ["started", name, pid]:
                self._workers[name].pid = pid
            case ["ended", name, status, frozen]:
                self._replace_worker(name, status, frozen)

    def _start_worker(self, link: Link, *, false_starts: int) -> None:
        name = f"worker-{next(self._serial)}"
        self._workers[name] = _Worker(link, false_starts)
        link.channel.send("start", name)

    def _replace_worker(self, name: str, status: int, frozen: bool) -> None:
        worker = self._workers.pop(name)
        fate = f"worker {worker.pid} on {worker.link.host} {_fate(status, frozen)}"
        self._broker.forget(name, cause=fate)
        served = name in self._broker.serving
        false_starts = 0 if served else worker.false_starts + 1
        # One that exits before its first task cannot import the script, and nor could the next.
        if served or (status < 0 and false_starts < _MAX_FALSE_STARTS):
            self._origin.send("notice", f"{fate}; starting another")
            self._start_worker(worker.link, false_starts=false_starts)
        elif self._ready or name in self._broker.connected:
            self._origin.send("notice", f"{fate} as it started; going on without it")
        else:
            raise InputError(f"host {worker.link.host}: {fate} as it started")

    def _check_links(self) -> None:
        now = self._clock()
        for link in list(self._links):
            if link.channel.closed and not self._ready:
                link.child.end(timing.HOST_EXIT)
                raise InputError(f"host {link.host}: {link.last_words()}")
            if link.channel.closed or (self._ready and now - link.heard_at > timing.SILENT_HOST):
                self._drop(link)
        if now - self._beat_at > timing.HEARTBEAT:
            self._beat_at = now
            for link in self._links:
                link.channel.send("beat")

    def _drop(self, link: Link) -> None:
        self._links.remove(link)
        self._selector.unregister(link.channel)
        link.child.end(0)
        for name in [name for name, worker in self._workers.items() if worker.link is link]:
            del self._workers[name]
            self._broker.forget(name)
        self._origin.send("notice", f"lost the workers on {link.host}; going on without them")

    def _check_start(self) -> None:
        late = {link for link in self._links if not link.heard_at} | {
            worker.link
            for name, worker in self._workers.items()
            if worker.pid is None or name not in self._broker.connected
        }
        if not late:
            self._update_roster()
            self._ready = True
            self._origin.send("ready")
        elif self._clock() > timing.HOST_START and (remote := [x.host for x in late if x.remote]):
            names = ", ".join(sorted(remote))
            raise InputError(f"host {names}: no answer in {timing.HOST_START:.0f} s")

    def _update_roster(self) -> None:
        workers = [(w.link.host, w.pid) for w in self._workers.values() if w.pid is not None]
        if self._roster and workers != self._listed:
            try:
                write_roster(self._roster, workers)
            except OSError as error:
                raise InputError(f"{self._roster}: {error.strerror}") from None
            self._listed = workers

    def _clean_up(self) -> None:
        for link in self._links:
            link.child.hang_up()
        if self._roster:
            with contextlib.suppress(OSError):
                remove_roster(self._roster)
        shutil.rmtree(Path(self._plan["sockets"]["tasks"]).parent, ignore_errors=True)
        deadline = time.monotonic() + timing.HOST_EXIT
        for link in self._links:
            link.child.end(max(0, deadline - time.monotonic()))
            link.read_stderr(show=self._ready)


def _fate(status: int, frozen: bool) -> str:
    if frozen:
        return "was frozen"
    if status < 0:
        return f"died of signal {-status} ({signal.strsignal(-status)})"
    return f"exited with status {status}"


def _main() -> None:
    keep_freed_memory()
    origin = Channel(0, 0)
    while not origin.closed:
        match origin.receive(timing.HEARTBEAT):
            case [["plan", plan]]:
                _Coordinator(origin, plan).run()
                os._exit(0)  # ZeroMQ would linger over messages that no one will read.


if __name__ == "__main__":
    _main()
