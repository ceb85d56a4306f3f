"""An `evaluate` for real workers to import."""

import os
import signal

from tests.parallel.processes import wait_for


class Deadly:
    """Once `armed` exists, this kills any worker that unpickles it, even one that lacks words."""

    def __init__(self, armed, evaluate):
        self.armed, self.evaluate, self.origin = armed, evaluate, os.getpid()

    def __setstate__(self, state):
        vars(self).update(state)
        if self.armed.exists() and os.getpid() != self.origin:
            self.armed.with_name("victim").touch()
            os.kill(os.getpid(), signal.SIGKILL)

    def __call__(self, individual):
        if self.armed.exists():
            wait_for(self.armed.with_name("victim").exists, "a worker to take a task")
        return self.evaluate(individual)
