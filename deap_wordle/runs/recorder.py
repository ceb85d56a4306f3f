"""Recording a run in a folder, and going on from what is there."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from time import perf_counter
from typing import Any

from deap_wordle.atomic import StrPath
from deap_wordle.errors import InputError
from deap_wordle.evolution.curriculum import Schedule
from deap_wordle.evolution.fame import choose_champion
from deap_wordle.evolution.state import State
from deap_wordle.evolution.step import Resident
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.operators.individual import Genome
from deap_wordle.policy.files import save_model
from deap_wordle.runs.checkpoint import Checkpoint, load_checkpoint, save_checkpoint
from deap_wordle.runs.folder import Progress, RunFolder
from deap_wordle.runs.identity import (
    changed_versions,
    check_same_run,
    describe_script,
    package_versions,
)
from deap_wordle.runs.signals import Interrupted, on_signals
from deap_wordle.runs.tables import append_rows, rewind_tables, start_tables, sync_tables

_SHORTEST_GAP = 1.0  # seconds between checkpoints
_WORK_PER_SAVE = 50  # times as long as the last checkpoint took


def tell_user(message: str) -> None:
    """Print a message on standard error."""
    print(message, file=sys.stderr, flush=True)


class Recorder:
    """Keeps a run of `ea_curriculum` in a folder: its tables, checkpoints and champion.

    If the folder already holds the run, it goes on from the last checkpoint, so a script resumes
    by being run again. Ctrl-C or SIGTERM saves, then exits with 130 or 143. `notify` takes
    messages for the user.
    """

    _latest: Checkpoint  # the last whole generation, whether saved or not
    _clock: float

    def __init__(self, folder: StrPath, *, notify: Callable[[str], None] = tell_user) -> None:
        self.folder, self._notify = RunFolder(folder), notify

    @contextmanager
    def recording(
        self, fresh: State, toolbox: Toolbox, ngen: int, schedule: Schedule
    ) -> Iterator[State]:
        """Used by the loop: gives the state to go on from, and saves however the loop ends."""
        self._ngen, self._signal, self._stopping = ngen, 0, False
        with self.folder.locked(), on_signals(self._on_signal):
            self._begin(fresh, toolbox, schedule)
            try:
                yield self._latest.state
                if self._signal:
                    raise Interrupted(self._signal)
                self._finish(toolbox)
            except BaseException:
                self._stopping = True
                self._save_what_there_is()
                raise
        if self._signal:  # too late to stop the run, but not to stop what follows it
            raise Interrupted(self._signal)

    def record(self, state: State, censuses: Sequence[Sequence[Resident]]) -> bool:
        """Used by the loop: keeps the generations that led to `state`. True stops the run."""
        records, seconds = state.records[-len(censuses) :], perf_counter() - self._clock
        rows = append_rows(self.folder, self._latest.rows, records, censuses, seconds)
        self._latest, self._clock = Checkpoint(state, rows), perf_counter()
        if self._clock >= self._next_save or state.generation == 0:
            self._save()
        return bool(self._signal)

    def _describe(self, fresh: State, toolbox: Toolbox, schedule: Schedule) -> dict[str, Any]:
        return describe_script(fresh, toolbox, schedule)

    def _claim_folder(self, toolbox: Toolbox) -> None:
        self.folder.check_unused(toolbox.words)
        self.folder.write_words(toolbox.words)

    def _how_to_resume(self) -> str:
        return "run the script again"

    def _begin(self, fresh: State, toolbox: Toolbox, schedule: Schedule) -> None:
        folder, description = self.folder, self._describe(fresh, toolbox, schedule)
        if folder.about.exists():
            check_same_run(folder, description)
        else:
            self._claim_folder(toolbox)
            folder.write_about(description, package_versions())
        folder.remove_drafts()
        self._saved: int | None = None
        objectives = len(fresh.population[0].fitness.weights)
        # Any of these shows a history, which starting afresh would wipe.
        signs = folder.checkpoint, folder.spare_checkpoint, folder.progress, folder.champion
        if any(file.exists() for file in signs):
            self._resume(type(fresh.population[0]), objectives)
        else:
            self._latest = Checkpoint(fresh, start_tables(folder, objectives))
            self._save()
        self._clock = perf_counter()

    def _resume(self, container: type[Genome], objectives: int) -> None:
        started = perf_counter()
        self._latest = load_checkpoint(self.folder, container, self._notify)
        self._saved = generation = self._latest.state.generation
        if generation > self._ngen:
            raise InputError(
                f"{self.folder.path} is at generation {generation}, past the {self._ngen} asked for"
            )
        rewind_tables(self.folder, self._latest.rows, objectives)
        if changed := changed_versions(self.folder):
            self._notify(
                f"The run began with {', '.join(changed)}, so it may differ from an unbroken one."
            )
        if 0 <= generation < self._ngen:
            self._notify(f"Resuming after generation {generation} of {self._ngen}.")
            self._save_champion(self._fittest(), finished=False)
        self._plan_next_save(started)

    def _on_signal(self, number: int) -> None:
        if not self._signal:
            self._signal = number
            # The signal may have cut into another print, or ended the `tee` that reads them.
            with suppress(RuntimeError, OSError):
                self._notify("Stopping after this step. Interrupt again to stop at once.")
        elif not self._stopping:
            raise Interrupted(self._signal)

    def _save(self) -> None:
        started, generation = perf_counter(), self._latest.state.generation
        if generation == self._saved:
            return
        sync_tables(self.folder)
        save_checkpoint(self.folder, self._latest)
        self._saved = generation
        if generation >= 0:
            self._save_champion(self._fittest(), finished=False)
        self._plan_next_save(started)

    def _plan_next_save(self, started: float) -> None:
        now = perf_counter()
        self._next_save = now + max(_SHORTEST_GAP, _WORK_PER_SAVE * (now - started))

    def _fittest(self) -> Genome:
        return max(self._latest.state.population, key=lambda one: one.fitness.wvalues)

    def _save_champion(self, champion: Genome, *, finished: bool) -> None:
        save_model(champion, self.folder.champion)
        generation = self._latest.state.generation
        self.folder.write_progress(Progress(generation, self._ngen, finished, champion.id or 0))

    def _finish(self, toolbox: Toolbox) -> None:
        self._save()
        state, progress = self._latest.state, self.folder.read_progress()
        if progress and progress.finished and self.folder.champion.exists():
            return
        champion = choose_champion(state.population, seed=toolbox.seed, map=toolbox.map)
        if self._signal:
            raise Interrupted(self._signal)
        self.folder.report.unlink(missing_ok=True)  # any page there shows an unfinished run
        self._save_champion(champion, finished=True)

    def _save_what_there_is(self) -> None:
        with suppress(OSError, InputError):  # the error that ended the run is the one to show
            self._save()
        at = "its start" if self._saved == -1 else f"generation {self._saved}"
        with suppress(OSError):
            self._notify(f"The run is saved at {at}. To go on, {self._how_to_resume()}")
