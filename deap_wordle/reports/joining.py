"""Several runs side by side, grouped by their settings."""

import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import pandas as pd

from deap_wordle.atomic import StrPath
from deap_wordle.errors import InputError, check_choice
from deap_wordle.reports.loading import Run, load_run
from deap_wordle.runs.folder import RunFolder
from deap_wordle.textfiles import read_text

Runs = Run | StrPath | Iterable[Run | StrPath]

_MAX_BYTES = 100_000_000


def join_runs(
    runs: Runs, table: str | Callable[[Run], pd.DataFrame] = "generations"
) -> pd.DataFrame:
    """One table of several runs or folders, with the columns `run`, `group` and `seed` added.

    `table` is "generations", "individuals", "scores", or a statistic such as `shard_effects`.
    Runs that differ only in their seed share a group.
    """
    if isinstance(table, str):
        check_choice("table", table, ("generations", "individuals", "scores"))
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


def gather_runs(runs: Runs) -> list[Run]:
    """The runs, each once. Those that share a name take as much of their paths as parts them."""
    given = [runs] if isinstance(runs, Run | str | os.PathLike) else runs
    loaded = (run if isinstance(run, Run) else load_run(run) for run in given)
    distinct = list({run.path: run for run in loaded}.values())
    if not distinct:
        raise InputError("name at least one run")
    if len({run.name for run in distinct}) == len(distinct):
        return distinct
    shared = os.path.commonpath([run.path for run in distinct])
    return [replace(run, name=os.path.relpath(run.path, shared)) for run in distinct]


def group_runs(runs: Runs) -> dict[str, list[Run]]:
    """The runs that differ only in seed, labelled by a name or by what sets them apart."""
    designs: list[dict[str, Any]] = []
    groups: list[list[Run]] = []
    for run in gather_runs(runs):
        if (design := _design(run)) not in designs:
            designs.append(design)
            groups.append([])
        groups[designs.index(design)].append(run)
    differing = differing_settings([members[0] for members in groups])
    labelled = {}
    for members in groups:
        settings = members[0].settings
        label = ", ".join(f"{key}={settings[key]}" for key in differing if key in settings)
        if len(members) == 1 or not 0 < len(differing) <= 2 or not label or label in labelled:
            label = members[0].name + (f" and {len(members) - 1} more" if members[1:] else "")
        labelled[label] = members
    return labelled


def differing_settings(runs: list[Run]) -> list[str]:
    """The settings, other than the seed and the list's digest, on which some runs disagree."""
    keys = dict.fromkeys(key for run in runs for key in run.settings)
    return [
        key
        for key in keys
        if key not in ("seed", "word_list_sha256")
        and any(run.settings.get(key) != runs[0].settings.get(key) for run in runs)
    ]


def _design(run: Run) -> dict[str, Any]:
    files, design = RunFolder(run.path), run.settings | {"seed": None}
    if files.words.exists():  # the digest is of the teaching order, which the seed shuffles
        design["word_list_sha256"] = frozenset(read_text(files.words, max_bytes=_MAX_BYTES).split())
    if progress := files.read_progress():  # the length sets the shards' schedule
        design["generations"] = progress.generations
    return design
