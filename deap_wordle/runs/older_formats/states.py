"""The loop's state in checkpoints of formats 1 and 2."""

import csv
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from math import ceil, floor, isclose
from pathlib import Path
from typing import Any

import numpy as np

from deap_wordle.evolution.curricula import Schedule
from deap_wordle.evolution.order import words_to_teach
from deap_wordle.evolution.state import State
from deap_wordle.evolution.toolbox import Toolbox

_UNKNOWN = -1  # the length that the run began with


def upgrade_checkpoint(saved: dict[str, Any], arrays: Mapping[str, Any]) -> dict[str, Any]:
    """A checkpoint's JSON values in today's layout. `upgrade_state` completes them."""
    if "groups" in saved:
        return saved
    size, centres, strategy = saved["population"], saved.get("centres", 0), saved.get("strategy")
    hall = len(saved["genomes"]) - size - centres
    names = [name for name in arrays if name.startswith("strategy_")]
    shapes = {name.removeprefix("strategy_"): arrays[name].shape for name in names}
    return saved | {
        "ngen": _UNKNOWN,
        "logbook": saved["records"],
        "groups": {"population": size, "hall_of_fame": hall, "centre": centres, "start_leader": 0},
        "words": {"shapes": {}, "rest": {"weights": None, "losses": np.empty(0)}},
        "strategy": None if strategy is None else {"shapes": shapes, "rest": strategy},
        "curriculum": {"shapes": {}, "rest": saved["shards"]},
    }


def agrees_with_table(logbook: Sequence[dict[str, Any]], generations: Path) -> bool:
    """They did not name their run, but another run's logbook has other fitnesses."""
    faults = OSError, ValueError, LookupError, TypeError, csv.Error  # the table's check names them
    with suppress(*faults), open(generations, encoding="latin-1", newline="") as file:
        return all(
            isclose(float(row["fitness_mean"]), saved["fitness_mean"], rel_tol=1e-4, abs_tol=1e-4)
            or row["fitness_mean"] == "nan"
            for saved, row in zip(logbook, csv.DictReader(file), strict=False)
        )
    return True


def upgrade_state(state: State, fresh: State, toolbox: Toolbox) -> State:
    """They kept the table of shards. Today's keep the run's first length, which gives it."""
    if state.ngen != _UNKNOWN:
        return state
    table: Any = state.curriculum_state
    schedule, ngen = fresh.curriculum, fresh.ngen
    if isinstance(schedule, Schedule):
        start, total = state.history[0][1], len(words_to_teach(fresh.population, toolbox.vocabulary)[0])
        lengths = chain([ngen], range(2 * max(table, default=0) + 4, -1, -1))
        ngen = next((n for n in lengths if schedule.fixed(start, total, n).shards == table), ngen)
    logbook = tuple(_with_totals(state.logbook, toolbox))
    return replace(state, ngen=ngen, logbook=logbook, curriculum_state=None)


def _with_totals(rows: Sequence[dict[str, Any]], toolbox: Toolbox) -> Iterator[dict[str, Any]]:
    """Format 1 did not sum the evaluations and the games."""
    evaluations = games = 0
    for row in rows:
        if "evaluations" not in row:
            known = [floor(row["exposure_mean"]), ceil(row["exposure_mean"])]
            counts = [len(toolbox.games(n, np.random.default_rng(0)).answers) for n in known]
            evaluations += row["nevals"]
            games += round(row["nevals"] * np.interp(row["exposure_mean"], known, counts))
        yield {"evaluations": evaluations, "games": games} | row
