"""Users' values, such as statistics and attributes of individuals, as JSON and back."""

from array import array
from typing import Any

import numpy as np

from deap_wordle.errors import InputError


def to_plain(value: Any) -> Any:
    """What `json` can write. Anything that it would change on the way is tagged with its type."""
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "biufU":
        kind = "array" if isinstance(value, np.ndarray) else "scalar"
        return {kind: value.ravel().tolist(), "dtype": value.dtype.str, "shape": value.shape}
    # Types must match exactly: a subclass, such as a named tuple, would come back as its base.
    if value is None or type(value) in (bool, int, float, str):
        return value
    if type(value) is array:  # as in DEAP's example of an evolution strategy
        return {"typecode": value.typecode, "items": value.tolist()}
    if type(value) is list:
        return [to_plain(item) for item in value]
    if type(value) is tuple:
        return {"tuple": [to_plain(item) for item in value]}
    if type(value) is dict:
        return {"dict": [[to_plain(key), to_plain(item)] for key, item in value.items()]}
    raise InputError(
        f"a checkpoint cannot hold a {type(value).__name__}: keep statistics and attributes of "
        "individuals to numbers, text, arrays, and plain lists, tuples and dicts"
    )


def from_plain(value: Any) -> Any:
    """The inverse of `to_plain`."""
    match value:
        case list():
            return [from_plain(item) for item in value]
        case {"tuple": items}:
            return tuple(from_plain(items))
        case {"dict": pairs}:
            return dict(from_plain(pairs))
        case {"typecode": code, "items": items}:
            return array(code, items)
        case {"array": items, "dtype": dtype, "shape": shape}:
            return np.array(items, dtype).reshape(shape)
        case {"scalar": items, "dtype": dtype}:
            return np.array(items, dtype)[0]
    return value
