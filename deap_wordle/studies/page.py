"""The figures and tables of a study's page. The words around them are in its template."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

from deap_wordle.atomic import StrPath
from deap_wordle.reports.contents import design_contents
from deap_wordle.reports.figures import draw
from deap_wordle.reports.loading import Run
from deap_wordle.reports.page import choose_path, render
from deap_wordle.reports.style import LONGEST_NAME, palette
from deap_wordle.runs.folder import RunFolder
from deap_wordle.studies.measures import MEASURES
from deap_wordle.studies.plots import plot_curves, plot_seeds
from deap_wordle.studies.study import Study
from deap_wordle.studies.verdicts import comparison_tables, method, overview

_OPENERS = ("win_rate", "random_opener_win_rate")


def write_study_page(study: Study, out: StrPath | None = None, *, reload: int = 0) -> Path:
    """Write the page, which may `reload` itself while runs are still to do."""
    path = choose_path(out, study.report)
    render(path, "study.html", lambda: _contents(study, path), reload if study.waiting else 0)
    return path


def _contents(study: Study, page: Path) -> dict[str, Any]:
    """The values for the page, which will be at `page`."""
    firsts = {arm: run for (arm, _), run in reversed(study.runs.items())}
    firsts = {arm: firsts[arm] for arm in study.arms if arm in firsts}
    curves, dots = {}, {}
    if study.runs:
        longest = min(max(map(len, study.arms)), LONGEST_NAME)
        size: dict[str, Any] = {
            "left": 0.05 + 0.018 * longest,
            "height": max(1 + 0.3 * len(study.arms), 2.4),
        }
        curves = {name: draw(plot_curves, study, name, legend=False) for name in _OPENERS}
        for name in dict.fromkeys([*study.measures, *_OPENERS]):
            dots[MEASURES[name].title] = draw(plot_seeds, study, name, **size)
    rows = study.results.to_dict("records")
    return {
        "study": study,
        "colours": dict(zip(study.arms, palette(len(study.arms)), strict=True)),
        "overview": overview(study),
        "tables": comparison_tables(study),
        "method": method(study),
        "curves": curves,
        "dots": dots,
        "runs": [
            row | _link(run, page) for row, run in zip(rows, study.runs.values(), strict=True)
        ],
    } | design_contents(firsts)


def _link(run: Run, page: Path) -> dict[str, Any]:
    """To a run's page if it has been drawn, and otherwise to its folder."""
    report = RunFolder(run.path).report
    target = report if (drawn := report.exists()) else run.path
    link = target.as_uri()
    with suppress(ValueError):  # on another drive
        link = quote(os.fsencode(Path(os.path.relpath(target, page.resolve().parent)).as_posix()))
    return {"link": link if drawn else f"{link}/", "drawn": drawn}
