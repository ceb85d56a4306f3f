"""Tasks for real workers. They meet through files, so that no test depends on timing."""

import os
import signal
import time

from tests.parallel.processes import wait_for


def square(number):
    return number * number


def meet(folder, size):
    """Return this pid once ``size`` tasks are running at the same time."""
    folder.mkdir(exist_ok=True)
    (folder / str(os.getpid())).touch()
    wait_for(lambda: len(list(folder.iterdir())) >= size, f"{size} tasks at once")
    return os.getpid()


def on_each(parallel_map, folder, size, function):
    """Call ``function`` once in each of the ``size`` processes; the results by pid."""
    return dict(parallel_map(_meet_and_call, [folder] * size, [size] * size, [function] * size))


def in_a_worker(parallel_map, folder, function):
    """Call ``function`` in the one worker, and again in each worker that replaces it."""
    main = os.getpid()
    results = parallel_map(_call_unless_in, [main] * 2, [folder] * 2, [function] * 2)
    return dict(results)["worker"]


def _meet_and_call(folder, size, function):
    return meet(folder, size), function()


def _call_unless_in(main, folder, function):
    meet(folder, 2)
    return ("main", None) if os.getpid() == main else ("worker", function())


def signal_self_once(flag, signum):
    if not flag.exists():
        flag.touch()
        os.kill(os.getpid(), signum)
    return os.getpid()


def crash():
    os.kill(os.getpid(), signal.SIGKILL)


def outlast_then_report(other_pid):
    """Stay busy and healthy until another process has been ended, and a little longer."""
    wait_for(lambda: not os.path.exists(f"/proc/{other_pid}"), "the frozen worker's end")
    time.sleep(0.6)  # Twice what a frozen one is given.
    return os.getpid()


def blas_threads():
    import numpy  # noqa: F401
    from threadpoolctl import threadpool_info

    return {pool["num_threads"] for pool in threadpool_info()}


def stub_host():
    return os.environ.get("STUB_HOST", "localhost")


def faulty_operator():
    raise ZeroDivisionError("no luck")


class AwkwardError(Exception):
    def __init__(self, first, second):  # Pickle cannot rebuild this.
        super().__init__(f"{first} and {second}")


def raise_awkward():
    raise AwkwardError("this", "that")


def unpicklable_result():
    return (number for number in ())


class Scale:
    factor = 1

    def apply(self, number):
        return self.factor * number
