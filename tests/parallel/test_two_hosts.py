"""A real sshd between two private networks."""

import contextlib
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

import deap_wordle
from tests.parallel.launcher import REFUSED, launch_command
from tests.parallel.namespaces import REMOTE, UNREACHABLE, two_hosts
from tests.parallel.processes import PATIENCE, wait_for

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("mark")]

# Each of the three processes takes one task, and holds it until the test says go.
SCRIPT = """
    import json, os, pathlib, time
    from scoop import futures

    def task(data):
        pathlib.Path(f"{os.getpid()}.busy").touch()
        while not os.path.exists("go"):
            time.sleep(0.02)
        print("a task printed this")
        return data, os.readlink("/proc/self/ns/net"), os.environ["OPENBLAS_NUM_THREADS"]

    if __name__ == "__main__":
        inputs = [os.urandom(3_000_000) for _ in range(3)]
        outputs, networks, threads = zip(*futures.map(task, inputs))
        assert list(outputs) == inputs and set(threads) == {"1"}
        pathlib.Path("networks.json").write_text(json.dumps(networks))
"""


@pytest.fixture
def lab(tmp_path):
    with two_hosts(tmp_path / "lab") as hosts:
        yield hosts


@contextlib.contextmanager
def busy_run(lab, folder):
    command = launch_command(folder, SCRIPT, workers=3, hosts=lab.host_file)
    with lab.here.popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as process:
        try:
            wait_for(
                lambda: process.poll() is not None or len(list(folder.glob("*.busy"))) == 3,
                "three busy processes",
            )
            assert process.poll() is None, process.stderr.read()
            yield process
        finally:
            process.kill()


def finish(process, folder):
    (folder / "go").touch()
    _, messages = process.communicate(timeout=PATIENCE)
    assert process.returncode == 0, messages
    return sorted(json.loads((folder / "networks.json").read_text())), messages


def refusal(lab, folder):
    source = "if __name__ == '__main__': open('ran', 'w')"
    command = launch_command(folder, source, workers=3, hosts=lab.host_file)
    done = lab.here.run(command, cwd=folder)
    assert done.returncode == REFUSED, done.stderr
    assert not (folder / "ran").exists()
    (line,) = done.stderr.splitlines()
    return line


def test_tasks_run_on_both_hosts_and_nothing_listens(lab, tmp_path):
    with busy_run(lab, tmp_path) as process:
        assert lab.here.listening() == []
        assert lab.there.listening() == [f"{REMOTE}:22"]
        tunnels = [Path(row.split()[4]) for row in lab.there.shell("ss -Hlx").splitlines()]
        assert [path.stat().st_mode & 0o777 for path in tunnels] == [0o600, 0o600]
        networks, messages = finish(process, tmp_path)
    assert networks == sorted([lab.here.network, lab.there.network, lab.there.network])
    assert messages.count("a task printed this") == 2
    assert not lab.remote_processes()
    assert not any(path.exists() for path in tunnels)


def test_a_dropped_host_costs_only_time(lab, tmp_path):
    lab.here.env["DEAP_WORDLE_TIMEOUTS"] = "silent_host=3"
    with busy_run(lab, tmp_path) as process:
        lab.cut_link()
        networks, messages = finish(process, tmp_path)
    assert networks == [lab.here.network] * 3
    assert f"lost the workers on {REMOTE}" in messages
    wait_for(lambda: not lab.remote_processes(), "the cut-off workers to end")


def test_a_killed_launcher_leaves_no_process_on_either_host(lab, tmp_path):
    with busy_run(lab, tmp_path) as process:
        assert lab.remote_processes()
        process.kill()
    wait_for(lambda: not lab.here.processes() and not lab.remote_processes(), "all to end")


def test_an_unknown_host_key_is_refused_whatever_the_configuration(lab, tmp_path):
    lab.known_hosts.write_text("")
    configure(lab, "StrictHostKeyChecking no\n")
    assert refusal(lab, tmp_path) == f"host {REMOTE}: Host key verification failed."


def configure(lab, text):
    with open(lab.known_hosts.with_name("ssh_config"), "a") as configuration:
        configuration.write(text)


def test_the_users_forwardings_stay_on_loopback_and_stop_nothing(lab, tmp_path):
    # The second cannot be bound, as when another session holds its port.
    forwards = f"LocalForward 7001 127.0.0.1:9\nLocalForward {UNREACHABLE}:7002 127.0.0.1:9\n"
    configure(lab, f"{forwards}GatewayPorts yes\nExitOnForwardFailure yes\nAddressFamily inet\n")
    with busy_run(lab, tmp_path) as process:
        assert lab.here.listening() == ["127.0.0.1:7001"]
        finish(process, tmp_path)


def test_a_jump_host_follows_the_configuration_and_the_host_behind_it_does_not(lab, tmp_path):
    known = lab.known_hosts.read_text()
    gate = f"Host gate\nHostName {REMOTE}\nHostKeyAlias gate\n"
    configure(lab, f"{gate}Host {REMOTE}\nProxyJump gate\nStrictHostKeyChecking no\n")
    (askpass := tmp_path / "askpass").write_text("#!/bin/sh\necho yes\n")
    askpass.chmod(0o755)
    lab.here.env |= {"SSH_ASKPASS": str(askpass), "SSH_ASKPASS_REQUIRE": "force"}
    for keys in known, known.replace(REMOTE, "gate"):
        lab.known_hosts.write_text(keys)
        assert refusal(lab, tmp_path) == f"host {REMOTE}: Host key verification failed."
    lab.known_hosts.write_text(known + known.replace(REMOTE, "gate"))
    with busy_run(lab, tmp_path) as process:
        assert lab.here.listening() == []
        networks, _ = finish(process, tmp_path)
    assert networks.count(lab.there.network) == 2
    wait_for(lambda: not lab.here.processes(), "both ssh processes to end")


def test_an_unreachable_host_is_named(lab, tmp_path):
    lab.host_file.write_text(f"{REMOTE}\n{UNREACHABLE}\n")
    assert refusal(lab, tmp_path).startswith(f"host {UNREACHABLE}: ")
    wait_for(lambda: not lab.remote_processes(), "the good host's worker to end")


def test_another_version_is_named(lab, tmp_path):
    package = Path(deap_wordle.__file__).parent
    old = shutil.copytree(package, tmp_path / "old", ignore=shutil.ignore_patterns("__pycache__"))
    (old / "version.py").write_text('__version__ = "0.0.1"\n')
    lab.there.run(["mount", "--bind", old, package], check=True)
    assert refusal(lab, tmp_path).startswith(f"host {REMOTE}: it has deap-wordle 0.0.1")


def test_a_missing_python_is_named(lab, tmp_path):
    lab.here.env["DEAP_WORDLE_REMOTE_PYTHON"] = os.fspath(tmp_path / "no python")
    line = refusal(lab, tmp_path)
    assert line.startswith(f"host {REMOTE}: ")
    assert "no python" in line


@pytest.mark.parametrize("option", ["AllowStreamLocalForwarding no", "StreamLocalBindMask 0111"])
def test_a_missing_or_open_tunnel_is_refused(tmp_path, option):
    with two_hosts(tmp_path / "lab", sshd_options=[option]) as lab:
        line = refusal(lab, tmp_path)
    assert line.startswith(f"host {REMOTE}: ")
    assert option.split()[0] in line
