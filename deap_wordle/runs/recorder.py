"""Recording a run in a folder, and going on from what is there."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from time import perf_counter
from typing import Any

from filelock import FileLock

from deap_wordle.disk import StrPath
from deap_wordle.errors import InputError, UnusableFileError, check_label, check_number
from deap_wordle.evolution.champion import playoff
from deap_wordle.evolution.records import IndividualRecord
from deap_wordle.evolution.settings import Settings
from deap_wordle.evolution.state import State
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.evolution.workers import has_workers, processor_seconds
from deap_wordle.operators.genome import Genome
from deap_wordle.policy.files import save_model
from deap_wordle.runs import folder as files
from deap_wordle.runs import tables
from deap_wordle.runs.checkpoint import Checkpoint, load_checkpoint, save_checkpoint
from deap_wordle.runs.description import Description, describe_script
from deap_wordle.runs.digests import changed_code
from deap_wordle.runs.fixed_test import next_test, take_tests
from deap_wordle.runs.settings_file import Inputs, describe_settings, write_settings
from deap_wordle.runs.signals import Stopper, on_signals
from deap_wordle.typing import Notify

_SHORTEST_GAP = 1.0  # seconds between checkpoints
_WORK_PER_SAVE = 50  # times as long as the last checkpoint took
_LARGEST_SPARE = 5_000_000  # bytes that a finished run keeps; its results no longer rest on it
_TESTS_WAIT = 10.0  # seconds in which fixed tests are gathered, so that workers can share them
_FEW_GENES = 128


def _print_message(message: str) -> None:
    with suppress(OSError):  # a terminal that has hung up is no reason to stop work
        print(message, file=sys.stderr, flush=True)


class Recorder:
    """Keeps a run of `iter_generations` or `ea_curriculum` in a folder.

    The folder gets its tables, checkpoints and champion. If it already holds the run, that goes on
    from the last checkpoint, so a script resumes by being run again. Ctrl-C, SIGTERM or SIGHUP
    saves, then exits with 130, 143 or 129.

    :param label: reports group runs by it.
    :param notify: takes messages for the user.
    :param test_every: the generations between fixed tests. By default the gaps grow with the run.
    :param genes: whether to record the genes of each birth. By default they are recorded if there
        are at most 128, or if their number varies, as a tree's does.
    """

    #: The run's toolbox, once its loop has begun.
    toolbox: Toolbox = None  # type: ignore[assignment]

    _train: tuple[Settings, Inputs] | None = None  # what `train` was given, if it makes the run
    _latest: Checkpoint  # the last generation that has all its rows, whether saved or not
    _saved: Checkpoint | None = None

    def __init__(
        self,
        folder: StrPath,
        *,
        label: str | None = None,
        notify: Notify = _print_message,
        test_every: int | None = None,
        genes: bool | None = None,
    ) -> None:
        check_label(label)
        if test_every is not None:
            check_number("test_every", test_every, 1)
        self.folder = Path(folder)
        self.label = label
        self.test_every = test_every
        self.genes = genes
        self._notify = notify
        self._lock = FileLock(self.folder / files.LOCK)

    @classmethod
    def of_settings(
        cls, folder: Path, full: Settings, inputs: Inputs, notify: Notify
    ) -> "Recorder":
        """The recorder of `train`. It also keeps the settings, and each file that they name."""
        recorder = cls(folder, label=full.label, notify=notify, test_every=full.test_every)
        recorder._train = full, inputs
        return recorder

    def locked(self) -> AbstractContextManager[None]:
        """Keep other processes out of the folder, for longer than the loop does."""
        return files.locked(self.folder, self._lock)

    def describe(self, fresh: State, toolbox: Toolbox) -> Description:
        """The run that is about to begin."""
        if self._train:
            return describe_settings(*self._train, toolbox)
        return describe_script(fresh, toolbox, self.label, self.test_every)

    @contextmanager
    def recording(self, fresh: State, toolbox: Toolbox) -> Iterator[State]:
        """Used by the loop: gives the state to go on from, and saves however the loop ends."""
        self.toolbox = toolbox
        self._ngen = fresh.ngen
        if self.genes is None:
            self.genes = toolbox.encoding.size <= _FEW_GENES
        now = self.describe(fresh, toolbox)
        self._stopper = stopper = Stopper()
        self._next_test = 0
        self._tests_due = perf_counter() + _TESTS_WAIT
        with self.locked(), on_signals(stopper):
            self._lock_file = os.stat(self._lock.lock_file)
            finished = is_finished(self.folder, now)
            for draft in self.folder.glob(".*.part"):
                if files.REPORT not in draft.name:  # anyone may be writing that, with no lock
                    draft.unlink()
            # Any of these shows a history, which starting afresh would wipe.
            signs = files.CHECKPOINT, files.SPARE_CHECKPOINT, files.PROGRESS, files.CHAMPION
            has_history = any((self.folder / name).exists() for name in signs)
            if has_history and files.holds_run(self.folder):
                self._resume(fresh, now, finished)
            else:
                self._start(fresh, now)
            try:
                self._clocks = _clocks()
                yield self._latest.state
                if not finished:
                    self._finish()
            except BaseException as error:
                # After `break`, the tables are as whole as without workers. A signal must not wait.
                if isinstance(error, GeneratorExit) and not stopper.number:
                    with suppress(Exception):
                        self._take_tests(map)
                stopper.waits = True
                self._save_what_there_is()
                raise

    def record(self, state: State, generations: Sequence[Sequence[IndividualRecord]]) -> None:
        """Used by the loop: keeps the generations that led to `state`."""
        timings = {name: now - self._clocks[name] for name, now in _clocks().items()}
        with self._stopper.waiting():
            _, rows, untested = self._latest
            rows = self._add_rows(tables.new_rows(state, generations, timings, rows))
            self._latest = Checkpoint(state, rows, untested | self._to_test(state))
        if not has_workers(self.toolbox.map) or perf_counter() >= self._tests_due:
            self._take_tests(self.toolbox.map)
        if perf_counter() >= self._save_due or state.generation == 0:
            try:
                self._save()
            except PermissionError as error:  # on Windows, a reader that keeps a file open
                self._notify(f"{error.filename}: {error.strerror}; it will be saved later")
        self._clocks = _clocks()

    def _start(self, fresh: State, now: Description) -> None:
        folder = self.folder
        if not (files.holds_run(folder) if self._train else (folder / files.ABOUT).exists()):
            inputs = self._train[1] if self._train else Inputs(now.words, now.rules)
            inputs.check_room(folder)
            inputs.keep_in(folder)
        self._write_description(now)
        empty: tables.NewRows = {name: [] for name in tables.MAIN_TABLES}
        self._latest = Checkpoint(fresh, tables.add_rows(folder, {}, empty, now.objectives), {})
        self._save()

    def _resume(self, fresh: State, now: Description, finished: bool) -> None:
        folder = self.folder
        started = perf_counter()
        saved = Description.read(folder)
        self._saved = self._latest = load_checkpoint(folder, fresh, self.toolbox, self._notify)
        self._plan_next_save(started)
        state, rows, _ = self._latest
        ends = tables.check_tables(folder, rows, now.objectives)
        # Edited code is not refused, since a user may have fixed a fault in it.
        for edit in changed_code(saved.code, now.code)[:1]:
            self._notify(
                f"{folder} holds a finished run, and this is its saved result, although {edit}. "
                "To run the code as it is now, record in another folder."
                if finished
                else f"The run may differ from an unbroken one: {edit}."
            )
        if finished:
            return
        for note in saved.notes(now):
            self._notify(note)
        if state.generation >= 0:
            self._notify(f"Resuming after generation {state.generation} of {self._ngen}.")
            now.mixed |= bool(saved.mixed) or saved.code != now.code
        now.founders = saved.founders
        now.label = now.label or saved.label
        self._write_description(now)
        self._save_champion(rows)  # first, so that the progress never claims rows that are gone
        tables.rewind_tables(folder, ends)

    def _write_description(self, now: Description) -> None:
        if self._train:
            write_settings(self.folder / files.SETTINGS_FILE, self._train[0])
        self._id = now.write(self.folder, list(self.toolbox.encoding.names) if self.genes else [])

    def _to_test(self, state: State) -> dict[int, Genome]:
        """The fittest, under its generation, if that is one to test."""
        while self._next_test < state.generation:
            self._next_test = next_test(self._next_test, state, self.toolbox, self.test_every)
        return {state.generation: state.leader} if self._next_test == state.generation else {}

    def _take_tests(self, engine: Any) -> None:
        state, _, untested = self._latest
        if untested:
            rows = self._add_rows(take_tests(untested, self.toolbox, engine))
            self._latest = Checkpoint(state, rows, {})
            self._tests_due = perf_counter() + _TESTS_WAIT

    def _add_rows(self, new: tables.NewRows) -> tables.Rows:
        self._check_folder()
        return tables.add_rows(self.folder, self._latest.rows, new)

    def _check_folder(self) -> None:
        """A new run may have taken this one's place, and then nothing more may be written."""
        with suppress(FileNotFoundError):
            if os.path.samestat(self._lock_file, os.stat(self._lock.lock_file)):
                return
        raise InputError(
            f"{self.folder} or its lock file was deleted or moved while the run went on, so the "
            "run has stopped; if it was moved, resume it there"
        ) from None

    def _save(self) -> None:
        started = perf_counter()
        latest = self._latest
        self._check_folder()
        if latest is not self._saved:
            with self._stopper.waiting():
                tables.sync_tables(self.folder, latest.rows)
                save_checkpoint(self.folder, latest, self._id)
                self._saved = latest
                self._save_champion(latest.rows)
                self._plan_next_save(started)

    def _plan_next_save(self, started: float) -> None:
        now = perf_counter()
        self._save_due = now + max(_SHORTEST_GAP, _WORK_PER_SAVE * (now - started))

    def _save_champion(self, rows: tables.Rows, winner: Genome | None = None) -> None:
        """Write the champion and the progress. Until there is a `winner`, the fittest stands in."""
        state = self._latest.state
        path = self.folder / files.PROGRESS
        if state.generation < 0:
            path.unlink(missing_ok=True)
            return
        champion = state.leader if winner is None else winner
        file = self.folder / files.CHAMPION
        progress = vars(
            files.Progress(state.generation, self._ngen, False, champion.id, rows, self._id)
        )
        files.write_json(path, progress)  # it has no digest while the champion is being replaced
        save_model(champion, file)
        progress.update(finished=winner is not None, champion_digest=files.file_digest(file))
        files.write_json(path, progress)

    def _finish(self) -> None:
        self._take_tests(self.toolbox.map)
        self._save()
        state = self._latest.state
        spare = self.folder / files.SPARE_CHECKPOINT
        winner = playoff(state, self.toolbox)
        # The last generation is always tested. If that is not due, no checkpoint counts its rows,
        # so an extended run drops them, and is then like one that was long from the start.
        last = {} if self._to_test(state) else {state.generation: state.leader}
        rows = self._add_rows(take_tests(last, self.toolbox, map))
        with self._stopper.waiting():
            tables.sync_tables(self.folder, rows)
            (self.folder / files.REPORT).unlink(missing_ok=True)  # it shows an unfinished run
            self._save_champion(rows, winner)
            if spare.exists() and spare.stat().st_size > _LARGEST_SPARE:
                spare.unlink()

    def _save_what_there_is(self) -> None:
        self._check_folder()
        with suppress(OSError, MemoryError, InputError):  # the error that ended the run is shown
            self._save()
        assert self._saved
        generation = self._saved.state.generation
        at = "its start" if generation < 0 else f"generation {generation}"
        with suppress(OSError):
            self._notify(f"The run is saved at {at}. To go on, {files.how_to_resume(self.folder)}")


def _clocks() -> dict[str, float]:
    return {"seconds": perf_counter(), "cpu_seconds": processor_seconds()}


def is_finished(folder: Path, now: Description) -> bool:
    """Whether the folder holds this run's results, all whole. Another run is an error."""
    if not (folder / files.ABOUT).exists():
        return False
    for change in Description.read(folder).changed_settings(now):
        raise InputError(
            f"{folder} holds a run with other settings: {change}; "
            "put that back, or start a run in another folder"
        )
    progress = files.read_progress(folder, if_damaged_none=True)
    if not progress:
        return False
    if progress.generation > (now.generations or 0):
        raise InputError(
            f"{folder} is at generation {progress.generation}: the number of generations is the "
            f"total, so it cannot be {now.generations}"
        )
    try:
        files.read_champion(folder)
        tables.check_tables(folder, progress.rows, now.objectives)
    except UnusableFileError:  # a champion of another run is refused, and not replaced
        raise
    except InputError:
        return False
    return progress.finished and progress.generation == now.generations
