"""Registered functions that can travel to workers, whatever decorates them."""

import io
import pickle
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NoReturn

from deap_wordle.errors import InputError

Function = Callable[..., Any]


class Decorated:
    """A function under decorators. It pickles as those parts, since a wrapper is a closure."""

    # DEAP copies a function's `__dict__` to its alias, so that holds only the wrapper's own.
    __slots__ = ("__dict__", "_wrapper", "decorators", "function")

    def __init__(self, function: Function, decorators: Sequence[Function]) -> None:
        self.function, self.decorators = function, tuple(decorators)
        for decorator in decorators:
            function = decorator(function)
        self._wrapper = function
        vars(self).update(getattr(function, "__dict__", {}))

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._wrapper(*args, **kwargs)

    def __reduce__(self) -> tuple[Any, ...]:
        if is_picklable(self.decorators):
            return Decorated, (self.function, self.decorators)
        import cloudpickle  # for a decorator that is a closure itself, as in DEAP's tutorial

        return _decorated, (self.function, cloudpickle.dumps(self.decorators))


def _decorated(function: Function, decorators: bytes) -> Decorated:
    return Decorated(function, pickle.loads(decorators))


class Alias:
    """Stands, in one operator's arguments, for whatever another alias holds now."""

    def __init__(self, function: Function) -> None:
        self.function = function

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.function(*args, **kwargs)


def innermost(operator: Any) -> Any:
    """The function that a registration calls, under any arguments and decorators."""
    while isinstance(operator, partial | Decorated | Alias):
        operator = operator.func if isinstance(operator, partial) else operator.function
    return operator


def function_name(operator: Any) -> str:
    """That function's name."""
    function = innermost(operator)
    return str(getattr(function, "__name__", type(function).__name__))


def is_picklable(value: Any, *, besides: Any = None) -> bool:
    """Whether plain `pickle`, which most engines use, takes `value`, leaving one object aside."""
    pickler = type("Pickler", (pickle.Pickler,), {"persistent_id": partial(_mark, besides)})
    try:
        pickler(io.BytesIO()).dump(value)
    except Exception:  # an object's `__reduce__` may raise anything
        return False
    return True


def _mark(besides: Any, found: Any) -> int | None:
    return 0 if found is besides and found is not None else None


def cannot_travel(alias: str, name: str, *_: Any, **__: Any) -> NoReturn:
    """Raise the error for an alias that a worker needs, and that cannot be pickled."""
    raise InputError(
        f"toolbox.{alias} ({name}) cannot be pickled, so workers cannot call it: register a "
        "function from the top level of a file, not a lambda or a nested function"
    )
