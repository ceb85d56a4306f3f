"""The attention network's weights. Their number does not depend on the rules."""

from itertools import accumulate, pairwise, product, starmap
from math import prod

from deap_wordle.typing import Floats

_COLOURS = "green", "yellow", "grey"
_HEADS = "letter", "tile"
_UNITS = "unit0", "unit1"
_ROW_UNITS = "unit0", "unit1", "unit2", "unit3"
#: What the row layer counts for a row and a word. Of each colour: the row's tiles, those whose
#: letter the word has in that place, and those whose letter it has at all. Then come two totals.
_COUNTS = (
    *map("_".join, product(_COLOURS, ("tiles", "placed", "present"))),
    "all_placed",
    "all_present",
)
#: What the second pass reads of each embedding value, and of the value for its letter.
MOMENTS = "mean", "variance", "deviation", "letter_mean", "letter_variance"
#: What it reads of the attention as a whole, and of the game.
CONTEXT = "bias", "breadth", "focus", "urgency"

#: The names along each axis of each layer. Files of format 3 end after `overlap`: with zeros for
#: the later layers, they play as they did.
AXES = {
    "tile": (_COLOURS,),
    "letter": ((*_COLOURS, "order"),),
    "hidden": (_HEADS, _UNITS, MOMENTS),
    "output": (_HEADS, (*MOMENTS, *_UNITS)),
    "trust": (CONTEXT,),
    "overlap": (("letters", "mixed", "tiles"), CONTEXT[:2]),
    "row": (_ROW_UNITS, _COUNTS),
    "evidence": (_ROW_UNITS,),
    "gain": (("tiles", "row", "split"),),
    "split": (("which", "count"),),
}
NAMES = tuple("_".join(name) for layer, axes in AXES.items() for name in product([layer], *axes))

#: What each layer does. A weight's name starts with its layer's.
MEANINGS = {
    "tile": "Evidence for a word that has a tile's letter in that place, by the tile's colour.",
    "letter": "Evidence for a word that has a tile's letter at all, by the colours on that letter.",
    "hidden": "Small units that read how common, and how uncertain, each letter and tile is.",
    "output": "What a guess gains for a letter or a tile, from those figures and those units.",
    "trust": "What a guess gains for holding attention itself, and so perhaps being the answer.",
    "overlap": "What a guess gains if two of its letters or tiles go together in attended words.",
    "row": "Each unit weighs what a row and a word have in common. A sum far from 0 is a misfit.",
    "evidence": "How much each row unit's misfit counts against a word, on a log scale.",
    "gain": (
        "The strength of the evidence tile by tile (`tile` and `letter`; off below -4), of the row "
        "layer, and of the split."
    ),
    "split": (
        "What a guess gains for splitting the attended words evenly, by which of its letters and "
        "tiles they have, and by how many."
    ),
}

Layers = dict[str, Floats]

_SHAPES = [tuple(map(len, axes)) for axes in AXES.values()]
_ENDS = accumulate(map(prod, _SHAPES), initial=0)
_SPANS = list(zip(AXES, starmap(slice, pairwise(_ENDS)), _SHAPES, strict=True))


def split_layers(weights: Floats) -> Layers:
    """Views, by name, of the layers in weights (..., size). Leading axes are kept."""
    lead = weights.shape[:-1]
    return {name: weights[..., span].reshape(lead + shape) for name, span, shape in _SPANS}
