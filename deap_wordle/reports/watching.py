"""Keeping a page current while its runs go on."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from time import monotonic, sleep

from deap_wordle.reports.page import is_study, write_page
from deap_wordle.runs.folder import RunFolder

SECONDS = 5  # between looks at the folders, and between the browser's reloads
_REST = 4  # times as long as a page took, so that watching takes a fifth of a core at most


def watch_report(folders: Sequence[Path], out: Path | None = None) -> Iterator[Path]:
    """Write the page each time that the folders change, until all their runs have ended.

    Yields its path after each write. The page reloads itself for as long as there is more to come.
    """
    seen = None
    while True:
        started = monotonic()
        if (now := _state(folders)) != seen and not any(map(_is_starting, folders)):
            path, ended = write_page(folders, out, reload=SECONDS)
            yield path
            if ended:
                return
            seen = now
        sleep(max(SECONDS, _REST * (monotonic() - started)))


def _is_starting(folder: Path) -> bool:
    run = RunFolder(folder)
    return run.holds_run() and not run.generations.exists() and not run.progress.exists()


def _state(folders: Sequence[Path]) -> list[object]:
    """What changes whenever a page would."""
    state: list[object] = []
    for folder in folders:
        if is_study(folder):
            files = [*folder.glob("study.json"), *sorted(folder.glob("*/seed-*.*"))]
        else:
            files = [RunFolder(folder).generations, RunFolder(folder).progress]
        for file in files:
            try:
                state.append((file, file.stat().st_mtime_ns, file.stat().st_size))
            except OSError:  # not written yet, or just removed
                continue
    return state
