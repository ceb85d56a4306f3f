"""The channel between a process and its child. The child exits when it closes."""

import contextlib
import json
import os
import select
import signal
import socket
import subprocess
import time
from collections.abc import Sequence
from typing import Any

HEARTBEAT = 1.0  # Seconds.
# A login shell may print to the same stream, so our lines are marked.
_MARK = b"deap-wordle:"


class Channel:
    """Lists sent as lines of JSON. A peer that has gone sets ``closed`` and raises nothing.

    ``age`` and ``silence`` are seconds, without the long gaps between calls of ``receive``: a
    process that was itself busy or suspended must not blame its peer.
    """

    def __init__(self, reader: int, writer: int) -> None:
        self.reader, self._writer = reader, writer
        self._poll = select.poll()
        self._poll.register(reader, select.POLLIN)
        self._partial_line, self._read_at, self._pinged = b"", time.monotonic(), False
        self.closed, self.age, self.silence = False, 0.0, 0.0

    def send(self, *message: object) -> None:
        data = _MARK + json.dumps(message).encode() + b"\n"
        with contextlib.suppress(ConnectionError):
            while data and not self.closed:
                data = data[os.write(self._writer, data) :]

    def receive(self, timeout: float = 0) -> list[list[Any]]:
        """The messages that have arrived, after at most ``timeout`` seconds."""
        data = b""
        if not self.closed and self._poll.poll(timeout * 1000):
            with contextlib.suppress(ConnectionError):
                data = os.read(self.reader, 1 << 16)
            self.closed = not data
        *lines, self._partial_line = (self._partial_line + data).split(b"\n")
        messages = [json.loads(line.partition(_MARK)[2]) for line in lines if _MARK in line]
        before, self._read_at = self._read_at, time.monotonic()
        gap = min(self._read_at - before, 2 * HEARTBEAT)
        self.age, self.silence = self.age + gap, 0 if messages else self.silence + gap
        # One ping at a time, or they would fill the buffer of a peer that is busy.
        self._pinged &= not messages
        if ["ping"] in messages:
            self.send("pong")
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
            self.closed = True


def signal_on_input(descriptor: int, owner: int, signum: int) -> None:
    """Have the kernel signal ``owner`` (a group, if negative) on input or the end of input."""
    import fcntl  # Windows has none.

    fcntl.fcntl(descriptor, fcntl.F_SETOWN, owner)
    fcntl.fcntl(descriptor, fcntl.F_SETSIG, signum)
    fcntl.fcntl(descriptor, fcntl.F_SETFL, fcntl.fcntl(descriptor, fcntl.F_GETFL) | os.O_ASYNC)
