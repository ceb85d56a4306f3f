"""Ctrl-C, SIGTERM and SIGHUP."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_GRACE = 0.75  # seconds that a step gets to end, once a signal has come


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
    """Lets a short step end after a signal, and cuts off a long one with `Interrupted`.

    Its handler prints nothing: the signal may have cut into a print, or an import that one needs.
    """

    def __init__(self) -> None:
        self.number = 0  # of the first signal
        self._shielded = False
        self._timer = threading.Timer(_GRACE, self._signal_again)

    @contextmanager
    def listening(self) -> Iterator[None]:
        """Take the process's signals."""
        with on_signals(self._on_signal):
            try:
                yield
            finally:
                self.shield()
                self._timer.cancel()
                if self._timer.is_alive():
                    self._timer.join()

    def shield(self) -> None:
        """From now on, nothing is cut off."""
        self._shielded = True

    @contextmanager
    def shielded(self) -> Iterator[None]:
        """Nothing is cut off in this block. `number` tells afterwards whether a signal came."""
        before, self._shielded = self._shielded, True
        try:
            yield
        finally:
            self._shielded = before

    def check(self) -> None:
        """Raise if a signal has come. Ctrl-C must not exit a notebook or a prompt."""
        if self.number == signal.SIGINT and hasattr(sys, "ps1"):  # IPython's kernel sets it too
            raise KeyboardInterrupt
        if self.number:
            raise Interrupted(self.number)

    def _on_signal(self, number: int) -> None:
        if not self.number:
            self.number = number
            self._timer.start()
        elif not self._shielded:
            self.shield()
            self.check()

    def _signal_again(self) -> None:
        if hasattr(signal, "pthread_kill"):  # which also wakes a main thread that is waiting
            signal.pthread_kill(threading.main_thread().ident or 0, self.number)
        else:
            signal.raise_signal(self.number)
