"""A study file: settings that all arms share, `seeds`, `measures` and `[arms.NAME]`."""

from collections.abc import Callable, Iterable
from numbers import Integral
from pathlib import Path
from typing import Any, NamedTuple

from deap_wordle.errors import InputError, check_choice, check_number
from deap_wordle.evolution.settings import override
from deap_wordle.runs.settings_file import TomlFile
from deap_wordle.studies.arms import RESERVED
from deap_wordle.studies.measures import DEFAULT_MEASURE, MEASURES

DEFAULT_SEEDS = 5
MAX_SEEDS = 10_000


class StudyFile(NamedTuple):
    """The arguments of `run_study`."""

    arms: dict[str, dict[str, Any]]
    seeds: list[int]
    measures: list[str]


def read_study(path: Path) -> StudyFile:
    """The study in a file. Paths start from the file."""
    file = TomlFile(path)
    shared = dict(file.table)

    def take(name: str, default: Any, check: Callable[[Any], Any]) -> Any:
        key = next((key for key in shared if key.lower() == name), name)
        try:
            return check(shared.pop(key, default))
        except InputError as error:
            raise file.error(error, key) from error

    def settings(table: dict[str, Any], *under: str) -> dict[str, Any]:
        for key, value in table.items():
            if key.lower() in RESERVED:
                raise file.error(f"a study cannot set {key}: {RESERVED[key.lower()]}", *under, key)
            if isinstance(value, dict) and not under and key.lower() != "shards":
                raise file.error(f"an arm goes under [arms.NAME], not [{key}]", key)
        return file.settings(table, *under)

    seeds = take("seeds", DEFAULT_SEEDS, check_seeds)
    measures = take("measures", DEFAULT_MEASURE, check_measures)
    tables = take("arms", None, lambda arms: arms)
    common = settings(shared)
    if not isinstance(tables, dict) or not tables:
        raise file.error("a study needs arms: give each a table, as in [arms.control]", "arms")
    arms = {}
    for name, table in tables.items():
        if not isinstance(table, dict):
            raise file.error(f"{name} must be under an arm, as in [arms.control]", "arms", name)
        arms[name] = override(common, settings(table, "arms", name))
    return StudyFile(arms, seeds, measures)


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


def check_measures(measures: Any) -> list[str]:
    """The measures, given as one name or as a list."""
    listed = list(measures) if isinstance(measures, list | tuple) and measures else [measures]
    for measure in listed:
        check_choice("a measure", measure, MEASURES)
    return list(dict.fromkeys(listed))
