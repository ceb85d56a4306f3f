"""The description of a script's run, read off its toolbox, curriculum, strategy and founders."""

import random
import sys
from collections.abc import Iterable, Mapping
from hashlib import sha256
from typing import Any

import numpy as np
from deap import cma, tools

from deap_wordle.evolution.assembly import make_toolbox
from deap_wordle.evolution.curricula import Curriculum, Schedule
from deap_wordle.evolution.searches.es import EvolutionStrategy
from deap_wordle.evolution.searches.registry import CovarianceStrategy, RandomSearch
from deap_wordle.evolution.state import State
from deap_wordle.evolution.toolbox import OPERATORS, Toolbox
from deap_wordle.operators.encoding import encoding_names
from deap_wordle.operators.genome import Genome
from deap_wordle.policy.network import Network
from deap_wordle.runs.aliases import Aliases, kept_arguments, summary, unwrap, without_seeded
from deap_wordle.runs.description import Description, describe_toolbox
from deap_wordle.runs.fingerprints import fingerprint

_SEARCHES = {EvolutionStrategy: "es", CovarianceStrategy: "cma", RandomSearch: "random"}
# These differ with the seed, and in nothing else that is not described.
_SEEDED = (np.random.Generator, np.random.RandomState, random.Random, tools.History)
_NOT_OPERATORS = ("map", "clone", "population", "individual", "from_model", "from_genes")


def describe_script(
    fresh: State, toolbox: Toolbox, test_every: int | None, *, founders: bool = True
) -> Description:
    """The run that `ea_curriculum` is about to begin. Looking at its `founders` takes time."""
    encoding, operators = toolbox.encoding, {name: getattr(toolbox, name) for name in OPERATORS}
    function, _, _, decorators = unwrap(toolbox.individual)
    if decorators or getattr(function, "__module__", None) != make_toolbox.__module__:
        operators["individual"] = toolbox.individual  # our own follows from the rest
    settings = describe_toolbox(toolbox) | {
        "search": "grid",
        "weights": fresh.population[0].fitness.weights,
        "population": len(fresh.population),
        "islands": fresh.islands,
        "migration_interval": fresh.migration_interval,
        "start_words": fresh.history[0][1],
        "order": toolbox.order,
    }
    if toolbox.preset not in ("tuned", "classic"):
        settings["encoding"] = encoding.name
    settings["encoding_sha256"] = fingerprint([encoding.name, encoding.size, encoding.arguments])
    if test_every:
        settings["test_every"] = test_every
    if fresh.strategy is not None:
        settings |= _describe_object("search", fresh.strategy)
    settings |= _describe_object("curriculum", fresh.curriculum)
    code = _code(fresh, toolbox, operators)
    return Description(
        settings=settings | without_seeded(Aliases(operators).given),
        preset=toolbox.preset,
        words=list(toolbox.words),
        generations=fresh.ngen,
        code=code,
        mixed=not code,
        founders=_founders(fresh, toolbox, "individual" in operators) if founders else None,
        operators=operators,
    )


def _describe_object(name: str, made: Any) -> dict[str, Any]:
    """Its class, and the simple arguments that it keeps and that a checkpoint does not restore."""
    state = set(made.get_state() if hasattr(made, "get_state") else ())
    if isinstance(made, cma.Strategy):
        state |= {"cond", "update_count"}
    described: dict[str, Any] = {name: _SEARCHES.get(type(made), type(made).__name__)}
    prefix = "schedule" if name == "curriculum" and isinstance(made, Schedule) else name
    for key, value in kept_arguments(made, state).items():
        if isinstance(value, Curriculum):
            described |= _describe_object(f"{prefix}.{key}", value)
        elif isinstance(value, Mapping):
            described[f"{prefix}.{key}"] = {str(summary(k)): summary(v) for k, v in value.items()}
        elif isinstance(value, int | float | str | np.generic | tuple | list | None):
            described[f"{prefix}.{key}"] = summary(value)
    return described


def _code(fresh: State, toolbox: Toolbox, operators: dict[str, Any]) -> dict[str, str]:
    """A digest of each operator, alias and object. There are none if one is nested too deeply."""

    def ignored(name: str, value: Any) -> bool:
        is_seed = name.lower() == "seed" and isinstance(value, int) and value == toolbox.seed
        return is_seed or isinstance(value, (*_SEEDED, Toolbox, Network))

    def parts(alias: Any) -> Any:
        function, args, keywords, decorators = unwrap(alias)
        bound = sorted(
            (name, value) for name, value in keywords.items() if not ignored(name, value)
        )
        return function, args, bound, decorators

    own = {k: v for k, v in vars(toolbox).items() if hasattr(v, "func") and k not in _NOT_OPERATORS}
    found = {f"toolbox.{name}": parts(alias) for name, alias in (own | operators).items()}
    found |= {"the strategy": fresh.strategy, "the curriculum": fresh.curriculum}
    found["the network"] = type(toolbox.network)
    if toolbox.encoding.name not in encoding_names(toolbox.network):
        found["the encoding"] = toolbox.encoding
    try:
        digests = {name: fingerprint(value, ignored) for name, value in sorted(found.items())}
    except RecursionError:
        return {}
    return digests | {"python": f"{sys.version_info.major}.{sys.version_info.minor}"}


def _founders(fresh: State, toolbox: Toolbox, own_initialiser: bool) -> str:
    digests = _weights_digests(map(toolbox.clone, fresh.population))  # a clone decodes, and goes
    if own_initialiser:
        drawn = len(set(digests)) == len(digests)
    else:
        twin = make_toolbox(
            toolbox.words,
            seed=toolbox.seed,
            preset=toolbox.preset,
            encoding=toolbox.encoding,
            rules=toolbox.rules,
            network=toolbox.network,
            order="file",
            start_words=fresh.history[0][1],
        )
        drawn = digests == _weights_digests(twin.individual() for _ in digests)
    return "drawn" if drawn else sha256(b"".join(digests)).hexdigest()


def _weights_digests(individuals: Iterable[Genome]) -> list[bytes]:
    return [sha256(np.asarray(one.read_weights()).data).digest() for one in individuals]
