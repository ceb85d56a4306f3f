"""The toolbox, whose operators note each child's parents and can travel to workers."""

import pickle
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from deap import base

from deap_wordle.evolution.workers import dumps
from deap_wordle.game.rules import Rules
from deap_wordle.game.words import Vocabulary
from deap_wordle.operators.context import loop_stream
from deap_wordle.operators.encoding import Encoding
from deap_wordle.operators.genome import Genome, not_finite_error, note_variation, origin_of
from deap_wordle.operators.score import ToolboxGames, batched
from deap_wordle.policy.network import Network
from deap_wordle.typing import Function, Values

#: The registrations that decide the course of a run.
OPERATORS = ("evaluate", "games", "inject", "mate", "mutate", "select", "spread", "vary")


class Toolbox(base.Toolbox):  # type: ignore[misc]
    """A DEAP toolbox that also holds the `seed`, the `encoding` and the `words`."""

    seed: int
    vocabulary: Vocabulary
    encoding: Encoding
    #: The name of the preset, and of the words' order: `shuffled`, `file` or `given`.
    preset: str
    order: str
    #: The `Settings` that `make_toolbox` was given.
    settings: Any
    hard: bool = False

    if TYPE_CHECKING:

        def __getattr__(self, alias: str) -> Any: ...

    @property
    def words(self) -> tuple[str, ...]:
        """The whole list, guess-only words included, in the order of the curriculum."""
        return self.vocabulary.words

    @property
    def rules(self) -> Rules:
        """The game that its individuals play."""
        return self.vocabulary.rules

    @property
    def network(self) -> Network:
        """The network that they play with."""
        return self.encoding.network

    @property
    def guess_only(self) -> frozenset[str]:
        """Those of the words that are never the answer."""
        return self.vocabulary.guess_only

    def __setattr__(self, alias: str, value: Any) -> None:
        if alias == "games":  # `evaluate` holds this, for the loops that draw no games
            self.__dict__.setdefault("current_games", ToolboxGames()).function = value
        elif alias in ("mate", "mutate"):
            plain = value if isinstance(value, partial) else partial(value)
            value = _Variation(plain.func, *plain.args, **plain.keywords)
            vars(value).update(vars(plain), arity=2 if alias == "mate" else 1)
        super().__setattr__(alias, value)

    def decorate(self, alias: str, *decorators: Function) -> None:
        """As DEAP's does, but the alias can still be pickled."""
        old = getattr(self, alias)
        self.register(alias, Decorated(old.func, decorators), *old.args, **old.keywords)

    def __getstate__(self) -> Values:
        return vars(self) | {"map": map}  # a worker does its own tasks by itself


class _Variation(partial[Any]):
    """`mate` or `mutate`. In a loop, it gives each child an `origin`."""

    arity: int

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        parents = args[: self.arity]
        if not (loop_stream.get() and all(isinstance(one, Genome) for one in parents)):
            return super().__call__(*args, **kwargs)
        origins = [origin_of(one) for one in parents]
        name = function_name(self)
        try:
            returned = super().__call__(*args, **kwargs)
        except TypeError as error:  # how Python refuses the root of a negative number
            if "complex" in str(error):
                raise not_finite_error(name) from error
            raise
        children = returned if isinstance(returned, tuple | list) else parents
        note_variation(name, *children, origins=origins)
        return returned


class Decorated:
    """A function under decorators. It pickles as those parts, since a wrapper is a closure."""

    # DEAP copies a function's `__dict__` to its alias, so that holds only the wrapper's own.
    __slots__ = ("__dict__", "_wrapper", "decorators", "function")

    def __init__(self, function: Function, decorators: Sequence[Function]) -> None:
        self.function = function
        self.decorators = decorators
        for decorator in decorators:
            function = decorator(function)
        self._wrapper = function
        vars(self).update(getattr(function, "__dict__", {}))

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._wrapper(*args, **kwargs)

    def __reduce__(self) -> tuple[Any, ...]:
        # A decorator may be a closure itself, as in DEAP's tutorial.
        return _decorated, (self.function, dumps(self.decorators, {}))


def _decorated(function: Function, decorators: bytes) -> Decorated:
    return Decorated(function, pickle.loads(decorators))


def unwrap(alias: Any) -> tuple[Any, dict[Any, Any], list[Any]]:
    """The function inside a registration, its bound arguments, and its decorators."""
    arguments: dict[Any, Any] = {}
    decorators: list[Any] = []
    while isinstance(alias, partial | Decorated | batched):
        if isinstance(alias, partial):
            arguments = dict(enumerate(alias.args)) | alias.keywords | arguments
            alias = alias.func
        else:
            decorators += getattr(alias, "decorators", ())
            alias = alias.function
    return alias, arguments, decorators


def function_name(operator: Any) -> str:
    """That function's name."""
    function = unwrap(operator)[0]
    return str(getattr(function, "__name__", type(function).__name__))
