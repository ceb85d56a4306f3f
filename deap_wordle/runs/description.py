"""What defines a run, so that a resume with anything changed is refused rather than ignored.

A description is flat, and holds public names only. To add a setting, give in `BEFORE` the value
that runs had until then. To change a key's meaning, raise `VERSION` and extend `_upgraded`.
"""

import inspect
import json
import platform
from collections.abc import Iterable
from hashlib import sha256
from importlib.metadata import version
from typing import Any

from deap_wordle.errors import InputError
from deap_wordle.evolution.assembly import make_toolbox
from deap_wordle.evolution.curricula.schedule import Schedule
from deap_wordle.evolution.searches.cma import CovarianceStrategy
from deap_wordle.evolution.searches.es import EvolutionStrategy
from deap_wordle.evolution.searches.random import RandomSearch
from deap_wordle.evolution.settings import SETTINGS, Settings
from deap_wordle.evolution.state import State
from deap_wordle.evolution.toolbox import OPERATORS, Toolbox
from deap_wordle.operators.sequence import GeneSequence
from deap_wordle.policy.archives import check_version
from deap_wordle.runs.aliases import Aliases, summary, unwrap
from deap_wordle.runs.folder import RunFolder
from deap_wordle.version import __version__

Description = dict[str, Any]

VERSION = 2
#: For each later setting, the value that older runs had. Any other was None.
BEFORE = {"search": "grid", "hard": False, "order": "shuffled", "selection": "ranked"}
#: The presets of version 1, by the function that made their founders.
_FIRST_PRESETS = {"init_tied": "tuned", "init_he_normal": "classic-1"}
_SEARCHES = {EvolutionStrategy: "es", CovarianceStrategy: "cma", RandomSearch: "random"}
_LEFT_OUT = ("generations", "label", "length", "alphabet", "turns")
_CHANGES = {
    "word_list_sha256": "the word list is not the same",
    "guesses_sha256": "the allowed guesses are not the same",
    "order_sha256": "the order of the words is not the same",
    "from_model_sha256": "the starting model is not the same",
}


def package_versions() -> dict[str, str]:
    """The versions that may bear on a result."""
    ours = {"deap-wordle": __version__, "python": platform.python_version()}
    return ours | {name: version(name) for name in ("numpy", "deap", "scoop")}


def changed_versions(folder: RunFolder) -> list[str]:
    """Each version that is not the one that the run began with, as a phrase."""
    then = folder.read_about()["versions"]
    now = package_versions().items()
    return [f"{name} {then[name]} (now {new})" for name, new in now if then.get(name, new) != new]


def digest_of_words(words: Iterable[str]) -> str:
    """A digest of the words, in this order."""
    return sha256(" ".join(words).encode()).hexdigest()


def describe_settings(settings: Settings, toolbox: Toolbox) -> Description:
    """A run of `train`. Its length and its label are left out, since they may change."""
    essential = {k: v for k, v in settings.essential().items() if k not in _LEFT_OUT}
    return _seed_and_words(toolbox) | {"weights": (1.0,)} | BEFORE | essential


def describe_script(fresh: State, toolbox: Toolbox) -> Description:
    """A script's run, but for its operators."""
    described = _seed_and_words(toolbox) | {
        "search": "grid",
        "weights": fresh.population[0].fitness.weights,
        "population": len(fresh.population),
        "islands": fresh.islands,
        "migration_interval": fresh.migration_interval,
        "start_words": fresh.history[0][1],
        "hard": toolbox.hard,
        "order": toolbox.order,
    }
    if isinstance(fresh.population[0], GeneSequence):
        described["encoding"] = toolbox.encoding.name
    if fresh.strategy is not None:
        described |= _describe_search(fresh.strategy)
    return described | {
        f"schedule.{name}": value
        for name, value in vars(fresh.curriculum).items()
        if isinstance(fresh.curriculum, Schedule)
    }


def _describe_search(strategy: Any) -> Description:
    """Its name, and those simple arguments that it keeps and that a checkpoint does not restore."""
    kind = type(strategy)
    restored = strategy.get_state() if hasattr(strategy, "get_state") else {}
    kept = {
        name: getattr(strategy, name, None) for name in inspect.signature(kind.__init__).parameters
    }
    return {"search": _SEARCHES.get(kind, kind.__name__)} | {
        f"search.{name}": summary(value)
        for name, value in kept.items()
        if isinstance(value, int | float | str) and name not in restored
    }


def operators_of(toolbox: Toolbox) -> dict[str, Any]:
    """The registrations that decide a script's run. Our own `individual` follows from the rest."""
    aliases = {alias: getattr(toolbox, alias) for alias in OPERATORS}
    function, _, _, decorators = unwrap(toolbox.individual)
    if decorators or getattr(function, "__module__", None) != make_toolbox.__module__:
        aliases["individual"] = toolbox.individual
    return aliases


def describe_operators(operators: dict[str, Any]) -> Description:
    """Their names, simple arguments and decorators."""
    return _relevant(Aliases(operators).given)


def _seed_and_words(toolbox: Toolbox) -> Description:
    digest = digest_of_words(toolbox.words)
    described = {"seed": toolbox.seed, "words": len(toolbox.words), "word_list_sha256": digest}
    if toolbox.guess_only:
        described["guesses_sha256"] = digest_of_words(sorted(toolbox.guess_only))
    return described


def _relevant(described: Description) -> Description:
    """Without the arguments that follow from the seed, or that the loop overrides."""
    stock = described.get("evaluate") == "evaluate_games"
    return {
        name: value
        for name, value in described.items()
        if not (name.endswith(".rng") and value == "Generator")
        and not (stock and name.startswith(("evaluate.seed", "evaluate.games")))
        and not (name == "spread.seed" and described["spread"] == "spread_from_centres")
    }


def description_version(folder: RunFolder) -> int:
    """The version of the folder's description, which stays when an older run goes on."""
    found: int = folder.read_about().get("description_version", 1)
    check_version(folder.about, found, VERSION)
    return found


def began_at_first_version(folder: RunFolder) -> bool:
    """Whether the folder holds a run of the first release, whose `classic` is now `classic-1`."""
    return folder.about.exists() and description_version(folder) == 1


def read_description(folder: RunFolder) -> Description:
    """What defines the recorded run, in today's terms."""
    described: Description = folder.read_about()["run"]
    if description_version(folder) == 1:
        described = _upgraded(described)
    return _completed(described)


def _completed(described: Description) -> Description:
    before = {name: old for name, old in BEFORE.items() if name not in described}
    if "select" in described:  # a script's selection is whatever it registered
        before.pop("selection", None)
    search = described.get("search", "grid")
    unused = [k for k, v in SETTINGS.items() if search not in v.searches and "preset" in described]
    return {name: value for name, value in (described | before).items() if name not in unused}


def _upgraded(first: Description) -> Description:
    if first.get("preset") == "classic":
        first = first | {"preset": "classic-1"}
    if first.get("individual") == "_individual":
        first = {name: value for name, value in first.items() if not name.startswith("individual")}
    return _relevant(first)


def read_preset(folder: RunFolder) -> str | None:
    """The name of the preset that the recorded run began from, if that is known."""
    about = folder.read_about()
    name = about.get("preset") or read_description(folder).get("preset")
    return str(name) if name else _FIRST_PRESETS.get(str(about["run"].get("individual.0")))


def check_same_run(folder: RunFolder, described: Description, operators: dict[str, Any]) -> None:
    """Raise an error that names the first thing that differs from the recorded run."""
    aliases = Aliases(operators, as_first_described=description_version(folder) == 1)
    now = json.loads(json.dumps(_completed(described | _relevant(aliases.given)), default=int))
    saved = read_description(folder)
    for name in {**saved, **now}:
        before, after = (one.get(name, aliases.defaults.get(name)) for one in (saved, now))
        if before != after:
            change = _CHANGES.get(name, f"{name} was {before!r} and is now {after!r}")
            raise InputError(
                f"{folder.path} holds a run with other settings: {change}; "
                "put that back, or start a run in another folder"
            )
