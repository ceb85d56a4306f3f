"""Plots of a study: its learning curves, and a dot for each seed."""

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter, MaxNLocator, PercentFormatter

from deap_wordle.errors import check_choice
from deap_wordle.reports.discoveries import HABITS
from deap_wordle.reports.style import add_band, add_legend, axes_or_current, name_rows, palette
from deap_wordle.studies.measures import MEASURES

if TYPE_CHECKING:
    from deap_wordle.studies.study import Study

_CURVES = {
    "win_rate": "test games won",
    "random_opener_win_rate": "test games won",
    "mean_guesses": "guesses per win",
    **HABITS,
}


def plot_curves(study: "Study", column: str = "win_rate", *, ax: Axes | None = None) -> Axes:
    """A column of the runs' `tests` against games played: each arm's median, in its range."""
    check_choice("column", column, _CURVES)
    ax, lines = axes_or_current(ax), {}
    for arm, colour in zip(study.arms, palette(len(study.arms)), strict=True):
        tests = (run.tests for (name, _), run in study.runs.items() if name == arm)
        lines[arm] = add_band(ax, [table.set_index("games")[column] for table in tests], colour)
    ax.set(xlabel="games played", ylabel=_CURVES[column])
    ax.set_xlim(left=0)
    ax.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    ax.xaxis.set_major_formatter(EngFormatter(sep=""))
    if column != "mean_guesses":
        ax.set_ylim(-0.02, 1.02)
        ax.yaxis.set_major_formatter(PercentFormatter(1))
    add_legend(ax, lines)
    return ax


def plot_seeds(study: "Study", measure: str | None = None, *, ax: Axes | None = None) -> Axes:
    """A dot for each run, a bar at each arm's median, and a faint line for each seed."""
    measure = measure or study.measures[0]
    ax, table = axes_or_current(ax), study.by_seed(measure)
    rows = np.arange(len(study.arms))
    places = rows + (np.linspace(-0.18, 0.18, len(table)) * (len(table) > 1))[:, None]
    ax.plot(table.to_numpy().T, places.T, color="#d5d8dc", linewidth=0.7, zorder=1)
    for row, (arm, colour) in enumerate(zip(study.arms, palette(len(rows)), strict=True)):
        if table[arm].count():
            ax.scatter(table[arm], places[:, row], s=24, color=colour, linewidths=0, zorder=3)
            ax.vlines(table[arm].median(), row - 0.34, row + 0.34, colour, linewidth=2)
    name_rows(ax, study.arms)
    ax.set_xlabel(MEASURES[measure].title)
    ax.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    if MEASURES[measure].share:
        ax.xaxis.set_major_formatter(lambda value, _: f"{100 * value:.4g}%")
    return ax
