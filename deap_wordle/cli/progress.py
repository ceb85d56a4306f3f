"""A run's progress on standard error: a bar on a terminal, and plain lines in a log."""

import sys
from time import monotonic
from typing import Any, Self

from tqdm import tqdm

from deap_wordle.evolution.generation import Generation
from deap_wordle.runs.notices import tell_user

_LINES = 20  # about so many in a log, beside one for each shard
_QUIET_SECONDS = 30
_BAR = "generation {n}/{total} |{bar}| {desc}, {remaining} left"


class ProgressDisplay:
    """A `Watcher` for `train` and `resume`."""

    def __init__(self) -> None:
        self._bar: Any = None
        self._words = 0
        self._printed = monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def notify(self, message: str) -> None:
        """Print a message, clear of the bar."""
        with tqdm.external_write_mode(sys.stderr):
            tell_user(message)

    def show(self, generation: Generation, total: int) -> None:
        """Move the bar on, or print a line if one is due."""
        number, words = generation.number, generation.record["vocabulary"]
        status = f"{words:,} words, median win rate {generation.record['win_rate_median']:.1%}"
        if sys.stderr.isatty():
            if generation.population is not None:  # a round's generations all arrive at once
                self._move_bar(number, total, status)
        elif (
            words != self._words
            or number % max(total // _LINES, 1) == 0
            or number == total
            or monotonic() - self._printed > _QUIET_SECONDS
        ):
            self.notify(f"generation {number}/{total}: {status}")
            self._words, self._printed = words, monotonic()

    def _move_bar(self, number: int, total: int, status: str) -> None:
        if self._bar is None:
            self._bar = tqdm(
                total=total,
                initial=number,
                desc=status,
                bar_format=_BAR,
                dynamic_ncols=True,
                smoothing=0.7,
                leave=False,  # or it would be drawn again, below the last message
            )
        self._bar.set_description_str(status, refresh=False)
        self._bar.update(number - self._bar.n)
        if number == total:
            self._bar.close()
