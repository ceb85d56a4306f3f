"""Private networks to run any command in: one machine alone, or two joined by a real sshd.

Nothing in them can reach this machine's network. They share its files and process ids.
"""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.parallel.processes import PATIENCE, processes_where, wait_for

REMOTE = "192.0.2.2"
UNREACHABLE = "192.0.2.9"
_PATH = os.pathsep.join([os.environ.get("PATH", os.defpath), "/usr/sbin", "/sbin"])


class Machine:
    """A network namespace with loopback alone, and its own mounts and host name."""

    def __init__(self, holder):
        self.pid = holder.pid
        self.network = os.readlink(f"/proc/{self.pid}/ns/net")
        # Stock SCOOP starts its workers with whichever Python is first on the path.
        self.env = {"PATH": os.pathsep.join([str(Path(sys.executable).parent), _PATH])}

    def popen(self, command, *, cwd=".", env=None, **options):
        """Like ``subprocess.Popen``, with ``env`` added to ours. The pid is the command's."""
        return subprocess.Popen(**self._inside(command, cwd, env), **options)

    def run(self, command, *, cwd=".", env=None, timeout=PATIENCE, **options):
        """Like ``subprocess.run``, with ``env`` added to ours and the output captured as text."""
        inside = self._inside(command, cwd, env)
        return subprocess.run(**inside, capture_output=True, text=True, timeout=timeout, **options)

    def shell(self, script):
        done = self.run(["sh", "-ec", script])
        assert done.returncode == 0, done.stderr
        return done.stdout

    def processes(self):
        """The ids of everything that runs here."""
        inside = processes_where(lambda folder: os.readlink(folder / "ns/net") == self.network)
        return [pid for pid in inside if pid != self.pid]

    def listening(self):
        """The address and port of each listening TCP or UDP socket."""
        return [line.split()[4] for line in self.shell("ss -Hlntu").splitlines()]

    def _inside(self, command, cwd, env):
        enter = ["nsenter", f"--target={self.pid}", "--net", "--mount", "--uts"]
        return {
            "args": [*enter, "env", f"--chdir={Path(cwd).absolute()}", *map(str, command)],
            "env": {**os.environ, **self.env, **(env or {})},
        }


@dataclass
class TwoHosts:
    """Commands run on ``here`` reach ``there`` by ssh, at the address ``REMOTE``."""

    here: Machine
    there: Machine
    host_file: Path
    """One slot here, for the main process, and two there."""
    known_hosts: Path

    def cut_link(self):
        """Drop every packet between the two, as a pulled cable does."""
        self.there.shell("ip link set wire down")

    def remote_processes(self):
        """Everything on the second host but its ssh server."""
        return [pid for pid in self.there.processes() if not _is_sshd(pid)]


@contextlib.contextmanager
def private_machine():
    """A ``Machine``. What still runs in it at the end is killed, as stock SCOOP needs."""
    _require("unshare", "nsenter", "ip", "ss")
    setup = "ip link set lo up; echo localhost >/proc/sys/kernel/hostname; echo up; exec cat"
    with subprocess.Popen(
        ["unshare", "--net", "--mount", "--uts", "sh", "-ec", setup],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={"PATH": _PATH},
    ) as holder:
        if holder.stdout.readline() != b"up\n":
            _unavailable("this system does not allow private network namespaces")
        machine = Machine(holder)
        assert machine.network != os.readlink("/proc/self/ns/net")
        try:
            yield machine
        finally:
            for pid in machine.processes():
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)


@contextlib.contextmanager
def two_hosts(folder, *, sshd_options=()):
    """``TwoHosts``, with throw-away keys and accounts kept in the new directory ``folder``."""
    _require("ssh", "sshd", "ssh-keygen")
    folder.mkdir()
    with private_machine() as here, private_machine() as there:
        here.shell(f"ip link add wire type veth peer name wire netns {there.pid}")
        for machine, address in (here, "192.0.2.1"), (there, REMOTE):
            machine.shell(f"ip address add {address}/24 dev wire; ip link set wire up")
        known_hosts = _make_keys(folder)
        here.env["DEAP_WORDLE_SSH"] = f"ssh -F {folder}/ssh_config"
        host_file = folder / "hosts"
        host_file.write_text(f"localhost\n{REMOTE} 2\n")
        with _sshd(there, folder, sshd_options):
            yield TwoHosts(here, there, host_file, known_hosts)


def _make_keys(folder):
    for key in "host_key", "user_key":
        subprocess.run(["ssh-keygen", "-qt", "ed25519", "-N", "", "-f", folder / key], check=True)
    known_hosts = folder / "known_hosts"
    known_hosts.write_text(f"{REMOTE} {(folder / 'host_key.pub').read_text()}")
    (folder / "ssh_config").write_text(
        f"IdentityFile {folder}/user_key\nIdentitiesOnly yes\nIdentityAgent none\n"
        f"UserKnownHostsFile {known_hosts}\nGlobalKnownHostsFile /dev/null\n"
    )
    return known_hosts


@contextlib.contextmanager
def _sshd(machine, folder, options):
    (folder / "passwd").write_text(
        f"root:*:0:0::{folder}:/bin/sh\nsshd:*:65534:65534::/run/sshd:/bin/false\n"
    )
    machine.shell(
        f"mount -t tmpfs tmpfs /run; mkdir /run/sshd; mount --bind {folder}/passwd /etc/passwd"
    )
    settings = [
        *options,
        f"ListenAddress {REMOTE}",
        f"HostKey {folder}/host_key",
        f"AuthorizedKeysFile {folder}/user_key.pub",
        "AuthenticationMethods publickey",
        "StrictModes no",
        "PidFile none",
    ]
    (folder / "sshd_config").write_text("\n".join(settings) + "\n")
    program = shutil.which("sshd", path=_PATH)
    log = folder / "sshd.log"
    with machine.popen([program, "-D", "-f", folder / "sshd_config", "-E", log]) as sshd:
        try:
            wait_for(lambda: sshd.poll() is not None or machine.listening(), "sshd")
            assert sshd.poll() is None, log.read_text()
            yield
        finally:
            sshd.kill()


def _is_sshd(pid):
    try:
        return Path(f"/proc/{pid}/comm").read_text().startswith("sshd")
    except OSError:
        return False


def _require(*programs):
    if sys.platform != "linux" or os.geteuid() != 0:
        _unavailable("private network namespaces need root on Linux")
    if missing := [name for name in programs if not shutil.which(name, path=_PATH)]:
        _unavailable(f"{', '.join(missing)} not installed")


def _unavailable(reason):
    if os.environ.get("CI", "").lower() == "true":
        pytest.fail(f"{reason}, and CI must run this test")
    pytest.skip(reason)
