"""The figures and tables of a study's page. The words around them are in its template."""

import os
from contextlib import suppress
from math import ceil
from pathlib import Path
from typing import Any
from urllib.parse import quote

from deap_wordle.atomic import StrPath
from deap_wordle.reports.figures import LONGEST_NAME, draw, palette
from deap_wordle.reports.loading import Run
from deap_wordle.reports.page import choose_path, design_contents, render
from deap_wordle.runs.folder import RunFolder
from deap_wordle.studies.plots import plot_curves, plot_seeds, plot_sweep
from deap_wordle.studies.study import Study
from deap_wordle.studies.verdicts import comparison_tables, method, overviews

_OPENERS = ("win_rate", "random_opener_win_rate")
_FURTHER = ("games_to_target", "holdout_win_rate", "win_rate.")  # drawn, compared or not


def write_study_page(study: Study, out: StrPath | None = None, *, reload: int = 0) -> Path:
    """Write the page, which may `reload` itself while runs are still to do."""
    path = choose_path(out, study.report)
    render(path, "study.html", lambda: _contents(study, path), reload if study.waiting else 0)
    return path


def _contents(study: Study, page: Path) -> dict[str, Any]:
    """The values for the page, which will be at `page`."""
    firsts = {arm: run for (arm, _), run in reversed(study.runs.items())}
    firsts = {arm: firsts[arm] for arm in study.arms if arm in firsts}
    rows = study.results.to_dict("records")
    return {
        "study": study,
        "colours": dict(zip(study.arms, palette(len(study.arms)), strict=True)),
        "overviews": list(overviews(study)),
        "tables": comparison_tables(study),
        "method": method(study),
        "plots": _plots(study) if study.runs else None,
        "runs": [
            row | _link(run, page) for row, run in zip(rows, study.runs.values(), strict=True)
        ],
    } | design_contents(firsts)


def _plots(study: Study) -> dict[str, Any]:
    curves = {name: draw(plot_curves, study, name, legend=False) for name in _OPENERS}
    timed = study.target is not None or "cpu_seconds" in study.measures
    if timed and study.results["cpu_seconds"].notna().all():
        curves["time"] = draw(plot_curves, study, x="cpu_seconds", legend=False)
    longest = max(map(len, study.arms))
    size: dict[str, Any] = {
        "left": 0.05 + 0.018 * min(longest, LONGEST_NAME),
        "height": max(1 + (0.1 + 0.2 * ceil(longest / LONGEST_NAME)) * len(study.arms), 2.4),
    }
    further = [name for name in study.results.columns if name.startswith(_FURTHER)]
    dots = {
        study.shown(name).title: draw(plot_seeds, study, name, **size)
        for name in dict.fromkeys([*study.measures, *_OPENERS, *further])
    }
    sweeps = {
        f"{study.shown(name).title}, by {x.removeprefix('setting.')}": draw(
            plot_sweep, study, name, x=x
        )
        for name in study.measures
        for x in study.sweep.columns[study.sweep.nunique() > 1]
    }
    return {"curves": curves, "dots": dots, "sweeps": sweeps}


def _link(run: Run, page: Path) -> dict[str, Any]:
    """To a run's page if it has been drawn, and otherwise to its folder."""
    report = RunFolder(run.path).report
    target = report if (drawn := report.exists()) else run.path
    link = target.as_uri()
    with suppress(ValueError):  # on another drive
        link = quote(os.fsencode(Path(os.path.relpath(target, page.resolve().parent)).as_posix()))
    return {"link": link if drawn else f"{link}/", "drawn": drawn}
