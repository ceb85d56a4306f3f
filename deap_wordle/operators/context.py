"""How operators get their random stream.

The loop sets it around each call, so a user's wrapper of an operator needs to pass nothing on.
Streams derive from the seed and the place in the run, never from the process that does the work.
"""

# ruff: noqa: NPY002  (DEAP's operators draw from the global generators)

import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import IntEnum
from typing import Any

import numpy as np

from deap_wordle.policy.play import one_thread
from deap_wordle.typing import Rng

#: Where in a run a stream is used: a `Purpose`, then such as a generation and a cell.
Place = tuple[int, ...]


class Purpose(IntEnum):
    """Keeps a seed's streams apart. The numbers are part of what a seed means."""

    WORD_ORDER = 0
    TOOLBOX = 1
    FIXED_GAMES = 2
    GAMES = 3
    BREEDING = 4
    SCORING = 5
    SHOCK = 6
    CHAMPION = 7
    HALL_OF_FAME = 8
    SPREAD = 20
    CURRICULUM = 22


#: Held by a task that calls a user's operator, since threads share the global generators.
one_at_a_time = threading.RLock()
#: The stream of the operators that a loop is calling, or None outside a loop.
loop_stream: ContextVar[Rng | None] = ContextVar("stream", default=None)


def derive_stream(seed: int, *place: int) -> Rng:
    """The stream of one seed at one `Place`."""
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=place))


@contextmanager
def holding(variable: ContextVar[Any], value: Any) -> Iterator[None]:
    """Set a variable for a block. It takes no token, as a generator may end in another context."""
    before = variable.get()
    variable.set(value)
    try:
        yield
    finally:
        variable.set(before)


@contextmanager
def global_generators_seeded(seed: int) -> Iterator[None]:
    """Seed `random` and `numpy.random` for a block, then put them back."""
    python_state = random.getstate()
    numpy_state = np.random.get_state()
    random.seed(seed)
    np.random.seed(seed % 2**32)
    try:
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)


@contextmanager
def seeded(seed: int, *place: int) -> Iterator[None]:
    """Make a block repeatable: seed `random_stream()` and the global generators, and pin BLAS."""
    rng = derive_stream(seed, *place)
    with (
        global_generators_seeded(int(rng.integers(2**63))),
        holding(loop_stream, rng),
        one_thread(),
    ):
        yield


def when() -> str:
    """The end of a message: which generation the operators that are running belong to."""
    rng: Any = loop_stream.get()
    purpose, *place = rng.bit_generator.seed_seq.spawn_key if rng else [Purpose.CHAMPION]
    return "" if purpose == Purpose.CHAMPION else f" in generation {place[0]}"


def random_stream(rng: Rng | None = None) -> Rng:
    """The Generator that an operator should draw from.

    In `iter_generations` and `ea_curriculum` it is the loop's, so that one seed gives one run.
    Outside, it is `rng` or, failing that, one seeded from the global `random`, as DEAP's own
    operators are.
    """
    return loop_stream.get() or rng or np.random.default_rng(random.getrandbits(64))
