"""The coordinator's end of the connection to one host's keeper."""

import contextlib
import os
import secrets
import sys

from deap_wordle.errors import InputError
from deap_wordle.parallel import commands
from deap_wordle.parallel.channel import Child
from deap_wordle.parallel.hosts import LOCALHOST
from deap_wordle.parallel.plan import Plan, Sockets

_KEPT_BYTES = 4096


class Link:
    """Starts a keeper on ``host``, through ssh unless the host is this one."""

    def __init__(self, host: str, plan: Plan) -> None:
        self.host = host
        self.remote = host != LOCALHOST
        self.plan = plan.copy()
        self.heard_at = 0.0
        self._complaints = b""
        if self.remote:
            # sshd makes these before any command runs, so they cannot be in a folder of ours.
            # It gives them to their owner alone, which the keeper checks.
            stem = f"/tmp/deap-wordle-{secrets.token_hex(16)}"
            self.plan["sockets"] = Sockets(tasks=f"{stem}.tasks", constants=f"{stem}.constants")
            command = commands.ssh_command(host, plan["sockets"], self.plan["sockets"])
        else:
            command = commands.python_command("keeper")
        try:
            self.child = Child(command, over_ssh=self.remote)
        except OSError as error:
            raise InputError(f"host {host}: cannot run {command[0]}: {error.strerror}") from None
        self.channel = self.child.channel
        self.stderr = self.child.process.stderr
        if self.stderr:
            os.set_blocking(self.stderr.fileno(), False)

    def read_stderr(self, *, show: bool) -> bool:
        """Take in what ssh and the host's workers printed. False once there can be no more."""
        if self.stderr is None:
            return False
        try:
            data = os.read(self.stderr.fileno(), 1 << 20)
        except BlockingIOError:
            return True
        if show:
            with contextlib.suppress(OSError):
                sys.stderr.buffer.write(data)
        else:
            self._complaints = (self._complaints + data)[-_KEPT_BYTES:]
        return bool(data)

    def last_words(self) -> str:
        """The last line that was not shown, which says why ssh or Python gave up."""
        self.read_stderr(show=False)
        lines = self._complaints.decode(errors="replace").strip().splitlines()
        return lines[-1].strip() if lines else "the connection closed"
