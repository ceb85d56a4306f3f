"""How operators get the generation's games and random stream.

The loop sets them around each call, so a user's wrapper of an operator needs to pass nothing on.
Streams derive from the seed and the place in the run, never from the process that does the work.
"""

import random
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from deap_wordle.policy.games import Games, Outcome
from deap_wordle.policy.model import Model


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
    SEARCH = 21
    CURRICULUM = 22


def derive_stream(seed: int, purpose: Purpose, *place: int) -> np.random.Generator:
    """The stream of one seed for one purpose at one place, such as a generation and a cell."""
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(purpose, *place)))


@dataclass
class Step:
    """What the loop gives the operators that it is calling."""

    rng: np.random.Generator
    games: Games | None
    played: tuple[Model, Outcome] | None = None  # spares the loop from playing the games again


_step: ContextVar[Step | None] = ContextVar("step", default=None)
#: Gives a model the last scored generation's games; and the toolbox's stand-in for its `games`.
Scored = tuple[Callable[[Model], Games], object]
_scored: ContextVar[Scored | None] = ContextVar("scored", default=None)
_global_generators = threading.RLock()


def current_step() -> Step | None:
    """The step under way, or None outside the loop."""
    return _step.get()


def last_scored() -> Scored | None:
    """What `scored_on` has set, or None outside the loop."""
    return _scored.get()


@contextmanager
def scored_on(games: Callable[[Model], Games] | None, registered: object) -> Iterator[None]:
    """Say which games the population was last scored on, for calls outside an evaluation."""
    token = _scored.set(games and (games, registered))
    try:
        yield
    finally:
        _scored.reset(token)


@contextmanager
def global_generators_restored() -> Iterator[None]:
    """Hold the global generators for some steps, then put them back.

    It costs too much to do for each step. Other threads wait, since they would draw from them too.
    """
    with _global_generators, global_generators_seeded(None):
        yield


@contextmanager
def global_generators_seeded(seed: int | None) -> Iterator[None]:
    """Seed the global generators for a whole run, and put them back. Its threads are not held."""
    with _global_generators:
        python_state, numpy_state = random.getstate(), np.random.get_state()  # noqa: NPY002
        if seed is not None:
            random.seed(seed)
            np.random.seed(seed % 2**32)  # noqa: NPY002
    try:
        yield
    finally:
        with _global_generators:
            random.setstate(python_state)
            np.random.set_state(numpy_state)  # noqa: NPY002


@contextmanager
def loop_step(rng: np.random.Generator, games: Games | None = None) -> Iterator[Step]:
    """Give operators this stream and these games.

    It also seeds the global generators, which DEAP's and users' operators draw from.
    """
    python_seed, numpy_seed = rng.integers(2**32, size=2).tolist()
    random.seed(python_seed)
    np.random.seed(numpy_seed)  # noqa: NPY002
    step = Step(rng, games)
    token = _step.set(step)
    try:
        yield step
    finally:
        _step.reset(token)


def random_stream(rng: np.random.Generator | None = None) -> np.random.Generator:
    """The Generator that an operator should draw from.

    Inside `ea_curriculum` it is the loop's, so that one seed gives one run. Outside, it is `rng`
    or, failing that, one seeded from the global `random`, as DEAP's own operators are.
    """
    if step := current_step():
        return step.rng
    return rng or np.random.default_rng(random.getrandbits(64))
