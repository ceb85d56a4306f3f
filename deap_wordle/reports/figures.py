"""What all plots share, and a plot as an image that a page can hold."""

import warnings
from base64 import b64encode
from collections.abc import Mapping
from io import BytesIO
from typing import Any, NamedTuple

import matplotlib.style
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from deap_wordle.typing import Function, Values

GREY = "#8a9099"
_COLOURS = ["#2f7d4f", "#d0901a", "#3b6fb6", "#b8483e", "#7d5ba6", "#2a9fa8", "#c96fa5", "#6b5b45"]
_WIDTH = 5  # inches, at 100 of the page's pixels each
_STYLE: Values = {
    "svg.fonttype": "none",  # the browser sets the text, which is quicker and smaller
    "svg.hashsalt": "deap-wordle",  # so that a run always gives the same page
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "axes.edgecolor": "#c5c9ce",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.titley": 1.0,  # or each plot measures its axes to make room for a title
    "axes.titlepad": 32,  # points, which leave room for the legend
    "axes.titleweight": "bold",
    "grid.color": "#eceef0",
    "xtick.bottom": False,
    "ytick.left": False,
    "legend.loc": "lower right",
    "legend.frameon": False,
    "legend.borderaxespad": 0,
    "legend.labelspacing": 0.1,
    "legend.handlelength": 1.2,
    "legend.columnspacing": 1,
}


class Image(NamedTuple):
    """An SVG image as a URL, and its height at a width of 500."""

    url: str
    height: int


def palette(count: int) -> list[str]:
    """`count` different colours."""
    if count <= len(_COLOURS):
        return _COLOURS[:count]
    return list(map(to_hex, matplotlib.colormaps["turbo"](np.linspace(0.03, 0.97, count))))


def axes_or_current(ax: Axes | None) -> Axes:
    """The axes given, or else pyplot's current ones."""
    if ax is not None:
        return ax
    import matplotlib.pyplot as plt  # slow to load, and a page has no use for it

    return plt.gca()


def name_game(ax: Axes, game: str) -> Axes:
    """Say which game a plot is of."""
    ax.set_title(game, loc="left", fontsize="medium", parse_math=False)
    return ax


def add_legend(ax: Axes, lines: Mapping[str, Artist]) -> None:
    """A legend of the lines with labels. Those stay as they are, though they hold `$` or `_`."""
    entries = {label: line for label, line in lines.items() if label}
    if entries:
        legend = ax.legend(list(entries.values()), ["entry"] * len(entries), ncols=2)
        for text, label in zip(legend.get_texts(), entries, strict=True):
            text.set(text=label, parse_math=False)


def draw(
    plot: Function,
    *args: Any,
    legend: bool = True,
    left: float = 0.155,
    height: float = 3.3,
    **options: Any,
) -> Image:
    """`plot(*args, **options)`, `height` inches tall, with a share of the width at its `left`.

    It leaves pyplot alone.
    """
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        # The browser draws the text, with fonts of its own.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = Figure(figsize=(_WIDTH, height))
        # Fixed margins, because to find them Matplotlib lays every label out again.
        figure.subplots_adjust(left=left, right=0.96, bottom=0.5 / height, top=1 - 0.6 / height)
        key = plot(*args, ax=figure.subplots(), **options).get_legend()
        if key:
            key.set(bbox_to_anchor=(1, 1), visible=legend)
        image = BytesIO()
        figure.savefig(image, format="svg", metadata={"Date": None, "Creator": None})
    url = "data:image/svg+xml;base64," + b64encode(image.getvalue()).decode()
    return Image(url, round(100 * height))
