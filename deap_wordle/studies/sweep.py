"""A sweep: one arm for each combination of some settings' values."""

import os
from collections.abc import Iterable, Mapping
from functools import partial
from itertools import islice, product
from math import prod
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.evolution.settings import override
from deap_wordle.studies.arms import arm_setting

MAX_ARMS = 1000


class Sweep(NamedTuple):
    """By the name of each arm."""

    arms: dict[str, Any]
    values: dict[str, dict[str, Any]]  # the swept settings, as numbers or text


def sweep_arms(shared: Any, sweep: Any) -> Sweep:
    """The combinations, in which the last setting varies fastest.

    `shared` is a dict of the other settings, or a function that takes the swept ones as keywords.
    """
    if not isinstance(sweep, Mapping) or not sweep:
        raise InputError("a sweep gives settings their lists of values, as in sigma = [1.0, 0.5]")
    if not (callable(shared) or isinstance(shared, Mapping)):
        raise InputError("with a sweep, give the shared settings or one function in place of arms")
    axes: dict[str, dict[Any, Any]] = {}
    for key, values in sweep.items():
        name, labelled = sweep_values(key, values, parse=not callable(shared))
        if axes.setdefault(name, labelled) is not labelled:
            raise InputError(f"{name} is swept twice")
    if (count := prod(map(len, axes.values()))) > MAX_ARMS:
        raise InputError(f"the sweep has {count:,} combinations, and the limit is {MAX_ARMS:,}")
    made = Sweep({}, {})
    for labels in product(*axes.values()):
        shown = dict(zip(axes, labels, strict=True))
        chosen = {name: axes[name][label] for name, label in shown.items()}
        arm = ", ".join(f"{name}={label}" for name, label in shown.items())
        made.values[arm] = shown
        made.arms[arm] = partial(shared, **chosen) if callable(shared) else override(shared, chosen)
    return made


def sweep_values(key: str, values: Any, *, parse: bool = True) -> tuple[str, dict[Any, Any]]:
    """A swept setting's name, and its values by the number or text that stands for each."""
    is_list = isinstance(values, Iterable) and not isinstance(values, str | Mapping)
    if not is_list or not (values := list(islice(values, MAX_ARMS + 1))):
        raise InputError(f"{key} is swept, so it needs a list of values in [square brackets]")
    values = [value.item() if isinstance(value, np.generic) else value for value in values]
    if parse:
        key, values = arm_setting(key, None)[0], [arm_setting(key, value)[1] for value in values]
    # A file goes by as much of its path as tells it from the others, wherever the study is run.
    folders = [value.absolute().parent for value in values if isinstance(value, Path)]
    labelled = {}
    for value in values:
        label = value
        if isinstance(value, Path):
            label = value.absolute().relative_to(os.path.commonpath(folders)).as_posix()
        elif isinstance(value, dict):
            label = " ".join(f"{at}:{size}" for at, size in value.items())
        elif not isinstance(value, str | int | float):
            label = getattr(value, "__name__", None) or str(value)
        if label in labelled:
            raise InputError(f"the sweep gives {key} the value {label} twice")
        labelled[label] = value
    return key, labelled
