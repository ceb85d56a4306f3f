"""Several runs side by side, in groups."""

import json
import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import chain, count
from typing import Any

import pandas as pd

from deap_wordle.atomic import StrPath
from deap_wordle.errors import InputError, check_choice
from deap_wordle.reports.loading import Run, load_run
from deap_wordle.runs.folder import RunFolder

Runs = Run | StrPath | Iterable[Run | StrPath]

_TABLES = ("generations", "individuals", "scores", "tests", "genes", "statistics", "shards")


def join_runs(
    runs: Runs, table: str | Callable[[Run], pd.DataFrame] = "generations"
) -> pd.DataFrame:
    """One table of several runs or folders, with the columns `run`, `group` and `seed` added.

    `table` is the name of one of a `Run`'s tables, or a statistic such as `shard_effects`.
    Groups follow labels. Other runs share one only if they are known to differ in seed alone.
    """
    if isinstance(table, str):
        check_choice("table", table, _TABLES)
    parts = {
        (run.name, group, run.settings["seed"]): (
            getattr(run, table) if isinstance(table, str) else table(run)
        )
        for group, members in group_runs(runs).items()
        for run in members
    }
    labels = ["run", "group", "seed"]
    joined: pd.DataFrame = pd.concat(parts, names=labels)
    return joined.reset_index(labels).reset_index(drop=True)


def list_runs(runs: Runs) -> list[Run | StrPath]:
    """One run or folder, or several, as a list."""
    return [runs] if isinstance(runs, Run | str | os.PathLike) else list(runs)


def gather_runs(runs: Runs) -> list[Run]:
    """The runs, each once. If any share a name, all are named by their paths."""
    loaded = (run if isinstance(run, Run) else load_run(run) for run in list_runs(runs))
    distinct = list({run.path: run for run in loaded}.values())
    if not distinct:
        raise InputError("name at least one run")
    if len({run.name for run in distinct}) == len(distinct):
        return distinct
    shared = os.path.commonpath([run.path for run in distinct])
    return [replace(run, name=os.path.relpath(run.path, shared)) for run in distinct]


def group_runs(runs: Runs) -> dict[str, list[Run]]:
    """The runs in groups, each under its label, a run's name or what sets it apart.

    Runs without a label share a group only if their records show that they differ in seed alone.
    A label vouches for what records cannot show, but it never joins runs whose settings differ.
    """
    groups: dict[Any, list[Run]] = {}
    for run in gather_runs(runs):
        key = (run.label, _visible_design(run)) if run.label else run.design or run.path
        groups.setdefault(key, []).append(run)
    named: dict[str, list[Run]] = {}
    for members in groups.values():
        rivals = [other[0] for other in groups.values() if other[0].label == members[0].label]
        name = _name(members, differing_settings(rivals), len(rivals))
        taken = {run.label for run, *_ in groups.values() if run.label != members[0].label}
        names = chain([name], (f"{name} ({number})" for number in count(2)))
        named[next(name for name in names if name not in named and name not in taken)] = members
    return named


def _name(members: list[Run], differing: list[str], rivals: int) -> str:
    run, others = members[0], len(members) - 1
    values = [f"{key}={run.settings[key]}" for key in differing if key in run.settings]
    by_settings = ", ".join(values) if len(differing) <= 2 else ""
    by_name = run.name + (f" and {others} more" if others else "")
    if run.label:
        return run.label if rivals == 1 else f"{run.label} ({by_settings or by_name})"
    return by_settings if by_settings and others else by_name


def differing_settings(runs: list[Run]) -> list[str]:
    """The settings, other than seeds and digests, on which some runs disagree."""
    keys = dict.fromkeys(key for run in runs for key in shown_settings(run) if key != "seed")
    return [
        key
        for key in keys
        if any(run.settings.get(key) != runs[0].settings.get(key) for run in runs)
    ]


def shown_settings(run: Run) -> dict[str, Any]:
    """A run's settings, but for digests, empty values and its operators' copies of the seed."""
    return {
        key: value
        for key, value in run.settings.items()
        if value is not None and not key.endswith(("_sha256", ".seed"))
    }


def _visible_design(run: Run) -> str:
    progress = RunFolder(run.path).read_progress()  # the length sets the shards' schedule
    settings = shown_settings(run) | {"seed": None}
    return json.dumps([settings, progress and progress.generations], sort_keys=True)
