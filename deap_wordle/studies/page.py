"""A study's plots, and the page that holds them. The page's words are in its template."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from textwrap import fill
from typing import Any
from urllib.parse import quote

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from deap_wordle.disk import StrPath
from deap_wordle.errors import InputError, check_choice
from deap_wordle.reports.figures import GREY, add_legend, axes_or_current, draw, name_game, palette
from deap_wordle.reports.loading import Run
from deap_wordle.reports.page import check_path, design_contents, render
from deap_wordle.reports.plots import TESTED, curve_of, plot_curve
from deap_wordle.runs.folder import REPORT
from deap_wordle.studies.measures import SCORES, OneMeasure, name_measures
from deap_wordle.studies.study import Study
from deap_wordle.typing import Values

_NAME_WIDTH = 24  # characters in a line of an arm's name


def plot_curves(
    study: Study,
    column: str | Callable[[Run], Any] = "win_rate",
    *,
    x: str = "games",
    ax: Axes | None = None,
) -> Axes:
    """Each arm's median over a run, in a band from its lowest seed to its highest.

    A run that has ended keeps its last value.

    :param column: of the runs' `tests` or `generations`, or a function from a `Run` to a Series
        indexed by generation.
    :param x: `games`, `cpu_seconds`, `seconds`, `evaluations` or `generation`.
    """
    lines: Values = {arm: {} for arm in study.arms}
    for (arm, _), run in study.runs.items():
        lines[arm][run] = column(run) if callable(column) else curve_of(run, column)
    (name,) = name_measures(column)
    share = name in TESTED and name != "mean_guesses"
    ax = plot_curve(
        lines, TESTED.get(name, name.replace("_", " ")), x=x, share=share, shards=False, ax=ax
    )
    if name == "win_rate" and study.target:
        ax.axhline(study.target, color=GREY, linestyle=":")
        # At the left, where no curve is that high yet. A page has no legend here.
        ax.text(0, study.target, f" target, {100 * study.target:g}%", va="bottom")
    return ax


def plot_seeds(study: Study, measure: OneMeasure | None = None, *, ax: Axes | None = None) -> Axes:
    """A dot for each run, a bar at each arm's median, and a faint line for each seed.

    An infinite value is a cross at the edge. `measure` is by default the study's first.
    """
    rows = np.arange(len(study.arms))
    colours = palette(len(study.arms))
    places = rows + _spread(len(study.seeds), 0.18)[:, None]
    ax, table = _plot_runs(study, measure, ax, places, colours, upright=False)
    ax.plot(table.T, places.T, color="#d5d8dc", linewidth=0.7, zorder=0.9)
    ax.vlines(table.median(), rows - 0.34, rows + 0.34, colours, linewidth=2)
    ax.set_yticks(rows, [fill(arm, _NAME_WIDTH) for arm in study.arms], parse_math=False)
    ax.set_ylim(len(rows) - 0.5, -0.5)
    return ax


def plot_sweep(
    study: Study,
    measure: OneMeasure | None = None,
    *,
    x: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """A measure against the values of `x`, by default the first swept setting, evenly spaced.

    A dot is a run. A line joins the medians of the arms that agree in the other settings.
    """
    sweep = study.sweep
    if sweep.empty:
        raise InputError(f"{study.path} has no sweep: use plot_seeds")
    x = x or sweep.columns[0]
    check_choice("x", x, sweep.columns)
    steps, values = pd.factorize(sweep[x], sort=pd.api.types.is_numeric_dtype(sweep[x]))
    others = [", ".join(f"{k}={sweep[k][arm]}" for k in sweep if k != x) for arm in study.arms]
    groups, labels = pd.factorize(pd.Index(others))
    places = steps + _spread(len(labels), 0.06)[groups]
    colours = np.array(palette(len(labels)))
    ax, table = _plot_runs(study, measure, ax, places, colours[groups], upright=True)
    medians = table.median().set_axis(places)
    lines = {}
    for group, label in enumerate(labels):
        (lines[label],) = ax.plot(medians[groups == group].sort_index(), color=colours[group])
    ax.set_xticks(range(len(values)), values.astype(str), parse_math=False)
    ax.set_xlabel(x, parse_math=False)
    add_legend(ax, lines)
    return ax


def _spread(count: int, width: float) -> Any:
    """Offsets that keep marks from hiding each other."""
    return np.linspace(-width, width, count) * (count > 1)


def _plot_runs(
    study: Study, measure: Any, ax: Any, places: Any, colours: Any, *, upright: bool
) -> tuple[Axes, pd.DataFrame]:
    """Mark each run on an axis of its measure. `places` and `colours` fit (seeds, arms)."""
    if ax is None:  # pyplot's figure must make room for long names
        ax = axes_or_current(None)
        ax.figure.set_layout_engine(ax.figure.get_layout_engine() or "tight")
    name, measure = name_measures(measure or study.measures[0]).popitem()
    table = study.by_seed(measure)
    shown = study.shown(name)
    axis, edges, order = ax.xaxis, ax.get_yaxis_transform(), 1
    if upright:
        axis, edges, order = ax.yaxis, ax.get_xaxis_transform(), -1
    values, places, colours = np.broadcast_arrays(table, places, colours)
    finite = np.isfinite(values)
    never = np.isinf(values)
    ax.scatter(*(values[finite], places[finite])[::order], 24, colours[finite], linewidths=0)
    ends = (values[never] > 0, places[never])[::order]
    ax.scatter(*ends, 24, colours[never], marker="x", transform=edges, clip_on=False)
    # Ticks come from the values, since an axis would spread a lone 0 to -0.05.
    ticks = np.unique(values[finite])
    if len(ticks) > 1:
        locator = MaxNLocator(3, steps=[1, 2, 5, 10], integer=shown.form.endswith("0f"))
        ticks = np.array(locator.tick_values(ticks[0], ticks[-1]))
    axis.set_ticks(ticks, map(shown.show, ticks))
    axis.set_label_text(shown.title, parse_math=False)
    return name_game(ax, study.game), table


def write_study_page(study: Study, out: StrPath | None = None, *, reload: int = 0) -> Path:
    """Write the page, which may `reload` itself while runs are still to do."""
    path = check_path(out) if out else study.report
    contents = dict(
        design_contents({arm: run for (arm, _), run in study.runs.items()}),
        study=study,
        colours=palette(len(study.arms)),
        plots=study.runs and _plots(study),
        links=[_link(run.path, path) for run in study.runs.values()],
    )
    render(path, "study.html", contents, study.waiting and reload)
    return path


def _plots(study: Study) -> Values:
    curves = {name: draw(plot_curves, study, name, legend=False) for name in SCORES[:2]}
    if study.target and not study.results["cpu_seconds"].hasnans:
        curves["time"] = draw(plot_curves, study, x="cpu_seconds", legend=False)
    # A measure that no run has means nothing in their game.
    measures = study.medians[study.measures].dropna(axis=1, how="all").columns
    longest = max(map(len, study.arms))
    left = 0.05 + 0.018 * min(longest, _NAME_WIDTH)
    height = 1.6 + (0.3 + 0.2 * (longest // _NAME_WIDTH)) * len(study.arms)
    dots = {
        name: draw(plot_seeds, study, name, left=left, height=height)
        for name in dict.fromkeys([*measures, *SCORES[:2]])
    }
    sweeps = [
        (name, x, draw(plot_sweep, study, name, x=x))
        for name in measures
        for x in study.sweep.columns[study.sweep.nunique() > 1]
    ]
    return {"curves": curves, "dots": dots, "sweeps": sweeps}


def _link(run: Path, page: Path) -> str:
    """The path to a run's page if it has been drawn, and otherwise to its folder."""
    target = run / REPORT if (run / REPORT).exists() else run
    with suppress(ValueError):  # on another drive
        return quote(os.fsencode(Path(os.path.relpath(target, page.resolve().parent)).as_posix()))
    return target.as_uri()
