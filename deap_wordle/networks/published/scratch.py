"""Memory for the evaluator: aligned, and used again from one stack of models to the next."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import prod

import numpy as np

from deap_wordle.policy.network import Floats

LINE = 16  # floats in a cache line
SCRATCH = 2**23  # floats; only the pages that are touched cost anything

#: Gives an empty float32 array of the shape that its arguments spell out.
Allocate = Callable[..., Floats]

_spare: list[Floats] = []


def aligned(*shape: int) -> Floats:
    """An empty array that starts on a cache line, which NumPy does not see to."""
    spacious = np.empty(prod(shape) + LINE, np.float32)
    start = -spacious.ctypes.data // spacious.itemsize % LINE
    return spacious[start : start + prod(shape)].reshape(shape)


@contextmanager
def scratch() -> Iterator[Allocate]:
    """Like `aligned`, for arrays that end with the block. Fresh pages cost a fifth of play."""
    try:
        rest = memory = _spare.pop()  # in one step, so that no two threads get the same
    except IndexError:
        rest = memory = aligned(SCRATCH)

    def allocate(*shape: int) -> Floats:
        nonlocal rest
        if (size := prod(shape)) > len(rest):
            return aligned(*shape)
        array, rest = rest[:size], rest[size + -size % LINE :]
        return array.reshape(shape)

    try:
        yield allocate
    finally:
        _spare.append(memory)
