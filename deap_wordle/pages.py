"""The page of whatever folders hold, runs or a study: written once, or kept current."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from time import monotonic, sleep
from typing import Any

from tqdm import tqdm

from deap_wordle.disk import StrPath
from deap_wordle.errors import InputError
from deap_wordle.game.rules import MarkingFunction
from deap_wordle.policy.network import NetworkChoice
from deap_wordle.reports.joining import Runs, list_runs
from deap_wordle.reports.loading import Run
from deap_wordle.reports.page import write_page
from deap_wordle.runs.folder import PROGRESS, REPORT, STUDY_MANIFEST, holds_run
from deap_wordle.runs.tables import GENERATIONS

SECONDS = 5  # between looks at the folders, and between the browser's reloads
_REST = 4  # times as long as a page took, so that watching takes a fifth of a core at most
_WATCHED = GENERATIONS, PROGRESS, STUDY_MANIFEST, "*/seed-*.*"


def write_report(
    folders: Runs,
    out: StrPath | None = None,
    *,
    network: NetworkChoice | None = None,
    marking: MarkingFunction | None = None,
) -> Path:
    """Write the page of one run or study, or a comparison of several runs, and return its path.

    By default the page of a run or study is `report.html` in its folder, and a comparison is
    `comparison.html` in the current folder. `out` may replace an earlier report, but no other file.
    If a run has a `network` or a `marking` of your own, give it to see how its champion plays.
    """
    return _write(folders, out, network=network, marking=marking)[0]


def write_pages(
    folders: Sequence[Path], out: Path | None, *, watch: bool, with_runs: bool
) -> Iterator[Path]:
    """Write the page, and yield its path. `with_runs` adds those of a study's finished runs.

    With `watch`, do so each time that the folders change, until all their runs have ended. The
    page then reloads itself for as long as there is more to come.
    """
    seen = None
    while True:
        started = monotonic()
        now = _state(folders)
        is_starting = watch and any(holds_run(one) and not _state([one]) for one in folders)
        if now != seen and not is_starting:
            path, ended = _write(folders, out, SECONDS if watch else 0, with_runs)
            yield path
            if ended or not watch:
                return
            seen = now
        sleep(max(SECONDS, _REST * (monotonic() - started)))


def _write(
    folders: Runs, out: StrPath | None, reload: int = 0, with_runs: bool = False, **code: Any
) -> tuple[Path, bool]:
    listed = list_runs(folders)
    for one in listed:
        if not isinstance(one, Run) and Path(one, STUDY_MANIFEST).exists():
            if len(listed) > 1:
                raise InputError(f"{one} is a study: name it alone, or name some of its runs")
            from deap_wordle.studies.page import write_study_page  # SciPy is slow to load
            from deap_wordle.studies.study import load_study

            study = load_study(one)
            if with_runs:  # first, because the study's page links to theirs
                for run in tqdm(study.runs.values(), "pages", leave=False, disable=None):
                    if not (run.path / REPORT).exists():
                        write_page(run)
            return write_study_page(study, out, reload=reload), not study.waiting
    return write_page(listed, out, reload=reload, **code)


def _state(folders: Sequence[Path]) -> set[object]:
    """What changes whenever a page would."""
    state: set[object] = set()
    for file in (file for folder in folders for name in _WATCHED for file in folder.glob(name)):
        with suppress(OSError):  # just removed
            state.add((file, file.stat().st_mtime_ns, file.stat().st_size))
    return state
