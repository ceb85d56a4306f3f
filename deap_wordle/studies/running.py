"""A study: every arm on every seed, each an ordinary run folder."""

import shutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext, suppress
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from deap_wordle.atomic import StrPath, write_text
from deap_wordle.errors import InputError
from deap_wordle.parallel.errors import WorkerError
from deap_wordle.parallel.hosts import place_workers, read_hosts
from deap_wordle.parallel.pool import run_with_workers
from deap_wordle.runs.fingerprints import package_fingerprint
from deap_wordle.runs.notices import long_step, tell_user
from deap_wordle.runs.signals import Interrupted
from deap_wordle.studies.arms import Arm, ArmFunction, make_arm
from deap_wordle.studies.folder import Manifest, Slot, StudyFolder
from deap_wordle.studies.measures import DEFAULT_MEASURE
from deap_wordle.studies.progress import StudyProgress
from deap_wordle.studies.study_file import DEFAULT_SEEDS, check_measures, check_seeds
from deap_wordle.studies.tasks import Task, pack, run_task

if TYPE_CHECKING:
    from deap_wordle.studies.study import Study

_Map = Callable[..., Iterable[Any]]


class StudyError(RuntimeError):
    """Some runs of a study failed. The others are done, and `study` holds them."""

    def __init__(self, study: "Study") -> None:
        arm, seed, cause, details = study.failures.iloc[0]
        count, total = len(study.failures), len(study.arms) * len(study.seeds)
        super().__init__(
            f"{count} of {total} runs failed, first arm {arm!r} on seed {seed}: {cause} "
            f"(see {details})"
        )
        self.study = study


def run_study(
    arms: Mapping[str, Mapping[str, Any] | ArmFunction],
    out: StrPath,
    seeds: int | Iterable[int] = DEFAULT_SEEDS,
    *,
    measures: str | Sequence[str] = DEFAULT_MEASURE,
    workers: int | None = None,
    hosts: StrPath | None = None,
    map: _Map | None = None,
    verbose: bool = True,
) -> "Study":
    """Run each arm on each seed in the folder `out`, write its page, and return the `Study`.

    Called again, it runs only what is missing, and refuses an arm that has changed.

    :param arms: by name; the first is the control. An arm is a dict of `train`'s settings, or a
        function of `(seed, recorder)` that passes the recorder to `ea_curriculum`.
    :param seeds: a list, or a count from 1.
    :param measures: the columns of `Study.results` on which to compare the arms.
    :param workers: spread whole runs over this many SCOOP processes.
    :param hosts: a file of ssh hosts for them. They need no shared disk.
    :param map: instead of those two, any engine's `map`. Results may come in any order.
    :param verbose: show progress on standard error.
    :raises StudyError: if a run failed, once all the others are done.
    """
    notify = cache(tell_user if verbose else lambda _: None)  # arms share their notes
    if not isinstance(arms, Mapping) or not arms:
        raise InputError("a study needs arms: a dict from each name to settings or a function")
    if map is not None and (workers is not None or hosts is not None):
        raise InputError("give a study either map=, or workers= and hosts=")
    seeds, measures = check_seeds(seeds), check_measures(measures)
    machines = read_hosts(hosts) if hosts is not None else None
    travels = bool(place_workers(workers, machines)) or map is not None
    made = {name: make_arm(name, arm, notify) for name, arm in arms.items()}
    sent = {name: pack(arm) if travels else arm for name, arm in made.items()}

    folder = StudyFolder(out)
    with folder.claimed() as token:
        manifest = _enrol(folder, made, seeds, measures, notify)
        # Seed by seed, so that a study stopped half-way already has pairs to compare.
        slots = {(arm, seed): folder.slot(manifest, arm, seed) for seed in seeds for arm in made}
        missing = _clear_missing(slots, notify)
        tasks = [
            Task(sent[arm], seed, folder.path.absolute(), manifest.folders[arm], token)
            for arm, seed in missing
        ]
        job = partial(_run_tasks, tasks=tasks, folder=folder)
        try:
            with StudyProgress(missing, len(slots)) if verbose else nullcontext():
                if tasks and map is not None:
                    job(map)
                elif tasks:
                    run_with_workers(
                        job, workers=workers, hosts=machines, notify=notify, long_tasks=True
                    )
        except (Interrupted, KeyboardInterrupt):
            with suppress(OSError):
                notify("The study is saved. To go on, run it again.")
            raise
        with long_step("Writing the report", notify):
            study = _conclude(folder)
    if len(study.failures):
        raise StudyError(study)
    return study


def _enrol(
    folder: StudyFolder,
    arms: dict[str, Arm],
    seeds: list[int],
    measures: list[str],
    notify: Callable[[str], None],
) -> Manifest:
    """Record what is asked for, once it is clear that no arm has changed."""
    old = folder.read_manifest() if folder.manifest.exists() else Manifest([], [], [], {}, {})
    folders, descriptions, mended = dict(old.folders), dict(old.descriptions), []
    for name, arm in arms.items():
        if name not in folders:
            folders[name] = folder.name_folder(name, list(folders.values()))
        elif (path := folder.path / folders[name]).exists():
            if (change := arm.change_since(descriptions[name], Slot.all_in(path))) is None:
                continue
            if not _only_failed(path):
                raise InputError(
                    f"arm {name!r} has changed since it ran: {change}; "
                    f"put that back, give the arm a new name, or delete {path}"
                )
            mended.append(path)
        descriptions[name] = arm.describe()
    for path in mended:
        for slot in Slot.all_in(path):
            shutil.rmtree(slot.run.path, ignore_errors=True)
            slot.error.unlink(missing_ok=True)
    if dropped := [name for name in old.arms if name not in arms]:
        notify(f"Left out of the study, but kept in its folder: {', '.join(dropped)}.")
    manifest = Manifest(list(arms), seeds, measures, folders, descriptions)
    folder.write_manifest(manifest)
    return manifest


def _only_failed(arm: Path) -> bool:
    """Whether no run of an arm has finished or is under way, so that it is free to be mended."""
    return all(slot.error.exists() and not slot.is_done() for slot in Slot.all_in(arm))


def _clear_missing(
    slots: dict[tuple[str, int], Slot], notify: Callable[[str], None]
) -> dict[tuple[str, int], Slot]:
    """The slots still to do, rid of what earlier attempts said."""
    missing = {key: slot for key, slot in slots.items() if not slot.is_done()}
    if codes := [slot.read_result().code for key, slot in slots.items() if key not in missing]:
        notify(f"{len(codes)} of {len(slots)} runs are done already.")
    if stale := sum(code != package_fingerprint() for code in codes):
        notify(f"{stale} of them ran on other code of deap-wordle: a new folder measures this one.")
    for slot in missing.values():
        slot.result.unlink(missing_ok=True)
        slot.error.unlink(missing_ok=True)
    return missing


def _run_tasks(map: _Map, tasks: list[Task], folder: StudyFolder) -> None:
    try:
        for reply in map(run_task, tasks):
            parcel = reply.result() if hasattr(reply, "result") else reply  # Dask gives futures
            if not folder.is_claimed_by(tasks[0].token):
                raise InputError(f"{folder.path} was removed or replaced while the study ran")
            parcel.unpack(folder)
    except WorkerError as error:  # it comes after all the results, so what is left has crashed
        for slot in (Slot(folder.path / task.folder, task.seed) for task in tasks):
            if not slot.is_done() and not slot.error.exists():
                slot.error.parent.mkdir(exist_ok=True)
                write_text(slot.error, f"{error}\n")


def _conclude(folder: StudyFolder) -> "Study":
    from deap_wordle.studies.page import write_study_page  # pandas and matplotlib load slowly
    from deap_wordle.studies.study import load_study

    write_study_page(study := load_study(folder.path))
    return study
