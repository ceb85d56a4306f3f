"""The page of whatever folders hold, runs or a study: written once, or kept current."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from time import monotonic, sleep

from tqdm import tqdm

from deap_wordle.atomic import StrPath
from deap_wordle.errors import InputError
from deap_wordle.policy.network import NetworkChoice
from deap_wordle.reports.joining import Runs, list_runs
from deap_wordle.reports.loading import Run, load_run
from deap_wordle.reports.page import write_page
from deap_wordle.runs.folder import RunFolder
from deap_wordle.studies.folder import StudyFolder

SECONDS = 5  # between looks at the folders, and between the browser's reloads
_REST = 4  # times as long as a page took, so that watching takes a fifth of a core at most


def write_report(
    folders: Runs, out: StrPath | None = None, *, network: NetworkChoice | None = None
) -> Path:
    """Write the page of one run or study, or a comparison of several runs, and return its path.

    By default the page of a run or study is `report.html` in its folder, and a comparison is
    `comparison.html` in the current folder. `out` may replace an earlier report, but no other file.
    With the class of a `network` of your own, the page also shows how its champions play.
    """
    listed = [
        one if isinstance(one, Run) or _is_study(one) else load_run(one, network=network)
        for one in list_runs(folders)
    ]
    return _write(listed, out)[0]


def write_run_reports(study: StrPath) -> None:
    """Draw the page of each of a study's finished runs that has none."""
    slots = (folder := StudyFolder(study)).slots(folder.read_manifest()).values()
    missing = [slot.run.path for slot in slots if slot.is_done() and not slot.run.report.exists()]
    for path in tqdm(missing, "pages", leave=False, disable=None):
        write_page(path)


def watch_report(folders: Sequence[Path], out: Path | None = None) -> Iterator[Path]:
    """Write the page each time that the folders change, until all their runs have ended.

    Yields its path after each write. The page reloads itself for as long as there is more to come.
    """
    seen = None
    while True:
        started = monotonic()
        if (now := _state(folders)) != seen and not any(map(_is_starting, folders)):
            path, ended = _write(folders, out, reload=SECONDS)
            yield path
            if ended:
                return
            seen = now
        sleep(max(SECONDS, _REST * (monotonic() - started)))


def _write(folders: Runs, out: StrPath | None, *, reload: int = 0) -> tuple[Path, bool]:
    listed = list_runs(folders)
    if not (studies := [one for one in listed if not isinstance(one, Run) and _is_study(one)]):
        return write_page(listed, out, reload=reload)
    if len(listed) > 1:
        raise InputError(f"{studies[0]} is a study: name it alone, or name some of its runs")
    from deap_wordle.studies.page import write_study_page  # SciPy is slow to load
    from deap_wordle.studies.study import load_study

    study = load_study(studies[0])
    return write_study_page(study, out, reload=reload), not study.waiting


def _is_study(folder: StrPath) -> bool:
    return StudyFolder(folder).manifest.exists()


def _is_starting(folder: Path) -> bool:
    run = RunFolder(folder)
    return run.holds_run() and not run.generations.exists() and not run.progress.exists()


def _state(folders: Sequence[Path]) -> list[object]:
    """What changes whenever a page would."""
    state: list[object] = []
    for folder in folders:
        if _is_study(folder):
            files = [*folder.glob("study.json"), *sorted(folder.glob("*/seed-*.*"))]
        else:
            files = [RunFolder(folder).generations, RunFolder(folder).progress]
        for file in files:
            try:
                state.append((file, file.stat().st_mtime_ns, file.stat().st_size))
            except OSError:  # not written yet, or just removed
                continue
    return state
