"""An `evaluate` for real workers to import."""

import os
import signal

from tests.parallel.processes import wait_for


def kill_workers(origin, armed, evaluate, individual):
    """Once `armed` exists, this kills any process but the origin."""
    if armed.exists():
        victim = armed.with_name("victim")
        if os.getpid() != origin:
            victim.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        wait_for(victim.exists, "a worker to take a task")
    return evaluate(individual)
