"""A script's operators and objects as flat names and values, such as `mutate.sigma`: 0.1."""

import inspect
import json
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from functools import partial
from hashlib import sha256
from math import isfinite
from numbers import Real
from typing import Any

import numpy as np

from deap_wordle.evolution.toolbox import Decorated

_LONGEST = 80  # characters of a list that a message may show


class Aliases:
    """Each registered function by its name, and each bound argument by its parameter's name."""

    def __init__(self, aliases: Mapping[str, Any]) -> None:
        self.given: dict[str, Any] = {}
        #: What an argument is if it is not given, so that a new parameter changes nothing.
        self.defaults: dict[str, Any] = {}
        for name, value in aliases.items():
            self._add(name, value)

    def _add(self, name: str, value: Any) -> None:
        function, args, keywords, decorators = unwrap(value)
        self.given[name] = summary(function)
        if decorators:
            self.given[f"{name}.decorators"] = ", ".join(map(_decorator_name, decorators))
        parameters = list(_parameters(function))
        for one in parameters:
            if one.default is not one.empty:
                self.defaults[f"{name}.{one.name}"] = summary(one.default)
        named = [one.name for one in parameters if one.kind < one.VAR_POSITIONAL]
        places = {named[n] if n < len(named) else n: one for n, one in enumerate(args)}
        for key, part in (value if isinstance(value, dict) else places | keywords).items():
            self._add(f"{name}.{summary(key)}", part)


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


def kept_arguments(made: Any, state: Collection[str]) -> dict[str, Any]:
    """What an object keeps of the arguments of its class and its bases, leaving out its `state`.

    A class that takes `**keywords`, as `cma.Strategy` does, hides their names. Then each public
    number counts, to 12 digits, since one that was worked out may differ with the CPU.
    """
    parameters = [
        one
        for kind in type(made).__mro__
        if inspect.isfunction(init := vars(kind).get("__init__"))
        for one in list(_parameters(init))[1:]
    ]
    attributes = getattr(made, "__dict__", {})
    kept = {
        one.name: getattr(made, one.name, attributes.get(f"_{one.name}"))
        for one in parameters
        if one.name not in state and (hasattr(made, one.name) or f"_{one.name}" in attributes)
    }
    if parameters and parameters[-1].kind is inspect.Parameter.VAR_KEYWORD:
        for name, value in attributes.items():
            if isinstance(value, Real) and not name.startswith("_") and name not in state:
                kept.setdefault(name, float(f"{value:.12g}") if isinstance(value, float) else value)
    return kept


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


def without_seeded(described: dict[str, Any]) -> dict[str, Any]:
    """Without the arguments that follow from the seed, or that the loop overrides."""
    stock = described.get("evaluate") == "evaluate_games"
    return {
        name: value
        for name, value in described.items()
        if not (name.endswith(".rng") and value == "Generator")
        and not (stock and name.startswith(("evaluate.seed", "evaluate.games")))
        and not (name == "spread.seed" and described["spread"] == "spread_from_centres")
    }


def _parameters(function: Any) -> Iterator[inspect.Parameter]:
    with suppress(TypeError, ValueError):  # not a function, or a built-in with no signature
        yield from inspect.signature(function).parameters.values()


def _decorator_name(decorator: Any) -> str:
    # A wrapper takes the name of what it wraps, but its code keeps the name of its maker.
    code = getattr(decorator, "__code__", None)
    return str(
        code.co_qualname.removesuffix(f".<locals>.{code.co_name}") if code else summary(decorator)
    )
