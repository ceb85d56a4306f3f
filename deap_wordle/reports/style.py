"""What the plots share: colours, axes and legends."""

from collections.abc import Iterable, Mapping

import matplotlib.pyplot as plt
import seaborn as sns
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from deap_wordle.reports.loading import Run
from deap_wordle.reports.shards import shard_rows

GREEN, AMBER, GREY = "#2f7d4f", "#d0901a", "#8a9099"
_COLOURS = (GREEN, AMBER, "#3b6fb6", "#b8483e", "#7d5ba6", "#2a9fa8", "#c96fa5", "#6b5b45")


def palette(count: int) -> list[str]:
    """`count` different colours."""
    if count <= len(_COLOURS):
        return list(_COLOURS[:count])
    return list(sns.color_palette("husl", count).as_hex())


def axes_or_current(ax: Axes | None) -> Axes:
    """The axes given, or else pyplot's current ones, as in seaborn."""
    return plt.gca() if ax is None else ax


def label_generations(ax: Axes, runs: Iterable[Run], ylabel: str, *, share: bool = False) -> None:
    """Label axes that run by generation, and mark the generations that bring any run a shard."""
    runs = list(runs)
    shards = sorted({at for run in runs for at in shard_rows(run)["generation"]})
    across = ax.get_xaxis_transform()
    ax.vlines(shards, 0, 1, GREY, ":", transform=across, linewidth=0.9, gid="shards")
    last = max(len(run.generations) - 1 for run in runs)
    ax.set(xlabel="generation", ylabel=ylabel, xlim=(0, max(last, 1)))
    ax.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    if share:
        ax.set_ylim(-0.02, 1.02)
        ax.yaxis.set_major_formatter(PercentFormatter(1))


def add_legend(ax: Axes, entries: Mapping[str, Artist]) -> None:
    """A legend whose labels stay as they are, though they hold `$` or begin with `_`."""
    legend = ax.legend(list(entries.values()), ["entry"] * len(entries))
    for text, label in zip(legend.get_texts(), entries, strict=True):
        text.set(text=label, parse_math=False)
