"""The command lines and environment of the processes that a run starts, here and over ssh."""

import os
import shlex
import sys
from math import ceil
from pathlib import Path

from deap_wordle.errors import InputError
from deap_wordle.parallel import timeouts

ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS"], "1"
)

# The first value of an option wins, so these outrank the user's configuration. ssh does not pass
# them to a jump host, and it cannot clear the user's forwardings without clearing ours.
_SSH_OPTIONS = [
    "StrictHostKeyChecking=yes",
    "BatchMode=yes",
    "ForwardAgent=no",
    "ForwardX11=no",
    "RemoteCommand=none",
    "ClearAllForwardings=no",
    "ExitOnForwardFailure=no",  # A LocalForward's port may be taken. The keeper checks ours.
    "GatewayPorts=no",
    "ControlPath=none",  # A shared connection would keep the tunnel open after the run.
    "ServerAliveCountMax=4",
]


def python_command(module: str, python: str = sys.executable) -> list[str]:
    """Runs a module of this package, unbuffered, since workers end by SIGKILL."""
    return [python, "-u", "-P", "-m", f"deap_wordle.parallel.{module}"]


def child_environment() -> dict[str, str]:
    """Lets a child import what this process can, and gives it one BLAS thread."""
    installed = [Path(sys.prefix, sys.platlibdir), Path(sys.base_prefix, sys.platlibdir)]
    folders = [Path(entry).absolute() for entry in sys.path]
    own = [f for f in folders if f.exists() and not any(map(f.is_relative_to, installed))]
    return {**ONE_THREAD, "PYTHONPATH": os.pathsep.join(map(str, own))}


def socket_files(stem: str) -> list[str]:
    """The paths of the broker's two sockets."""
    return [f"{stem}.tasks", f"{stem}.constants"]


def ssh_command(host: str, here: str, there: str) -> list[str]:
    """Runs a keeper on ``host``, where the socket files ``there`` lead to those ``here``."""
    try:
        ssh = shlex.split(os.environ.get("DEAP_WORDLE_SSH", "").strip() or "ssh")
    except ValueError as error:
        raise InputError(f"DEAP_WORDLE_SSH: {error}") from None
    ssh += [*(f"-o{option}" for option in _SSH_OPTIONS), "-T"]
    limits = timeouts.read_timeouts()
    ssh.append(f"-oConnectTimeout={ceil(limits.host_start * 2 / 3)}")  # So ssh names the cause.
    ssh.append(f"-oServerAliveInterval={ceil(limits.silent_host / 3)}")
    for far, near in zip(socket_files(there), socket_files(here), strict=True):
        ssh += ["-R", f"{far}:{near}"]
    python = os.environ.get("DEAP_WORDLE_REMOTE_PYTHON") or sys.executable
    words = [f"{name}={value}" for name, value in ONE_THREAD.items()]
    words.append(f"{timeouts.VARIABLE}={shlex.quote(os.getenv(timeouts.VARIABLE, ''))}")
    if path := os.environ.get("PYTHONPATH"):
        path = os.pathsep.join(map(os.path.abspath, path.split(os.pathsep)))
        words.append('PYTHONPATH="${PYTHONPATH:+$PYTHONPATH:}"' + shlex.quote(path))
    words.append(shlex.join([*python_command("keeper", python), "--remote"]))
    # sshd leaves its socket files behind.
    script = f"{' '.join(words)}; {shlex.join(['rm', '-f', *socket_files(there)])}"
    return [*ssh, "--", host, shlex.join(["sh", "-c", script])]  # The login shell may be fish.
