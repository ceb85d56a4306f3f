"""Running a job with a parallel ``map``."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from deap_wordle.parallel.hosts import Host, place_workers
from deap_wordle.parallel.usage import Usage

T = TypeVar("T")

_usage = Usage()


def run_with_workers(
    job: Callable[[Callable[..., Any]], T],
    *,
    workers: int | None,
    hosts: Sequence[Host] | None = None,
    roster: Path | None = None,
    notify: Callable[[str], None],
) -> T:
    """Call ``job(map_function)`` in this process, and return its result or raise its exception.

    Args:
        job: Its tasks must be picklable, and their functions importable.
        workers: How many processes compute, this one included. ``None`` fills ``hosts``.
        hosts: Where they run; by default, here.
        roster: A JSON file that lists the other workers for as long as the run lasts.
        notify: Takes one-line messages, such as the loss of a worker, on the calling thread.

    Raises:
        InputError: Before ``job`` is called, if a host cannot be used.
        WorkerError: From the map's results inside ``job``, if a task keeps killing workers.
    """
    global _usage
    _usage = Usage()
    placement = place_workers(workers, hosts)
    if not placement or not can_start_workers(notify):
        return job(map)

    from deap_wordle.parallel.origin import run_as_origin  # It imports only on Linux.

    return run_as_origin(job, placement, notify=notify, usage=_usage, roster=roster)


def last_usage() -> Usage:
    """The origin's totals for the latest ``run_with_workers``; zeros if it had no workers."""
    return _usage


def can_start_workers(notify: Callable[[str], None]) -> bool:
    """Whether this system can run the pool. If not, ``notify`` is told."""
    supported = sys.platform == "linux"
    if not supported:
        notify("workers need Linux; running in one process")
    return supported
