"""Plots as images that a page can hold."""

import warnings
from base64 import b64encode
from collections.abc import Callable
from io import BytesIO
from typing import Any, NamedTuple

import matplotlib.style
from matplotlib.figure import Figure

_INK = "#4a5159"
_WIDTH = 5  # inches, at 100 of the page's pixels each
_STYLE: dict[str, Any] = {
    "svg.fonttype": "none",  # the browser sets the text, which is quicker and smaller
    "svg.hashsalt": "deap-wordle",  # so that a run always gives the same page
    "font.size": 10.5,
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "text.color": _INK,
    "axes.labelcolor": _INK,
    "axes.edgecolor": "#c5c9ce",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.titley": 1.0,  # or each plot measures its axes to make room for a title
    "grid.color": "#eceef0",
    "xtick.color": _INK,
    "ytick.color": _INK,
    "xtick.bottom": False,
    "ytick.left": False,
    "lines.linewidth": 1.7,
    "lines.solid_capstyle": "round",
}


class Image(NamedTuple):
    """An SVG image as a URL, and its height at a width of 500."""

    url: str
    height: int


def draw(
    plot: Callable[..., Any],
    *args: Any,
    legend: bool = True,
    left: float = 0.155,
    height: float = 3.1,
    **options: Any,
) -> Image:
    """`plot(*args, **options)`, `height` inches tall, with a share of the width at its `left`.

    It leaves pyplot alone.
    """
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        # The browser draws the text, with fonts of its own.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = Figure(figsize=(_WIDTH, height))
        # Fixed places throughout, because to find them Matplotlib lays every label out again.
        figure.subplots_adjust(left=left, right=0.96, bottom=0.47 / height, top=1 - 0.4 / height)
        ax = plot(*args, ax=figure.subplots(), **options)
        ax.xaxis.set_label_coords(0.5, -0.27 / (height - 0.87))
        ax.yaxis.set_label_coords(-0.135, 0.5)
        if (key := ax.get_legend()) and legend:
            labels = [text.get_text() for text in key.get_texts()]
            place = {"loc": "lower right", "bbox_to_anchor": (1, 1), "borderaxespad": 0}
            style = {"frameon": False, "borderpad": 0.1, "labelspacing": 0.1}
            style |= {"ncols": 3 - (len(labels) > 3), "handlelength": 1.2, "columnspacing": 1}
            ax.legend(key.legend_handles, labels, **place, **style)
        elif key:
            key.remove()
        image = BytesIO()
        figure.savefig(image, format="svg", dpi=120, metadata={"Date": None, "Creator": None})
    url = "data:image/svg+xml;base64," + b64encode(image.getvalue()).decode()
    return Image(url, round(100 * height))
