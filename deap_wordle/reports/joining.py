"""Several runs side by side, in groups."""

import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import pandas as pd

from deap_wordle.disk import StrPath
from deap_wordle.errors import InputError, check_choice
from deap_wordle.reports.loading import Run, load_run
from deap_wordle.runs.folder import read_progress
from deap_wordle.typing import Values

Runs = Run | StrPath | Iterable[Run | StrPath]

_TABLES = (
    *("generations", "individuals", "scores", "tests", "genes", "birth_genes"),
    *("statistics", "shards", "effort"),
)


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
    joined = pd.concat(parts, names=labels)
    return joined.reset_index(labels).reset_index(drop=True)


def list_runs(runs: Runs) -> list[Run | StrPath]:
    """One run or folder, or several, as a list."""
    return [runs] if isinstance(runs, Run | str | os.PathLike) else list(runs)


def gather_runs(runs: Runs, **code: Any) -> list[Run]:
    """The runs, each once. If any share a name, all are named by their paths.

    `code` is a user's `network` and `marking`, for those that are still to load.
    """
    loaded = (run if isinstance(run, Run) else load_run(run, **code) for run in list_runs(runs))
    distinct = {run.path: run for run in loaded}
    if not distinct:
        raise InputError("name at least one run")
    if len({run.name for run in distinct.values()}) == len(distinct):
        return list(distinct.values())
    shared = os.path.commonpath(distinct)
    return [replace(run, name=os.path.relpath(path, shared)) for path, run in distinct.items()]


def group_runs(runs: Runs) -> dict[str, list[Run]]:
    """The runs in groups, each under its label, a run's name or what sets it apart.

    Runs without a label share a group only if their records show that they differ in seed alone.
    A label vouches for what records cannot show, but it never joins runs whose settings differ.
    """
    groups: dict[Any, list[Run]] = {}
    for run in gather_runs(runs):
        key: Any = run.design or run.path
        if run.label:
            progress = read_progress(run.path)  # the length sets the shards' schedule
            settings = sorted((shown_settings(run) | {"seed": None}).items())
            key = run.label, repr(settings), progress and progress.generations
        groups.setdefault(key, []).append(run)
    differing = differing_settings([members[0] for members in groups.values()])
    named: dict[str, list[Run]] = {}
    for run, *others in groups.values():
        name = f"{run.name} and {len(others)} more" if others else run.name
        if others and 0 < len(differing) <= 2:
            name = ", ".join(f"{key}={run.settings.get(key)}" for key in differing)
        name = run.label or name
        while name in named:
            name += f" ({run.name})"
        named[name] = [run, *others]
    return named


def differing_settings(runs: list[Run]) -> list[str]:
    """The settings, other than seeds and digests, on which some runs disagree."""
    keys = dict.fromkeys(key for run in runs for key in shown_settings(run) if key != "seed")
    return [key for key in keys if len({repr(run.settings.get(key)) for run in runs}) > 1]


def shown_settings(run: Run) -> Values:
    """A run's settings, but for digests, empty values and its operators' copies of the seed."""
    return {
        key: value
        for key, value in run.settings.items()
        if value is not None and not key.endswith(("_sha256", ".seed"))
    }
