"""The file that lists a run's workers."""

import json
import os
from collections.abc import Iterable
from pathlib import Path


def write_roster(path: Path, workers: Iterable[tuple[str, int]]) -> None:
    """Replace the list of hosts and process ids in one step, so a reader never sees a part."""
    draft = _draft(path)
    draft.write_text(json.dumps([{"host": host, "pid": pid} for host, pid in workers]) + "\n")
    os.replace(draft, path)


def remove_roster(path: Path) -> None:
    """Remove the list, and any half-written one."""
    path.unlink(missing_ok=True)
    _draft(path).unlink(missing_ok=True)


def _draft(path: Path) -> Path:
    return path.with_name(f".{path.name}.part")
