"""How long each process waits before it gives up on another, in seconds."""

import time

HEARTBEAT = 1.0
FROZEN_WORKER = 10.0
SILENT_HOST = 15.0
SILENT_COORDINATOR = 20.0
SSH_CONNECT = 15
HOST_START = 22.0
HOST_EXIT = 2.0
COORDINATOR_EXIT = 10.0


class AwakeClock:
    """A clock that skips long gaps between readings.

    A process that was itself suspended or starved must not blame its peers for the silence.
    """

    def __init__(self) -> None:
        self._last = time.monotonic()
        self._total = 0.0

    def __call__(self) -> float:
        now = time.monotonic()
        self._total += min(now - self._last, 2 * HEARTBEAT)
        self._last = now
        return self._total
