"""The coordinator's end of the connection to one host's keeper, here or over ssh."""

import os
import re
import secrets
import shlex
import sys
import threading
from contextlib import suppress

from deap_wordle.errors import InputError
from deap_wordle.parallel.channel import (
    ONE_THREAD,
    TIMEOUTS,
    Child,
    python_command,
    socket_files,
)
from deap_wordle.parallel.hosts import LOCALHOST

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
