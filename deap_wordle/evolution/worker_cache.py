"""Sending individuals to workers without what the workers keep, over any `map`.

The words, the encoding and shared tails travel by name. A worker that lacks one says so, and gets
the task again with the whole of it. So one that joins or is replaced catches up by itself.
"""

import io
import pickle
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial
from secrets import token_hex
from typing import Any

import numpy as np

from deap_wordle.game.words import Vocabulary
from deap_wordle.policy.shared import Shared

_HEAVY = 200_000  # bytes; a task of whole genomes gains too little to risk sending it twice
_KEPT = 32  # shared things that a process remembers, the latest
_kept: OrderedDict[str, Any] = OrderedDict()  # on a worker, by name
_names: OrderedDict[int, tuple[str, Any]] = OrderedDict()  # in the main process, by identity
_lock = threading.Lock()


class _Lacking:
    """A worker's reply to a task that names something it does not have."""


class _Argument:
    """A task's argument. Only pickling makes it shed anything."""

    def __init__(self, contents: Any, whole: bool) -> None:
        self._contents, self._whole = contents, whole

    def open(self) -> Any:
        return self._contents

    def __reduce__(self) -> tuple[Any, ...]:
        packer = _Packer(data := io.BytesIO())
        packer.dump(self._contents)
        whole = self._whole or data.tell() > _HEAVY
        return _Sent, (data.getvalue(), packer.shared if whole else {})


class _Packer(pickle.Pickler):
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self.shared: dict[str, Any] = {}
        self._named: dict[int, str] = {}

    def persistent_id(self, thing: Any) -> str | None:
        kind: type = type(thing)
        if not _is_shared_kind(kind):  # this is asked of every object
            return None
        if kind is np.ndarray and (thing.flags.writeable or thing.base is not None):
            return None
        if (name := self._named.get(id(thing))) is None:
            name = self._named[id(thing)] = _remember(_names, id(thing), (token_hex(8), thing))[0]
        self.shared[name] = thing
        return name


@lru_cache(maxsize=256)
def _is_shared_kind(kind: type) -> bool:
    return kind is np.ndarray or issubclass(kind, Vocabulary | Shared)


class _Sent:
    def __init__(self, data: bytes, shared: dict[str, Any]) -> None:
        self._data, self._shared = data, shared

    def open(self) -> Any:
        for thing in self._shared.values():
            if isinstance(thing, np.ndarray):
                thing.flags.writeable = False
        with _lock:
            known = dict(_kept)
        return _Unpacker(self._data, self._shared | known).load()


class _Unpacker(pickle.Unpickler):
    def __init__(self, data: bytes, shared: dict[str, Any]) -> None:
        super().__init__(io.BytesIO(data))
        self._shared = shared

    def persistent_load(self, name: str) -> Any:
        if name not in self._shared:
            raise _NotKeptError
        return _remember(_kept, name, self._shared[name])


class _NotKeptError(Exception):
    pass


def _remember(memory: OrderedDict[Any, Any], key: Any, value: Any) -> Any:
    """What `memory` holds under `key`, or else `value`, which it then holds."""
    with _lock:
        value = memory.setdefault(key, value)
        memory.move_to_end(key)
        if len(memory) > _KEPT:
            memory.popitem(last=False)
    return value


def map_with_cache(
    engine: Callable[..., Iterable[Any]], function: Callable[[Any], Any], items: Sequence[Any]
) -> list[Any]:
    """`list(engine(function, items))`, with the shared parts sent only when a worker asks."""
    work = partial(_call, function)
    results = list(engine(work, [_Argument(item, whole=False) for item in items]))
    if again := [place for place, result in enumerate(results) if isinstance(result, _Lacking)]:
        replies = engine(work, [_Argument(items[place], whole=True) for place in again])
        for place, reply in zip(again, replies, strict=True):
            results[place] = reply
    return results


def _call(function: Callable[[Any], Any], argument: _Argument | _Sent) -> Any:
    try:
        contents = argument.open()
    except _NotKeptError:
        return _Lacking()
    return function(contents)
