"""The report: one HTML file that needs no network."""

import os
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
from deap_wordle.runs.folder import RunFolder

_SIGNATURE = b'<meta name="generator" content="deap-wordle">'


def write_report(folders: Runs, out: StrPath | None = None) -> Path:
    """Write the page of one run, or a comparison of several, and return its path.

    By default one run's page is `report.html` in its folder, and a comparison is
    `comparison.html` in the current folder. `out` may replace an earlier report, but no other file.
    """
    runs = gather_runs(folders)
    if out is not None:
        path = Path(out)
        if not path.parent.is_dir():
            raise InputError(f"{path}: there is no folder {path.parent}")
        if not _may_write(path):
            raise InputError(f"{path} exists and is not a report: choose another name")
    elif len(runs) == 1:
        path = RunFolder(runs[0].path).report
    else:
        names = (f"comparison-{n}.html" if n > 1 else "comparison.html" for n in count(1))
        path = next(filter(_may_write, map(Path, names)))
    if len(runs) == 1:
        write_text(path, _render("run.html", run_contents(runs[0])))
    else:
        write_text(path, _render("comparison.html", comparison_contents(runs)))
    return path


def _may_write(path: Path) -> bool:
    if not path.is_file():
        return not os.path.lexists(path)
    with open(path, "rb") as file:
        return _SIGNATURE in file.read(256)


def _render(template: str, contents: dict[str, Any]) -> str:
    environment = Environment(
        loader=PackageLoader("deap_wordle.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"show": _show, "median": median}
    environment.tests["missing"] = pd.isna
    return environment.get_template(template).render(contents)


def _show(value: Any, form: str = ",.0f") -> str:
    missing = pd.api.types.is_scalar(value) and pd.isna(value)
    return "\N{EN DASH}" if missing else format(value, form)
