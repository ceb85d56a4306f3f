"""A study file: shared settings, the study's own keys, and `[arms.NAME]` or `[sweep]`."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any

from deap_wordle.errors import InputError, check_number
from deap_wordle.evolution.settings import override
from deap_wordle.runs.settings_file import TomlFile
from deap_wordle.studies.arms import RESERVED
from deap_wordle.studies.measures import (
    HOLDOUT,
    OTHER_COLUMNS,
    built_in_measures,
    check_measure,
    name_measures,
)
from deap_wordle.studies.sweep import sweep_values

DEFAULT_SEEDS = 5
MAX_SEEDS = 10_000


def read_study(path: Path, changes: Mapping[str, Any] = {}) -> dict[str, Any]:
    """The arguments of `run_study`, with `changes` to every arm. Paths start from the file."""
    file, asked = TomlFile(path), {}
    shared = dict(file.table)

    def take(name: str, check: Callable[[Any], Any]) -> str:
        keys = [key for key in shared if _plain(key) == name]
        for key in keys:
            try:
                if name in asked:
                    raise InputError(f"{name} is set twice")
                asked[name] = check(shared.pop(key))
            except InputError as error:
                raise file.error(error, key) from error
        return keys[0] if keys else name

    take("seeds", check_seeds)
    for name in "target", "holdout":
        take(name, partial(check_share, name))
    take("test_words", lambda paths: name_word_lists(paths, path.parent))
    lists = [HOLDOUT] * ("holdout" in asked) + list(asked.get("test_words", ()))
    take("measures", partial(check_measures, target=asked.get("target"), word_lists=lists))
    arms, sweep = (take(name, lambda table: table) for name in ("arms", "sweep"))
    common = _settings(file, shared)
    if "sweep" in asked:
        if "arms" in asked:
            raise file.error("a study has [arms.NAME] or a [sweep], and not both", sweep)
        swept = _sweep(file, asked["sweep"], sweep)
        if clash := swept.keys() & changes.keys():
            raise file.error(f"{min(clash)} is swept, so a flag cannot replace it", sweep)
        return asked | {"arms": common | dict(changes), "sweep": swept}
    if not isinstance(tables := asked.get("arms"), dict) or not tables:
        raise file.error(
            "a study needs arms, each a table as in [arms.control], or a [sweep]", arms
        )
    for name, table in tables.items():
        if not isinstance(table, dict):
            raise file.error(f"{name} must be under an arm, as in [arms.control]", arms, name)
        tables[name] = override(common, _settings(file, table, arms, name)) | dict(changes)
    return asked


def _plain(key: str) -> str:
    return re.sub("[- ]", "_", key.strip("- ").lower())


def _settings(file: TomlFile, table: dict[str, Any], *under: str) -> dict[str, Any]:
    for key, value in table.items():
        if remedy := RESERVED.get(_plain(key)):
            who = "a study" if not under else "a sweep" if len(under) == 1 else "an arm"
            raise file.error(f"{who} cannot set {key}: {remedy}", *under, key)
        if isinstance(value, dict) and not under and _plain(key) != "shards":
            raise file.error(f"an arm goes under [arms.NAME], not [{key}]", key)
    return file.settings(table, *under)


def _sweep(file: TomlFile, table: Any, under: str) -> dict[str, list[Any]]:
    if not isinstance(table, dict) or not table:
        raise file.error("a sweep is a table of lists: [sweep], then sigma = [1.0, 0.5]", under)
    swept = {}
    for key, values in table.items():
        if _plain(key) in RESERVED:  # as when it was typed below the table that it is no part of
            _settings(file, {key: values}, under)
        if isinstance(values, list):
            values = [_settings(file, {key: one}, under).popitem()[1] for one in values]
        try:
            name, _ = sweep_values(key, values)
            if name in swept:
                raise InputError(f"{name} is swept twice")
        except InputError as error:
            raise file.error(error, under, key) from error
        swept[name] = values
    return swept


def check_seeds(seeds: Any) -> list[int]:
    """The seeds, given as a list or as a count from 1."""
    if isinstance(seeds, Integral | str) or not isinstance(seeds, Iterable):
        check_number("seeds (or a list of them)", seeds, 1, MAX_SEEDS, whole=True)
        return list(range(1, int(seeds) + 1))
    listed: dict[int, None] = {}
    for seed in seeds:
        check_number("a seed", seed, 0, 2**63 - 1, whole=True)
        if seed in listed:
            raise InputError(f"seed {seed} is given twice")
        listed[int(seed)] = None
        check_number("the number of seeds", len(listed), 1, MAX_SEEDS)
    check_number("the number of seeds", len(listed), 1, MAX_SEEDS)
    return list(listed)


def check_share(name: str, value: Any) -> float:
    """`target`, which may be 1, or `holdout`, which may not."""
    with suppress(ValueError):
        value = float(value) if isinstance(value, str) else value
    with suppress(InputError):
        check_number(name, value, 0, 1)
        if value > 0 and (value < 1 or name == "target"):
            return float(value)
    raise InputError(f"{name} must be a share between 0 and 1, as 0.9 is for 90%, not {value!r}")


def check_measures(measures: Any, target: float | None, word_lists: Iterable[str]) -> Any:
    """The measures, if each name is one that such a study has, and no function takes one."""
    built_in = built_in_measures(target, word_lists)
    for name, measure in name_measures(measures).items():
        if not callable(measure):
            check_measure(name, built_in)
        elif name in (*built_in, *OTHER_COLUMNS, "arm", "seed", "path"):
            raise InputError(f"the results have a column {name} already: give yours another name")
    return measures


def name_word_lists(lists: Any, folder: Path = Path()) -> dict[str, Any]:
    """`test_words` by name. They are a path, a list of paths, or a dict of paths or of words."""
    listed = [lists] if isinstance(lists, str | PathLike) else lists
    if isinstance(listed, Mapping):
        pairs = list(listed.items())
    elif isinstance(listed, list | tuple) and all(isinstance(p, str | PathLike) for p in listed):
        pairs = [(Path(path).stem, path) for path in listed]
    else:
        raise InputError('test_words must be a list of files, as in ["other.txt"]')
    named: dict[str, Any] = {}
    for name, words in pairs:
        if not isinstance(name, str) or not name.isprintable() or name in (*named, HOLDOUT, ""):
            raise InputError(
                f"each of test_words needs a name of its own, and not {name!r}: rename the file, "
                'or name them as in { easy = "a/words.txt", hard = "b/words.txt" }'
            )
        if isinstance(words, str | PathLike):
            words = folder / Path(words).expanduser()
        elif not isinstance(words, Iterable):
            raise InputError(f"test_words {name} must be a file or a list of words, not {words!r}")
        named[name] = words if isinstance(words, Path) else list(words)
    return named
