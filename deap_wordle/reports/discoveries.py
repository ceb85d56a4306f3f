"""Plots of what a run found out: its fixed test, its habits and its genes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from deap_wordle.errors import InputError, check_choice, check_number, suggestion
from deap_wordle.reports.joining import Runs, gather_runs, group_runs
from deap_wordle.reports.loading import Run
from deap_wordle.reports.style import (
    add_band,
    add_legend,
    add_line,
    against,
    axes_or_current,
    label_axes,
    name_rows,
    palette,
)

HABITS = {
    "keeps_greens": "keeps greens",
    "avoids_greys": "avoids greys",
    "reuses_yellows": "reuses yellows",
    "moves_yellows": "moves yellows",
}
HABIT_LEVEL = 0.9
#: The columns of `Run.tests` that a curve can show, and their titles.
TESTED = {
    "win_rate": "test games won",
    "random_opener_win_rate": "test games won",
    "mean_guesses": "guesses per win",
    "probes": "guesses that were probes",
    **HABITS,
}
_LEARNING = {"win_rate": "own opener", "random_opener_win_rate": "random opener"}


def plot_learning(
    runs: Runs, column: str | None = None, *, x: str = "generation", ax: Axes | None = None
) -> Axes:
    """A column of the fixed test, by default the wins, against an `x` as in `plot_fitness`.

    For a single run, the default is its wins with each opener, and its probes.
    """
    ax, runs = axes_or_current(ax), gather_runs(runs)
    if len(runs) == 1 and column is None:
        if "probes" not in runs[0].tests or runs[0].tests["probes"].isna().all():
            return _plot_tests(runs[0], _LEARNING, "test games won", x, ax)
        columns = _LEARNING | {"probes": "probes"}
        return _plot_tests(runs[0], columns, "games won; probes", x, ax)
    check_choice("column", column := column or "win_rate", TESTED)
    groups = group_runs(runs)
    lines = {
        name: add_band(ax, [_tested(run, column, x) for run in seeds], colour)
        for (name, seeds), colour in zip(groups.items(), palette(len(groups)), strict=True)
    }
    label_axes(ax, runs, TESTED[column], x, share=column != "mean_guesses")
    add_legend(ax, lines)
    return ax


def plot_habits(run: Run, *, x: str = "generation", ax: Axes | None = None) -> Axes:
    """How often the fittest keeps greens, avoids greys, reuses yellows and moves them."""
    return _plot_tests(run, HABITS, "share of its chances", x, axes_or_current(ax))


def _plot_tests(run: Run, columns: dict[str, str], ylabel: str, x: str, ax: Axes) -> Axes:
    lines = {
        name: add_line(ax, _tested(run, column, x), colour)
        for (column, name), colour in zip(columns.items(), palette(len(columns)), strict=True)
    }
    label_axes(ax, [run], ylabel, x, share=True)
    add_legend(ax, lines)
    return ax


def _tested(run: Run, column: str, x: str) -> "pd.Series[Any]":
    return against(run, run.tests.set_index("generation")[column], x)


def habit_onsets(run: Run, level: float = HABIT_LEVEL) -> pd.DataFrame:
    """For each `habit`: its `first` and `last` share, and the `generation` since which it has held.

    That is the test from which on its share is at least `level`, or NA if it ends below.
    """
    rows = []
    for habit in HABITS:
        if len(shares := run.tests.set_index("generation")[habit].dropna()):
            held = shares.index[(shares >= level)[::-1].cummin()[::-1]]
            rows.append((habit, shares.iloc[0], shares.iloc[-1], held[0] if len(held) else None))
    table = pd.DataFrame(rows, columns=["habit", "first", "last", "generation"])
    return table.astype({"generation": "Int64"})


def plot_genes(run: Run, genes: int | Sequence[str] = 16, *, ax: Axes | None = None) -> Axes:
    """A row of colours for each gene, over time. A number picks the genes that moved furthest."""
    if run.genes.empty:
        raise InputError(f"{run.path} has recorded no genes")
    table = run.genes.set_index("generation")
    if isinstance(genes, Sequence):
        names = [genes] if isinstance(genes, str) else list(genes)
        for name in names:
            if name not in table:
                raise InputError(f"there is no gene {name!r}; {suggestion(name, table.columns)}")
    else:
        check_number("genes", genes, 1, whole=True)
        furthest = (table.iloc[-1] - table.iloc[0]).abs().nlargest(genes).index
        names = [name for name in table.columns if name in furthest]
    ax, values = axes_or_current(ax), table[names].to_numpy(float).T
    reach = float(np.abs(values[np.isfinite(values)]).max(initial=1e-9))
    times = table.index.to_numpy(float)
    edges = [times[0] - 0.5, *(times[1:] + times[:-1]) / 2, times[-1] + 0.5]
    rows = np.arange(len(names) + 1) - 0.5
    mesh = ax.pcolormesh(edges, rows, values, cmap="BrBG", vmin=-reach, vmax=reach, rasterized=True)
    ax.figure.colorbar(mesh, ax=ax, fraction=0.12, pad=0.03, aspect=30, ticks=MaxNLocator(5))
    name_rows(ax, names, fontsize="x-small")
    ax.set_xlabel("generation")
    ax.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    return ax
