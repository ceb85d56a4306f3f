"""Registered functions that can travel to workers, whatever decorates them."""

import copyreg
import io
import pickle
import sys
from collections.abc import Callable, Sequence
from functools import partial
from itertools import repeat
from operator import length_hint
from typing import Any, NoReturn

from deap_wordle.errors import InputError

Function = Callable[..., Any]


def _reduce_repeat(values: "repeat[Any]") -> tuple[Any, ...]:
    if length_hint(values, -1) >= 0:  # reading its value would use one up
        raise TypeError("cannot pickle an 'itertools.repeat' that ends")
    return repeat, (next(values),)


if sys.version_info >= (3, 14):  # it no longer pickles these, and DEAP's `DeltaPenalty` holds one
    copyreg.pickle(repeat, _reduce_repeat)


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
        # A decorator may be a closure itself, as in DEAP's tutorial.
        return Decorated, (self.function, [sendable("a decorator", one) for one in self.decorators])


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


class _Trial(pickle.Pickler):
    besides: Any = None

    def persistent_id(self, found: Any) -> int | None:
        return 0 if found is self.besides and found is not None else None


def is_picklable(value: Any, *, besides: Any = None) -> bool:
    """Whether plain `pickle`, which most engines use, takes `value`, leaving one object aside."""
    pickler = _Trial(io.BytesIO())
    pickler.besides = besides
    try:
        pickler.dump(value)
    except Exception:  # an object's `__reduce__` may raise anything
        return False
    return True


def sendable(name: str, function: Function, *, besides: Any = None) -> Function:
    """`function` in a form that any engine can send, even if it is a lambda or a closure."""
    return function if is_picklable(function, besides=besides) else _ByValue(name, function)


class _ByValue(Alias):
    """Pickles its function's code. If that fails, a worker that calls it gets an error."""

    def __init__(self, name: str, function: Function) -> None:
        self.name, self.function = name, function

    def __reduce__(self) -> tuple[Any, ...]:
        import cloudpickle  # it is seldom needed

        try:
            return pickle.loads, (cloudpickle.dumps(self.function),)
        except Exception as error:
            return partial, (_refuse, f"{self.name} ({function_name(self)})", str(error))


def _refuse(name: str, cause: str, *_: Any, **__: Any) -> NoReturn:
    raise InputError(
        f"{name} cannot be pickled, so workers cannot call it ({cause}): register a function "
        "from the top level of a file, with arguments that can be pickled"
    )
