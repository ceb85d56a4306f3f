"""Finding and waiting for the processes that a test started."""

import contextlib
import time
from pathlib import Path

PATIENCE = 120


def wait_for(condition, what):
    """The condition's first true value. The limit only turns a hang into a failure."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.03)
    return value


def processes_where(test):
    """The ids of the living processes whose folder under /proc passes the test."""
    found = []
    for folder in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if test(folder):
                found.append(int(folder.name))
    return found


def processes_marked(mark):
    """Those that inherited ``mark`` in their environment."""
    return processes_where(lambda folder: mark.encode() in (folder / "environ").read_bytes())


def parent_of(pid):
    return int(Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[1])
