"""Recording a run in a folder, and going on from what is there."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from time import perf_counter
from typing import Any

from filelock import FileLock

from deap_wordle.atomic import StrPath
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
from deap_wordle.runs.description import Description, describe_script, package_versions
from deap_wordle.runs.digests import digest
from deap_wordle.runs.fixed_test import next_test, take_tests
from deap_wordle.runs.settings_file import Inputs, describe_settings, read_settings, write_settings
from deap_wordle.runs.signals import Stopper

_SHORTEST_GAP = 1.0  # seconds between checkpoints
_WORK_PER_SAVE = 50  # times as long as the last checkpoint took
_LARGEST_SPARE = 5_000_000  # bytes that a finished run keeps; its results no longer rest on it
_TESTS_WAIT = 10.0  # seconds in which fixed tests are gathered, so that workers can share them
_FEW_GENES = 100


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
        are at most 100, or if their number varies, as a tree's does.
    """

    #: The run's toolbox, once its loop has begun.
    toolbox: Toolbox

    _latest: Checkpoint  # the last generation that has all its rows, whether saved or not
    _saved: Checkpoint | None
    _train: tuple[Settings, Inputs] | None = None

    def __init__(
        self,
        folder: StrPath,
        *,
        label: str | None = None,
        notify: Callable[[str], None] = _print_message,
        test_every: int | None = None,
        genes: bool | None = None,
    ) -> None:
        check_label(label)
        if test_every is not None:
            check_number("test_every", test_every, 1, whole=True)
        self.folder, self.test_every, self.genes = Path(folder), test_every, genes
        self._label, self._notify = label, notify
        self._lock = FileLock(self.folder / files.LOCK)

    @classmethod
    def of_settings(
        cls, folder: Path, full: Settings, inputs: Inputs, notify: Callable[[str], None]
    ) -> "Recorder":
        """The recorder of `train`. It also keeps the settings, and a copy of each file they name."""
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
        description = describe_script(fresh, toolbox)
        if self.test_every:
            description.settings["test_every"] = self.test_every
        return description

    def is_finished(self, toolbox: Toolbox) -> bool:
        """Whether the folder holds this very run of `train`, with nothing left to do."""
        assert self._train
        if not (self.folder / files.ABOUT).exists():
            return False
        now = describe_settings(*self._train, toolbox)
        self._check_same_run(now)
        return self._has_results(now)

    @contextmanager
    def recording(self, fresh: State, toolbox: Toolbox, ngen: int) -> Iterator[State]:
        """Used by the loop: gives the state to go on from, and saves however the loop ends."""
        self.toolbox, self._ngen, self._stopper = toolbox, ngen, Stopper()
        if self.genes is None:
            self.genes = toolbox.encoding.size <= _FEW_GENES
        now = self.describe(fresh, toolbox)
        with self.locked(), self._stopper.listening():
            self._lock_file = os.stat(self._lock.lock_file)
            finished = self._begin(fresh, now)
            self._next_test, self._tests_due, self._clocks = (
                0,
                perf_counter() + _TESTS_WAIT,
                _clocks(),
            )
            try:
                self._stopper.check()
                yield self._latest.state
                self._stopper.check()
                if not finished:
                    self._finish()
            except BaseException as error:
                self._check_folder()
                # After `break`, the tables are as whole as without workers. A signal must not wait.
                if isinstance(error, GeneratorExit) and not self._stopper.number:
                    with suppress(Exception):
                        self._take_tests(map)
                self._stopper.shield()
                self._save_what_there_is()
                raise
        self._stopper.check()  # too late to stop the run, but not to stop what follows it

    def record(self, state: State, generations: Sequence[Sequence[IndividualRecord]]) -> bool:
        """Used by the loop: keeps the generations that led to `state`. True stops the run."""
        timings = {name: now - self._clocks[name] for name, now in _clocks().items()}
        _, rows, untested = self._latest
        new = tables.shard_rows(rows.get(tables.SHARDS, 0), state.vocabulary.words, state.history)
        logbook = state.logbook[-len(generations) :]
        new |= tables.generation_rows(logbook, generations, timings)
        if self._is_test_due(state):
            untested = untested | {state.generation: state.leader}
        self._latest = Checkpoint(state, self._add_rows(new), untested)
        if not has_workers(self.toolbox.map) or perf_counter() >= self._tests_due:
            self._take_tests(self.toolbox.map)
        if perf_counter() >= self._save_due or state.generation == 0:
            try:
                self._save()
            except PermissionError as error:  # on Windows, a reader that keeps a file open
                self._notify(f"{error.filename}: {error.strerror}; it will be saved later")
        self._clocks = _clocks()
        return bool(self._stopper.number)

    def _is_test_due(self, state: State) -> bool:
        while self._next_test < state.generation:
            self._next_test = next_test(self._next_test, state, self.toolbox, self.test_every)
        return self._next_test == state.generation

    def _take_tests(self, engine: Any) -> None:
        state, _, untested = self._latest
        if untested:
            new = take_tests(untested, self.toolbox, engine)
            self._latest = Checkpoint(state, self._add_rows(new), {})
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
            f"{self.folder} or its {files.LOCK} was deleted or moved while the run went on, so the "
            "run has stopped; if it was moved, resume it there"
        ) from None

    def _check_same_run(self, now: Description) -> Description:
        saved = Description.read(self.folder)
        for change in saved.changed_settings(now):
            raise InputError(
                f"{self.folder} holds a run with other settings: {change}; "
                "put that back, or start a run in another folder"
            )
        progress = files.read_progress(self.folder, if_damaged_none=True)
        if progress and progress.generation > (now.generations or 0):
            raise InputError(
                f"{self.folder} is at generation {progress.generation}: the number of generations "
                f"is the total, so it cannot be {now.generations}"
            )
        return saved

    def _has_results(self, now: Description) -> bool:
        """Whether the run has finished, with all that it made at its end still whole."""
        try:
            files.read_champion(self.folder)  # one of another run is refused, and not replaced
            progress = files.read_progress(self.folder)
            if not (progress and progress.finished and progress.generation == now.generations):
                return False
            tables.check_tables(self.folder, progress.rows, len(now.settings["weights"]))
        except UnusableFileError:
            raise
        except InputError:
            return False
        return True

    def _begin(self, fresh: State, now: Description) -> bool:
        """Start the run, or restore it. Returns whether it has finished already."""
        folder, objectives = self.folder, len(now.settings["weights"])
        if not (folder / files.ABOUT).exists():
            if not self._train:
                Inputs(now.words, now.rules).check_room(folder)
                files.write_words(folder / files.WORDS, now.words)
            elif not files.holds_run(folder):
                self._train[1].keep_in(folder, self._train[0])
            about = {"id": digest([now.settings, now.founders]), "versions": package_versions()}
            self._write_about(about, now)
        saved, about = self._check_same_run(now), files.read_about(folder)
        self._id, self._saved, self._save_due = about["id"], None, 0.0
        for path in folder.glob(".*.part"):
            if files.REPORT not in path.name:  # anyone may be writing that, with no lock
                path.unlink(missing_ok=True)
        # Any of these shows a history, which starting afresh would wipe.
        signs = files.CHECKPOINT, files.SPARE_CHECKPOINT, files.PROGRESS, files.CHAMPION
        if not any((folder / name).exists() for name in signs):
            self._write_about(about, now)
            self._latest = Checkpoint(fresh, tables.start_tables(folder, objectives), {})
            self._save()
            return False

        started = perf_counter()
        self._saved = self._latest = load_checkpoint(folder, fresh, self.toolbox, self._notify)
        self._plan_next_save(started)
        state, rows, _ = self._latest
        ends, finished = tables.check_tables(folder, rows, objectives), self._has_results(now)
        changes = saved.changed_code(now)
        if state.generation < self._ngen:
            self._note_changes(saved, now, about)
            mixed = state.generation >= 0 and (saved.code != now.code or saved.comparable)
            now = replace(now, mixed=bool(saved.mixed or mixed), founders=saved.founders)
            self._write_about(about, replace(now, label=saved.label))
        elif changes:
            self._notify(
                f"{folder} holds a finished run, and this is its saved result, although "
                f"{changes[0]}. To run the code as it is now, record in another folder."
            )
        if self._label not in (None, saved.label):
            files.write_json(
                folder / files.ABOUT, files.read_json(folder / files.ABOUT) | {"label": self._label}
            )
        if not finished:
            # Progress goes back first, so that it never claims rows that have gone.
            self._save_champion(rows)
            tables.rewind_tables(folder, ends)
        return finished

    def _note_changes(self, saved: Description, now: Description, about: dict[str, Any]) -> None:
        """Edited code is not refused, since a user may have fixed a fault in it."""
        generation, began = self._latest.state.generation, about["versions"]
        changes = saved.changed_code(now)[:1] + [
            f"it began with {name} {began[name]} (now {new})"
            for name, new in package_versions().items()
            if began.get(name, new) != new
        ]
        if generation >= 0:
            for note in saved.notes(now):
                self._notify(note)
            if changes:
                self._notify(f"The run may differ from an unbroken one: {', and '.join(changes)}.")
            self._notify(f"Resuming after generation {generation} of {self._ngen}.")

    def _write_about(self, about: dict[str, Any], now: Description) -> None:
        """Write `run.json`, and the settings of `train` if they ask for another length."""
        path = self.folder / files.SETTINGS_FILE
        if self._train and read_settings(path, of_run=True).get("generations") != self._ngen:
            write_settings(path, self._train[0], self.folder / files.WORDS)
        kept = {name: about[name] for name in ("id", "files_have_id", "versions") if name in about}
        names = list(self.toolbox.encoding.names) if self.genes else None
        now = replace(now, label=self._label or now.label)
        values = {"format_version": files.FORMAT_VERSION} | kept | now.as_json()
        files.write_json(self.folder / files.ABOUT, values | {"gene_names": names or None})

    def _save(self) -> None:
        started, latest = perf_counter(), self._latest
        if latest is self._saved:
            return
        self._check_folder()
        self._plan_next_save(started)  # in case this one fails
        with self._stopper.shielded():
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
        state, path = self._latest.state, self.folder / files.PROGRESS
        if state.generation < 0:
            path.unlink(missing_ok=True)
            return
        champion = state.leader if winner is None else winner
        progress = files.Progress(state.generation, self._ngen, False, champion.id, rows, self._id)
        files.write_json(path, vars(progress))  # it names no champion while the file is replaced
        save_model(champion, self.folder / files.CHAMPION)
        found = files.file_digest(self.folder / files.CHAMPION)
        files.write_json(
            path, vars(progress) | {"finished": winner is not None, "champion_digest": found}
        )

    def _finish(self) -> None:
        self._take_tests(self.toolbox.map)
        self._save()
        self._stopper.check()
        state = self._latest.state
        winner = playoff(state, self.toolbox)
        # The last generation is always tested. If that is not due, no checkpoint counts its rows,
        # so an extended run drops them, and is then like one that was long from the start.
        last = {} if self._is_test_due(state) else {state.generation: state.leader}
        rows = self._add_rows(take_tests(last, self.toolbox, map))
        self._stopper.check()
        with self._stopper.shielded():
            tables.sync_tables(self.folder, rows)
            (self.folder / files.REPORT).unlink(missing_ok=True)  # it shows an unfinished run
            self._save_champion(rows, winner)
            spare = self.folder / files.SPARE_CHECKPOINT
            if spare.exists() and spare.stat().st_size > _LARGEST_SPARE:
                spare.unlink()

    def _save_what_there_is(self) -> None:
        with suppress(OSError, MemoryError, InputError):  # the error that ended the run is shown
            self._save()
        assert self._saved
        remedy, generation = files.how_to_resume(self.folder), self._saved.state.generation
        if self._train:  # the folder keeps neither of these, since it may move to another machine
            workers, hosts = self._train[0].workers, self._train[0].hosts
            remedy += f" --workers {workers}" if workers else ""
            remedy += f" --hosts {files.shell_path(hosts)}" if hosts else ""
        at = "its start" if generation < 0 else f"generation {generation}"
        with suppress(OSError):
            self._notify(f"The run is saved at {at}. To go on, {remedy}")


def _clocks() -> dict[str, float]:
    return {"seconds": perf_counter(), "cpu_seconds": processor_seconds()}


class _Described(BaseException):
    """Ends a user's function at its loop, whatever exceptions that function catches."""


def describe_call(
    function: Callable[[Recorder], object], folder: StrPath = ".", test_every: int | None = None
) -> Description | None:
    """The run that `function` would record with a recorder for `folder`, which stays untouched.

    The function runs as far as its loop. If it never records, the result is None.
    """
    recorder = Recorder(folder, test_every=test_every)

    def stop(fresh: State, toolbox: Toolbox, ngen: int) -> None:
        raise _Described(recorder.describe(fresh, toolbox))

    vars(recorder)["recording"] = stop
    try:
        function(recorder)
    except _Described as described:
        return described.args[0]  # type: ignore[no-any-return]
    return None
