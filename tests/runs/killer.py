"""Kills runs with SIGKILL: `python -m tests.runs.killer PLAN WAY FOLDER`.

Each victim is a fork, which saves loading NumPy again, and counts its own calls to find its
moment, which keeps the moments the same on a busy machine.
"""

import itertools
import os
import random
import signal
import sys
from functools import partial
from pathlib import Path

from deap_wordle.runs.folder import holds_run
from tests.runs.ways import WAYS, WORDS, checkpoints_every, command, train_line

LONG = 40  # generations
# A function, and about how many calls and returns it spans.
SPANS = {"save_checkpoint": 8000, "plan_stages": 20000, "add_rows": 100, "save_model": 2000}


def tiny(folder):
    """Start or resume the least run that writes every file."""
    if holds_run(folder):
        return command("resume", folder)
    (words := folder.with_name("four.txt")).write_text("\n".join(WORDS[:4]))
    least = {"words": words, "population": 2, "games": 2, "shards": "1:4", "start_words": 3}
    return command(*train_line(folder, 1, **least))


def killed(run, prepare):
    """Whether `run` was killed, in a fork that calls `prepare` first."""
    if not (victim := os.fork()):
        prepare()
        os._exit(run())
    status = os.waitstatus_to_exitcode(os.waitpid(victim, 0)[1])
    assert status in (0, -signal.SIGKILL), status
    return status != 0


def die_inside(function, calls, delay):
    """Die `delay` events after the given call of the function with this name."""

    def watch(frame, event, _):
        nonlocal calls, delay
        if calls:
            calls -= event == "call" and frame.f_code.co_name == function
        if not calls and (delay := delay - 1) < 0:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.setprofile(watch)


def die_before_rename(count):
    def replace(*paths, replace=os.replace):
        if next(counter) == count:
            os.kill(os.getpid(), signal.SIGKILL)
        replace(*paths)

    counter, os.replace = itertools.count(1), replace


def at_random(way, folder):
    rng = random.Random(1)
    run = partial(way.run, folder, LONG)
    assert killed(run, partial(die_inside, "_savez", 2, 300))  # one is surely inside a write
    assert any(folder.glob(".checkpoint.npz.*"))
    for function in list(SPANS) * 2:
        moment = function, rng.randint(1, 3), rng.randrange(SPANS[function])
        assert killed(run, partial(die_inside, *moment))


def before_each_rename(way, folder):
    for count in itertools.count(1):
        run = folder.with_name(f"run-{count}")
        if not killed(partial(tiny, run), partial(die_before_rename, count)):
            return


if __name__ == "__main__":
    plan, name, folder = sys.argv[1:]
    WAYS[name].run(Path(folder).with_name("warm-up"), 1)  # loads what each victim would
    with checkpoints_every(0):
        globals()[plan](WAYS[name], Path(folder))
