"""Digests of code and of models, to tell whether they still do what they did.

A user's function counts by its instructions, and by all that it reaches through its defaults,
closure and globals. Comments, docstrings and line numbers don't count. Installed code counts by
its name, and ours without its module, which may move.
"""

import dis
import sys
import sysconfig
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, cached_property
from hashlib import sha256
from importlib.util import find_spec
from itertools import repeat
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from deap_wordle.policy.model import Model

_Ignore = Callable[[str, Any], bool]

_PACKAGE = Path(__file__).parents[1]
_CYCLE = "cycle"
_PLAIN = (type(None), bool, int, float, complex, str, bytes)
_BOOKKEEPING = {"__doc__", "__module__", "__firstlineno__", "__slotnames__", "_abc_impl"}
_BOOKKEEPING |= {"__annotate_func__", "__annotations_cache__"}  # Python 3.14's lazy annotations


def fingerprint(value: Any, ignore: _Ignore = lambda name, value: False) -> str:
    """A digest of `value`, the same in every process of one version of Python.

    A part for which `ignore` is true counts by its type alone. Its name is that of the global or
    the closure's variable that holds it, or else "".
    """
    return Walk(ignore).digest(value)


def model_digest(model: Model) -> str:
    """A digest of a model's weights, tails and words."""
    arrays = np.asarray(model.read_weights()), model.read_tails(), model.vocabulary.is_answer
    parts = *(array.tobytes() for array in arrays), " ".join(model.words).encode()
    return sha256(b"".join(parts)).hexdigest()


@cache
def package_fingerprint() -> str:
    """A digest of our own source, but for the parts that only show results."""
    files = sorted(path.relative_to(_PACKAGE).parts for path in _PACKAGE.rglob("*.py"))
    used = (parts for parts in files if parts[0] not in ("cli", "reports"))
    return _hash(*(_PACKAGE.joinpath(*parts).read_text("utf-8") for parts in used))


class Walk:
    """One pass over a value and all that it reaches."""

    def __init__(self, ignore: _Ignore = lambda name, value: False) -> None:
        self._ignore = ignore
        self._named: dict[str, str] = {}
        self._seen: dict[int, tuple[Any, str]] = {}  # holds each value, or its id could come again

    def by_name(self, function: Any) -> dict[str, str]:
        """The digest of each name that `function` reaches, innermost first; its own is under ""."""
        whole = self.digest(function)
        return self._named | {"": whole}

    def digest(self, value: Any, name: str = "") -> str:
        """The digest of a value, which the variable `name` may hold."""
        if self._ignore(name, value):
            return _hash(type(value).__name__)
        if type(value) in _PLAIN:
            return _hash(repr(value))
        if id(value) not in self._seen:
            self._seen[id(value)] = value, _CYCLE
            parts = map(self.digest, self._parts(value))
            unordered = isinstance(value, set | frozenset)
            digest = _hash(type(value).__name__, *(sorted(parts) if unordered else parts))
            self._seen[id(value)] = value, digest
        return self._seen[id(value)][1]

    def _parts(self, value: Any) -> Iterator[Any]:
        if type(value) in (list, tuple) or isinstance(value, set | frozenset):
            yield from value
        elif type(value) is dict:
            yield from value.items()
        elif isinstance(value, np.ndarray) and not value.dtype.hasobject:
            yield from (value.dtype.str, value.shape, sha256(value.tobytes()).digest())
        elif isinstance(value, CodeType):
            yield [(one.opname, one.argval) for one in _instructions(value)]
        elif isinstance(value, FunctionType):
            yield from self._function(value)
        elif isinstance(value, ModuleType):
            yield value.__name__
        elif isinstance(value, type):
            yield value.__qualname__
            home = getattr(sys.modules.get(value.__module__), "__file__", None)
            if value.__module__ == "__main__" or (home and _is_users(home)):
                yield value.__bases__
                yield {k: v for k, v in vars(value).items() if k not in _BOOKKEEPING}
        elif isinstance(value, repeat) and sys.version_info >= (3, 14):  # it has no `__reduce__`
            yield repr(value)
        elif isinstance(value, property):
            yield value.fget, value.fset
        elif isinstance(value, cached_property):
            yield value.func
        elif isinstance(getattr(value, "__wrapped__", None), FunctionType):  # as `cache` leaves
            yield value.__wrapped__
        else:
            yield type(value)
            with suppress(Exception):  # what cannot be copied, such as a lock, has only its type
                state = value.__reduce_ex__(2)
                yield [list(part) if isinstance(part, Iterator) else part for part in state]

    def _function(self, function: FunctionType) -> Iterator[Any]:
        code, own = function.__code__, _is_users(function.__code__.co_filename)
        yield (code, function.__defaults__, function.__kwdefaults__) if own else code.co_qualname
        if not Path(code.co_filename).is_relative_to(_PACKAGE):
            yield None if own else function.__module__
        else:
            yield from self._our_module(function)
        reached = {}
        if own or "<locals>" in code.co_qualname:  # a library's decorator may hold a user's code
            for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
                with suppress(ValueError):  # the cell is empty
                    reached[name] = cell.cell_contents
        if own:
            reached = _with_globals(code, function.__globals__, reached)
        for name, value in reached.items():
            digest = self.digest(value, name)
            if own and digest != _CYCLE:
                self._named.setdefault(name, digest)
            yield digest

    def _our_module(self, function: FunctionType) -> Iterator[str]:
        return iter(())


def _with_globals(code: CodeType, known: dict[str, Any], cells: dict[str, Any]) -> dict[str, Any]:
    """`cells`, the globals that `code` names, and what it names in the user's modules."""
    reached, attributes, codes = dict(cells), [], [code]
    for inner in codes:
        for one in _instructions(inner):
            if isinstance(name := one.argval, CodeType):
                codes.append(name)
            elif one.opname in ("LOAD_GLOBAL", "LOAD_NAME") and name in known:
                reached[name] = known[name]
            elif one.opname in ("LOAD_ATTR", "LOAD_METHOD"):
                attributes.append(name)
            elif one.opname == "IMPORT_NAME":  # by its text, since it may not be loaded yet
                with suppress(ImportError, ValueError, OSError):
                    if (spec := find_spec(name)) and spec.origin and _is_users(spec.origin):
                        reached[name] = Path(spec.origin).read_bytes()
    values = list(reached.items())
    for name, value in values:
        if isinstance(value, ModuleType) and _is_users(getattr(value, "__file__", None)):
            for attribute in filter(vars(value).__contains__, attributes):
                if not any(vars(value)[attribute] is other for _, other in values):
                    values.append((f"{name}.{attribute}", vars(value)[attribute]))
    return dict(values)


def _instructions(code: CodeType) -> list[dis.Instruction]:
    return [one for one in dis.get_instructions(code) if one.opname != "NOP"]


@cache
def _is_users(file: str | None) -> bool:
    if file is None or file.startswith("<frozen"):
        return False
    libraries: list[str | Path] = [sysconfig.get_path("stdlib"), _PACKAGE]
    installed = {"site-packages", "dist-packages"}.intersection(Path(file).parts)
    return not installed and not any(map(Path(file).is_relative_to, libraries))


def _hash(*parts: str) -> str:
    return sha256("\0".join(parts).encode()).hexdigest()[:16]
