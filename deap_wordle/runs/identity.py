"""What defines a run, so that a resume with anything changed is refused rather than ignored."""

import json
import platform
from dataclasses import asdict
from functools import partial
from hashlib import sha256
from importlib.metadata import version
from math import isfinite
from typing import Any

import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.evolution.curriculum import Schedule
from deap_wordle.evolution.state import State
from deap_wordle.evolution.toolbox import OPERATORS, Toolbox
from deap_wordle.runs.folder import RunFolder
from deap_wordle.runs.settings import Settings
from deap_wordle.version import __version__

_AS_RELEASED = (("hard", False), ("order", "shuffled"))
_LONGEST = 80  # characters of a list that a message may show


def package_versions() -> dict[str, str]:
    """The versions that may bear on a result."""
    ours = {"deap-wordle": __version__, "python": platform.python_version()}
    return ours | {name: version(name) for name in ("numpy", "deap", "scoop")}


def changed_versions(folder: RunFolder) -> list[str]:
    """Each version that is not the one that the run began with, as a phrase."""
    then = folder.read_about()["versions"]
    now = package_versions().items()
    return [f"{name} {then[name]} (now {new})" for name, new in now if then.get(name, new) != new]


def describe_settings(settings: Settings, toolbox: Toolbox) -> dict[str, Any]:
    """A run of `train`. Its length is left out, since that alone may change."""
    essential = {k: v for k, v in settings.essential().items() if k != "generations"}
    essential = {k: v for k, v in essential.items() if (k, v) not in _AS_RELEASED}
    return _seed_and_words(toolbox) | {"weights": (1.0,)} | essential


def describe_script(fresh: State, toolbox: Toolbox, schedule: Schedule) -> dict[str, Any]:
    """A script's run, with its operators' names and simple arguments."""
    described = _seed_and_words(toolbox) | {
        "weights": fresh.population[0].fitness.weights,
        "population": len(fresh.population),
        "islands": fresh.islands,
        "migration_interval": fresh.migration_interval,
        "start_words": fresh.history[0][1],
    }
    described |= {f"schedule.{name}": value for name, value in asdict(schedule).items()}
    for alias in (*OPERATORS, "individual"):
        described |= _describe(alias, getattr(toolbox, alias))
    return described


def _seed_and_words(toolbox: Toolbox) -> dict[str, Any]:
    digest = sha256(" ".join(toolbox.words).encode()).hexdigest()
    return {"seed": toolbox.seed, "words": len(toolbox.words), "word_list_sha256": digest}


def _describe(name: str, value: Any) -> dict[str, Any]:
    """`value` under `name`, and each of its parts under `name.part`."""
    parts: dict[Any, Any] = {}
    described = {name: _summary(value)}
    if isinstance(value, partial):
        described = _describe(name, value.func)
        parts = dict(enumerate(value.args)) | value.keywords
    elif isinstance(value, dict):
        parts = {_summary(key): item for key, item in value.items()}
    for key, part in parts.items():
        described |= _describe(f"{name}.{key}", part)
    return described


def _summary(value: Any) -> Any:
    """Plain data as it is, or as a digest if it is long; anything else by its name."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, tuple | list):
        text = json.dumps([_summary(item) for item in value])
        return text if len(text) <= _LONGEST else f"sha256 {sha256(text.encode()).hexdigest()[:16]}"
    if isinstance(value, float) and not isfinite(value):  # JSON has none, and NaN equals nothing
        return str(value)
    if value is None or isinstance(value, bool | int | float | str):
        return value
    return getattr(value, "__name__", type(value).__name__)


def check_same_run(folder: RunFolder, now: dict[str, Any]) -> None:
    """Raise an error that names the first thing that differs from the recorded run."""
    saved, now = folder.read_about()["run"], json.loads(json.dumps(now, default=int))
    for name in {**saved, **now}:
        if saved.get(name) != now.get(name):
            change = f"{name} was {saved.get(name)!r} and is now {now.get(name)!r}"
            if name == "word_list_sha256":
                change = "the word list is not the same"
            raise InputError(
                f"{folder.path} holds a run with other settings: {change}; "
                "put that back, or start a run in another folder"
            )
