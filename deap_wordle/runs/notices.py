"""Messages for whoever waits on a run."""

import errno
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from time import monotonic
from typing import TextIO

_FIRST, _LATER = 1.0, 4.0  # seconds before a step's first line, and between the rest


def tell_user(message: str) -> None:
    """Print a message on standard error. A terminal that has hung up is no reason to stop work."""
    if sys.stderr is None:  # or `print` would take standard output
        return
    try:
        print(message, file=sys.stderr, flush=True)
    except OSError as error:
        if error.errno != errno.EIO:
            raise
        drop_output(sys.stderr)


def drop_output(stream: TextIO) -> None:
    """Give up on a stream that failed, or Python would try it at exit and change the status."""
    with open(os.devnull, "wb") as null:
        os.dup2(null.fileno(), stream.fileno())


@contextmanager
def long_step(what: str, notify: Callable[[str], None]) -> Iterator[None]:
    """Say every few seconds what is going on, and for how long. A quick step says nothing."""
    started, done = monotonic(), threading.Event()

    def remind() -> None:
        pause = _FIRST
        while not done.wait(pause):
            with suppress(OSError):
                notify(f"{what} ({monotonic() - started:.0f} s so far)")
            pause = _LATER

    thread = threading.Thread(target=remind, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
