"""Digests of code and of values, to tell whether they are still what they were.

A user's function counts by its source text, without comments, docstrings and layout, and by what it
reaches through its defaults, its closure and the globals that it names. Installed code counts by
its name. A function with no source, such as one typed at a prompt, counts by its compiled form.
"""

import ast
import inspect
import os
import random
import re
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from deap import tools

from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.policy.model import Model
from deap_wordle.policy.network import Network
from deap_wordle.typing import Values, Words

#: These differ with a run's seed, and in nothing else that is not described.
SEEDED = np.random.Generator, np.random.RandomState, random.Random, tools.History, Toolbox, Network

#: By the name of what was read.
Digests = dict[str, str]

_PACKAGE = Path(__file__).parents[1]
_NOT_USERS = sysconfig.get_path("stdlib"), f"{_PACKAGE}{os.sep}", "<frozen"
#: Starts the digest of all that reaches code whose file is not on this host. It compares only
#: with another such digest.
_NO_FILE = "(no file)"
_BOOKKEEPING = re.compile(r"__(doc|module|firstlineno|slotnames|annotat\w+)__|_abc_impl")
_PLAIN = type(None), bool, int, float, complex, str, bytes


def digest(value: Any) -> str:
    """A digest of any value, which is the same in every process."""
    return _Reader().digest(value)


def code_digests(parts: Values, seed: int | None = None) -> Digests:
    """The digests of the `parts`, and of each name that they reach, before those that use it.

    With a `seed`, what follows from that counts by its type alone.
    """
    reader = _Reader(seed)
    whole = {name: reader.digest(value) for name, value in parts.items()}
    return reader.named | whole


def changed_code(saved: Digests, now: Digests) -> list[str]:
    """Each name that both have, and whose digests can be compared and differ, as a phrase."""
    return [
        f"{name} is not the same"
        for name, new in now.items()
        if saved.get(name, new) != new and (_NO_FILE in saved[name]) == (_NO_FILE in new)
    ]


def digest_of_words(words: Words) -> str:
    """A digest of the words, in this order."""
    return sha256(" ".join(words).encode()).hexdigest()


def model_digest(model: Model) -> str:
    """A digest of a model's weights, tails and words."""
    weights = model.read_weights()
    network = model.network
    plain = network.to_plain(weights) if network.size is None else np.asarray(weights)
    return digest([plain, model.read_tails(), model.words])


@cache
def package_digest() -> str:
    """A digest of our own source."""
    return digest({path.read_bytes() for path in _PACKAGE.rglob("*.py")})


class _Reader:
    """One pass over some values and all that they reach."""

    def __init__(self, seed: int | None = None) -> None:
        self.named: Digests = {}
        self._seed = seed
        self._seen: dict[int, tuple[Any, str]] = {}  # holds each value, or its id could come again

    def digest(self, value: Any, name: str = "") -> str:
        is_seed = name.lower() == "seed" and isinstance(value, int) and value == self._seed
        if is_seed or (self._seed is not None and isinstance(value, SEEDED)):
            return type(value).__name__
        if value is _NO_FILE:
            return value
        if type(value) in _PLAIN:
            return _hash([repr(value)])
        if id(value) not in self._seen:
            self._seen[id(value)] = value, ""  # for a value that reaches itself
            parts = list(map(self.digest, self._parts(value)))
            if isinstance(value, set | frozenset):
                parts.sort()
            self._seen[id(value)] = value, _hash([type(value).__name__, *parts])
        return self._seen[id(value)][1]

    def _parts(self, value: Any) -> Iterable[Any]:
        if type(value) in (list, tuple, set, frozenset):
            return list(value)
        if isinstance(value, np.ndarray) and not value.dtype.hasobject:
            return value.dtype.str, value.shape, sha256(value.tobytes()).digest()
        if isinstance(value, CodeType):
            return value.co_code, value.co_consts, value.co_names
        if isinstance(value, FunctionType):
            return self._function(value)
        if isinstance(value, ModuleType):
            return [value.__name__]
        if isinstance(value, type):
            if not _is_users(sys.modules.get(value.__module__)):
                return [value.__qualname__]
            members = vars(value).items()
            return value.__bases__, [one for one in members if not _BOOKKEEPING.fullmatch(one[0])]
        # What a property, `cache`, `staticmethod` or `cached_property` holds.
        wrapped = [getattr(value, name, None) for name in ("fget", "__wrapped__", "func")]
        with suppress(Exception):  # what cannot be copied, such as a lock, has only its type
            state = value.__reduce_ex__(2)
            wrapped += [list(part) if isinstance(part, Iterator) else part for part in state]
        return type(value), wrapped

    def _function(self, function: FunctionType) -> Iterator[Any]:
        code = function.__code__
        reached = {}
        own = _is_users_file(code.co_filename)
        if own or "<locals>" in code.co_qualname:  # a library's decorator may hold a user's code
            for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
                with suppress(ValueError):  # the cell is empty
                    reached[name] = cell.cell_contents
        if own:
            source = _source(code, code.co_filename)
            if not source and not code.co_filename.startswith("<"):
                yield _NO_FILE
            yield list(map(ast.unparse, source)) or code
            yield function.__defaults__, function.__kwdefaults__
            reached = _with_globals(function, source, reached)
        else:
            yield code.co_qualname
        for name, value in reached.items():
            found = self.digest(value, name)
            if own and found:
                self.named.setdefault(name, found)
            yield found


@cache  # so that saving the file while it runs changes nothing
def _source(code: CodeType, file: str) -> list[ast.AST]:
    """The definitions that start on a function's first line, if its `file` is at hand."""
    try:
        tree = ast.parse("".join(inspect.findsource(code)[0]))
    except (OSError, SyntaxError):
        return []
    found: list[ast.AST] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node):
            del node.body[0]
        if isinstance(node, ast.FunctionDef | ast.Lambda):
            first = [*getattr(node, "decorator_list", ()), node][0]
            found += [node] * (first.lineno == code.co_firstlineno)
    return found


def _with_globals(function: FunctionType, source: list[ast.AST], closure: Values) -> Values:
    """The `closure`, the globals that a function names, and what it uses of the user's modules."""
    names: dict[str, None] = {}
    codes = [function.__code__]
    for code in codes:
        names |= dict.fromkeys(code.co_names)  # of globals, attributes and imports
        codes += [one for one in code.co_consts if isinstance(one, CodeType)]
    nodes = [node for tree in source for node in ast.walk(tree)]
    variables = {node.id for node in nodes if isinstance(node, ast.Name)} or names
    known = function.__globals__
    reached = list(closure.items())
    reached += [(name, known[name]) for name in names if name in variables and name in known]
    for name, module in reached:
        if isinstance(module, ModuleType) and _is_users(module) and name.count(".") < 4:
            reached += [
                (f"{name}.{key}", vars(module)[key]) for key in names if key in vars(module)
            ]
    for node in nodes:  # a module that the function imports may not be loaded yet
        if isinstance(node, ast.Import | ast.ImportFrom):
            name = getattr(node, "module", None) or node.names[0].name
            with suppress(Exception):  # it is not there, or has no file
                file: str = find_spec(name).origin  # type: ignore[union-attr, assignment]
                if _is_users_file(file):
                    reached.append((name, Path(file).read_bytes()))
    return dict(reached)


def _is_users(module: Any) -> bool:
    is_main = module is sys.modules["__main__"]
    return is_main or _is_users_file(getattr(module, "__file__", None) or "<frozen")


def _is_users_file(file: str) -> bool:
    is_installed = "site-packages" in file or "dist-packages" in file
    return not (is_installed or file.startswith(_NOT_USERS))


def _hash(parts: list[str]) -> str:
    mark = _NO_FILE * (_NO_FILE in str(parts))
    return mark + digest_of_words(parts)[:16]
