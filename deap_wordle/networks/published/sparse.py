"""Weights that are nearly all zero, kept as their places and values.

A `tuned` genome uses 3,369 of its 150,272 weights. Copying, crossing and playing it in this form
spares it the rest.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from deap_wordle.game.words import Ints
from deap_wordle.networks.published.layers import WEIGHTS
from deap_wordle.policy.network import Floats, Weights
from deap_wordle.policy.shared import Shared

_STRIDE = 251  # a sample that spares dense weights a pass; it is prime, to meet every column


class Pattern(Shared):
    """Rising places among the weights. Make one with `Pattern.of`, which shares equal ones."""

    def __init__(self, key: bytes) -> None:
        self._key, self.places = key, np.frombuffer(key, "<u4").astype(np.intp)

    @staticmethod
    def of(places: Ints) -> "Pattern":
        """The pattern of these places (n,)."""
        return _shared(places.astype("<u4").tobytes())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pattern) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __reduce__(self) -> tuple[Any, ...]:
        return _shared, (self._key,)


@lru_cache(maxsize=16)
def _shared(key: bytes) -> Pattern:
    return Pattern(key)


@dataclass(eq=False, slots=True)
class Sparse:
    """The `values` (n,) at a pattern's places, and zeros elsewhere. `np.asarray` gives them all."""

    pattern: Pattern
    values: Floats

    @property
    def places(self) -> Ints:
        """Those of the pattern: shape (n,)."""
        return self.pattern.places

    def copy(self) -> "Sparse":
        """The same, with values of its own."""
        return Sparse(self.pattern, self.values.copy())

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        dense = np.zeros(WEIGHTS, dtype or np.float32)
        dense[self.places] = self.values
        return dense


def to_sparse(weights: Weights) -> Weights:
    """The same bits as a `Sparse`, if nearly all are zero; otherwise `weights` itself."""
    if not isinstance(weights, np.ndarray) or weights.shape != (WEIGHTS,):
        return weights
    if np.count_nonzero(weights[::_STRIDE]) > WEIGHTS // _STRIDE // 2:
        return weights
    used = weights.view(np.uint32) != 0
    if np.count_nonzero(used) >= WEIGHTS // 4:
        return weights
    places = np.flatnonzero(used)
    return Sparse(Pattern.of(places), weights[places])


@lru_cache(maxsize=16)
def find_in(whole: Pattern, part: Pattern) -> Ints | None:
    """Where each of `part`'s places stands among `whole`'s, or None if any is missing."""
    if not np.isin(part.places, whole.places).all():
        return None
    return np.searchsorted(whole.places, part.places)
