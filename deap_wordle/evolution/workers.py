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
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from itertools import chain, repeat
from math import ceil
from operator import attrgetter, call, length_hint
from secrets import token_hex
from socket import gethostname
from threading import get_ident
from time import perf_counter, thread_time
from types import FunctionType
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import cloudpickle
import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.game.words import Shared, Vocabulary
from deap_wordle.policy.games import slices
from deap_wordle.typing import Function, Values

_SHORT_TASK = 0.1  # Seconds. Sending and starting a batch can cost a tenth of this.
_SMALL = 256  # Bytes of an array that is not worth a name.
_SPARE = 16  # Shared values that a process keeps beside those of the latest call.

_LACKS_VALUE = "value"
_LACKS_CODE = "code"

_received: Values = {}  # On a worker: the shared values by name, the latest last.
_seconds_elsewhere = ContextVar("processor seconds on workers", default=0.0)


def has_workers(engine: Function) -> bool:
    """Whether a `toolbox.map` is any but the built-in one."""
    return getattr(engine, "func", engine) is not map


def processor_seconds() -> float:
    """A clock of this thread's work, and of the tasks that `map_batches` ran elsewhere for it."""
    return thread_time() + _seconds_elsewhere.get()


def map_batches(
    engine: Function,
    function: Function,
    items: list[Any],
    *,
    most: int = 32,
    if_idle: str = "",
) -> list[Any]:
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
        return [result for part in slices(len(items), most) for result in function(items[part])]
    workers = _workers.setdefault(engine, _Workers({}, {}))
    workers.count = max(workers.count, getattr(sys.modules.get("scoop"), "SIZE", 1))
    idle = workers.count - len(items)
    if if_idle and idle > 0 and not workers.warned:
        workers.warned = True
        message = f"{idle} of the {workers.count} workers have nothing to do: {if_idle}"
        warnings.warn(message, stacklevel=2)

    last = _constants(items[-1])
    names = _names(workers.sent)
    common = {key: value for key, value in _constants(items[0]).items() if key in last}
    shared = {names.get(k, token_hex(6)): v for k, v in (_constants(function) | common).items()}
    new = {k: _parts(v, workers.sent) for k, v in shared.items() if k not in workers.sent}
    _keep(workers.sent, shared)

    kind = getattr(function, "func", type(function))
    waiting = dict(enumerate(_split(items, workers.count, workers.cost.get(kind, 1), most)))
    results, seconds, by_value = {}, 0.0, False
    while waiting:
        carried = chain(repeat(new, workers.count), repeat({}))
        tasks = [
            _Task(number, partial(function, batch), shared, next(carried), by_value)
            for number, batch in waiting.items()
        ]
        replies = list(engine(call, tasks))
        if len(replies) != len(tasks):
            raise InputError("toolbox.map must return one result for each of its tasks")
        workers.count = max(workers.count, len({reply.worker for reply in replies}))
        for number, worker, found, wall, processor in replies:
            seconds += wall
            if worker != _this_thread():
                _seconds_elsewhere.set(_seconds_elsewhere.get() + processor)
            if isinstance(found, str):
                by_value |= found == _LACKS_CODE
                new = {name: (None, value) for name, value in shared.items()}
            else:
                results[number] = _loads(found, shared) if isinstance(found, bytes) else found
                del waiting[number]
    workers.cost[kind] = seconds / len(items)
    return [result for number in sorted(results) for result in results[number]]


def _split(items: list[Any], workers: int, seconds: float, most: int) -> list[Any]:
    """Large batches first, as they play faster, then ever smaller, so that workers end together.

    `seconds` is an item's time. Quick items are dealt in equal rounds, as few as that takes.
    """
    share = len(items) / workers
    least = share / max(share * seconds // _SHORT_TASK, 1)
    batches = []
    while items:
        size = min(most, ceil(max(least, len(items) / (2 * workers))))
        batches.append(items[:size])
        items = items[size:]
    return batches


@dataclass
class _Workers:
    """What the calls so far have shown of one engine, and sent to it."""

    cost: dict[Any, float]  # An item's seconds, by function.
    sent: Values
    count: int = 1
    warned: bool = False


_workers: WeakKeyDictionary[Function, _Workers] = WeakKeyDictionary()


def _parts(new: Any, sent: Values) -> tuple[str | None, Any]:
    """The name of any value that `new` extends, and the rest of it."""
    for name, old in reversed(sent.items()):
        match new, old:
            case Vocabulary(), Vocabulary() if new.first(len(old)) == old:
                words = new.words[len(old) :]
                return name, (words, new.guess_only.intersection(words))
            case np.ndarray(), np.ndarray() if pickle.dumps(new[: len(old)]) == pickle.dumps(old):
                return name, new[len(old) :]
    return None, new


def _joined(old: Any, rest: Any) -> Any:
    """The inverse of `_parts`."""
    if isinstance(old, Vocabulary):
        return Vocabulary.of(old.words + rest[0], old.guess_only | rest[1], old.rules)
    value = rest if old is None else np.concatenate([old, rest])
    if isinstance(value, np.ndarray):
        value.flags.writeable = False
    return value


def _keep(memory: Values, latest: Values) -> None:
    """Put `latest` last in `memory`, and forget all but a few of the rest."""
    older = [key for key in memory if key not in latest]
    for key in [*older[:-_SPARE], *latest]:
        memory.pop(key, None)
    memory.update(latest)


def _names(values: Values) -> dict[int, str]:
    return {id(value): name for name, value in values.items()}


def _constants(root: Any) -> dict[int, Any]:
    """By identity, the things in `root` that never change and are worth a name."""
    found = {}

    def note(value: Any) -> int | None:
        if type(value) is np.ndarray:
            owner = value.base if isinstance(value.base, np.ndarray) else value
            if value.flags.writeable or owner.flags.writeable or value.nbytes < _SMALL:
                return 0
        elif not isinstance(value, Shared):
            return None
        found[id(value)] = value
        return 0

    with suppress(InputError):  # Threads need no pickles, and other engines raise it again.
        _dump(root, note, by_value=False)
    return found


class _Reply(NamedTuple):
    number: int
    worker: tuple[str, int, int]
    results: list[Any] | bytes | str  # As they are, or pickled, or what the worker lacks.
    seconds: float = 0
    processor_seconds: float = 0


@dataclass
class _Task:
    """A batch. Only pickling makes it shed anything, so the main process runs it as it is."""

    number: int
    work: partial[Any]
    shared: Values
    new: Values  # The parts of those shared values that it carries.
    by_value: bool

    def __call__(self) -> _Reply:
        return _run(self.number, self.work)

    def __reduce__(self) -> tuple[Any, ...]:
        number, work, shared, new, by_value = vars(self).values()
        kept = {name: shared[name] for name in shared.keys() - new}
        needs = {*kept, *(base for base, _ in new.values() if base)}
        pickles = dumps(new, kept, by_value), dumps(work, shared, by_value)
        return partial, (_run_sent, number, list(shared), needs, *pickles, by_value)


def _run(number: int, work: partial[Any]) -> _Reply:
    clock = perf_counter()
    processor = thread_time()
    results = list(work())
    return _Reply(
        number, _this_thread(), results, perf_counter() - clock, thread_time() - processor
    )


def _run_sent(
    number: int, names: list[str], needs: set[str], new: bytes, work: bytes, by_value: bool
) -> _Reply:
    """A task as a worker gets it. `needs` are the values that it must have from earlier ones."""
    if needs - _received.keys():
        return _Reply(number, _this_thread(), _LACKS_VALUE)
    try:
        for name, (base, rest) in _loads(new, _received).items():
            _received.setdefault(name, _joined(_received.get(base), rest))
        shared = {name: _received[name] for name in names}
        _keep(_received, shared)
        loaded = _loads(work, shared)
    except AttributeError:  # It was defined in a notebook, or under the `__main__` guard.
        if by_value:
            raise
        return _Reply(number, _this_thread(), _LACKS_CODE)
    reply = _run(number, loaded)
    return reply._replace(results=dumps(reply.results, shared, by_value))


def _this_thread() -> tuple[str, int, int]:
    return gethostname(), os.getpid(), get_ident()


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Sends a lambda's or a closure's code, but only the name of what a script defines.

    A script's function then sees the worker's own globals, as it does under a plain `map`.
    """

    by_value: bool

    def reducer_override(self, value: Any) -> Any:
        if type(value) is repeat and length_hint(value, -1) < 0:
            return repeat, (next(value),)  # `DeltaPenalty` has one, which Python 3.14 refuses.
        if isinstance(value, FunctionType | type) and not self.by_value:
            with suppress(KeyError, AttributeError):
                if attrgetter(value.__qualname__)(sys.modules[value.__module__]) is value:
                    return NotImplemented
        return super().reducer_override(value)


def dumps(value: Any, shared: Values, by_value: bool = False) -> bytes:
    """A pickle that may hold lambdas and closures, and has only the names of `shared` values."""
    names = _names(shared)
    return _dump(value, lambda part: names.get(id(part)), by_value)


def _dump(value: Any, namer: Function, by_value: bool) -> bytes:
    file = io.BytesIO()
    pickler = _Pickler(file)
    pickler.persistent_id = namer
    pickler.by_value = by_value
    try:
        pickler.dump(value)
    except Exception as error:  # An object's `__reduce__` may raise anything.
        raise InputError(
            f"a function or an individual cannot be sent to workers ({error}): its arguments and "
            "variables must be values that can be pickled"
        ) from error
    return file.getvalue()


def _loads(data: bytes, shared: Values) -> Any:
    class Unpickler(pickle.Unpickler):
        persistent_load = shared.__getitem__

    return Unpickler(io.BytesIO(data)).load()
