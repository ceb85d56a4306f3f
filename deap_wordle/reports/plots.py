"""Plots of runs: curves of their course, and one run's lineages, grid, genes and champion.

A curve takes one run or several. Several give a line for each group of runs: their median, in a
band from the lowest to the highest. `x` is "generation", "evaluations", "games", "seconds" or
"cpu_seconds".
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import CenteredNorm, LinearSegmentedColormap
from matplotlib.ticker import EngFormatter, MaxNLocator, PercentFormatter

from deap_wordle.errors import InputError, check_choice, check_number, suggestion
from deap_wordle.evolution.grid import grid_columns
from deap_wordle.policy.scorecard import STARTS
from deap_wordle.reports.champion import champion_games
from deap_wordle.reports.figures import GREY, add_legend, axes_or_current, name_game, palette
from deap_wordle.reports.joining import Runs, gather_runs, group_runs
from deap_wordle.reports.loading import Run
from deap_wordle.reports.statistics import HABITS, lineage_shares, shard_rows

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
    ax = axes_or_current(ax)
    drawn = {}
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


_SHADES = LinearSegmentedColormap.from_list("shades", ["#a5cd90", "#33858d", "#2c3172"])
_COLOURED = 8  # lines
_STEPS = 400  # more generations than this are too fine to see


def plot_lineages(run: Run, *, every: int | None = None, ax: Axes | None = None) -> Axes:
    """A Muller plot of `lineage_shares`. The largest lines have a colour, and the rest are grey."""
    shares = lineage_shares(run, every=every)
    shares["era"] = shares["generation"] // (every or np.inf)
    # Larger lines come first, and of equals the one with the lower id.
    sizes = shares.groupby(["era", "ancestor"])["share"].sum().rename("band")
    ranks = sizes.groupby("era").rank("first", ascending=False).clip(upper=_COLOURED + 1)
    bands = shares.join(ranks, on=["era", "ancestor"])
    table = bands.pivot_table("share", "generation", "band", "sum", fill_value=0)
    table = table.iloc[:: len(table) // _STEPS + 1]
    ax = plot_curve({"": {run: pd.Series()}}, "share of the population", share=True, ax=ax)
    ax.stackplot(table.index, table.T, colors=[*palette(_COLOURED), "#d5d8dc"], step="mid")
    return ax


def plot_grid(
    run: Run, *, value: str = "fitness", generation: int | None = None, ax: Axes | None = None
) -> Axes:
    """Each cell's "fitness", "win_rate", "exposure" or "fitness_2" and so on.

    It shows the last generation by default. Islands lie side by side. Where
    there is no grid, the selected individuals fill a square.
    """
    check_choice("value", value, list(run.scores.columns[3:]))
    last = len(run.generations) - 1
    generation = last if generation is None else generation
    check_number("generation", generation, 0, last)
    values = run.scores.query(f"selected and generation == {generation}")[value]
    y, x = np.divmod(np.arange(len(values)), grid_columns(len(values)))
    if run.search == "grid" and len(values) == run.population:
        island, y, column = run.individuals[["island", "row", "column"]][: len(y)].to_numpy().T
        x = island * (column.max() + 2) + column
    cells = np.full((y.max() + 1, x.max() + 1), np.nan)
    cells[y, x] = values
    ax = axes_or_current(ax)
    mesh = ax.imshow(cells, cmap=_SHADES, interpolation="none")
    ax.figure.colorbar(mesh, label=value.replace("_", " "))
    ax.set(xlabel=f"generation {generation}", xticks=[], yticks=[], frame_on=False)
    return name_game(ax, run.game)


def plot_genes(run: Run, genes: int | Sequence[str] = 16, *, ax: Axes | None = None) -> Axes:
    """A row of colours for each gene, over time. A number picks the genes that moved furthest."""
    table = run.genes.set_index("generation").select_dtypes("number")
    if table.empty:
        raise InputError(f"{run.path} has recorded no genes that are numbers")
    if isinstance(genes, Sequence):
        names = [genes] if isinstance(genes, str) else list(genes)
        for name in names:
            if name not in table:
                raise InputError(f"there is no gene {name!r}; {suggestion(name, table.columns)}")
    else:
        check_number("genes", genes, 1)
        names = list((table.iloc[-1] - table.iloc[0]).abs().nlargest(genes).index)
    # An empty row below the last gives the rows a height, even if there is one.
    ax = axes_or_current(ax)
    rows = range(len(names) + 1)
    values = table[names].T.reindex([*names, None])
    mesh = ax.pcolormesh(
        table.index, rows, values, cmap="BrBG", norm=CenteredNorm(), rasterized=True
    )
    ax.figure.colorbar(mesh)
    ax.set_yticks(rows[:-1], names, parse_math=False, fontsize="x-small")
    ax.set(xlabel="generation", ylim=(len(names) - 0.5, -0.5))
    return name_game(ax, run.game)


def plot_guesses(run: Run, *, ax: Axes | None = None) -> Axes:
    """The champion's games by their length, with its own opener and with a random one."""
    played = champion_games(run)
    ax = axes_or_current(ax)
    if played is None:
        raise InputError(f"{run.path} has no champion, or it needs your network or marking to play")
    for opener, colour, width in zip(STARTS, palette(2), (-0.4, 0.4), strict=False):
        games = pd.Series(played.card.tallies[opener].distribution)
        label = opener.replace("_", " ")
        ax.bar(games.index, games / games.sum(), width, align="edge", color=colour, label=label)
    ax.legend(ncols=2)
    ax.set(xlabel="guesses", ylabel="share of games")
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return name_game(ax, run.game)
