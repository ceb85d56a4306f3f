"""Ctrl-C, SIGTERM and SIGHUP."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Interrupted(SystemExit):
    """A signal ended the run. Left uncaught, it exits with 128 plus the signal's number."""

    def __init__(self, number: int) -> None:
        super().__init__(128 + number)


@contextmanager
def on_signals(handler: Callable[[int], None]) -> Iterator[None]:
    """Call `handler` with the number of each signal to stop. Only the main thread gets them."""
    numbers = [signal.SIGINT, signal.SIGTERM]
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup
        numbers.append(signal.SIGHUP)
    if threading.current_thread() is not threading.main_thread():
        numbers = []
    before = {number: signal.signal(number, lambda got, _: handler(got)) for number in numbers}
    try:
        yield
    finally:
        for number, old in before.items():
            signal.signal(number, old)


class Stopper:
    """A handler for `on_signals` that raises an exception, but never in the middle of a write.

    It prints nothing: the signal may have cut into a print, or an import that one needs.
    """

    number = 0  # of the first signal
    waits = False

    def __call__(self, number: int) -> None:
        """Take a signal. A second one waits for the first to end the run."""
        if not self.number:
            self.number = number
            self.check()

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """A signal takes effect only at the end of this block."""
        before = self.waits
        self.waits = True
        try:
            yield
        finally:
            self.waits = before
        self.check()

    def check(self) -> None:
        """Raise if a signal has come. Ctrl-C must not exit a notebook or a prompt."""
        if self.number and not self.waits:
            at_prompt = self.number == signal.SIGINT and hasattr(sys, "ps1")  # a kernel has it too
            raise KeyboardInterrupt if at_prompt else Interrupted(self.number)
