"""A study: every arm on every seed, each an ordinary run folder."""

import pickle
import shutil
import threading
import traceback
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from deap_wordle.disk import StrPath, atomic_write
from deap_wordle.errors import InputError, check_label
from deap_wordle.evolution.workers import dumps
from deap_wordle.parallel.channel import WorkerError
from deap_wordle.parallel.hosts import hosts_for, place_workers
from deap_wordle.parallel.pool import run_with_workers
from deap_wordle.runs.description import Description
from deap_wordle.runs.folder import STUDY_MANIFEST, locked
from deap_wordle.runs.signals import Interrupted
from deap_wordle.studies.arms import Arm, FunctionArm, SettingsArm, lacks_a_score, score_run
from deap_wordle.studies.folder import Manifest, StudyRun
from deap_wordle.studies.measures import Measures, name_measures
from deap_wordle.studies.study_file import (
    check_measures,
    check_seeds,
    check_share,
    name_word_lists,
    sweep_arms,
)
from deap_wordle.typing import Function, Notify, Values
from deap_wordle.workflows import progress

if TYPE_CHECKING:
    from deap_wordle.studies.study import Study

# Threads share the global generators, which an arm may draw from, and the processor's clock.
_one_run_at_a_time = threading.RLock()


class StudyError(RuntimeError):
    """Some runs of a study failed. The others are done, and `study` holds them."""

    def __init__(self, study: "Study") -> None:
        arm, seed, cause, details = study.failures.iloc[0]
        super().__init__(
            f"{len(study.failures)} of the runs failed, "
            f"first arm {arm!r} on seed {seed}: {cause} (see {details})"
        )
        self.study = study


def run_study(
    arms: Mapping[str, Any] | Function,
    out: StrPath,
    seeds: int | Iterable[int] = 5,
    *,
    measures: Measures = "win_rate",
    sweep: Mapping[str, Iterable[Any]] | None = None,
    target: float | None = None,
    test_every: int | None = None,
    holdout: float | None = None,
    test_words: StrPath | Iterable[StrPath] | Mapping[str, Any] = (),
    network: Any = None,
    marking: Any = None,
    workers: int | None = None,
    hosts: StrPath | None = None,
    map: Function | None = None,
    verbose: bool = True,
) -> "Study":
    """Run each arm on each seed in the folder `out`, write its page, and return the `Study`.

    Called again, it runs only what is missing, and refuses an arm that has changed.

    :param arms: by name; the first is the control. An arm is a dict of `train`'s settings, or a
        function of `(seed, recorder)` that passes the recorder to `ea_curriculum` or
        `iter_generations`.
    :param seeds: a list, or a count from 1.
    :param measures: what to compare: columns of `Study.results`, and functions from a `Run` to a
        number. A dict gives functions their names.
    :param sweep: a list of values for each of some settings, to make an arm of each combination.
        `arms` is then the shared settings, or one function that also takes the values as keywords.
    :param target: a win rate, for the measures `games_to_target` and `seconds_to_target`.
    :param test_every: generations between fixed tests, in each arm that does not set it.
    :param holdout: a share of the answers to keep out of training, for `holdout_win_rate`.
    :param test_words: files of other words, or a dict of files or words, for `win_rate.NAME`.
    :param network: as for `load_study`, if your measures play champions of your own network.
    :param marking: likewise, for a marking of your own.
    :param workers: spread whole runs over this many SCOOP processes.
    :param hosts: a file of ssh hosts for them. They need no shared disk.
    :param map: instead of those two, any engine's `map`. Results may come in any order.
    :param verbose: show progress on standard error.
    :raises StudyError: if a run failed, once all the others are done.
    """
    notify = cache(progress.notify if verbose else lambda _: None)  # arms share their notes
    arms, swept = (arms, {}) if sweep is None else sweep_arms(arms, sweep)
    if not isinstance(arms, Mapping) or not arms:
        raise InputError("a study needs arms: a dict from each name to settings or a function")
    if map and (workers or hosts):
        raise InputError("give a study either map=, or workers= and hosts=")
    seeds = check_seeds(seeds)
    sources = name_word_lists(test_words)
    target = check_share("target", target)
    holdout = check_share("holdout", holdout)
    named = name_measures(check_measures(measures, target, holdout, sources))
    machines = hosts_for(hosts, workers)
    made = {}
    for name, given in arms.items():
        try:
            check_label(name or "")
            kind = SettingsArm if isinstance(given, Mapping) else FunctionArm
            made[name] = arm = kind(given, sources, holdout, test_every, notify)
            if place_workers(workers, machines) or map:
                dumps(arm, {}, by_value=True)
        except InputError as error:
            raise InputError(f"arm {name!r:.220}: {error}") from error
    manifest = Manifest(list(arms), seeds, list(named), target, list(arm.word_lists), swept)

    folder = Path(out).absolute()
    for file in () if (folder / STUDY_MANIFEST).exists() else folder.glob("[!.]*"):
        raise InputError(f"{out} holds {file.name} and is not a study: choose another folder")
    with locked(folder), TemporaryDirectory(prefix=".running-", dir=folder) as sign:
        if (folder / STUDY_MANIFEST).exists():
            manifest.folders = Manifest.read(folder).folders
        for name, arm in made.items():
            _check_arm(arm, manifest.begun(folder, name), notify)
        manifest.write(folder)
        # Seed by seed, so that a study stopped half-way already has pairs to compare.
        runs = sorted(manifest.runs(folder), key=lambda run: run.seed)
        tasks = []
        for run in runs:
            run.error.unlink(missing_ok=True)
            if not run.is_done():
                run.result.unlink(missing_ok=True)  # if its run was deleted
                tasks.append(Task(made[run.arm], run, Path(sign)))
            elif lacks_a_score(run.read_result(), made[run.arm]):
                _attempt(made[run.arm], run)  # here, since another host would train it again
        notify(f"{len(runs) - len(tasks)} of {len(runs)} runs are done already.")
        job = partial(_run_tasks, tasks=tasks, verbose=verbose)
        try:
            if tasks and map:
                job(map)
            elif tasks:
                run_with_workers(
                    job,
                    workers=workers,
                    hosts=machines,
                    notify=notify,
                    long_tasks=True,
                    preload=[__name__],
                )
        except (Interrupted, KeyboardInterrupt):
            notify("The study is saved. To go on, run it again.")
            raise

        from deap_wordle.studies.page import write_study_page  # pandas and Matplotlib load slowly
        from deap_wordle.studies.study import Study

        study = Study(out, network, marking)
        for name, measure in named.items():
            if callable(measure):
                study.keep_measure(name, measure)
        write_study_page(study)
    if len(study.failures):
        raise StudyError(study)
    return study


def _check_arm(arm: Arm, begun: list[StudyRun], notify: Notify) -> None:
    """Refuse an arm that is not what its runs record, or set them aside if they all failed."""
    done = [run.read_result() for run in begun if run.is_done()]  # which refuses another's files
    for run in begun:
        saved = Description.read(run.folder)
        try:
            now = arm.describe(run)
            changes = saved.diff(now)
        except Exception as error:
            changes = [f"it now fails ({_one_line(error)})"]
        if not changes:
            for note in saved.notes(now):
                notify(f"Arm {run.arm!r}: {note}")
        elif done or not all(one.error.exists() for one in begun):
            raise InputError(
                f"arm {run.arm!r} has changed since it ran: {', and '.join(changes[:3])}; "
                f"put that back, give the arm a new name, or delete {run.home}"
            )
        else:
            names = (run.home.with_suffix(f".failed-{number}") for number in count(1))
            kept = run.home.rename(next(name for name in names if not name.exists()))
            notify(f"An arm has changed since its runs failed. They are kept in {kept}.")
            return


@dataclass
class Task:
    """One arm on one seed, for any `map`."""

    arm: Arm | bytes  # packed, once it has travelled
    run: StudyRun
    sign: Path  # is in the study's folder while this study runs, and in no other

    def __getstate__(self) -> Values:
        # By value, so that a script's own functions reach any worker.
        return vars(self) | {"arm": dumps(self.arm, {}, by_value=True)}


def run_task(task: Task) -> tuple[StudyRun, dict[Path, bytes]]:
    """Do the run, in the study's folder if this host has it.

    Otherwise it runs in a temporary one, and its files are returned by their paths in the study's.
    """
    run = task.run
    if task.sign.exists():
        _attempt(task.arm, run)
        return run, {}
    with TemporaryDirectory(prefix="deap-wordle-") as name:
        here = StudyRun(Path(name), run.arm, run.seed)
        _attempt(task.arm, here)
        # The result goes last, as it marks the run done.
        made = [here.error] if here.error.exists() else [*here.folder.glob("[!.]*"), here.result]
        return run, {run.home / file.relative_to(name): file.read_bytes() for file in made}


def _attempt(arm: Arm | bytes, run: StudyRun) -> None:
    """A failure is recorded beside the run and not raised, so that the others go on."""
    try:
        while isinstance(arm, bytes):  # packed once for each leg of its way
            arm = pickle.loads(arm)
        with _one_run_at_a_time:
            result = score_run(run, arm.train(run), arm.word_lists)
        if run.is_done():  # it is only scored again
            result.code = run.read_result().code
        run.write_result(result)
    except Interrupted:
        raise
    except (Exception, SystemExit) as error:
        run.write_error(f"{_one_line(error)}\n\n{traceback.format_exc()}")


def _one_line(error: BaseException) -> str:
    kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
    return " ".join(f"{kind}{error}".split()).removesuffix(":")


def _run_tasks(engine: Function, tasks: list[Task], verbose: bool) -> None:
    replies = progress.progress_bar(
        "Study", len(tasks), "runs", iterable=engine(run_task, tasks), disable=not verbose, delay=0
    )
    try:
        for reply in replies:
            run, files = reply.result() if hasattr(reply, "result") else reply  # as from Dask
            if not tasks[0].sign.exists():
                raise InputError(f"{run.home.parent} was removed or replaced while the study ran")
            if run.result in files:
                shutil.rmtree(run.folder, ignore_errors=True)  # this very run's start, made here
            for path, content in files.items():
                path.parent.mkdir(parents=True, exist_ok=True)
                with atomic_write(path) as file:
                    file.write(content)
    except WorkerError as error:  # it comes after all the results, so what is left has crashed
        for run in (task.run for task in tasks):
            if not (run.is_done() or run.error.exists()):
                run.write_error(str(error))
