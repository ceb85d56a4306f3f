"""The line between a process and its child: it carries messages, and its end ends the child."""

import contextlib
import fcntl
import json
import os
import select
import signal
import socket
import subprocess
from collections.abc import Mapping, Sequence
from typing import Any

# A login shell may print to the same stream, so our lines are marked.
_MARK = b"deap-wordle:"


class Channel:
    """Lists sent as lines of JSON. A peer that has gone sets ``closed`` and raises nothing."""

    def __init__(self, reader: int, writer: int) -> None:
        self._reader, self._writer = reader, writer
        self._partial_line = b""
        self._poll = select.poll()
        self._poll.register(reader, select.POLLIN)
        self.closed = False

    def fileno(self) -> int:
        return self._reader

    def send(self, *message: object) -> None:
        data = _MARK + json.dumps(message).encode() + b"\n"
        with contextlib.suppress(ConnectionError):
            while data:
                data = data[os.write(self._writer, data) :]

    def receive(self, timeout: float = 0) -> list[list[Any]]:
        """The messages that have arrived, after at most ``timeout`` seconds."""
        if self.closed or not self._poll.poll(timeout * 1000):
            return []
        try:
            data = os.read(self._reader, 1 << 16)
        except ConnectionError:
            data = b""
        self.closed = not data
        *lines, self._partial_line = (self._partial_line + data).split(b"\n")
        return [json.loads(line.partition(_MARK)[2]) for line in lines if _MARK in line]


class Child:
    """A process with a channel on its standard input, out of reach of the terminal's Ctrl-C.

    With ``over_ssh`` it answers on standard output, and its standard error is a pipe.
    """

    def __init__(
        self,
        command: Sequence[str],
        *,
        env: Mapping[str, str] | None = None,
        over_ssh: bool = False,
    ) -> None:
        self._socket, theirs = socket.socketpair()
        self._socket.setblocking(True)
        with theirs:
            theirs.setblocking(True)
            self.process = subprocess.Popen(
                command,
                stdin=theirs.fileno(),
                stdout=theirs.fileno() if over_ssh else None,
                stderr=subprocess.PIPE if over_ssh else None,
                env=env,
                start_new_session=True,
            )
            # A stopped child must wake to see that its parent has gone.
            signal_on_input(theirs.fileno(), -self.process.pid, signal.SIGCONT)
        self.channel = Channel(self._socket.fileno(), self._socket.fileno())

    def hang_up(self) -> None:
        """Ask the child to clean up and exit."""
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_WR)

    def end(self, patience: float) -> None:
        """Hang up, and kill the child if it has not exited in ``patience`` seconds."""
        self.hang_up()
        try:
            self.process.wait(patience)
        except subprocess.TimeoutExpired:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
        finally:
            self._socket.close()
            self.channel.closed = True


def signal_on_input(descriptor: int, owner: int, signum: int) -> None:
    """Have the kernel signal ``owner`` (a group, if negative) on input or the end of input."""
    fcntl.fcntl(descriptor, fcntl.F_SETOWN, owner)
    fcntl.fcntl(descriptor, fcntl.F_SETSIG, signum)
    fcntl.fcntl(descriptor, fcntl.F_SETFL, fcntl.fcntl(descriptor, fcntl.F_GETFL) | os.O_ASYNC)
