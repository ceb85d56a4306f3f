"""Plots as images that a page can hold."""

from base64 import b64encode
from collections.abc import Callable
from io import BytesIO
from typing import Any

import matplotlib.style
import seaborn as sns
from matplotlib.figure import Figure

_INK = "#4a5159"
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
    "axes.grid.axis": "y",
    "grid.color": "#eceef0",
    "xtick.color": _INK,
    "ytick.color": _INK,
    "lines.linewidth": 1.7,
}


def draw(plot: Callable[..., Any], *args: Any, legend: bool = True, **options: Any) -> str:
    """`plot(*args, **options)` as the URL of an SVG image. It leaves pyplot alone."""
    with matplotlib.style.context(["default", dict(sns.axes_style("whitegrid")), _STYLE]):
        figure = Figure(figsize=(5, 3.1))
        # Fixed margins, because a layout engine draws everything twice.
        figure.subplots_adjust(left=0.155, right=0.96, bottom=0.15, top=0.89)
        ax = plot(*args, ax=figure.subplots(), **options)
        if (key := ax.get_legend()) and legend:
            labels = [text.get_text() for text in key.get_texts()]
            place = {"loc": "lower right", "bbox_to_anchor": (1, 1), "borderaxespad": 0}
            ax.legend(key.legend_handles, labels, ncols=3, frameon=False, **place)
        elif key:
            key.remove()
        image = BytesIO()
        figure.savefig(image, format="svg", dpi=120, metadata={"Date": None, "Creator": None})
    return "data:image/svg+xml;base64," + b64encode(image.getvalue()).decode()
