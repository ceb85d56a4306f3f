"""Plots of a single run that are no curves: its lineages, grid, genes and champion."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import CenteredNorm, LinearSegmentedColormap
from matplotlib.ticker import PercentFormatter

from deap_wordle.errors import InputError, check_choice, check_number, suggestion
from deap_wordle.evolution.grid import grid_columns
from deap_wordle.reports.champion import champion_games
from deap_wordle.reports.curves import plot_curve
from deap_wordle.reports.figures import axes_or_current, name_game, palette
from deap_wordle.reports.loading import Run
from deap_wordle.reports.pedigree import lineage_shares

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
    check_number("generation", generation, 0, last, whole=True)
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
        check_number("genes", genes, 1, whole=True)
        names = list((table.iloc[-1] - table.iloc[0]).abs().nlargest(genes).index)
    # An empty row below the last gives the rows a height, even if there is one.
    ax, rows = axes_or_current(ax), range(len(names) + 1)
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
    played, ax = champion_games(run), axes_or_current(ax)
    if played is None:
        raise InputError(f"{run.path} has no champion, or it needs your network or marking to play")
    for (opener, tally), colour, width in zip(
        played.tallies.items(), palette(2), (-0.4, 0.4), strict=True
    ):
        games = np.array(list(tally.distribution.values()))
        lengths = list(tally.distribution)
        ax.bar(lengths, games / games.sum(), width, align="edge", color=colour, label=opener)
    ax.legend(ncols=2)
    ax.set(xlabel="guesses", ylabel="share of games")
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return name_game(ax, run.game)
