"""Curves of a run's course, with shards marked.

Each takes one run or several. Several give a line for each group of runs: their median, in a
band from the lowest to the highest. `x` is "generation", "evaluations", "games", "seconds" or
"cpu_seconds".
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter, MaxNLocator, PercentFormatter

from deap_wordle.errors import InputError, check_choice
from deap_wordle.reports.figures import GREY, add_legend, axes_or_current, name_game, palette
from deap_wordle.reports.joining import Runs, gather_runs, group_runs
from deap_wordle.reports.learning import HABITS, shard_rows
from deap_wordle.reports.loading import Run

#: What a curve can be drawn against: the columns of `Run.effort`, and their titles.
X_AXES = {
    "generation": "generation",
    "evaluations": "individuals scored",
    "games": "games played",
    "seconds": "seconds",
    "cpu_seconds": "processor seconds",
}
_HABITS = {habit: habit.replace("_", " ") for habit in HABITS}
#: The columns of `Run.tests` that a curve can show, and their titles.
TESTED = {
    "win_rate": "test games won",
    "random_opener_win_rate": "test games won",
    "mean_guesses": "guesses per win",
    "probes": "guesses that were probes",
} | _HABITS


def curve_of(run: Run, column: str) -> "pd.Series[Any]":
    """A column of a run's `tests` or `generations`, by generation."""
    if column == "fitness_best":
        column = "fitness_max" if run.direction > 0 else "fitness_min"
    check_choice("column", column, [*TESTED, *run.generations])
    table = run.tests if column in TESTED else run.generations
    return table.set_index("generation", drop=False)[column]


def plot_curve(
    lines: Mapping[str, Mapping[Run, "pd.Series[Any]"]],
    ylabel: str,
    *,
    x: str = "generation",
    share: bool = False,
    shards: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """A line for each label, from each of its runs' values by generation.

    With `share`, the values are from 0 to 1. With `shards`, a dotted line marks each run's.
    """
    check_choice("x", x, X_AXES)
    ax, drawn = axes_or_current(ax), {}
    for (label, seeds), colour in zip(lines.items(), palette(len(lines)), strict=True):
        series = [_against(run, values, x) for run, values in seeds.items()]
        if any(map(len, series)):
            drawn[label] = _add_line(ax, list(filter(len, series)), colour)
    runs = dict.fromkeys(run for seeds in lines.values() for run in seeds)
    if shards:
        marks = {at for run in runs for at in run.effort[x][shard_rows(run).index]}
        across = ax.get_xaxis_transform()
        ax.vlines(sorted(marks), 0, 1, GREY, ":", transform=across, linewidth=0.9, gid="shards")
    last = max((run.effort[x].to_numpy().max(initial=0) for run in runs), default=0)
    ax.set(xlabel=X_AXES[x], xlim=(0, last or 1))
    ax.set_ylabel(ylabel, parse_math=False)
    ax.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    if x in ("evaluations", "games"):
        ax.xaxis.set_major_formatter(EngFormatter(sep=""))
    if share:
        ax.set_ylim(-0.02, 1.02)
        ax.yaxis.set_major_formatter(PercentFormatter(1))
    add_legend(ax, drawn)
    return name_game(ax, ", ".join(dict.fromkeys(run.game for run in runs)))


def _against(run: Run, values: "pd.Series[Any]", x: str) -> "pd.Series[Any]":
    """The finite values by generation, as values by `x`."""
    places = run.effort[x]
    if places.hasnans:
        raise InputError(f"{run.path} has not recorded its {x}: draw it against something else")
    values = values.astype(float)
    values = values[np.isfinite(values)]
    return values.set_axis(places[values.index])


def _add_line(ax: Axes, seeds: Sequence["pd.Series[Any]"], colour: str) -> Artist:
    """One series as a line, several as their median in a band, and single values as dots."""
    joined = pd.concat(seeds)
    if len(joined) == len(seeds):
        ax.plot(joined, "o", color=colour, clip_on=False, zorder=3)
    elif len(seeds) == 1:
        ax.plot(joined, color=colour)
    else:
        import seaborn as sns  # it loads SciPy, which one run's page has no use for

        # Each seed is read off its own line. One that has ended keeps its last value, or the
        # median would jump to those that are left.
        places = np.unique(joined.index)
        values = np.concatenate([np.interp(places, one.index, one) for one in seeds])
        x = np.tile(places, len(seeds))
        sns.lineplot(x=x, y=values, estimator="median", errorbar=("pi", 100), color=colour, ax=ax)
    return ax.lines[-1]


def _plot(runs: Runs, ylabel: str, columns: Mapping[str, str], **options: Any) -> Axes:
    """One run's `columns`, each with its label; or the first of them for each group of runs."""
    runs = gather_runs(runs)
    chosen = {label: (column, runs) for column, label in columns.items()}
    if len(runs) > 1:
        chosen = {label: (next(iter(columns)), one) for label, one in group_runs(runs).items()}
    lines = {
        label: {run: curve_of(run, column) for run in members}
        for label, (column, members) in chosen.items()
    }
    return plot_curve(lines, ylabel, **options)


def plot_learning(
    runs: Runs, column: str | None = None, *, x: str = "generation", ax: Axes | None = None
) -> Axes:
    """A column of the fixed test, by default the wins.

    For a single run, the default is its wins with each opener, and its probes.
    """
    columns = {
        "win_rate": "own opener",
        "random_opener_win_rate": "random opener",
        "probes": "probes",
    }
    if column is not None:
        check_choice("column", column, TESTED)
        columns = {column: ""}
    share = column != "mean_guesses"
    return _plot(runs, TESTED[column or "win_rate"], columns, x=x, share=share, ax=ax)


def plot_habits(run: Run, *, x: str = "generation", ax: Axes | None = None) -> Axes:
    """How often the fittest keeps greens, avoids greys, reuses yellows and moves them."""
    return _plot(run, "share of its chances", _HABITS, x=x, share=True, ax=ax)


def plot_fitness(runs: Runs, *, x: str = "generation", ax: Axes | None = None) -> Axes:
    """The median fitness and, for a single run, the best."""
    return _plot(runs, "fitness", {"fitness_median": "median", "fitness_best": "best"}, x=x, ax=ax)


def plot_win_rate(runs: Runs, *, x: str = "generation", ax: Axes | None = None) -> Axes:
    """The median win rate in each generation's games and, for a single run, the best."""
    columns = {"win_rate_median": "median", "win_rate_max": "best"}
    return _plot(runs, "training games won", columns, x=x, share=True, ax=ax)


def plot_childless(runs: Runs, *, x: str = "generation", ax: Axes | None = None) -> Axes:
    """The share of the previous generation that left no child and did not survive."""
    return _plot(runs, "childless parents", {"childless_share": ""}, x=x, share=True, ax=ax)


def plot_diversity(runs: Runs, *, x: str = "generation", ax: Axes | None = None) -> Axes:
    """The root mean square distance between the weights of two genomes."""
    return _from_zero(_plot(runs, "distance between genomes", {"diversity": ""}, x=x, ax=ax))


def plot_exposure(runs: Runs, *, x: str = "generation", ax: Axes | None = None) -> Axes:
    """The mean number of words that individuals are tested on."""
    return _from_zero(_plot(runs, "words tested on", {"exposure_mean": ""}, x=x, ax=ax))


def plot_tail_lengths(runs: Runs, *, x: str = "generation", ax: Axes | None = None) -> Axes:
    """The mean length of all tails and, for a single run, the median of each shard's new ones."""
    columns = {"tail_length": "all tails", "new_tail_length": "each shard's new tails"}
    return _from_zero(_plot(runs, "tail length", columns, x=x, ax=ax))


def _from_zero(ax: Axes) -> Axes:
    ax.set_ylim(0, ax.get_ylim()[1] * 1.05)
    return ax
