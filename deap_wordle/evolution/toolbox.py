"""The toolbox, and what of it goes to workers."""

from collections.abc import Callable, Collection
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import TYPE_CHECKING, Any

from deap import base

from deap_wordle.evolution.registrations import (
    Alias,
    Decorated,
    is_picklable,
    sendable,
)
from deap_wordle.game.rules import Rules
from deap_wordle.game.words import Vocabulary
from deap_wordle.operators.encoding import Encoding
from deap_wordle.operators.score import evaluate_games
from deap_wordle.policy.network import Network

#: The registrations that decide the course of a run.
OPERATORS = ("evaluate", "games", "inject", "mate", "mutate", "select", "spread", "vary")
#: All that a worker needs to score individuals.
SCORING = ("evaluate", "games", "current_games", "inject", "clone", "seed", "hard")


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
    #: The individuals in one task of a parallel `map`. It never changes the run.
    task_size: int = 8

    if TYPE_CHECKING:

        def __getattr__(self, alias: str) -> Any: ...

    @property
    def words(self) -> tuple[str, ...]:
        """The whole list, guess-only words included, in the order of the curriculum."""
        return self.vocabulary.words

    @property
    def rules(self) -> Rules:
        """The game's word length, alphabet and turns."""
        return self.vocabulary.rules

    @property
    def network(self) -> Network:
        """The network that its individuals play with."""
        return self.encoding.network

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
        """Not if an alias may record what it sees, as a closure or `History`'s decorator may."""
        return self.has_workers() and all(
            is_picklable(value, besides=self)
            and (name in SCORING or not isinstance(getattr(value, "func", None), Decorated))
            for name, value in vars(self).items()
            if name != "map"
        )

    def for_worker(self) -> "Toolbox":
        """A copy that can travel with a task: the operators and the user's own aliases."""
        ours = "individual", "population", "from_genes", "from_model", "vocabulary", "encoding"
        return self._copy(vars(self).keys() - {*ours, "settings"})

    def for_scoring(self) -> AbstractContextManager["Toolbox"]:
        """In a `with` statement, the least copy that scores individuals."""
        return nullcontext(self.for_tasks(SCORING))

    def for_breeding(self) -> AbstractContextManager["Toolbox"]:
        """The same, with every alias."""
        return nullcontext(self._copy(vars(self)))

    def for_tasks(self, names: Collection[str] | None = None) -> "Toolbox":
        """What the loop's tasks get: with workers, a copy that has `names`, or else everything."""
        if not self.has_workers():
            return self
        if names is None or any(_is_given(self, vars(self).get(name)) for name in names):
            names = vars(self)
        return self._copy(names)

    def _copy(self, names: Collection[str]) -> "Toolbox":
        copy = Toolbox()
        for name in vars(self).keys() & set(names) - {"map"}:
            value = vars(self)[name]
            if _is_given(self, value):
                args = [copy if one is self else one for one in value.args]
                keywords = {k: copy if v is self else v for k, v in value.keywords.items()}
                value = partial(value.func, *args, **keywords)
            plain = type(value) in (int, bool, str)
            sent = value if plain else sendable(f"toolbox.{name}", value, besides=copy)
            copy.__dict__[name] = sent
        return copy


def _is_given(toolbox: Toolbox, alias: Any) -> bool:
    """Whether an alias was registered with the toolbox as an argument."""
    arguments = (*alias.args, *alias.keywords.values()) if isinstance(alias, partial) else ()
    return any(argument is toolbox for argument in arguments)
