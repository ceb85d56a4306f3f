"""Plots of a single run that are no curves: its lineages, grid, genes and champion."""

from collections.abc import Mapping, Sequence
from math import ceil, isqrt

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.ticker import MaxNLocator, PercentFormatter

from deap_wordle.errors import InputError, check_choice, check_number, suggestion
from deap_wordle.policy.scorecard import Tally
from deap_wordle.reports.champion import ChampionGames
from deap_wordle.reports.curves import plot_curve
from deap_wordle.reports.figures import axes_or_current, name_game, name_rows, palette
from deap_wordle.reports.loading import Run
from deap_wordle.reports.pedigree import lineage_shares

_SHADES = LinearSegmentedColormap.from_list("shades", ["#a5cd90", "#33858d", "#2c3172"])
# By rank. The largest line lies in the middle, so that a takeover widens both ways.
_BANDS = [7, 5, 3, 1, 0, 2, 4, 6, 8]
_STEPS = 400  # more generations than this are too fine to see


def plot_lineages(run: Run, *, every: int | None = None, ax: Axes | None = None) -> Axes:
    """A Muller plot of `lineage_shares`. The largest lines have a colour, and the rest are grey."""
    shares = lineage_shares(run, every=every)
    era = shares["generation"] // (every or np.inf)
    sizes = shares.groupby([era, "ancestor"])["share"].sum()
    ranks = sizes.groupby("generation").rank("first", ascending=False).clip(upper=len(_BANDS)) - 1
    shares["band"] = ranks.reindex(list(zip(era, shares["ancestor"], strict=True))).to_numpy()
    table = shares.pivot_table("share", "generation", "band", "sum").reindex(columns=_BANDS)
    table = table.iloc[:: len(table) // _STEPS + 1]
    ax = plot_curve({"": {run: shares["share"][:0]}}, "share of the population", share=True, ax=ax)
    colours = np.take([*palette(len(_BANDS) - 1), "#d5d8dc"], _BANDS)
    edges = [*table.index, len(run.generations)]
    heights = table.fillna(0).reindex(edges).ffill().T
    ax.stackplot(edges, heights, colors=colours, step="mid", linewidth=0, alpha=0.9)
    ax.set_ylim(0, 1)
    return ax


def plot_grid(
    run: Run, *, value: str = "fitness", generation: int | None = None, ax: Axes | None = None
) -> Axes:
    """Each cell's "fitness", "win_rate", "exposure" or "fitness_2" and so on.

    It shows the last generation by default. Islands lie side by side, in reading order. Where
    there is no grid, the selected individuals fill a square.
    """
    check_choice("value", value, list(run.scores.columns[3:]))
    last = len(run.generations) - 1
    if last < 0:
        raise InputError(f"{run.path} has not recorded a generation yet")
    generation = last if generation is None else generation
    check_number("generation", generation, 0, last, whole=True)
    values = run.scores[value][run.scores["selected"] & (run.scores["generation"] == generation)]
    y, x = np.divmod(np.arange(len(values)), isqrt(len(values) - 1) + 1)
    if run.search == "grid" and len(values) == run.population:
        island, row, column = run.individuals[["island", "row", "column"]][: len(y)].to_numpy().T
        islands = island.max() + 1
        down, across = np.divmod(island, ceil(islands / isqrt(islands)))
        y, x = down * (row.max() + 2) + row, across * (column.max() + 2) + column
    cells = np.full((y.max() + 1, x.max() + 1), np.nan)
    cells[y, x] = values
    ax = axes_or_current(ax)
    mesh = ax.pcolormesh(
        np.ma.masked_invalid(cells),
        cmap=_SHADES.reversed() if value == "fitness" and run.direction < 0 else _SHADES,
        edgecolors="white",
        linewidth=0.5 if cells.size < 1600 else 0,
        rasterized=cells.size > 400,
    )
    ax.figure.colorbar(mesh, ax=ax, label=value.replace("_", " "), ticks=MaxNLocator(5))
    ax.set(xlabel=f"generation {generation}", xticks=[], yticks=[], aspect=1, frame_on=False)
    ax.set_anchor("C")
    ax.invert_yaxis()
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
        check_number("genes", genes, 1, whole=True)
        furthest = (table.iloc[-1] - table.iloc[0]).abs().nlargest(genes).index
        names = [name for name in table.columns if name in furthest]
    ax, values = axes_or_current(ax), np.ma.masked_invalid(table[names].T)
    reach = np.abs(values).filled(0).max(initial=1e-9)
    times = table.index.to_numpy()
    edges = [times[0] - 0.5, *(times[1:] + times[:-1]) / 2, times[-1] + 0.5]
    rows = np.arange(len(names) + 1) - 0.5
    mesh = ax.pcolormesh(edges, rows, values, cmap="BrBG", vmin=-reach, vmax=reach, rasterized=True)
    ax.figure.colorbar(mesh, ax=ax, fraction=0.12, pad=0.03, aspect=30, ticks=MaxNLocator(5))
    name_rows(ax, names, fontsize="x-small")
    ax.set_xlabel("generation")
    ax.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    return name_game(ax, run.game)


def plot_guesses(run: Run, *, ax: Axes | None = None) -> Axes:
    """The champion's games by their length, with its own opener and with a random one."""
    if run.champion is None:
        raise InputError(f"{run.path} has no champion yet")
    return plot_tallies(ChampionGames(run.champion).tallies, run.game, ax=ax)


def plot_tallies(tallies: Mapping[str, Tally], game: str, *, ax: Axes | None = None) -> Axes:
    """`plot_guesses`, for games that have been played already."""
    ax = axes_or_current(ax)
    for (opener, tally), colour, width in zip(
        tallies.items(), palette(2), (-0.4, 0.4), strict=True
    ):
        games = np.array(list(tally.distribution.values()))
        lengths = list(tally.distribution)
        ax.bar(lengths, games / games.sum(), width, align="edge", color=colour, label=opener)
    ax.legend(ncols=2)
    ax.set(xlabel="guesses", ylabel="share of games")
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return name_game(ax, game)
