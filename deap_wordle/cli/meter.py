"""A long job's progress on standard error: a bar on a terminal, and plain lines in a log."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

from deap_wordle.runs.notices import long_step, tell_user


@contextmanager
def meter(task: str, total: int, unit: str) -> Iterator[Callable[[int], object]]:
    """Gives a function to call with the number of units just done. A quick job shows nothing."""
    if sys.stderr.isatty():
        bar = tqdm(desc=task, total=total, unit=f" {unit}", delay=0.5, miniters=0, leave=False)

        def tick(_: str) -> None:  # the first unit may be long in coming
            bar.update(0)

        with bar, long_step(task, tick):
            yield bar.update
        return
    done: list[int] = []
    with long_step(task, lambda line: tell_user(f"{line}: {sum(done):,}/{total:,} {unit}")):
        yield done.append
