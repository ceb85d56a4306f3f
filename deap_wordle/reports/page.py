"""The report: one HTML file that needs no network."""

import os
from collections.abc import Callable
from functools import cache
from itertools import count
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING, Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from tqdm import tqdm

from deap_wordle.atomic import StrPath, write_text
from deap_wordle.errors import InputError
from deap_wordle.reports.contents import comparison_contents, run_contents
from deap_wordle.reports.joining import Runs, gather_runs, list_runs
from deap_wordle.reports.loading import Run
from deap_wordle.reports.measures import percent
from deap_wordle.runs.folder import RunFolder
from deap_wordle.runs.study_folder import StudyFolder

if TYPE_CHECKING:
    from deap_wordle.reports.studies import Study

_SIGNATURE = b'<meta name="generator" content="deap-wordle">'


def write_report(folders: Runs, out: StrPath | None = None) -> Path:
    """Write the page of one run or study, or a comparison of several runs, and return its path.

    By default the page of a run or study is `report.html` in its folder, and a comparison is
    `comparison.html` in the current folder. `out` may replace an earlier report, but no other file.
    """
    return write_page(folders, out)[0]


def write_page(folders: Runs, out: StrPath | None, *, reload: int = 0) -> tuple[Path, bool]:
    """The page's path, and whether all its runs have ended. Until then it may `reload` itself."""
    listed = list_runs(folders)
    if studies := [one for one in listed if not isinstance(one, Run) and is_study(one)]:
        if len(listed) > 1:
            raise InputError(f"{studies[0]} is a study: name it alone, or name some of its runs")
        from deap_wordle.reports.studies import load_study  # SciPy is slow to load

        study = load_study(studies[0])
        return write_study_report(study, out, reload=reload), not study.waiting
    runs = gather_runs(listed)
    ended = all(run.finished for run in runs)
    reload = 0 if ended else reload
    if len(runs) == 1:
        path = _choose_path(out, RunFolder(runs[0].path).report)
        _write(path, "run.html", lambda: run_contents(runs[0]), reload)
    else:
        names = (f"comparison-{n}.html" if n > 1 else "comparison.html" for n in count(1))
        path = _choose_path(out, next(filter(_may_write, map(Path, names))))
        _write(path, "comparison.html", lambda: comparison_contents(runs), reload)
    return path, ended


def write_study_report(study: "Study", out: StrPath | None = None, *, reload: int = 0) -> Path:
    """`write_report`, for a study that has been loaded."""
    from deap_wordle.reports.study_contents import study_contents

    path, reload = _choose_path(out, study.report), reload if study.waiting else 0
    _write(path, "study.html", lambda: study_contents(study, path), reload)
    return path


def write_run_reports(study: StrPath) -> None:
    """Draw the page of each of a study's finished runs that has none."""
    manifest = (folder := StudyFolder(study)).read_manifest()
    slots = (folder.slot(manifest, arm, seed) for arm in manifest.arms for seed in manifest.seeds)
    missing = [slot.run.path for slot in slots if slot.is_done() and not slot.run.report.exists()]
    for path in tqdm(missing, "pages", leave=False, disable=None):
        write_report(path)


def is_study(folder: StrPath) -> bool:
    """Whether a folder holds a study."""
    return StudyFolder(folder).manifest.exists()


def _choose_path(out: StrPath | None, default: Path) -> Path:
    if out is None:
        return default
    if not (path := Path(out)).parent.is_dir():
        raise InputError(f"{path}: there is no folder {path.parent}")
    if not _may_write(path):
        raise InputError(f"{path} exists and is not a report: choose another name")
    return path


def _may_write(path: Path) -> bool:
    if not path.is_file():
        return not os.path.lexists(path)
    with open(path, "rb") as file:
        return _SIGNATURE in file.read(256)


def _write(path: Path, template: str, contents: Callable[[], dict[str, Any]], reload: int) -> None:
    existed = path.exists()
    page = _environment().get_template(template).render(contents(), reload=reload)
    # Drawing takes a while, and meanwhile another file may have come to be there.
    write_text(path, page, replace=existed or (path.is_file() and _may_write(path)))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("deap_wordle.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"show": _show, "median": median}
    environment.tests["missing"] = pd.isna
    return environment


def _show(value: Any, form: str = ",.0f") -> str:
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return "\N{EN DASH}"
    return percent(value) if form == ".1%" else format(value, form)
