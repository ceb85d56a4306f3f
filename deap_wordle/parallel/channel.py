"""How the processes of a run start each other, talk, and notice that one has gone."""

import json
import os
import re
import select
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from deap_wordle.errors import check_choice, check_number

HEARTBEAT = 1.0  # Seconds.
TIMEOUTS = "DEAP_WORDLE_TIMEOUTS"
ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS"], "1"
)
# A login shell may print to the same stream, so our lines are marked.
_MARK = b"deap-wordle:"


class WorkerError(RuntimeError):
    """A task keeps killing its workers. The message is one line."""


class Timeouts(NamedTuple):
    """Seconds before each is given up."""

    host_start: float = 22
    silent_host: float = 15
    silent_coordinator: float = 15
    frozen_worker: float = 10


def read_timeouts() -> Timeouts:
    """The defaults, with any changes that the environment lists, as in ``silent_host=60``."""
    changes = {}
    for name, seconds in re.findall(r"([^\s,=]+)\s*=?\s*([^\s,]*)", os.getenv(TIMEOUTS, "")):
        check_choice(f"each name in {TIMEOUTS}", name, Timeouts._fields)
        with suppress(ValueError):
            seconds = float(seconds)
        # A healthy peer is silent for a second between pings.
        check_number(f"{name} in {TIMEOUTS}", seconds, 2 * ("silent" in name), 86_400, real=True)
        changes[name] = seconds
    return Timeouts(**changes)


def python_command(module: str, python: str = sys.executable) -> list[str]:
    """Runs a module of this package, unbuffered, since workers end by SIGKILL."""
    return [python, "-u", "-P", "-m", f"deap_wordle.parallel.{module}"]


def socket_files(stem: str) -> list[str]:
    """The paths of the broker's two sockets."""
    return [f"{stem}.tasks", f"{stem}.constants"]


class Channel:
    """Lists sent as lines of JSON. A peer that has gone sets ``closed`` and raises nothing.

    ``age`` and ``silence`` are seconds, without the long gaps between calls of ``receive``: a
    process that was itself busy or suspended must not blame its peer.
    """

    closed = _pinged = False
    age = silence = 0.0
    _partial_line = b""

    def __init__(self, reader: int, writer: int) -> None:
        self._reader = reader
        self._writer = writer
        self._poll = select.poll()
        self._poll.register(reader, select.POLLIN)
        self._read_at = time.monotonic()

    def send(self, *message: object) -> None:
        data = _MARK + json.dumps(message).encode() + b"\n"
        with suppress(ConnectionError):
            while data and not self.closed:
                data = data[os.write(self._writer, data) :]

    def receive(self, timeout: float = 0) -> list[list[Any]]:
        """The messages that have arrived, after at most ``timeout`` seconds."""
        data = b""
        if not self.closed and self._poll.poll(timeout * 1000):
            with suppress(ConnectionError):
                data = os.read(self._reader, 1 << 16)
            self.closed = not data
        *lines, self._partial_line = (self._partial_line + data).split(b"\n")
        messages = [json.loads(line.partition(_MARK)[2]) for line in lines if _MARK in line]
        before = self._read_at
        self._read_at = time.monotonic()
        gap = min(self._read_at - before, 2 * HEARTBEAT)
        self.age += gap
        self.silence += gap
        if messages:
            self.silence = 0
            self._pinged = False
        if ["ping"] in messages:
            self.send("pong")
        # One ping at a time, or they would fill the buffer of a peer that is busy.
        elif self.silence > HEARTBEAT and not self._pinged:
            self._pinged = True
            self.send("ping")
        return messages


class Child(Channel):
    """A process with a channel on its standard input, out of reach of the terminal's signals.

    With ``over_ssh`` it answers on standard output, and its standard error is a pipe.
    """

    def __init__(self, command: Sequence[str], env: dict[str, str], over_ssh: bool = False) -> None:
        self._socket, theirs = socket.socketpair()
        self._socket.setblocking(True)
        with theirs:
            theirs.setblocking(True)
            self.process = subprocess.Popen(
                command,
                stdin=theirs.fileno(),
                stdout=theirs.fileno() if over_ssh else None,
                stderr=subprocess.PIPE if over_ssh else None,
                env=os.environ | env,
                start_new_session=True,
            )
            # A stopped child must wake, to answer or to see that its parent has gone.
            signal_on_input(theirs.fileno(), -self.process.pid, signal.SIGCONT)
        super().__init__(self._socket.fileno(), self._socket.fileno())

    def hang_up(self) -> None:
        """Ask the child to clean up and exit."""
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_WR)

    def end(self, timeout: float) -> None:
        """Hang up, and kill the child if it has not exited in ``timeout`` seconds."""
        self.hang_up()
        self.closed = True
        with self._socket, suppress(subprocess.TimeoutExpired):
            self.process.wait(timeout)
            return
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


def signal_on_input(descriptor: int, owner: int, signum: int) -> None:
    """Have the kernel signal ``owner`` (a group, if negative) on input or the end of input."""
    from fcntl import F_SETFL, F_SETOWN, F_SETSIG, fcntl  # Windows has none.

    fcntl(descriptor, F_SETOWN, owner)
    fcntl(descriptor, F_SETSIG, signum)
    fcntl(descriptor, F_SETFL, os.O_ASYNC)
