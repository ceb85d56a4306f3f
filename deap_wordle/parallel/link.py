"""The coordinator's end of the connection to one host's keeper."""

import contextlib
import os
import re
import secrets
import sys
import threading

from deap_wordle.errors import InputError
from deap_wordle.parallel import commands
from deap_wordle.parallel.channel import Child
from deap_wordle.parallel.hosts import LOCALHOST

HOST_EXIT = 2.0  # Seconds.
_KEPT_BYTES = 4096
# What ssh adds after a jump host has given the cause.
_AFTERMATH = re.compile("^(kex_exchange_identification|stdio forwarding failed)|UNKNOWN port")


class Link(Child):
    """Starts a keeper on ``host``, through ssh unless the host is this one."""

    def __init__(self, host: str, sockets: str) -> None:
        self.host, self.remote = host, host != LOCALHOST
        self.cores, self.shows_output, self._stderr = 0, False, b""
        # sshd makes its socket files before any command runs, so they cannot be in a folder of
        # ours. It gives them to their owner alone, which the keeper checks.
        self.sockets = f"/tmp/deap-wordle-{secrets.token_hex(16)}" if self.remote else sockets
        command, env = commands.python_command("keeper"), {}
        if self.remote:  # Batch mode does not reach a jump host's ssh, but the environment does.
            command = commands.ssh_command(host, sockets, self.sockets)
            env = {"SSH_ASKPASS_REQUIRE": "never"}
        try:
            super().__init__(command, env, over_ssh=self.remote)
        except OSError as error:
            raise InputError(f"host {host}: cannot run {command[0]}: {error.strerror}") from None
        self.relay = threading.Thread(target=self._relay_output, daemon=True)
        self.relay.start()

    def _relay_output(self) -> None:
        while self.process.stderr and (data := os.read(self.process.stderr.fileno(), 1 << 16)):
            if self.shows_output:
                with contextlib.suppress(OSError, AttributeError):  # Ours may be closed.
                    sys.stderr.buffer.write(data)
            else:
                self._stderr = (self._stderr + data)[-_KEPT_BYTES:]

    def failure(self) -> str:
        """Why ssh or Python gave up."""
        self.relay.join(HOST_EXIT)
        lines = self._stderr.decode(errors="replace").strip().splitlines()
        lines = [line for line in lines if not _AFTERMATH.search(line)] or lines
        return lines[-1].strip() if lines else "the connection closed"
