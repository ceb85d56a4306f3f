"""A study's progress on standard error: one bar on a terminal, and a line for each run in a log.

A thread reads it from the folder, because this process may be busy with a run of its own, and an
engine may return nothing until all is done.
"""

import sys
from contextlib import suppress
from threading import Event, Thread
from typing import Self

from tqdm import tqdm

from deap_wordle.errors import InputError
from deap_wordle.reports.text import percent
from deap_wordle.runs.notices import tell_user
from deap_wordle.studies.folder import Slot

_SECONDS = 1.0
_BAR = "{desc} |{bar}| {elapsed} gone, {remaining} left"


class StudyProgress:
    """Follows the slots that are still to do, of `total` runs."""

    def __init__(self, slots: list[Slot], total: int) -> None:
        self._waiting, self._total = {(slot.arm, slot.seed): slot for slot in slots}, total
        self._stop, self._thread = Event(), Thread(target=self._follow, daemon=True)

    def __enter__(self) -> Self:
        self._bar = tqdm(
            total=self._total,
            initial=self._total - len(self._waiting) + sum(map(_share, self._waiting.values())),
            desc=self._count(),
            bar_format=_BAR,
            dynamic_ncols=True,
            smoothing=0,
            leave=False,
            disable=not sys.stderr.isatty(),
        )
        self._thread.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._stop.set()
        self._thread.join()
        self._look()
        self._bar.close()

    def _follow(self) -> None:
        while not self._stop.wait(_SECONDS):
            self._look()

    def _count(self) -> str:
        return f"{self._total - len(self._waiting)}/{self._total} runs"

    def _look(self) -> None:
        with suppress(InputError, OSError):  # the study itself reports a damaged folder
            for (arm, seed), slot in list(self._waiting.items()):
                if slot.is_done():
                    result = slot.read_result()
                    own, forced = result.win_rate, result.random_opener_win_rate
                    news = f"won {percent(own)} (own opener), {percent(forced)} (random opener)"
                elif (error := slot.read_error()) is not None:
                    news = f"failed: {error}"
                else:
                    continue
                del self._waiting[arm, seed]
                if self._bar.disable or not slot.is_done():
                    with tqdm.external_write_mode(sys.stderr):
                        tell_user(f"{self._count()}: {arm}, seed {seed} {news}")
            if not self._bar.disable:
                begun = sum(map(_share, self._waiting.values()))
                self._bar.n = self._total - len(self._waiting) + begun
                self._bar.set_description_str(self._count())


def _share(slot: Slot) -> float:
    with suppress(InputError, OSError):
        if progress := slot.run.read_progress():
            return progress.generation / (progress.generations + 1)
    return 0.0
