"""Recording a run in a folder, and going on from what is there."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from time import perf_counter
from typing import NoReturn, cast

from deap_wordle.atomic import StrPath
from deap_wordle.errors import InputError, UnusableFileError, check_label, check_number
from deap_wordle.evolution.champion import choose_champion
from deap_wordle.evolution.records import IndividualRecord
from deap_wordle.evolution.searches.strategy import restore_strategy
from deap_wordle.evolution.state import State
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.evolution.workers import processor_seconds
from deap_wordle.operators.genome import Genome
from deap_wordle.policy.files import save_model
from deap_wordle.runs.checkpoint import Checkpoint, load_checkpoint, save_checkpoint
from deap_wordle.runs.description import Description, changed_versions
from deap_wordle.runs.fingerprints import model_digest
from deap_wordle.runs.fixed_test import FixedTest
from deap_wordle.runs.folder import Progress, RunFolder
from deap_wordle.runs.genomes import QUICK_BYTES
from deap_wordle.runs.introspection import describe_script
from deap_wordle.runs.lock import LockLostError
from deap_wordle.runs.notices import long_step
from deap_wordle.runs.notices import tell_user as tell_user
from deap_wordle.runs.older_formats.descriptions import upgrade_toolbox
from deap_wordle.runs.older_formats.states import upgrade_state
from deap_wordle.runs.older_formats.tables import written_rows
from deap_wordle.runs.signals import Stopper
from deap_wordle.runs.tables import (
    Rows,
    add_rows,
    append_rows,
    check_tables,
    rewind_tables,
    shard_rows,
    start_tables,
    sync_tables,
)

_SHORTEST_GAP = 1.0  # seconds between checkpoints
_LARGEST_SPARE = 5_000_000  # bytes that a finished run keeps; its results no longer rest on it
_WORK_PER_SAVE = 50  # times as long as the last checkpoint took
_SHORT_ROUND = 0.25  # seconds; beside a longer one, waiting for the fixed test costs little


def _bytes_of(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


class Recorder:
    """Keeps a run of `ea_curriculum` in a folder: its tables, checkpoints and champion.

    If the folder already holds the run, it goes on from the last checkpoint, so a script resumes
    by being run again. Ctrl-C, SIGTERM or SIGHUP saves, then exits with 130, 143 or 129. Reports
    group runs by their `label`. `notify` takes messages for the user. `test_every` is the number
    of generations between fixed tests; by default the gaps grow with the run.
    """

    _latest: Checkpoint  # the last generation with all its rows, whether saved or not
    _ahead: Checkpoint | None  # a later one, which lacks only the tests that workers are at
    _clock: float
    _processor_clock: float

    def __init__(
        self,
        folder: StrPath,
        *,
        label: str | None = None,
        notify: Callable[[str], None] = tell_user,
        test_every: int | None = None,
    ) -> None:
        check_label(label)
        if test_every is not None:
            check_number("test_every", test_every, 1, whole=True)
        self.test_every = test_every
        self.folder, self._label, self._notify = RunFolder(folder), label, notify

    @contextmanager
    def recording(self, fresh: State, toolbox: Toolbox, ngen: int) -> Iterator[State]:
        """Used by the loop: gives the state to go on from, and saves however the loop ends."""
        self._ngen, self._stopper, self._ahead = ngen, Stopper(), None
        self._test = FixedTest(toolbox, self.folder, self.test_every)
        self._has_workers = toolbox.has_workers()
        with self.folder.locked(), self._stopper.listening():
            with long_step("Opening the run", self._notify):
                self._begin(fresh, toolbox)
            try:
                self._stopper.check()
                yield self._latest.state
                self._catch_up()
                self._stopper.check()
                self._finish(toolbox)
            except LockLostError:
                raise
            except BaseException:
                self._stopper.shield()
                self._save_what_there_is()
                raise
        self._stopper.check()  # too late to stop the run, but not to stop what follows it

    def record(self, state: State, generations: Sequence[Sequence[IndividualRecord]]) -> bool:
        """Used by the loop: keeps the generations that led to `state`. True stops the run."""
        logbook, seconds = state.logbook[-len(generations) :], perf_counter() - self._clock
        timings = {"seconds": seconds, "cpu_seconds": processor_seconds() - self._processor_clock}
        short = self._has_workers and seconds < _SHORT_ROUND
        saving = perf_counter() >= self._next_save or state.generation == 0
        rows, self._ahead = (self._ahead or self._latest).rows, None
        if self._test.is_due(state):
            self._test.start(state, on_workers=short and not saving)
        if saving or not short:
            rows = add_rows(self.folder, rows, self._test.take_rows())
        shards = shard_rows(self.folder, rows, state.vocabulary.words, state.history)
        rows = add_rows(self.folder, rows, shards)
        recorded = Checkpoint(state, append_rows(self.folder, rows, logbook, generations, timings))
        if self._test.is_under_way:
            self._ahead = recorded
        else:
            self._latest = recorded
        if saving:
            try:
                self._save()
            except PermissionError as error:  # on Windows, a reader that keeps a file open
                self._notify(f"{error.filename}: {error.strerror}; it will be saved later")
                self._plan_next_save(perf_counter())
        self._start_clocks()
        return bool(self._stopper.number)

    def _start_clocks(self) -> None:
        self._clock, self._processor_clock = perf_counter(), processor_seconds()

    def _catch_up(self, *, here: bool = False) -> None:
        if self._ahead:
            (state, rows), self._ahead = self._ahead, None
            rows = add_rows(self.folder, rows, self._test.take_rows(here=here))
            self._latest = Checkpoint(state, rows)

    def _describe(self, fresh: State, toolbox: Toolbox) -> Description:
        upgrade_toolbox(self.folder, toolbox)
        is_new = not self.folder.about.exists()
        return describe_script(fresh, toolbox, self.test_every, founders=is_new)

    def _claim_folder(self, toolbox: Toolbox) -> None:
        self.folder.check_unused(toolbox.words)
        self.folder.write_words(toolbox.words)

    def _how_to_resume(self) -> str:
        return "run the script again"

    def _begin(self, fresh: State, toolbox: Toolbox) -> None:
        folder, now = self.folder, self._describe(fresh, toolbox)
        if folder.about.exists():
            (saved := Description.read(folder)).check_resumes_as(now, folder)
        else:
            self._claim_folder(toolbox)
            (saved := now).write(folder, self._label)
        folder.remove_drafts()
        self._saved: int | None = None
        self._finished = False
        objectives = len(fresh.population[0].fitness.weights)
        # Any of these shows a history, which starting afresh would wipe.
        signs = folder.checkpoint, folder.spare_checkpoint, folder.progress, folder.champion
        if any(file.exists() for file in signs):
            self._resume(fresh, toolbox, objectives)
        else:
            self._latest = Checkpoint(fresh, start_tables(folder, objectives))
            self._save()
        self._note_code(saved, now)
        if self._label is not None:
            folder.update_about(label=self._label)
        self._start_clocks()

    def _note_code(self, saved: Description, now: Description) -> None:
        """Code that has changed is not refused, since a user may have mended a fault in it."""
        generation, changes = self._latest.state.generation, saved.changed_code(now)
        if generation < self._ngen:
            mixed = generation >= 0 and saved.code != now.code
            self.folder.update_about(code=now.code, mixed=saved.mixed or mixed)
        if changes and generation == self._ngen:
            self._notify(
                f"{self.folder.path} holds a finished run, and this is its saved result, although "
                f"{changes[0]}. To run the code as it is now, record in another folder."
            )
        elif changes and generation >= 0:
            self._notify(f"The run may differ from an unbroken one: {changes[0]}.")

    def _resume(self, fresh: State, toolbox: Toolbox, objectives: int) -> None:
        started, folder = perf_counter(), self.folder
        container = type(fresh.population[0])

        def accept(state: State) -> State:
            if state.centre is not None and state.strategy_state:  # so that a spare is tried
                restore_strategy(fresh.strategy, state.strategy_state)
            state = replace(state, curriculum=fresh.curriculum, strategy=fresh.strategy)
            return upgrade_state(state, fresh, toolbox)

        self._latest = load_checkpoint(folder, container, self._notify, toolbox.encoding, accept)
        self._saved = generation = self._latest.state.generation
        if generation > self._ngen:
            raise InputError(
                f"{folder.path} is at generation {generation}, past the {self._ngen} asked for"
            )
        ends = check_tables(folder, self._latest.rows, objectives)
        self._finished = self._has_results(objectives) and generation == self._ngen
        if changed := changed_versions(folder):
            self._notify(
                f"The run began with {', '.join(changed)}, so it may differ from an unbroken one."
            )
        if 0 <= generation < self._ngen:
            self._notify(f"Resuming after generation {generation} of {self._ngen}.")
        if not self._finished:
            # Progress goes back first, so that it never claims rows that have gone.
            if generation >= 0:
                self._save_champion(self._latest.state.leader, self._latest.rows)
            else:
                folder.progress.unlink(missing_ok=True)
            rewind_tables(folder, ends)
        self._plan_next_save(started)

    def _has_results(self, objectives: int) -> bool:
        """Whether the run has finished, with all that it made at its end still whole."""
        try:
            self.folder.read_champion()  # one of another run is refused, and not replaced
            progress = self.folder.read_progress()
            if not (progress and progress.finished and progress.generation == self._ngen):
                return False
            population = self.folder.read_about()["run"]["population"]
            check_tables(self.folder, written_rows(self.folder, progress, population), objectives)
        except UnusableFileError:
            raise
        except InputError:
            return False
        return True

    def _save(self) -> None:
        started, state = perf_counter(), self._latest.state
        if state.generation == self._saved:
            return
        with self._stopper.shielded():
            sync_tables(self.folder)
            save_checkpoint(self.folder, self._latest)
            self._saved = state.generation
            if state.generation >= 0:
                self._save_champion(state.leader, self._latest.rows)
        self._plan_next_save(started)

    def _plan_next_save(self, started: float) -> None:
        now = perf_counter()
        self._next_save = now + max(_SHORTEST_GAP, _WORK_PER_SAVE * (now - started))

    def _save_champion(self, champion: Genome, rows: Rows, *, finished: bool = False) -> None:
        folder, generation = self.folder, self._latest.state.generation
        progress = Progress(generation, self._ngen, False, champion.id, rows, folder.read_id())
        folder.write_progress(progress)  # it vouches for no champion while the file is replaced
        save_model(champion, folder.champion)
        digest = model_digest(champion)
        folder.write_progress(replace(progress, finished=finished, champion_sha256=digest))

    def _finish(self, toolbox: Toolbox) -> None:
        if self._finished:
            return
        self._save()
        self._stopper.check()
        state, rows = self._latest
        if _bytes_of(self.folder.checkpoint) > QUICK_BYTES:  # a signal may cut this short
            with long_step("Deflating the checkpoint", self._notify):
                save_checkpoint(self.folder, self._latest, patient=True)
        with long_step("Choosing the champion on every word", self._notify):
            champion = choose_champion(state.finalists, toolbox=toolbox)
            # No checkpoint counts these rows, so an extended run drops them, and is then like one
            # that was long from the start.
            if not self._test.is_due(state):
                self._test.start(state)
                rows = add_rows(self.folder, rows, self._test.take_rows())
        self._stopper.check()
        with self._stopper.shielded():
            sync_tables(self.folder)
            self.folder.report.unlink(missing_ok=True)  # any page there shows an unfinished run
            self._save_champion(champion, rows, finished=True)
            if _bytes_of(self.folder.spare_checkpoint) > _LARGEST_SPARE:
                self.folder.spare_checkpoint.unlink()

    def _save_what_there_is(self) -> None:
        self.folder.lock.check()
        # The error that ended the run is the one to show.
        with suppress(OSError, MemoryError, InputError), long_step("Saving", self._notify):
            if not self._stopper.number:  # a signal must not wait for tests
                with suppress(Exception):  # the generation before them can still be saved
                    self._catch_up(here=True)
            self._save()
        at = "its start" if self._saved == -1 else f"generation {self._saved}"
        with suppress(OSError):
            self._notify(f"The run is saved at {at}. To go on, {self._how_to_resume()}")


class _Described(BaseException):
    """Ends a user's function at its loop, whatever exceptions that function catches."""


class _Describer(Recorder):
    def recording(self, fresh: State, toolbox: Toolbox, ngen: int) -> NoReturn:
        raise _Described(describe_script(fresh, toolbox, self.test_every))


def describe_call(
    function: Callable[[Recorder], object], folder: StrPath = ".", test_every: int | None = None
) -> Description | None:
    """The run that `function` would record with a recorder for `folder`, which stays untouched.

    The function runs as far as its loop. If it never records, the result is None.
    """
    try:
        function(_Describer(folder, test_every=test_every))
    except _Described as described:
        return cast(Description, described.args[0])
    return None
