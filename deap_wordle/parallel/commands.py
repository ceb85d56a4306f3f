"""The command lines and environment of the processes that a run starts, here and over ssh."""

import os
import shlex
import sys
from pathlib import Path

from deap_wordle.errors import InputError
from deap_wordle.parallel import timing
from deap_wordle.parallel.plan import Sockets

ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS"], "1"
)

# The first value of an option wins, so these outrank the user's configuration.
_SSH_OPTIONS = [
    "StrictHostKeyChecking=yes",
    "BatchMode=yes",
    "ForwardAgent=no",
    "ForwardX11=no",
    "RemoteCommand=none",
    "ControlPath=none",  # A shared connection would keep the tunnel open after the run.
    f"ConnectTimeout={timing.SSH_CONNECT}",
    "ServerAliveInterval=5",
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
    return {**os.environ, **ONE_THREAD, "PYTHONPATH": os.pathsep.join(map(str, own))}


def ssh_command(host: str, here: Sockets, there: Sockets) -> list[str]:
    """Runs a keeper on ``host``, where the socket files ``there`` lead to those ``here``."""
    try:
        ssh = shlex.split(os.environ.get("DEAP_WORDLE_SSH", "").strip() or "ssh")
    except ValueError as error:
        raise InputError(f"DEAP_WORDLE_SSH: {error}") from None
    return [
        *ssh,
        *(f"-o{option}" for option in _SSH_OPTIONS),
        "-T",
        *("-R", f"{there['tasks']}:{here['tasks']}"),
        *("-R", f"{there['constants']}:{here['constants']}"),
        "--",
        host,
        shlex.join(["sh", "-c", _remote_script(there)]),  # The login shell may be csh or fish.
    ]


def _remote_script(sockets: Sockets) -> str:
    python = os.environ.get("DEAP_WORDLE_REMOTE_PYTHON") or sys.executable
    words = [f"{name}={value}" for name, value in ONE_THREAD.items()]
    if path := os.environ.get("PYTHONPATH"):
        path = os.pathsep.join(map(os.path.abspath, path.split(os.pathsep)))
        words.append('PYTHONPATH="${PYTHONPATH:+$PYTHONPATH:}"' + shlex.quote(path))
    words.append(shlex.join([*python_command("keeper", python), "--remote"]))
    # sshd leaves its socket files behind.
    return f"{' '.join(words)}; {shlex.join(['rm', '-f', sockets['tasks'], sockets['constants']])}"
