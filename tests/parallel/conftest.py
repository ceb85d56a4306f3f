import contextlib
import os
import shlex
import signal
import sys
import tempfile
import uuid

import pytest

from tests.parallel.processes import processes_marked, wait_for

# If the tests run in a cluster job, they must not use its nodes.
for name in [name for name in os.environ if name.startswith(("SLURM", "PBS_", "PE_", "NCPUS"))]:
    del os.environ[name]


@pytest.fixture
def stub_ssh(tmp_path, monkeypatch):
    """Stands in for ssh, and runs the command here. Returns a function that lists the hosts."""
    log, script = tmp_path / "ssh.log", tmp_path / "stub_ssh"
    log.touch()
    script.write_text(
        'while [ "$1" != -- ]; do [ "$1" = -R ] && ln "${2#*:}" "${2%:*}"; shift; done\n'
        f'echo "$2" >>"{log}"; STUB_HOST=$2 exec sh -c "$3"\n'
    )
    monkeypatch.setenv("DEAP_WORDLE_SSH", shlex.join(["sh", str(script)]))
    monkeypatch.setenv("TMPDIR", "/tmp")  # A hard link stays on its file system.
    monkeypatch.setattr(tempfile, "tempdir", "/tmp")
    return lambda: sorted(log.read_text().split())


@pytest.fixture
def mark(monkeypatch):
    """Marks every process that the test starts, and fails the test if one outlives it."""
    if sys.platform != "linux":
        pytest.skip("workers need Linux")
    value = uuid.uuid4().hex
    monkeypatch.setenv("DEAP_WORDLE_TEST_MARK", value)
    yield value
    try:
        wait_for(lambda: not processes_marked(value), "the last process to end")
    finally:
        for pid in processes_marked(value):
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
