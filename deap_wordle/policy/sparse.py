"""Weights that are nearly all zero, kept as their places and values.

A `tuned` genome uses 3,369 of its 150,272 weights. Copying, crossing and playing it in this form
spares it the rest.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from deap_wordle.game.words import Ints

_STRIDE = 251  # a sample that spares dense weights a pass; it is prime, to meet every column


class Pattern:
    """Rising places among `size`. Make one with `Pattern.of`, so that equal ones are shared."""

    def __init__(self, key: bytes, size: int) -> None:
        self._key, self.size = key, size
        self.places = np.frombuffer(key, "<u4").astype(np.intp)

    @staticmethod
    def of(places: Ints, size: int) -> "Pattern":
        """The pattern of these places (n,)."""
        return _shared(places.astype("<u4").tobytes(), size)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pattern) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __reduce__(self) -> tuple[Any, ...]:
        return _shared, (self._key, self.size)


@lru_cache(maxsize=16)
def _shared(key: bytes, size: int) -> Pattern:
    return Pattern(key, size)


class Sparse(NamedTuple):
    """The float32 `values` (n,) at a pattern's places, and zeros elsewhere."""

    pattern: Pattern
    values: np.ndarray

    def copy(self) -> "Sparse":
        """The same, with values of its own."""
        return Sparse(self.pattern, self.values.copy())


Weights = np.ndarray | Sparse


def to_sparse(weights: Weights) -> Weights:
    """The same bits as a `Sparse`, if nearly all are zero; otherwise `weights` itself."""
    if (
        isinstance(weights, Sparse)
        or np.count_nonzero(weights[::_STRIDE]) > len(weights) // _STRIDE // 2
    ):
        return weights
    used = weights.view(np.uint32) != 0
    if np.count_nonzero(used) >= len(weights) // 4:
        return weights
    places = np.flatnonzero(used)
    return Sparse(Pattern.of(places, len(weights)), weights[places])


def to_dense(weights: Weights) -> np.ndarray:
    """The inverse of `to_sparse`."""
    if not isinstance(weights, Sparse):
        return weights
    dense = np.zeros(weights.pattern.size, np.float32)
    dense[weights.pattern.places] = weights.values
    return dense


@lru_cache(maxsize=16)
def find_in(whole: Pattern, part: Pattern) -> Ints | None:
    """Where each of `part`'s places stands among `whole`'s, or None if any is missing."""
    if not np.isin(part.places, whole.places).all():
        return None
    return np.searchsorted(whole.places, part.places)
