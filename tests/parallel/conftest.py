import contextlib
import os
import signal
import sys
import uuid

import pytest

from tests.parallel.processes import processes_marked, wait_for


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
