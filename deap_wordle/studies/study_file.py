"""What a study is asked for, in a file or from Python: its own keys, its arms or its sweep."""

import os
from collections.abc import Iterable, Mapping
from functools import partial
from itertools import islice, product
from math import prod
from pathlib import Path
from statistics import mode
from typing import Any

import numpy as np

from deap_wordle.errors import InputError, check_number
from deap_wordle.evolution.settings import override
from deap_wordle.runs.settings_file import TomlFile, parse_setting, plain_key, setting_name
from deap_wordle.studies.measures import (
    FIRST_COLUMNS,
    HOLDOUT,
    LAST_COLUMNS,
    built_in_measures,
    check_measure,
    name_measures,
)
from deap_wordle.typing import Values

MAX_SEEDS = 10_000
MAX_ARMS = 1000
#: The settings that may be given as the words themselves.
WORD_LISTS = ("words", "guesses", "order")
#: What the study decides, and no arm.
_RESERVED = (
    *("seed", "out", "workers", "hosts", "label"),
    *("seeds", "measures", "target", "holdout", "test_words"),
)


def read_study(path: Path, changes: Mapping[str, Any] = {}) -> Values:
    """The arguments of `run_study`, with `changes` to every arm. Paths start from the file."""
    file = TomlFile(path, _arm_key)
    keys = {plain_key(key): key for key in file.table}
    asked: Values = {}
    checks: Values = {
        "seeds": check_seeds,
        "target": partial(check_share, "target"),
        "holdout": partial(check_share, "holdout"),
        "test_words": partial(name_word_lists, folder=path.parent),
        "measures": lambda measures: check_measures(measures, **asked),
    }
    for name in filter(keys.get, checks):
        try:
            asked[name] = checks[name](file.table.pop(keys[name]))
        except InputError as error:
            raise file.error(error, keys[name]) from error
    under = keys.get("sweep") or keys.get("arms", "arms")
    tables = file.table.pop(under, None)
    if not (isinstance(tables, dict) and tables) or keys.keys() >= {"arms", "sweep"}:
        raise file.error(
            "a study needs arms, each a table as in [arms.control], or else a [sweep] of lists, "
            "as in sigma = [1.0, 0.5]",
            under,
        )
    for key, value in file.table.items():
        if isinstance(value, dict) and plain_key(key) != "shards":
            raise file.error(f"an arm goes under [arms.NAME], not [{key}]", key)
    shared = file.settings(file.table)
    if "sweep" in keys:
        return dict(asked, arms=shared | {**changes}, sweep=_sweep(file, tables, under, changes))
    for name, table in tables.items():
        if not isinstance(table, dict):
            raise file.error(f"{name} must be under an arm, as in [arms.control]", under, name)
        tables[name] = override(shared, file.settings(table, under, name)) | {**changes}
    return asked | {"arms": tables}


def _sweep(file: TomlFile, table: Values, under: str, changes: Any) -> Values:
    swept: Values = {}
    for key, values in table.items():
        if not (isinstance(values, list) and values):
            raise file.error(
                f"{key} is swept, so it needs a list of values, as in [1, 2]", under, key
            )
        for value in values:
            name, parsed = file.settings({key: value}, under).popitem()
            swept.setdefault(name, []).append(parsed)
        if name in changes:
            raise file.error(f"{key} is swept, so no flag can set it", under, key)
    return swept


def sweep_arms(shared: Any, sweep: Any) -> tuple[Values, Values]:
    """An arm for each combination, the last setting varying fastest, and each one's swept values.

    `shared` is a dict of the other settings, or a function that takes the swept ones as keywords.
    """
    if not (
        isinstance(sweep, Mapping) and sweep and (callable(shared) or isinstance(shared, Mapping))
    ):
        raise InputError(
            'a sweep is like {"sigma": [1, 2]}, with shared settings or one function as the arms'
        )
    axes = dict(_axis(*item, parse=not callable(shared)) for item in sweep.items())
    size = prod(map(len, axes.values()))
    if size > MAX_ARMS:
        raise InputError(f"the sweep has {size:,} combinations, and the limit is {MAX_ARMS:,}")
    arms = {}
    swept = {}
    for labels in product(*axes.values()):
        shown = dict(zip(axes, labels, strict=True))
        chosen = {name: axes[name][label] for name, label in shown.items()}
        arm = ", ".join(f"{name}={label}" for name, label in shown.items())
        arms[arm] = partial(shared, **chosen) if callable(shared) else override(shared, chosen)
        swept[arm] = shown
    return arms, swept


def _axis(key: str, values: Any, *, parse: bool) -> tuple[str, dict[Any, Any]]:
    """A swept setting's name, and its values by the number or text that stands for each."""
    values = [_unboxed(one) for one in values] if _is_list(values) else []
    if not values:
        raise InputError(f"{key} is swept, so it needs a list of values in [square brackets]")
    if parse:
        key, values = _arm_key(key), [arm_setting(key, one)[1] for one in values]
    # A file goes by as much of its path as tells it from the others, wherever the study is run.
    folders = [value.absolute().parent for value in values if isinstance(value, Path)]
    axis = {}
    for value in values:
        label = value
        if isinstance(value, Path):
            label = value.absolute().relative_to(os.path.commonpath(folders)).as_posix()
        elif isinstance(value, dict):
            label = " ".join(f"{at}:{size}" for at, size in value.items())
        elif not isinstance(value, str | int | float):
            label = getattr(value, "__name__", str(value))
        if label in axis:
            raise InputError(f"the sweep gives {key} the value {label} twice")
        axis[label] = value
    return key, axis


def _arm_key(key: str) -> str:
    """The setting that a key names, if an arm may have it."""
    if plain_key(key) in _RESERVED:
        raise InputError(
            f"an arm cannot set {key}: it is the whole study's: give it to the command or to "
            "run_study, or above the first [table]"
        )
    return setting_name(key)


def arm_setting(key: str, value: Any) -> tuple[str, Any]:
    """A setting's name and its value, which for a word list may be the words themselves."""
    name = _arm_key(key)
    if isinstance(value, os.PathLike):
        return name, Path(value)
    if name in WORD_LISTS and _is_list(value):
        return name, list(value)
    return name, None if value is None else parse_setting(name, _unboxed(value))


def _is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def _unboxed(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else value


def check_seeds(seeds: Any) -> list[int]:
    """The seeds, given as a list or as a count from 1."""
    if not _is_list(seeds):
        check_number("seeds (or a list of them)", seeds, 1, MAX_SEEDS)
        return list(range(1, seeds + 1))
    listed = list(islice(seeds, MAX_SEEDS + 1))
    check_number("the number of seeds", len(listed), 1, MAX_SEEDS)
    for seed in listed:
        check_number("a seed", seed, 0, 2**63 - 1)
    if len(set(listed)) < len(listed):
        raise InputError(f"seed {mode(listed)} is given twice")
    return list(map(int, listed))


def check_share(name: str, value: Any) -> float | None:
    """`target` or `holdout`, if there is one."""
    if value is not None:
        check_number(name, value, 0, 1, real=True)
    return float(value) if value else None


def check_measures(
    measures: Any, target: float | None = None, holdout: Any = None, test_words: Any = (), **_: Any
) -> Any:
    """The measures, if each name is one that such a study has, and no function takes one."""
    built_in = built_in_measures(target, [HOLDOUT] * bool(holdout) + list(test_words))
    for name, measure in name_measures(measures).items():
        if not callable(measure):
            check_measure(name, built_in)
        elif name in (*FIRST_COLUMNS, *built_in, *LAST_COLUMNS):
            raise InputError(f"the results have a column {name} already: give yours another name")
    return measures


def name_word_lists(lists: Any, folder: Path = Path()) -> Values:
    """`test_words` by name. They are a path, a list of paths, or a dict of paths or of words."""
    named: Values = {}
    try:
        if isinstance(lists, Mapping):
            pairs = list(lists.items())
        else:
            pairs = [(Path(path).stem, path) for path in (lists if _is_list(lists) else [lists])]
        for name, words in pairs:
            if not isinstance(name, str) or name in (*named, HOLDOUT, ""):
                raise InputError(
                    f"each of test_words needs a name of its own, and not {name!r}: rename the "
                    'file, or name them as in { easy = "a/words.txt", hard = "b/words.txt" }'
                )
            named[name] = list(words) if _is_list(words) else folder / Path(words).expanduser()
    except TypeError:
        raise InputError(
            'test_words must be a list of files, as in ["other.txt"], or files or words by name'
        ) from None
    return named
