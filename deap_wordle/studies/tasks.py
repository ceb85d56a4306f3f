"""One run of a study, as a task for any `map`.

A worker that sees the study's folder runs in it, so its run can be watched and resumed. Any other
runs in a temporary folder, and sends the files back.
"""

import pickle
import shutil
import traceback
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import cloudpickle

from deap_wordle.atomic import atomic_write, write_text
from deap_wordle.errors import InputError
from deap_wordle.policy.scorecard import evaluate_model
from deap_wordle.runs.fingerprints import package_fingerprint
from deap_wordle.runs.folder import RunFolder
from deap_wordle.runs.signals import Interrupted
from deap_wordle.studies.arms import Arm
from deap_wordle.studies.folder import Result, Slot, StudyFolder


@dataclass(frozen=True)
class Parcel:
    """What a task sends back: no files if it ran in the study's own folder."""

    folder: str  # the arm's
    seed: int
    files: dict[str, bytes]  # by their paths from the arm's folder

    def unpack(self, study: StudyFolder) -> None:
        """Put the files in their place. The result goes last, as it marks the run done."""
        arm = study.path / self.folder
        slot = Slot(arm, self.seed)
        if not self.files:
            return
        if slot.result.name in self.files and slot.run.path.exists():
            shutil.rmtree(slot.run.path)  # the start of this very run, made here earlier
        for name in sorted(self.files, key=lambda name: name == slot.result.name):
            (arm / name).parent.mkdir(parents=True, exist_ok=True)
            with atomic_write(arm / name) as file:
                file.write(self.files[name])


@dataclass(frozen=True)
class Task:
    """One arm on one seed."""

    arm: Arm | bytes  # packed, if it must travel
    seed: int
    study: Path
    folder: str  # the arm's
    token: str


def pack(arm: Arm) -> bytes:
    """The arm by value, so that lambdas and a script's own functions reach any worker."""
    try:
        return bytes(cloudpickle.dumps(arm))
    except (pickle.PicklingError, TypeError, AttributeError) as error:
        raise InputError(
            f"arm {arm.name!r} cannot be sent to workers ({error}): make that inside its function"
        ) from error


def run_task(task: Task) -> Parcel:
    """Do the run. A failure is recorded beside it rather than raised, so that others go on."""
    if StudyFolder(task.study).is_claimed_by(task.token):
        _attempt(task, Slot(task.study / task.folder, task.seed))
        return Parcel(task.folder, task.seed, {})
    with TemporaryDirectory(prefix="deap-wordle-") as name:
        _attempt(task, slot := Slot(scratch := Path(name), task.seed))
        made = [slot.error] if slot.error.exists() else scratch.rglob("[!.]*")
        files = {f.relative_to(scratch).as_posix(): f.read_bytes() for f in made if f.is_file()}
    return Parcel(task.folder, task.seed, files)


def _attempt(task: Task, slot: Slot) -> None:
    slot.result.parent.mkdir(exist_ok=True)
    resumed = slot.run.holds_run()
    try:
        arm = pickle.loads(task.arm) if isinstance(task.arm, bytes) else task.arm
        arm.run(task.seed, slot.run)
        slot.write_result(_measure(slot.run))
    except Interrupted:
        raise
    except (Exception, SystemExit) as error:
        kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
        cause = " ".join(f"{kind}{error}".split()).removesuffix(":")
        if resumed and isinstance(error, InputError):
            cause += f"; to start this run afresh, delete {slot.run.path}"
        write_text(slot.error, f"{cause}\n\n{traceback.format_exc()}")


def _measure(folder: RunFolder) -> Result:
    champion, progress = folder.read_champion(), folder.read_progress()
    card = evaluate_model(champion, hard=champion.traits.hard)
    assert progress is not None
    return Result(
        win_rate=card.own_opener.win_rate,
        random_opener_win_rate=card.random_opener.win_rate,
        two_random_win_rate=card.two_random_guesses.win_rate,
        mean_guesses=card.own_opener.mean_guesses,
        words=card.words,
        gradients=card.gradients,
        random_legal_win_rate=card.control["own_opener"].win_rate if card.control else None,
        generation=progress.generation,
        code=package_fingerprint(),
    )
