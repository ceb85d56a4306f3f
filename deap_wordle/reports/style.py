"""What the plots share: colours, lines, axes and legends."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.ticker import EngFormatter, MaxNLocator, PercentFormatter

from deap_wordle.errors import InputError, check_choice
from deap_wordle.reports.fonts import as_text
from deap_wordle.reports.loading import Run
from deap_wordle.reports.shards import shard_rows

GREEN, AMBER, GREY = "#2f7d4f", "#d0901a", "#8a9099"
_COLOURS = (GREEN, AMBER, "#3b6fb6", "#b8483e", "#7d5ba6", "#2a9fa8", "#c96fa5", "#6b5b45")
LONGEST_NAME = 28  # characters beside an axis
#: What a curve can be drawn against: the columns of `Run.effort`, and their titles.
X_AXES = {
    "generation": "generation",
    "evaluations": "individuals scored",
    "games": "games played",
    "seconds": "seconds",
    "cpu_seconds": "processor seconds",
}


def palette(count: int) -> list[str]:
    """`count` different colours."""
    if count <= len(_COLOURS):
        return list(_COLOURS[:count])
    return [to_hex(colour) for colour in colormaps["turbo"](np.linspace(0.03, 0.97, count))]


def axes_or_current(ax: Axes | None) -> Axes:
    """The axes given, or else pyplot's current ones."""
    if ax is not None:
        return ax
    import matplotlib.pyplot as plt  # slow to load, and a page has no use for it

    return plt.gca()


def add_line(
    ax: Axes, values: "pd.Series[Any]", colour: str, *, dots: bool = False
) -> Artist | None:
    """A line of values against their index, unless there are none."""
    if (values := values.dropna()).empty:
        return None
    style: dict[str, Any] = {}
    if dots or len(values) == 1:
        style = {"marker": "o", "linestyle": "", "clip_on": False, "zorder": 3}
    return ax.plot(values.index.to_numpy(float), values.to_numpy(float), color=colour, **style)[0]


def add_band(ax: Axes, seeds: Iterable["pd.Series[Any]"], colour: str) -> Artist | None:
    """The median of several series, in a band from the lowest to the highest."""
    if not (series := [one for one in (seed.dropna() for seed in seeds) if len(one)]):
        return None
    # Seeds may be measured at different places, so each is read off its own line.
    places = np.unique(np.concatenate([one.index.to_numpy(float) for one in series]))
    if len(series) == 1 or len(places) == 1:
        return add_line(ax, pd.concat(series, axis=1).median(axis=1), colour)
    import seaborn as sns  # it loads SciPy, which one run's page has no use for

    values = [
        np.interp(places, one.index.to_numpy(float), one.to_numpy(float), np.nan, np.nan)
        for one in series
    ]
    x, y = np.tile(places, len(series)), np.concatenate(values)
    sns.lineplot(x=x, y=y, estimator="median", errorbar=("pi", 100), color=colour, ax=ax)
    return ax.lines[-1]


def name_rows(ax: Axes, names: Sequence[str], **style: Any) -> None:
    """Label the rows 0, 1 and so on, from the top down. The names stay text."""
    half = LONGEST_NAME // 2
    short = [n if len(n) <= LONGEST_NAME else f"{n[: half - 1]}\u2026{n[-half:]}" for n in names]
    ax.set_yticks(range(len(names)), short, **as_text(*short), **style)
    ax.set_ylim(len(names) - 0.5, -0.5)
    ax.grid(False, axis="y")


def against(run: Run, values: "pd.Series[Any]", x: str) -> "pd.Series[Any]":
    """Values by generation, as values by one of `X_AXES`."""
    check_choice("x", x, X_AXES)
    if (places := run.effort[x]).hasnans:
        raise InputError(f"{run.path} has not recorded its {x}: draw it against something else")
    return values.set_axis(places.loc[values.index].to_numpy())


def label_axes(
    ax: Axes, runs: Sequence[Run], ylabel: str, x: str = "generation", *, share: bool = False
) -> None:
    """Label the axes of curves, and mark each place at which any run takes a shard."""
    shards = {at for run in runs for at in against(run, shard_rows(run)["vocabulary"], x).index}
    across = ax.get_xaxis_transform()
    ax.vlines(sorted(shards), 0, 1, GREY, ":", transform=across, linewidth=0.9, gid="shards")
    last = max(run.effort[x].to_numpy().max(initial=0) for run in runs)
    ax.set(xlabel=X_AXES[x], ylabel=ylabel, xlim=(0, last or 1))
    ax.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    if x in ("evaluations", "games"):
        ax.xaxis.set_major_formatter(EngFormatter(sep=""))
    if share:
        ax.set_ylim(-0.02, 1.02)
        ax.yaxis.set_major_formatter(PercentFormatter(1))


def add_legend(ax: Axes, lines: Mapping[str, Artist | None]) -> None:
    """A legend of the lines drawn. Labels stay as they are, though they hold `$` or begin `_`."""
    if entries := {name: line for name, line in lines.items() if name and line}:
        legend = ax.legend(list(entries.values()), ["entry"] * len(entries))
        for text, label in zip(legend.get_texts(), entries, strict=True):
            text.set(text=label, **as_text(label))
