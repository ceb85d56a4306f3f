"""Sharing work out over any `toolbox.map`: in batches, and without what the workers have already.

What all the tasks of a call share (words, an encoding, read-only arrays) travels under a name. A
new value goes with one task for each worker, as its new rows alone if it extends an earlier one.
A worker that still lacks it says so, and the task is sent again. So one that joins, or replaces
a dead one, catches up by itself.
"""

import io
import os
import pickle
import sys
import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from itertools import pairwise, repeat
from math import ceil, inf
from operator import attrgetter, length_hint
from secrets import token_hex
from socket import gethostname
from threading import get_ident
from time import perf_counter, thread_time
from types import FunctionType
from typing import Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

import cloudpickle
import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.game.words import Vocabulary
from deap_wordle.policy.shared import Shared

Item = TypeVar("Item")
Result = TypeVar("Result")
Engine = Callable[..., Iterable[Any]]

_TASK_SECONDS = 0.05  # Sending a task then costs about 2% of it, and no worker waits long.
_SMALL = 256  # Bytes of an array that is not worth a name.
_SPARE = 16  # Shared values that a process keeps beside those of the latest call.

_seconds_elsewhere = ContextVar("processor seconds on workers", default=0.0)


def has_workers(engine: Engine) -> bool:
    """Whether a `toolbox.map` is any but the built-in one."""
    return getattr(engine, "func", engine) is not map


def processor_seconds() -> float:
    """A clock of this thread's work, and of the tasks that `map_batches` ran elsewhere for it."""
    return thread_time() + _seconds_elsewhere.get()


def map_batches(
    engine: Engine,
    function: Callable[[list[Item]], Iterable[Result]],
    items: Sequence[Item],
    *,
    most: int = 32,
    if_idle: str = "",
) -> list[Result]:
    """One result for each item, in the items' order, whatever order `engine` returns them in.

    Args:
        engine: A `toolbox.map`.
        function: Gives a result for each item of a list. It may get the items themselves or
            copies, and may be called twice on one. It can be a lambda or a closure.
        items: Their results must not depend on how they are batched.
        most: The largest batch. Otherwise its size follows from the workers and the cost so far.
        if_idle: The cure, to give once in a warning if there are fewer items than workers.
    """
    if not has_workers(engine) or not items:
        starts = range(0, len(items), most)
        return [result for at in starts for result in function(list(items[at : at + most]))]
    workers = _workers.setdefault(engine, _Workers())
    workers.count = max(workers.count, getattr(sys.modules.get("scoop"), "SIZE", 1))
    if if_idle and len(items) < workers.count and not workers.warned:
        workers.warned = True
        idle = f"{workers.count - len(items)} of the {workers.count} workers have nothing to do"
        warnings.warn(f"{idle}: {if_idle}", stacklevel=2)
    kind = getattr(function, "func", type(function))
    ends = _batch_ends(len(items), workers.count, workers.cost.get(kind, inf), most)
    batches = {start: list(items[start:stop]) for start, stop in pairwise(ends)}
    shared = workers.share(_shared_values(function, items))
    results: list[Any] = [None] * len(items)
    seconds, by_value = 0.0, False
    while batches:
        tasks = [
            _Task(function, start, batch, shared, workers.count - place, by_value)
            for place, (start, batch) in enumerate(batches.items())
        ]
        replies = list(engine(_run, tasks))
        if sorted(reply.start for reply in replies) != list(batches):
            raise InputError("toolbox.map must return one result for each of its tasks")
        workers.count = max(workers.count, len({reply.worker for reply in replies}))
        for one in shared:
            one.copies += len(tasks)
        for reply in replies:
            if reply.worker != _this_thread():
                _seconds_elsewhere.set(_seconds_elsewhere.get() + reply.processor_seconds)
            if reply.results is None:
                by_value |= reply.lacks_code
                for one in shared:
                    one.copies, one.shard = 0, None
                continue
            found = reply.results
            if isinstance(found, bytes):
                found = _Unpickler(found, {one.name: one.value for one in shared}).load()
            results[reply.start : reply.start + len(batches.pop(reply.start))] = found
            seconds += reply.seconds
    workers.cost[kind] = seconds / len(items)
    return results


def _batch_ends(items: int, workers: int, cost: float, most: int) -> list[int]:
    """Batches of nearly one size, and as many for each worker. `cost` is an item's seconds."""
    size = max(1, min(most, _TASK_SECONDS // max(cost, 1e-9)))
    count = min(items, workers * ceil(items / size / workers))
    return [items * number // count for number in range(count + 1)]


@dataclass
class _Named:
    """A value that workers keep, and how many tasks have carried it."""

    value: Any
    shard: tuple[str, Any] | None  # The name of a value that it extends, and what it adds.
    name: str = field(default_factory=lambda: token_hex(6))
    copies: int = 0


@dataclass
class _Workers:
    """What the calls so far have shown of one engine, and sent to it."""

    count: int = 1
    warned: bool = False
    cost: dict[Any, float] = field(default_factory=dict)  # An item's seconds, by function.
    named: dict[int, _Named] = field(default_factory=dict)  # By identity, the latest last.

    def share(self, values: dict[int, Any]) -> list[_Named]:
        for key, value in values.items():
            self.named[key] = self.named.pop(key, None) or _Named(value, self._shard(value))
        _trim(self.named, len(values))
        return [self.named[key] for key in values]

    def _shard(self, new: Any) -> tuple[str, Any] | None:
        for earlier in reversed(self.named.values()):
            old = earlier.value
            if earlier.copies < self.count or type(old) is not type(new):
                continue
            if isinstance(new, Vocabulary) and new.first(len(old)) == old:
                words = new.words[len(old) :]
                return earlier.name, (words, new.guess_only.intersection(words))
            if isinstance(new, np.ndarray) and _bits(new[: len(old)]) == _bits(old):
                return earlier.name, new[len(old) :]
        return None


_workers: WeakKeyDictionary[Engine, _Workers] = WeakKeyDictionary()


def _bits(array: Any) -> tuple[Any, ...]:
    return array.dtype, array.shape, array.strides, array.tobytes()


def _extended(old: Any, shard: Any) -> Any:
    if isinstance(old, Vocabulary):
        return Vocabulary.of(old.words + shard[0], old.guess_only | shard[1], old.rules)
    return np.concatenate([old, shard])


def _trim(memory: dict[Any, Any], in_use: int) -> None:
    for key in list(memory)[: -in_use - _SPARE]:
        del memory[key]


def _shared_values(function: Any, items: Sequence[Any]) -> dict[int, Any]:
    """By identity, what never changes in the function, or in both the first item and the last."""
    last = _constants(items[-1])
    return _constants(function) | {k: v for k, v in _constants(items[0]).items() if k in last}


def _constants(root: Any) -> dict[int, Any]:
    found = {}

    def note(value: Any) -> int | None:
        if type(value) is np.ndarray:
            owner = value.base if isinstance(value.base, np.ndarray) else value
            if value.flags.writeable or owner.flags.writeable or value.nbytes < _SMALL:
                return 0
        elif not isinstance(value, Vocabulary | Shared):
            return None
        found[id(value)] = value
        return 0

    with suppress(InputError):  # Threads need no pickles, and other engines raise it again.
        dumps(root, note)
    return found


class _Reply(NamedTuple):
    start: int
    worker: tuple[str, int, int]
    results: list[Any] | bytes | None = None  # None if the worker lacks something.
    seconds: float = 0
    processor_seconds: float = 0
    lacks_code: bool = False


@dataclass
class _Task:
    """A batch. Only pickling makes it shed anything, so the main process runs it as it is."""

    function: Callable[[list[Any]], Iterable[Any]]
    start: int
    batch: list[Any]
    shared: list[_Named]
    enough: int  # It carries the values that have had fewer copies than this.
    by_value: bool

    def run(self) -> _Reply:
        clock, processor_clock = perf_counter(), thread_time()
        results = list(self.function(self.batch))
        seconds = perf_counter() - clock, thread_time() - processor_clock
        return _Reply(self.start, _this_thread(), results, *seconds)

    def __reduce__(self) -> tuple[Any, ...]:
        new = {x.name: x.shard or (None, x.value) for x in self.shared if x.copies < self.enough}
        kept = {one.name: one.value for one in self.shared if one.name not in new}
        shared = {one.name: one.value for one in self.shared}
        work = dumps((self.function, self.batch), _namer(shared), self.by_value)
        values = dumps(new, _namer(kept), self.by_value)
        return _SentTask, (self.start, list(shared), values, work, self.by_value)


@dataclass
class _SentTask:
    """A task as a worker gets it."""

    start: int
    names: list[str]
    new_values: bytes
    work: bytes
    by_value: bool

    def run(self) -> _Reply:
        try:
            for name, (base, part) in _Unpickler(self.new_values, _received).load().items():
                if name not in _received:
                    _received[name] = _extended(_received[base], part) if base else part
                if isinstance(_received[name], np.ndarray):
                    _received[name].flags.writeable = False
            shared = {name: _received[name] for name in self.names}
            _received.update({name: _received.pop(name) for name in shared})
            _trim(_received, len(shared))
            function, batch = _Unpickler(self.work, shared).load()
        except _NotReceivedError:
            return _Reply(self.start, _this_thread())
        except AttributeError:  # It was defined in a notebook, or under the `__main__` guard.
            if self.by_value:
                raise
            return _Reply(self.start, _this_thread(), lacks_code=True)
        reply = _Task(function, self.start, batch, [], 0, self.by_value).run()
        return reply._replace(results=dumps(reply.results, _namer(shared), self.by_value))


def _run(task: _Task | _SentTask) -> _Reply:
    return task.run()


def _this_thread() -> tuple[str, int, int]:
    return gethostname(), os.getpid(), get_ident()


class _NotReceivedError(Exception):
    """A task names a value that this worker does not have."""


class _Received(dict[str, Any]):
    def __missing__(self, name: str) -> Any:
        raise _NotReceivedError


_received = _Received()  # On a worker: the shared values by name, the latest last.


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Sends a lambda's or a closure's code, but only the name of what a script defines.

    A script's function then sees the worker's own globals, as it does under a plain `map`.
    """

    def __init__(self, file: io.BytesIO, namer: Callable[[Any], Any], by_value: bool) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self._namer, self._by_value = namer, by_value

    def persistent_id(self, value: Any) -> Any:
        return self._namer(value)

    def reducer_override(self, value: Any) -> Any:
        if type(value) is repeat and length_hint(value, -1) < 0:
            return repeat, (next(value),)  # `DeltaPenalty` has one, which Python 3.14 refuses.
        if isinstance(value, FunctionType | type) and not self._by_value:
            with suppress(KeyError, AttributeError):
                if attrgetter(value.__qualname__)(sys.modules[value.__module__]) is value:
                    return NotImplemented
        return super().reducer_override(value)


def _namer(values: dict[str, Any]) -> Callable[[Any], str | None]:
    names = {id(value): name for name, value in values.items()}
    return lambda value: names.get(id(value))


def dumps(
    value: Any, namer: Callable[[Any], Any] = lambda _: None, by_value: bool = False
) -> bytes:
    """A pickle that may hold lambdas and closures."""
    file = io.BytesIO()
    try:
        _Pickler(file, namer, by_value).dump(value)
    except Exception as error:  # An object's `__reduce__` may raise anything.
        raise InputError(
            f"an operator or an individual cannot be sent to workers ({error}): register "
            "functions whose arguments and variables can be pickled"
        ) from error
    return file.getvalue()


class _Unpickler(pickle.Unpickler):
    def __init__(self, data: bytes, values: dict[str, Any]) -> None:
        super().__init__(io.BytesIO(data))
        self._values = values

    def persistent_load(self, name: str) -> Any:
        return self._values[name]
