"""The process that runs SCOOP's broker and keeps every host's workers going.

It is apart from the main process so that a long task there delays no one, and so that it can clean
up if that is killed. It receives ``layout`` and ``stop``, and sends ``ready``, ``failed``,
``notice`` and ``empty``.
"""

import contextlib
import itertools
import json
import os
import select
import shutil
import signal
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from deap_wordle.atomic import write_text
from deap_wordle.errors import InputError
from deap_wordle.parallel.channel import HEARTBEAT, Channel
from deap_wordle.parallel.commands import socket_files
from deap_wordle.parallel.engine.broker import Broker
from deap_wordle.parallel.hosts import LOCALHOST, Host, place_workers
from deap_wordle.parallel.link import HOST_EXIT, Link
from deap_wordle.parallel.memory import keep_freed_memory
from deap_wordle.parallel.pool import Layout
from deap_wordle.parallel.timeouts import read_timeouts
from deap_wordle.version import __version__

_MAX_FALSE_STARTS = 3


@dataclass
class _Worker:
    link: Link
    false_starts: int
    pid: int | None = None


class _Coordinator:
    def __init__(self, main: Channel, layout: Layout) -> None:
        self._main, self._layout, self._parent = main, layout, os.getppid()
        self._timeouts = read_timeouts()
        self._hosts = [Host(*host) for host in layout.hosts]
        self._listed: list[dict[str, Any]] = []
        self._roster = None
        if layout.roster:  # Keep to this folder, even if another takes its name.
            folder, name = os.path.split(layout.roster)
            self._roster = Path(f"/proc/self/fd/{os.open(folder, os.O_PATH)}", name)
        self._links: list[Link] = []
        self._workers: dict[str, _Worker] = {}
        self._serial = itertools.count(1)
        self._size, self._ready = 0, False
        self._epoll = select.epoll()
        self._epoll.register(main.reader, select.EPOLLIN)
        tasks, constants = socket_files(layout.sockets)
        self._broker = Broker(tasks, constants, self._supervise, self._epoll.fileno())
        for path in tasks, constants:
            os.chmod(path, 0o600)

    def run(self) -> None:
        try:
            counted = all(host.slots for host in self._hosts)
            for host in self._place(self._layout.workers if counted else None, self._hosts):
                self._links.append(link := Link(host, self._layout.sockets))
                self._epoll.register(link.reader, select.EPOLLIN)
            self._broker.run()
        except InputError as error:
            self._main.send("failed", str(error))
        finally:
            for link in self._links:
                link.hang_up()
            if self._roster:
                self._roster.unlink(missing_ok=True)
            shutil.rmtree(Path(self._layout.sockets).parent, ignore_errors=True)
            deadline = time.monotonic() + HOST_EXIT
            for link in self._links:
                link.end(max(0, deadline - time.monotonic()))
                link.relay.join(max(0, deadline - time.monotonic()))

    def _place(self, workers: int | None, hosts: list[Host]) -> dict[str, int]:
        placement = place_workers(workers, hosts)
        if self._layout.long_tasks:  # A worker takes the main process's place.
            placement[LOCALHOST] = placement.get(LOCALHOST, 0) + 1
        return placement

    def _supervise(self) -> None:
        self._read_main()
        for link in list(self._links):
            for message in link.receive():
                self._read_keeper(link, message)
            if link.closed and not self._ready:
                raise InputError(f"host {link.host}: {link.failure()}")
            if link.closed or (self._ready and link.silence > self._timeouts.silent_host):
                self._drop(link)
        if self._workers.keys() <= self._broker.serving:
            self._broker.release_suspects()
        workers = [{"host": w.link.host, "pid": w.pid} for w in self._workers.values()]
        if self._roster and workers != self._listed and all(w["pid"] for w in workers):
            with contextlib.suppress(OSError):  # The main process reports a full disk.
                write_text(self._roster, json.dumps(workers) + "\n")
                self._listed = workers
        if not self._ready:
            self._check_start()
        elif not self._workers:
            self._main.send("empty")
            sys.exit()

    def _read_main(self) -> None:
        if ["stop"] in self._main.receive():
            sys.exit()
        # A fork of the main process may hold the channel open, hence the second test.
        if self._main.closed or os.getppid() != self._parent:
            with contextlib.suppress(OSError):
                os.write(2, b"The main process ended abruptly; stopping its workers.\n")
            sys.exit()

    def _read_keeper(self, link: Link, message: list[Any]) -> None:
        match message:
            case ["version", version] if version != __version__:
                raise InputError(
                    f"host {link.host}: it has deap-wordle {version}, and we have {__version__}"
                )
            case ["cores", cores]:
                link.cores = cores
                if all(link.cores for link in self._links):
                    self._start_workers()
            case ["refused", obstacle]:
                raise InputError(f"host {link.host}: {obstacle}")
            case ["started", name, pid]:
                self._workers[name].pid = pid
            case ["ended", name, status, frozen]:
                self._replace_worker(name, status, frozen)

    def _start_workers(self) -> None:
        cores = {link.host: link.cores for link in self._links}
        hosts = [Host(host.name, host.slots or cores[host.address]) for host in self._hosts]
        placement = self._place(self._layout.workers, hosts)
        self._size = sum(placement.values()) + (not self._layout.long_tasks)
        for link in self._links:
            link.send("layout", os.getcwd(), self._layout.argv, link.sockets, self._size)
            for _ in range(placement.get(link.host, 0)):
                self._start_worker(link, false_starts=0)

    def _start_worker(self, link: Link, *, false_starts: int) -> None:
        name = f"worker-{next(self._serial)}"
        self._workers[name] = _Worker(link, false_starts)
        link.send("start", name)

    def _replace_worker(self, name: str, status: int, frozen: bool) -> None:
        worker = self._workers.pop(name)
        event = f"worker {worker.pid} on {worker.link.host} {_ending(status, frozen)}"
        self._broker.forget(name, cause=event)
        served = name in self._broker.serving
        false_starts = 0 if served else worker.false_starts + 1
        # One that exits before its first task cannot import the script, and nor could the next.
        if served or (status < 0 and false_starts < _MAX_FALSE_STARTS):
            self._main.send("notice", f"{event}; starting another")
            self._start_worker(worker.link, false_starts=false_starts)
        elif self._ready or name in self._broker.connected:
            self._main.send("notice", f"{event} as it started; going on without it")
        else:
            raise InputError(f"host {worker.link.host}: {event} as it started")

    def _drop(self, link: Link) -> None:
        self._epoll.unregister(link.reader)
        self._links.remove(link)
        link.end(0)
        for name in [name for name, worker in self._workers.items() if worker.link is link]:
            del self._workers[name]
            self._broker.forget(name)
        self._main.send("notice", f"lost the workers on {link.host}; going on without them")

    def _check_start(self) -> None:
        late = {link for link in self._links if not link.cores}
        connected = self._broker.connected
        late |= {w.link for name, w in self._workers.items() if not (w.pid and name in connected)}
        limit = self._timeouts.host_start
        if not late:
            self._ready = True
            for link in self._links:
                link.shows_output = True
            self._main.send("ready", self._size)
        elif self._main.age > limit and (remote := [x.host for x in late if x.remote]):
            names = ", ".join(sorted(remote))
            raise InputError(f"host {names}: no answer in {limit:g} s")


def _ending(status: int, frozen: bool) -> str:
    if frozen:
        return "was frozen"
    if status < 0:
        return f"died of signal {-status} ({signal.strsignal(-status)})"
    return f"exited with status {status}"


def _serve() -> None:
    signal.signal(signal.SIGHUP, lambda *_: None)  # The main process saves, then ends us.
    keep_freed_memory()
    main = Channel(0, 0)
    while not main.closed:
        match main.receive(HEARTBEAT):
            case [["layout", *fields], *rest] if ["stop"] not in rest:
                with contextlib.suppress(SystemExit):
                    _Coordinator(main, Layout(*fields)).run()
                os._exit(0)  # ZeroMQ would linger over messages that no one will read.


if __name__ == "__main__":
    _serve()
