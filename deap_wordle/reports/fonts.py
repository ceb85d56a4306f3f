"""Fonts for users' labels, which may be in any script."""

from functools import cache
from typing import Any

from matplotlib import rcParams
from matplotlib.font_manager import FontProperties, findfont, fontManager
from matplotlib.ft2font import FT2Font


def as_text(*labels: str) -> dict[str, Any]:
    """Properties with which Matplotlib draws these labels as they are, `$` and all."""
    default = findfont(FontProperties())
    rare = sorted({c for label in labels for c in label if not c.isascii()})
    more = dict.fromkeys(_font_with(c) for c in rare if not _has(default, c))
    fallbacks = sorted(filter(None, more), key=_draws_boxes)
    return {"parse_math": False, "fontfamily": [*rcParams["font.family"], *fallbacks]}


@cache
def _font_with(character: str) -> str | None:
    regular = [font for font in fontManager.ttflist if (font.style, font.weight) == ("normal", 400)]
    regular.sort(key=lambda font: (_draws_boxes(font.name), font.name))
    return next((font.name for font in regular if _has(font.fname, character)), None)


def _draws_boxes(name: str) -> bool:
    """Matplotlib's last resort has a box for every character, which names its script."""
    return name.startswith("Last Resort")


def _has(path: str, character: str) -> bool:
    return FT2Font(path).get_char_index(ord(character)) != 0
