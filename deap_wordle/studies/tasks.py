"""One run of a study, as a task for any `map`.

A worker that sees the study's folder runs in it, so its run can be watched and resumed. Any other
runs in a temporary folder, and sends the files back.
"""

import pickle
import shutil
import threading
import traceback
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import cloudpickle

from deap_wordle.atomic import atomic_write, write_text
from deap_wordle.errors import InputError
from deap_wordle.runs.signals import Interrupted
from deap_wordle.studies.arms import Arm
from deap_wordle.studies.folder import Slot, StudyFolder
from deap_wordle.studies.scoring import score_run

# Threads share the global generators, which an arm may draw from, and the processor's clock.
_one_run_at_a_time = threading.RLock()


@dataclass(frozen=True)
class Task:
    """One arm on one seed."""

    arm: Arm | bytes  # packed, if it must travel
    slot: Slot
    token: str  # of the study's folder
    code: str | None = None  # that made the run, if it is finished and only to be scored again


@dataclass(frozen=True)
class Reply:
    """What a task sends back: no files if it ran in the study's own folder."""

    slot: Slot
    files: dict[str, bytes]  # by their paths from the arm's folder

    def unpack(self) -> None:
        """Put the files in their place. The result goes last, as it marks the run done."""
        slot = self.slot
        if slot.result.name in self.files and slot.run.path.exists():
            shutil.rmtree(slot.run.path)  # the start of this very run, made here earlier
        for name in sorted(self.files, key=lambda name: name == slot.result.name):
            (slot.folder / name).parent.mkdir(parents=True, exist_ok=True)
            with atomic_write(slot.folder / name) as file:
                file.write(self.files[name])


def pack(arm: Arm) -> bytes:
    """The arm by value, so that lambdas and a script's own functions reach any worker."""
    try:
        return bytes(cloudpickle.dumps(arm))
    except (pickle.PicklingError, TypeError, AttributeError) as error:
        raise InputError(
            f"arm {arm.name!r} cannot be sent to workers ({error}): make that inside its function"
        ) from error


def run_task(task: Task) -> Reply:
    """Do the run. A failure is recorded beside it rather than raised, so that others go on."""
    if StudyFolder(task.slot.folder.parent).is_claimed_by(task.token):
        _attempt(task, task.slot)
        return Reply(task.slot, {})
    with TemporaryDirectory(prefix="deap-wordle-") as name:
        _attempt(task, slot := replace(task.slot, folder=(scratch := Path(name))))
        made = [slot.error] if slot.error.exists() else scratch.rglob("[!.]*")
        files = {f.relative_to(scratch).as_posix(): f.read_bytes() for f in made if f.is_file()}
    return Reply(task.slot, files)


def _attempt(task: Task, slot: Slot) -> None:
    slot.folder.mkdir(exist_ok=True)
    resumed = slot.run.holds_run()
    try:
        arm = pickle.loads(task.arm) if isinstance(task.arm, bytes) else task.arm
        with _one_run_at_a_time:
            result = score_run(slot, arm.run(slot.seed, slot.run), arm.word_lists)
        slot.write_result(replace(result, code=task.code) if resumed and task.code else result)
    except Interrupted:
        raise
    except (Exception, SystemExit) as error:
        kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
        cause = " ".join(f"{kind}{error}".split()).removesuffix(":")
        if resumed and isinstance(error, InputError) and not task.code:
            cause += f"; to start this run afresh, delete {slot.run.path}"
        write_text(slot.error, f"{cause}\n\n{traceback.format_exc()}")
