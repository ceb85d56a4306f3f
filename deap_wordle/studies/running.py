"""A study: every arm on every seed, each an ordinary run folder."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from deap_wordle.atomic import StrPath, write_text
from deap_wordle.errors import InputError, check_number
from deap_wordle.parallel.channel import WorkerError
from deap_wordle.parallel.hosts import place_workers, read_hosts
from deap_wordle.parallel.pool import run_with_workers
from deap_wordle.runs.notices import long_step, tell_user
from deap_wordle.runs.signals import Interrupted
from deap_wordle.studies.arms import ArmFunction, make_arm
from deap_wordle.studies.enrolment import enrol, missing_runs
from deap_wordle.studies.folder import Manifest, StudyFolder
from deap_wordle.studies.measures import (
    DEFAULT_MEASURE,
    HOLDOUT,
    Measures,
    name_measures,
    own_value,
)
from deap_wordle.studies.progress import StudyProgress
from deap_wordle.studies.study_file import (
    DEFAULT_SEEDS,
    check_measures,
    check_seeds,
    check_share,
    name_word_lists,
)
from deap_wordle.studies.sweep import sweep_arms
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
    arms: Mapping[str, Any] | ArmFunction,
    out: StrPath,
    seeds: int | Iterable[int] = DEFAULT_SEEDS,
    *,
    measures: Measures = DEFAULT_MEASURE,
    sweep: Mapping[str, Iterable[Any]] | None = None,
    target: float | None = None,
    test_every: int | None = None,
    holdout: float | None = None,
    test_words: StrPath | Iterable[StrPath] | Mapping[str, Any] = (),
    network: Any = None,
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
    :param measures: what to compare: columns of `Study.results`, and functions from a `Run` to a
        number. A dict gives functions their names.
    :param sweep: a list of values for each of some settings, to make an arm of each combination.
        `arms` is then the shared settings, or one function that also takes the values as keywords.
    :param target: a win rate, for the measures `games_to_target` and `seconds_to_target`.
    :param test_every: generations between fixed tests, in each arm that does not set it.
    :param holdout: a share of the answers to keep out of training, for `holdout_win_rate`.
    :param test_words: files of other words, or a dict of files or words, for `win_rate.NAME`.
    :param network: as for `load_study`, if your measures play champions of your own network.
    :param workers: spread whole runs over this many SCOOP processes.
    :param hosts: a file of ssh hosts for them. They need no shared disk.
    :param map: instead of those two, any engine's `map`. Results may come in any order.
    :param verbose: show progress on standard error.
    :raises StudyError: if a run failed, once all the others are done.
    """
    notify = cache(tell_user if verbose else lambda _: None)  # arms share their notes
    arms, swept = (arms, {}) if sweep is None else sweep_arms(arms, sweep)
    if not isinstance(arms, Mapping) or not arms:
        raise InputError("a study needs arms: a dict from each name to settings or a function")
    if map is not None and (workers is not None or hosts is not None):
        raise InputError("give a study either map=, or workers= and hosts=")
    seeds, sources = check_seeds(seeds), name_word_lists(test_words)
    target = None if target is None else check_share("target", target)
    holdout = None if holdout is None else check_share("holdout", holdout)
    if test_every is not None:
        check_number("test_every", test_every, 1, whole=True)
    lists = [HOLDOUT] * bool(holdout) + list(sources)
    named = name_measures(check_measures(measures, target, lists))
    own = {name: measure for name, measure in named.items() if callable(measure)}
    asked = Manifest(list(arms), seeds, list(named), {}, {}, target, lists, list(own), swept)
    machines = read_hosts(hosts) if hosts is not None else None
    travels = bool(place_workers(workers, machines)) or map is not None
    made = {
        name: make_arm(name, arm, notify, holdout, sources, test_every)
        for name, arm in arms.items()
    }
    sent = {name: pack(arm) if travels else arm for name, arm in made.items()}

    folder = StudyFolder(out)
    with folder.claimed() as token:
        slots = folder.slots(enrol(folder, made, asked, notify))
        missing = missing_runs(slots, made, notify)
        # Seed by seed, so that a study stopped half-way already has pairs to compare.
        tasks = [
            Task(sent[arm], replace(slot, folder=slot.folder.absolute()), token, missing[arm, seed])
            for seed in seeds
            for arm in made
            if (slot := slots[arm, seed]) and (arm, seed) in missing
        ]
        job = partial(_run_tasks, tasks=tasks, folder=folder)
        try:
            with (
                StudyProgress([task.slot for task in tasks], len(slots))
                if verbose
                else nullcontext()
            ):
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
            study = _conclude(folder, own, network)
    if len(study.failures):
        raise StudyError(study)
    return study


def _run_tasks(map: _Map, tasks: list[Task], folder: StudyFolder) -> None:
    try:
        for sent in map(run_task, tasks):
            reply = sent.result() if hasattr(sent, "result") else sent  # Dask gives futures
            if not folder.is_claimed_by(tasks[0].token):
                raise InputError(f"{folder.path} was removed or replaced while the study ran")
            reply.unpack()
    except WorkerError as error:  # it comes after all the results, so what is left has crashed
        for slot in (task.slot for task in tasks):
            if not slot.is_done() and not slot.error.exists():
                slot.folder.mkdir(exist_ok=True)
                write_text(slot.error, f"{error}\n")


def _conclude(folder: StudyFolder, own: dict[str, Any], network: Any) -> "Study":
    from deap_wordle.studies.page import write_study_page  # pandas and matplotlib load slowly
    from deap_wordle.studies.study import load_study

    study = load_study(folder.path, network=network)
    if own:  # their values are kept, so that the page can be drawn again without the functions
        values = {
            key: {name: repr(own_value(name, measure, run)) for name, measure in own.items()}
            for key, run in study.runs.items()
        }
        slots = folder.slots(folder.read_manifest())
        for key, its in values.items():
            slots[key].write_result(replace(slots[key].read_result(), own=its))
        study = load_study(folder.path, network=network)
    write_study_page(study)
    return study
