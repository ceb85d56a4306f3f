"""A toolbox's registrations as flat names and values, such as `mutate.sigma`: 0.1."""

import inspect
import json
from collections.abc import Iterator
from contextlib import suppress
from functools import partial, reduce
from hashlib import sha256
from math import isfinite
from typing import Any

import numpy as np

from deap_wordle.evolution.registrations import Decorated

_LONGEST = 80  # characters of a list that a message may show


class Aliases:
    """Each function by its name, and each bound argument by its parameter's name.

    With `as_first_described`, arguments go by position, and a decorator shows only in the name.
    """

    def __init__(self, aliases: dict[str, Any], *, as_first_described: bool = False) -> None:
        self.given: dict[str, Any] = {}
        #: What an argument is if it is not given, so that a new parameter changes nothing.
        self.defaults: dict[str, Any] = {}
        self._first = as_first_described
        for name, value in aliases.items():
            self._add(name, value)

    def _add(self, name: str, value: Any) -> None:
        if isinstance(value, dict):
            self.given[name] = summary(value)
            for key, item in value.items():
                self._add(f"{name}.{summary(key)}", item)
            return
        function, args, keywords, decorators = unwrap(value)
        self.given[name] = summary(_outermost(value) if self._first else function)
        if decorators and not self._first:
            self.given[f"{name}.decorators"] = ", ".join(map(_decorator_name, decorators))
        parameters = list(_parameters(function))
        for one in parameters:
            if one.default is not one.empty:
                self.defaults[f"{name}.{one.name}"] = summary(one.default)
        named = [] if self._first else [p.name for p in parameters if p.kind < p.VAR_POSITIONAL]
        for place, argument in enumerate(args):
            self._add(f"{name}.{named[place] if place < len(named) else place}", argument)
        for key, argument in keywords.items():
            self._add(f"{name}.{key}", argument)


def unwrap(value: Any) -> tuple[Any, tuple[Any, ...], dict[str, Any], list[Any]]:
    """The function inside a registration, its bound arguments and keywords, and its decorators."""
    args: tuple[Any, ...] = ()
    keywords: dict[str, Any] = {}
    decorators: list[Any] = []
    while True:
        if isinstance(value, partial):
            value, args, keywords = value.func, value.args + args, value.keywords | keywords
        elif isinstance(value, Decorated):
            value, decorators = value.function, [*value.decorators, *decorators]
        elif inspect.isfunction(value) and hasattr(value, "__wrapped__"):  # decorated by hand
            value, decorators = value.__wrapped__, [value, *decorators]
        else:
            return value, args, keywords, decorators


def summary(value: Any) -> Any:
    """Plain data as it is, or as a digest if it is long; anything else by its name."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, tuple | list):
        text = json.dumps([summary(item) for item in value])
        return text if len(text) <= _LONGEST else f"sha256 {sha256(text.encode()).hexdigest()[:16]}"
    if isinstance(value, float) and not isfinite(value):  # JSON has none, and NaN equals nothing
        return str(value)
    if value is None or isinstance(value, bool | int | float | str):
        return value
    return getattr(value, "__name__", type(value).__name__)


def _outermost(value: Any) -> Any:
    """What DEAP's own `decorate` would have registered."""
    while isinstance(value, partial):
        value = value.func
    if isinstance(value, Decorated):
        return reduce(
            lambda inner, outer: outer(inner), value.decorators, _outermost(value.function)
        )
    return value


def _parameters(function: Any) -> Iterator[inspect.Parameter]:
    with suppress(TypeError, ValueError):  # not a function, or a built-in with no signature
        yield from inspect.signature(function).parameters.values()


def _decorator_name(decorator: Any) -> str:
    # A wrapper takes the name of what it wraps, but its code keeps the name of its maker.
    code = getattr(decorator, "__code__", None)
    return str(
        code.co_qualname.removesuffix(f".<locals>.{code.co_name}") if code else summary(decorator)
    )
