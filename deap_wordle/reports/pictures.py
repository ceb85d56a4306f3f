"""Plots of a single run: its lineages, its grid and its champion."""

from collections.abc import Mapping
from itertools import pairwise
from math import ceil, isqrt

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.ticker import MaxNLocator, PercentFormatter

from deap_wordle.errors import InputError, check_choice, check_number
from deap_wordle.evolution.grid import grid_columns
from deap_wordle.policy.scorecard import Tally
from deap_wordle.reports.champion import Trial
from deap_wordle.reports.lineages import lineage_shares
from deap_wordle.reports.loading import Run
from deap_wordle.reports.style import AMBER, GREEN, axes_or_current, label_axes, palette

_SHADES = LinearSegmentedColormap.from_list("shades", ["#a5cd90", "#33858d", "#2c3172"])
_COLOURED_LINES = 8
_STEPS = 400  # more generations than this are too fine to see


def plot_lineages(run: Run, *, every: int | None = None, ax: Axes | None = None) -> Axes:
    """A Muller plot of `lineage_shares`. The largest lines have a colour, and the rest are grey."""
    ax, count = axes_or_current(ax), len(run.generations)
    shares = lineage_shares(run, every=every)
    bands, colours = [], []
    for _, era in shares.groupby(shares["generation"] // (every or max(count, 1))):
        generation, ancestor, share = (era[name].to_numpy() for name in shares.columns)
        lines, line = np.unique(ancestor, return_inverse=True)
        largest = np.argsort(-np.bincount(line, share), kind="stable")[:_COLOURED_LINES]
        # The largest lies in the middle, so that a takeover widens both ways.
        order = [*reversed(range(1, len(largest), 2)), *range(0, len(largest), 2)]
        band = np.full(len(lines), len(order))
        band[largest[order]] = range(len(order))
        first, end = generation[0], generation[-1] + 1
        heights = np.zeros((len(order) + 2, end - first))
        np.add.at(heights, (band[line] + 1, generation - first), share)
        steps = np.unique(np.linspace(first, end, _STEPS).round()).astype(int)
        edges = heights.cumsum(0)[:, steps.clip(max=end - 1) - first]
        for low, high in pairwise(edges):
            bands.append(np.column_stack([[*steps, *steps[::-1]], [*low, *high[::-1]]]))
        colours += [*np.take(palette(_COLOURED_LINES), order), "#d5d8dc"]
    # One collection, since `stackplot` would take longer than any other plot of the page.
    ax.add_collection(PolyCollection(bands, facecolors=colours, linewidths=0, alpha=0.9))
    label_axes(ax, [run], "share of the population", share=True)
    ax.set_ylim(0, 1)
    return ax


def plot_grid(
    run: Run, *, value: str = "fitness", generation: int | None = None, ax: Axes | None = None
) -> Axes:
    """Each cell's "fitness", "win_rate", "exposure" or "fitness_2" and so on.

    It shows the last generation by default. Islands lie side by side, in reading order.
    """
    check_choice("value", value, list(run.scores.columns[3:]))
    if (last := len(run.generations) - 1) < 0:
        raise InputError(f"{run.path} has not recorded a generation yet")
    generation = last if generation is None else generation
    check_number("generation", generation, 0, last, whole=True)
    values = run.scores[value][run.scores["generation"] == generation]
    island, row, column = run.individuals[["island", "row", "column"]][: len(values)].to_numpy().T
    if len(values) != run.population:  # a strategy's batch is laid out as one grid
        row, column = np.divmod(np.arange(len(values)), grid_columns(len(values)))
        island = np.zeros_like(row)
    islands = island.max() + 1
    across = ceil(islands / isqrt(islands))
    y = island // across * (row.max() + 2) + row
    x = island % across * (column.max() + 2) + column
    cells = np.full((y.max() + 1, x.max() + 1), np.nan)
    cells[y, x] = values
    cells[np.isinf(cells)] = np.nan
    ax = axes_or_current(ax)
    mesh = ax.pcolormesh(
        cells,
        cmap=_SHADES.reversed() if value == "fitness" and run.direction < 0 else _SHADES,
        edgecolors="white",
        linewidth=0.5 if max(cells.shape) < 40 else 0,
        rasterized=cells.size > 400,
    )
    ax.figure.colorbar(mesh, ax=ax, label=value.replace("_", " "), ticks=MaxNLocator(5))
    ax.set(xlabel=f"generation {generation}", xticks=[], yticks=[], aspect=1, frame_on=False)
    ax.set_anchor("C")
    ax.invert_yaxis()
    return ax


def plot_guesses(run: Run, *, ax: Axes | None = None) -> Axes:
    """The champion's games by their length, with its own opener and with a random one."""
    if run.champion is None:
        raise InputError(f"{run.path} has no champion yet")
    return plot_tallies(Trial.of(run.champion).tallies(), ax=ax)


def plot_tallies(tallies: Mapping[str, Tally], *, ax: Axes | None = None) -> Axes:
    """`plot_guesses`, for games that have been played already."""
    ax, width = axes_or_current(ax), 0.8 / len(tallies)
    for place, (opener, tally) in enumerate(tallies.items()):
        games = np.array(list(tally.distribution.values()))
        lefts = np.arange(len(games)) - 0.4 + place * width
        colour = (GREEN, AMBER)[place]
        ax.bar(lefts, games / games.sum(), width, align="edge", color=colour, label=opener)
    ax.set_xticks(range(len(games)), list(tally.distribution))
    ax.legend()
    ax.set(xlabel="guesses", ylabel="share of games")
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return ax
