"""The processor time that a run takes, on its workers too."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from functools import partial
from socket import gethostname
from threading import get_ident
from time import thread_time
from typing import Any

_on_workers = ContextVar("seconds on workers", default=0.0)


def processor_seconds() -> float:
    """A clock of this thread's work, and of the tasks that `timed_map` has run elsewhere for it."""
    return thread_time() + _on_workers.get()


def timed_map(
    engine: Callable[..., Any], function: Callable[[Any], Any], tasks: Iterable[Any]
) -> Iterator[Any]:
    """`engine(function, tasks)`, with the workers' time added to `processor_seconds`."""
    here = _thread()
    for result, seconds, thread in engine(partial(_timed, function), tasks):
        if thread != here:
            _on_workers.set(_on_workers.get() + seconds)
        yield result


def _timed(function: Callable[[Any], Any], task: Any) -> tuple[Any, float, tuple[str, int, int]]:
    started = thread_time()
    return function(task), thread_time() - started, _thread()


def _thread() -> tuple[str, int, int]:
    return gethostname(), os.getpid(), get_ident()
