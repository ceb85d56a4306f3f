"""Sending individuals to workers without what the workers keep, over any `map`.

The words, the encoding and shared tails travel by name. A worker that lacks one says so, and gets
the task again with the whole of it. So one that joins or is replaced catches up by itself.
"""

import io
import os
import pickle
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from secrets import token_hex
from typing import Any, NamedTuple

import numpy as np

from deap_wordle.encodings.encoding import Encoding
from deap_wordle.game.words import Vocabulary
from deap_wordle.policy.sparse import Pattern

_HEAVY = 200_000  # bytes; a task of whole genomes gains too little to risk sending it twice
_KEPT = 32  # shared things that a process remembers, the latest
_kept: OrderedDict[str, Any] = OrderedDict()  # on a worker, by name
_names: OrderedDict[int, tuple[str, Any]] = OrderedDict()  # on the origin, by identity
_lock = threading.Lock()
_PROCESS = token_hex(4)  # with the process's id, which a fork changes and another host may share


class _Lacking(NamedTuple):
    """A worker's reply to a task that names something it does not have."""

    worker: str


class _Parcel:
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

    def persistent_id(self, thing: Any) -> str | None:
        frozen = type(thing) is np.ndarray and thing.base is None and not thing.flags.writeable
        if not (frozen or isinstance(thing, Vocabulary | Encoding | Pattern)):
            return None
        name: str = _remember(_names, id(thing), (token_hex(8), thing))[0]
        self.shared[name] = thing
        return name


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


def map_parcels(
    engine: Callable[..., Iterable[Any]], function: Callable[[Any], Any], items: Sequence[Any]
) -> list[Any]:
    """`list(engine(function, items))`, with each worker sent the shared parts only once."""
    results: dict[int, Any] = {}
    waiting, whole = list(range(len(items))), 0
    while waiting:
        parcels = [_Parcel(items[item], whole=place < whole) for place, item in enumerate(waiting)]
        replies = list(engine(partial(_deliver, function), parcels))
        results.update(zip(waiting, replies, strict=True))
        waiting = [item for item in waiting if isinstance(results[item], _Lacking)]
        # One whole task for each worker that asked. They may go astray, so then try more.
        whole = max(len({results[item] for item in waiting}), 2 * whole)
    return [results[item] for item in range(len(items))]


def _deliver(function: Callable[[Any], Any], parcel: _Parcel | _Sent) -> Any:
    try:
        contents = parcel.open()
    except _NotKeptError:
        return _Lacking(f"{_PROCESS}-{os.getpid()}")
    return function(contents)
