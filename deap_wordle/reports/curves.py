"""Plots of a run's course, with shards marked.

Each takes one run or several. Several give a line for each group of runs: their median, in a
band from the lowest to the highest. `x` is "generation", "evaluations", "games", "seconds" or
"cpu_seconds".
"""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from deap_wordle.reports.joining import Runs, gather_runs, group_runs
from deap_wordle.reports.loading import Run
from deap_wordle.reports.style import (
    AMBER,
    GREEN,
    GREY,
    add_band,
    add_legend,
    add_line,
    against,
    axes_or_current,
    label_axes,
    palette,
)

_Companions = Callable[[Run], Mapping[str, "pd.Series[Any]"]]


def plot_fitness(runs: Runs, *, x: str = "generation", ax: Axes | None = None) -> Axes:
    """The median fitness and, for a single run, the best."""

    def best(run: Run) -> Mapping[str, "pd.Series[Any]"]:
        return {"best": run.generations["fitness_max" if run.direction > 0 else "fitness_min"]}

    return _plot(runs, x, ax, "fitness_median", "fitness", "median", best)


def plot_win_rate(runs: Runs, *, x: str = "generation", ax: Axes | None = None) -> Axes:
    """The median win rate in each generation's games and, for a single run, the best."""

    def best(run: Run) -> Mapping[str, "pd.Series[Any]"]:
        return {"best": run.generations["win_rate_max"]}

    return _plot(runs, x, ax, "win_rate_median", "training games won", "median", best, share=True)


def plot_childless(runs: Runs, *, x: str = "generation", ax: Axes | None = None) -> Axes:
    """The share of the previous generation that left no child and did not survive."""
    return _plot(runs, x, ax, "childless_share", "childless parents", share=True)


def plot_diversity(runs: Runs, *, x: str = "generation", ax: Axes | None = None) -> Axes:
    """The root mean square distance between the weights of two genomes."""
    ax = _plot(runs, x, ax, "diversity", "distance between genomes")
    ax.set_ylim(bottom=0)
    return ax


def plot_exposure(runs: Runs, *, x: str = "generation", ax: Axes | None = None) -> Axes:
    """The mean words that individuals are tested on and, if one run's differ, the extremes."""

    def extremes(run: Run) -> Mapping[str, "pd.Series[Any]"]:
        exposure = run.scores.groupby("generation")["exposure"]
        most, fewest = exposure.max(), exposure.min()
        return {} if most.equals(fewest) else {"most": most, "fewest": fewest}

    ax = _plot(runs, x, ax, "exposure_mean", "words tested on", "mean", extremes)
    ax.set_ylim(bottom=0)
    return ax


def plot_tail_lengths(runs: Runs, *, x: str = "generation", ax: Axes | None = None) -> Axes:
    """The mean length of all tails and, for a single run, the median of each shard's new ones."""

    def new(run: Run) -> Mapping[str, "pd.Series[Any]"]:
        return {"a shard's new tails": run.generations["new_tail_length"]}

    ax = _plot(runs, x, ax, "tail_length", "tail length", "all tails", new)
    ax.set_ylim(0, ax.get_ylim()[1] * 1.1)
    return ax


def _plot(
    given: Runs,
    x: str,
    ax: Axes | None,
    column: str,
    ylabel: str,
    label: str = "",
    companions: _Companions | None = None,
    *,
    share: bool = False,
) -> Axes:
    ax, runs = axes_or_current(ax), gather_runs(given)
    entries: dict[str, Artist | None] = {}
    if len(runs) > 1:
        groups = group_runs(runs)
        for (name, members), colour in zip(groups.items(), palette(len(groups)), strict=True):
            seeds = [against(run, run.generations[column], x) for run in members]
            entries[name] = add_band(ax, seeds, colour)
    else:
        others = companions(runs[0]) if companions else {}
        for (name, values), colour in zip(others.items(), (AMBER, GREY), strict=False):
            entries[name] = add_line(ax, against(runs[0], values, x), colour, dots=values.hasnans)
        entries[label] = add_line(ax, against(runs[0], runs[0].generations[column], x), GREEN)
    label_axes(ax, runs, ylabel, x, share=share)
    add_legend(ax, entries)
    return ax
