"""The toolbox, and what of it goes to workers."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import partial
from pickle import PicklingError
from typing import TYPE_CHECKING, Any

from deap import base

from deap_wordle.encodings.encoding import Encoding
from deap_wordle.errors import InputError
from deap_wordle.evolution.registrations import (
    Alias,
    Decorated,
    cannot_travel,
    function_name,
    is_picklable,
)
from deap_wordle.game.words import Vocabulary
from deap_wordle.operators.score import evaluate_games

#: The registrations that decide the course of a run.
OPERATORS = ("evaluate", "games", "inject", "mate", "mutate", "select", "spread", "vary")
_SCORING = ("evaluate", "games", "inject", "clone")


class Toolbox(base.Toolbox):  # type: ignore[misc]
    """A DEAP toolbox that also holds the `seed`, the `encoding` and the `words`."""

    seed: int
    vocabulary: Vocabulary
    encoding: Encoding
    #: The name of the preset, and of the words' order: `shuffled`, `file` or `given`.
    preset: str
    order: str
    hard: bool = False
    #: The individuals in one task of a parallel `map`. It never changes the run.
    task_size: int = 8

    if TYPE_CHECKING:

        def __getattr__(self, alias: str) -> Any: ...

    @property
    def words(self) -> tuple[str, ...]:
        """The whole list, guess-only words included, in the order of the curriculum."""
        return self.vocabulary.words

    @property
    def guess_only(self) -> frozenset[str]:
        """Those of the words that are never the answer."""
        return self.vocabulary.guess_only

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, value)
        if name == "games":  # `evaluate` holds this, for the loops that draw no games
            self.__dict__.setdefault("current_games", Alias(value)).function = value

    def decorate(self, alias: str, *decorators: Callable[..., Any]) -> None:
        """As DEAP's does, but the alias can still be pickled."""
        old = getattr(self, alias)
        self.register(alias, Decorated(old.func, decorators), *old.args, **old.keywords)

    def evaluates_games(self) -> bool:
        """Whether `evaluate` is our own, which can then serve many individuals at once."""
        evaluate = self.evaluate
        return type(evaluate) is partial and evaluate.func is evaluate_games and not evaluate.args

    def has_workers(self) -> bool:
        """Whether `map` is any but the built-in one."""
        return getattr(self.map, "func", self.map) is not map

    def can_breed_on_workers(self) -> bool:
        """Not if an alias cannot be pickled, or has a decorator that may record, as `History`'s."""
        return self.has_workers() and all(
            not isinstance(getattr(value, "func", None), Decorated) and self._travels(value)
            for name, value in vars(self).items()
            if name not in (*_SCORING, "map", "current_games")
        )

    def for_worker(self) -> "Toolbox":
        """A copy that can travel with a task: the operators and the user's own aliases."""
        ours = "individual", "population", "from_genes", "from_model", "vocabulary", "encoding"
        return self._copy(vars(self).keys() - {*ours, "as_made"})

    @contextmanager
    def for_scoring(self) -> Iterator["Toolbox"]:
        """The least copy that scores individuals. An alias that will not pickle is then named."""
        aliases = [getattr(self, alias) for alias in _SCORING]
        if any(value is self for alias in aliases for value in _arguments(alias)):
            names: Collection[str] = vars(self)
        else:
            names = (*_SCORING, "seed", "hard")
        with self._naming_unpicklables():
            yield self._copy(names) if self.has_workers() else self

    @contextmanager
    def for_breeding(self) -> Iterator["Toolbox"]:
        """The same, with every alias."""
        with self._naming_unpicklables():
            yield self._copy(vars(self))

    def _copy(self, names: Collection[str]) -> "Toolbox":
        copy = Toolbox()
        for name in vars(self).keys() & set(names) - {"map"}:
            value = vars(self)[name]
            if name not in _SCORING and not self._travels(value):
                value = partial(cannot_travel, name, function_name(value))
            elif any(argument is self for argument in _arguments(value)):
                args = [copy if one is self else one for one in value.args]
                keywords = {k: copy if v is self else v for k, v in value.keywords.items()}
                value = partial(value.func, *args, **keywords)
            copy.__dict__[name] = value
        return copy

    def _travels(self, value: Any) -> bool:
        return type(value) in (int, bool, str) or is_picklable(value, besides=self)

    @contextmanager
    def _naming_unpicklables(self) -> Iterator[None]:
        # Some engines can send a lambda, so only a failure shows that this one cannot.
        try:
            yield
        except (PicklingError, AttributeError, TypeError, InputError) as error:
            if self.has_workers() and re.search("pickl|local object", repr(error), re.IGNORECASE):
                for alias in ("games", *_SCORING):
                    if not self._travels(operator := getattr(self, alias)):
                        cannot_travel(alias, function_name(operator))
            raise


def _arguments(alias: Any) -> tuple[Any, ...]:
    return (*alias.args, *alias.keywords.values()) if isinstance(alias, partial) else ()
