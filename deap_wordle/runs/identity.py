"""What defines a run, so that a resume with anything changed is refused rather than ignored."""

import json
import platform
from dataclasses import asdict
from functools import partial
from hashlib import sha256
from importlib.metadata import version
from typing import Any

import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.evolution.curriculum import Schedule
from deap_wordle.evolution.state import State
from deap_wordle.evolution.toolbox import OPERATORS, Toolbox
from deap_wordle.runs.folder import RunFolder
from deap_wordle.runs.settings import Settings
from deap_wordle.version import __version__


def package_versions() -> dict[str, str]:
    """The versions that may bear on a result."""
    ours = {"deap-wordle": __version__, "python": platform.python_version()}
    return ours | {name: version(name) for name in ("numpy", "deap", "scoop")}


def describe_settings(settings: Settings, toolbox: Toolbox) -> dict[str, Any]:
    """A run of `train`. Its length is left out, since that alone may change."""
    essential = {k: v for k, v in settings.essential().items() if k != "generations"}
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
    for alias in OPERATORS:
        operator = getattr(toolbox, alias)
        described[alias] = _describe(operator)
        while isinstance(operator, partial):
            for name, value in [*enumerate(operator.args), *operator.keywords.items()]:
                described.setdefault(f"{alias}.{name}", _describe(value))
            operator = operator.func
    return described


def _seed_and_words(toolbox: Toolbox) -> dict[str, Any]:
    digest = sha256(" ".join(toolbox.words).encode()).hexdigest()
    return {"seed": toolbox.seed, "words": len(toolbox.words), "word_list_sha256": digest}


def _describe(value: Any) -> Any:
    while isinstance(value, partial):
        value = value.func
    if isinstance(value, np.generic):
        return value.item()
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, tuple | list):
        return [_describe(item) for item in value]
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
