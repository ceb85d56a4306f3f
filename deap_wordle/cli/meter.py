"""A long job's progress on standard error: a bar on a terminal, and plain lines in a log."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

from tqdm import tqdm

_DELAY = 0.5  # seconds; a job shorter than this shows nothing
_LOG_SECONDS = 5


@contextmanager
def meter(task: str, total: int, unit: str) -> Iterator[Callable[[int], object]]:
    """Gives a function to call with the number of units just done."""
    if sys.stderr.isatty():
        with tqdm(desc=task, total=total, unit=f" {unit}", delay=_DELAY, leave=False) as bar:
            yield bar.update
        return
    done, due = 0, monotonic() + _DELAY

    def advance(count: int) -> None:
        nonlocal done, due
        done += count
        if monotonic() > due and done < total:
            print(f"{task}: {done:,}/{total:,} {unit}", file=sys.stderr, flush=True)
            due = monotonic() + _LOG_SECONDS

    yield advance
