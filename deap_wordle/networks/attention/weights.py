"""The attention network's weights. Their number does not depend on the rules."""

from functools import cache
from itertools import product
from math import prod

from deap_wordle.policy.network import Floats

_COLOURS = "green", "yellow", "grey"
_HEADS = "letter", "tile"
_UNITS = "unit0", "unit1"
#: What the second pass reads of each embedding value, and of the value for its letter.
MOMENTS = "mean", "variance", "deviation", "letter_mean", "letter_variance"
#: What it reads of the attention as a whole, and of the game.
CONTEXT = "bias", "breadth", "focus", "urgency"

#: The names along each axis of each layer.
_AXES = {
    "tile": (_COLOURS,),
    "letter": ((*_COLOURS, "order"),),
    "hidden": (_HEADS, _UNITS, MOMENTS),
    "output": (_HEADS, (*MOMENTS, *_UNITS)),
    "trust": (CONTEXT,),
    "overlap": (("letters", "mixed", "tiles"), CONTEXT[:2]),
}
NAMES = tuple("_".join(name) for layer, axes in _AXES.items() for name in product([layer], *axes))

Layers = dict[str, Floats]


def split_layers(weights: Floats) -> Layers:
    """Views, by name, of the layers in weights (..., size). Leading axes are kept."""
    return {
        name: weights[..., span].reshape(*weights.shape[:-1], *shape)
        for name, (span, shape) in _spans().items()
    }


@cache
def _spans() -> dict[str, tuple[slice, tuple[int, ...]]]:
    spans, start = {}, 0
    for name, axes in _AXES.items():
        shape = tuple(map(len, axes))
        spans[name] = slice(start, start := start + prod(shape)), shape
    return spans
