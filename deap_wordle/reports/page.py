"""The report: one HTML file that needs no network."""

import os
from collections.abc import Callable
from functools import cache
from itertools import count
from pathlib import Path
from statistics import median
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from deap_wordle.atomic import StrPath, write_text
from deap_wordle.errors import InputError
from deap_wordle.reports.contents import comparison_contents, run_contents
from deap_wordle.reports.joining import Runs, gather_runs
from deap_wordle.reports.percent import percent
from deap_wordle.runs.folder import RunFolder

_SIGNATURE = b'<meta name="generator" content="deap-wordle">'


def write_page(folders: Runs, out: StrPath | None = None, *, reload: int = 0) -> tuple[Path, bool]:
    """The page's path, and whether all its runs have ended. Until then it may `reload` itself."""
    runs = gather_runs(folders)
    ended = all(run.finished for run in runs)
    reload = 0 if ended else reload
    if len(runs) == 1:
        path = choose_path(out, RunFolder(runs[0].path).report)
        render(path, "run.html", lambda: run_contents(runs[0]), reload)
    else:
        names = (f"comparison-{n}.html" if n > 1 else "comparison.html" for n in count(1))
        path = choose_path(out, next(filter(_may_write, map(Path, names))))
        render(path, "comparison.html", lambda: comparison_contents(runs), reload)
    return path, ended


def choose_path(out: StrPath | None, default: Path) -> Path:
    """Where a page goes. It may replace an earlier report, but no other file."""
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


def render(path: Path, template: str, contents: Callable[[], dict[str, Any]], reload: int) -> None:
    """Write a template, filled with what `contents` gives."""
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
