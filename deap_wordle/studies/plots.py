"""Plots of a study: its learning curves, a dot for each seed, and a measure against a sweep."""

from collections.abc import Callable
from textwrap import fill
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import EngFormatter, MaxNLocator, PercentFormatter

from deap_wordle.errors import InputError, check_choice
from deap_wordle.reports.curves import TESTED, X_AXES
from deap_wordle.reports.figures import (
    GREY,
    LONGEST_NAME,
    add_legend,
    axes_or_current,
    name_rows,
    palette,
)
as_text = None  # FORWARD
from deap_wordle.reports.loading import Run
from deap_wordle.studies.measures import Measure, OneMeasure, name_measures

if TYPE_CHECKING:
    from deap_wordle.studies.study import Study


def plot_curves(
    study: "Study",
    column: str | Callable[[Run], Any] = "win_rate",
    *,
    x: str = "games",
    ax: Axes | None = None,
) -> Axes:
    """Each arm's median over a run, in a band from its lowest seed to its highest.

    :param column: of the runs' `tests` or `generations`, or a function from a `Run` to a Series
        indexed by generation. A measure that is one number a run is drawn at that run's end.
    :param x: `games`, `cpu_seconds`, `seconds`, `evaluations` or `generation`.
    """
    check_choice("x", x, X_AXES)
    (name,), ax = name_measures(column), axes_or_current(ax)
    lines: dict[str, Any] = {}
    for arm, colour in zip(study.arms, palette(len(study.arms)), strict=True):
        series = [_curve(study, key, column, x) for key in study.runs if key[0] == arm]
        if series and all(len(one) == 1 for one in series):
            ends = pd.concat(series)
            lines[arm] = ax.scatter(ends.index, ends, s=24, color=colour, linewidths=0)
        else:
            lines[arm] = add_band(ax, series, colour)
    ax.set_xlabel(X_AXES[x])
    ax.set_xlim(left=0)
    ax.xaxis.set_major_locator(MaxNLocator(5, integer="seconds" not in x, steps=[1, 2, 5, 10]))
    if x in ("games", "evaluations"):
        ax.xaxis.set_major_formatter(EngFormatter(sep=""))
    _label(ax.yaxis, study.shown(name))
    if column in TESTED and column != "mean_guesses":
        ax.set(ylabel=TESTED[name], ylim=(-0.02, 1.02))
        ax.yaxis.set_major_formatter(PercentFormatter(1))
    if column == "win_rate" and study.target is not None:
        ax.axhline(study.target, color=GREY, linestyle=":", linewidth=0.9)
    add_legend(ax, lines)
    return ax


def _curve(study: "Study", key: tuple[str, int], column: Any, x: str) -> "pd.Series[float]":
    run = study.runs[key]
    if callable(column):
        values = column(run)
    elif tables := [table for table in (run.tests, run.generations) if column in table]:
        values = tables[0].set_index("generation")[column]
    else:
        check_choice("column", column, dict.fromkeys([*run.tests, *study.results]))
        values = study.by_seed(column).loc[key[1], key[0]]
    if not isinstance(values, pd.Series):
        values = pd.Series([values], [len(run.generations) - 1])
    return against(run, values.astype(float).replace([np.inf, -np.inf], np.nan), x)


def plot_seeds(
    study: "Study", measure: OneMeasure | None = None, *, ax: Axes | None = None
) -> Axes:
    """A dot for each run, a bar at each arm's median, and a faint line for each seed.

    An infinite value is an arrow at the edge. `measure` is by default the study's first.
    """
    shown, table = _values(study, measure)
    ax, rows = _roomy(ax), np.arange(len(study.arms))
    places = rows + (np.linspace(-0.18, 0.18, len(table)) * (len(table) > 1))[:, None]
    ax.plot(table.to_numpy().T, places.T, color="#d5d8dc", linewidth=0.7, zorder=1)
    for row, (arm, colour) in enumerate(zip(study.arms, palette(len(rows)), strict=True)):
        _add_dots(ax, table[arm].to_numpy(), places[:, row], colour, upright=False)
        if np.isfinite(median := table[arm].dropna().median()):
            ax.vlines(median, row - 0.34, row + 0.34, colour, linewidth=2)
    name_rows(ax, study.arms)
    whole = [fill(arm, LONGEST_NAME) for arm in study.arms]  # wrapped, where those were cut short
    ax.set_yticks(rows, whole, **as_text(*whole))
    _label(ax.xaxis, shown)
    return ax


def plot_sweep(
    study: "Study",
    measure: OneMeasure | None = None,
    *,
    x: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """A measure against the values of `x`, by default the first swept setting, evenly spaced.

    A dot is a run. A line joins the medians of the arms that agree in the other settings.
    """
    if not len((sweep := study.sweep).columns):
        raise InputError(f"{study.path} has no sweep: use plot_seeds")
    check_choice("x", x := x or sweep.columns[0], list(sweep.columns))
    shown, table = _values(study, measure)
    values = list(sweep[x].unique())
    if pd.api.types.is_numeric_dtype(sweep[x]):
        values.sort()
    groups: dict[str, list[str]] = {}
    for arm in sorted(study.arms, key=lambda arm: values.index(sweep[x][arm])):
        label = ", ".join(f"{name}={sweep[name][arm]}" for name in sweep if name != x)
        groups.setdefault(label.replace("setting.", ""), []).append(arm)
    ax, lines = _roomy(ax), {}
    shifts = np.linspace(-0.06, 0.06, len(groups)) * (len(groups) > 1)
    for (label, arms), colour, shift in zip(
        groups.items(), palette(len(groups)), shifts, strict=True
    ):
        places = shift + np.array([values.index(sweep[x][arm]) for arm in arms])
        dots = table[arms].to_numpy().ravel(), np.tile(places, len(table))
        _add_dots(ax, *dots, colour, upright=True)
        (lines[label],) = ax.plot(places, table[arms].median(), color=colour)
    ticks = list(map(str, values))
    ax.set_xticks(range(len(values)), ticks, **as_text(*ticks))
    ax.set_xlabel(x.removeprefix("setting."), **as_text(x))
    _label(ax.yaxis, shown)
    add_legend(ax, lines)
    return ax


def _values(study: "Study", measure: OneMeasure | None) -> tuple[Measure, pd.DataFrame]:
    name, measure = name_measures(measure or study.measures[0]).popitem()
    return study.shown(name), study.by_seed(measure)


def _roomy(ax: Axes | None) -> Axes:
    """The axes given, or else pyplot's, in a figure that makes room for long names."""
    if ax is None and (figure := (ax := axes_or_current(None)).get_figure(root=True)):
        figure.set_layout_engine(figure.get_layout_engine() or "tight")
    assert ax is not None
    return ax


def _add_dots(ax: Axes, values: Any, places: Any, colour: str, *, upright: bool) -> None:
    order = slice(None, None, -1 if upright else 1)
    style: dict[str, Any] = {"s": 24, "color": colour, "linewidths": 0, "zorder": 3}
    if np.isfinite(values).any():
        ax.scatter(*(values, places)[order], **style)
    edges = ax.get_xaxis_transform() if upright else ax.get_yaxis_transform()
    for edge, infinity, marker in zip(
        (0, 1), (-np.inf, np.inf), "v^" if upright else "<>", strict=True
    ):
        if len(beyond := places[values == infinity]):
            at = (np.full(len(beyond), edge), beyond)[order]
            ax.scatter(*at, marker=marker, transform=edges, clip_on=False, **style)


def _label(axis: Axis, shown: Measure) -> None:
    axis.set_label_text(shown.title, **as_text(shown.title))
    axis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    if shown.share:
        axis.set_major_formatter(lambda value, _: f"{100 * value:.4g}%")
    elif shown.digits == 0:
        axis.set_major_formatter(EngFormatter(sep=""))
