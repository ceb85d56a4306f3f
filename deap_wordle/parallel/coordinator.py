"""The process that runs SCOOP's broker, and starts and watches each host's keeper.

It is apart from the main process so that a long task there delays no one, and so that it can clean
up if that is killed. Its argument is the stem of the socket files. It receives ``start``, and
sends ``ready``, ``failed``, ``notice`` and ``empty``.
"""

import itertools
import json
import os
import re
import secrets
import shlex
import shutil
import signal
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from deap_wordle.disk import write_text
from deap_wordle.errors import InputError
from deap_wordle.parallel.channel import (
    ONE_THREAD,
    TIMEOUTS,
    Channel,
    Child,
    python_command,
    read_timeouts,
    socket_files,
)
from deap_wordle.parallel.engine.broker import Broker
from deap_wordle.parallel.hosts import LOCALHOST, Host, place_workers
from deap_wordle.version import __version__

HOST_EXIT = 2.0  # Seconds.
# What ssh adds after a jump host has given the cause.
_AFTERMATH = re.compile("^(kex_exchange_identification|stdio forwarding failed)|UNKNOWN port")
# The first value of an option wins, so these outrank the user's configuration. ssh does not pass
# them to a jump host, and it cannot clear the user's forwardings without clearing ours.
_SSH_OPTIONS = [
    "-T",
    "-oStrictHostKeyChecking=yes",
    "-oBatchMode=yes",
    "-oForwardAgent=no",
    "-oForwardX11=no",
    "-oRemoteCommand=none",
    "-oClearAllForwardings=no",
    "-oExitOnForwardFailure=no",  # A LocalForward's port may be taken. The keeper checks ours.
    "-oGatewayPorts=no",
    "-oControlPath=none",  # A shared connection would keep the tunnel open after the run.
]


class Link(Child):
    """Starts a keeper on ``host``, through ssh unless the host is this one."""

    cores = 0
    shows_output = False
    _stderr = b""

    def __init__(self, host: str, sockets: str) -> None:
        self.host, self.remote, self.sockets = host, host != LOCALHOST, sockets
        self.pids: dict[str, int | None] = {}  # By worker's name; None until it is forked.
        command = python_command("keeper")
        if self.remote:
            # sshd makes its socket files before any command runs, so they cannot be in a folder
            # of ours. It gives them to their owner alone, which the keeper checks.
            self.sockets = f"/tmp/deap-wordle-{secrets.token_hex(16)}"
            command = ssh_command(host, sockets, self.sockets)
        try:  # Batch mode does not reach a jump host's ssh, but the environment does.
            super().__init__(command, {"SSH_ASKPASS_REQUIRE": "never"}, self.remote)
        except OSError as error:
            raise InputError(f"host {host}: cannot run {command[0]}: {error.strerror}") from None
        self.relay = threading.Thread(target=self._relay_output, daemon=True)
        self.relay.start()

    def _relay_output(self) -> None:
        while self.process.stderr and (data := os.read(self.process.stderr.fileno(), 1 << 16)):
            if self.shows_output:
                with suppress(OSError, AttributeError):  # Ours may be closed.
                    sys.stderr.buffer.write(data)
            else:
                self._stderr = (self._stderr + data)[-4096:]

    def failure(self) -> str:
        """Why ssh or Python gave up."""
        self.relay.join(HOST_EXIT)
        lines = self._stderr.decode(errors="replace").strip().splitlines()
        causes = [line for line in lines if not _AFTERMATH.search(line)]
        return (causes or lines or ["the connection closed"])[-1].strip()


def ssh_command(host: str, here: str, there: str) -> list[str]:
    """Runs a keeper on ``host``, where the socket files ``there`` lead to those ``here``."""
    try:
        ssh = shlex.split(os.getenv("DEAP_WORDLE_SSH", "")) or ["ssh"]
    except ValueError as error:
        raise InputError(f"DEAP_WORDLE_SSH: {error}") from None
    ssh += _SSH_OPTIONS
    for far, near in zip(socket_files(there), socket_files(here), strict=True):
        ssh += ["-R", f"{far}:{near}"]
    variables = {**ONE_THREAD, TIMEOUTS: os.getenv(TIMEOUTS, "")}
    settings = " ".join(f"{name}={shlex.quote(value)}" for name, value in variables.items())
    if path := os.getenv("PYTHONPATH"):
        path = ":".join(map(os.path.abspath, path.split(":")))
        settings += ' PYTHONPATH="${PYTHONPATH:+$PYTHONPATH:}"' + shlex.quote(path)
    keeper = python_command("keeper", os.getenv("DEAP_WORDLE_REMOTE_PYTHON") or sys.executable)
    # sshd leaves its socket files behind.
    script = f"{settings} {shlex.join(keeper)} --remote; rm -f {shlex.join(socket_files(there))}"
    return [*ssh, "--", host, f"sh -c {shlex.quote(script)}"]  # The login shell may be fish.


class _Coordinator:
    _ready = False
    _roster: Path | None = None
    _listed: object = None

    def __init__(self, sockets: str) -> None:
        self._main = Channel(0, 0)
        self._parent = os.getppid()
        self._sockets = sockets
        self._timeouts = read_timeouts()
        self._links: list[Link] = []
        self._serial = itertools.count(1)
        self._broker = Broker(sockets, self._supervise)

    def run(self) -> None:
        try:
            self._broker.run()
        except InputError as error:
            self._main.send("failed", str(error))
        finally:
            for link in self._links:
                link.hang_up()
            if self._roster:
                self._roster.unlink(missing_ok=True)
            shutil.rmtree(os.path.dirname(self._sockets), ignore_errors=True)
            deadline = time.monotonic() + HOST_EXIT
            for link in self._links:
                link.end(deadline - time.monotonic())
                link.relay.join(deadline - time.monotonic())

    def _supervise(self) -> None:
        for message in self._main.receive():
            if message[0] == "start":
                self._start_keepers(**message[1])
        # A fork of a killed main process may hold the channel open, hence the second test.
        if self._main.closed or os.getppid() != self._parent:
            sys.exit()
        for link in list(self._links):
            for message in link.receive():
                self._read_keeper(link, message)
            if link.closed and not self._ready:
                raise InputError(f"host {link.host}: {link.failure()}")
            if link.closed or (self._ready and link.silence > self._timeouts.silent_host):
                self._drop(link)
        names = {name for link in self._links for name in link.pids}
        if names <= self._broker.serving:
            self._broker.release_retries()
        self._write_roster()
        if self._ready and not names:
            self._main.send("empty")
            sys.exit()
        if self._links and not self._ready:
            self._check_start()

    def _start_keepers(
        self,
        workers: int | None,
        hosts: list[Any],
        long_tasks: bool,
        roster: str | None,
        **program: list[str],
    ) -> None:
        self._wanted, self._long_tasks, self._program = workers, long_tasks, program
        self._hosts = [Host(*host) for host in hosts]
        if roster:  # Keep to this folder, even if another takes its name.
            folder, name = os.path.split(roster)
            self._roster = Path(f"/proc/self/fd/{os.open(folder, os.O_PATH)}", name)
        counted = all(host.slots for host in self._hosts)
        for host in place_workers(workers if counted else None, self._hosts, long_tasks):
            self._links.append(Link(host, self._sockets))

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
            case ["started", name, pid]:
                link.pids[name] = pid
            case ["ended", name, ending]:
                self._replace_worker(link, name, ending)

    def _start_workers(self) -> None:
        cores = {link.host: link.cores for link in self._links}
        hosts = [Host(host.name, host.slots or cores[host.address]) for host in self._hosts]
        placement = place_workers(self._wanted, hosts, self._long_tasks)
        self._size = placement.total() + (not self._long_tasks)
        for link in self._links:
            link.send("prepare", os.getcwd(), link.sockets, self._size, self._program)
            for _ in range(placement[link.host]):
                self._start_worker(link)

    def _start_worker(self, link: Link) -> None:
        name = f"worker-{next(self._serial)}"
        link.pids[name] = None
        link.send("start", name)

    def _replace_worker(self, link: Link, name: str, ending: str) -> None:
        event = f"worker {link.pids.pop(name)} on {link.host} {ending}"
        self._broker.forget(name, event)
        # One that ends before its first task cannot import the script, and nor could the next.
        if name in self._broker.serving:
            self._main.send("notice", f"{event}; starting another")
            self._start_worker(link)
        else:
            self._main.send("notice", f"{event} as it started; going on without it")

    def _drop(self, link: Link) -> None:
        self._links.remove(link)
        link.end(0)
        for name in link.pids:
            self._broker.forget(name)
        self._main.send("notice", f"lost the workers on {link.host}; going on without them")

    def _write_roster(self) -> None:
        listed = [{"host": x.host, "pid": pid} for x in self._links for pid in x.pids.values()]
        forked = all(one["pid"] for one in listed)
        if self._roster and self._ready and forked and listed != self._listed:
            with suppress(OSError):  # The main process reports a full disk.
                write_text(self._roster, json.dumps(listed) + "\n")
                self._listed = listed

    def _check_start(self) -> None:
        late = [
            link
            for link in self._links
            if not (link.cores and all(link.pids.values()))
            or link.pids.keys() - self._broker.connected
        ]
        remote = sorted(link.host for link in late if link.remote)
        if not late:
            self._ready = True
            for link in self._links:
                link.shows_output = True
            self._write_roster()
            self._main.send("ready", self._size)
        elif remote and self._main.age > self._timeouts.host_start:
            raise InputError(f"host {', '.join(remote)}: no answer in {self._main.age:.0f} s")


if __name__ == "__main__":
    signal.signal(signal.SIGHUP, lambda *_: None)  # The main process saves, then ends us.
    with suppress(SystemExit):
        _Coordinator(sys.argv[1]).run()
    os._exit(0)  # ZeroMQ would linger over messages that no one will read.
