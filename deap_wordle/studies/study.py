"""A study folder as DataFrames."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from math import nan
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from deap_wordle.atomic import StrPath
from deap_wordle.errors import InputError, check_choice
from deap_wordle.reports.loading import Run, load_run
from deap_wordle.reports.shards import shard_rows
from deap_wordle.studies.folder import Result, Slot, StudyFolder
from deap_wordle.studies.intervals import median_interval, paired_difference
from deap_wordle.studies.measures import MEASURES
from deap_wordle.studies.verdicts import summary_text, warnings_for

_Measure = str | Callable[[Run], float]

_FIRST = ("win_rate", "random_opener_win_rate", "mean_guesses", "games", "seconds")
_RESULT_COLUMNS = [
    *dict.fromkeys(["arm", "seed", "path", *_FIRST, *MEASURES]),
    *("words", "gradients", "random_legal_win_rate"),
]
_COMPARISON_COLUMNS = [
    *("arm", "measure", "runs", "median", "low", "high", "coverage"),
    *("pairs", "difference", "difference_low", "difference_high", "p_value", "verdict"),
    "comparisons",
]


@dataclass(frozen=True, eq=False, kw_only=True)
class Study:
    """What a study had finished when `load_study` read it. Printing it gives the summary."""

    path: Path
    #: The first is the control.
    arms: list[str]
    seeds: list[int]
    #: What the summary compares.
    measures: list[str]
    #: The finished runs, by arm and seed.
    runs: dict[tuple[str, int], Run] = field(repr=False)
    #: A row for each of those.
    results: pd.DataFrame = field(repr=False)
    #: The `arm`, `seed`, `error` and `details` (a file with the traceback) of each failed run.
    failures: pd.DataFrame = field(repr=False)
    #: How many versions of this package's code made the runs.
    code_versions: int = field(repr=False)

    @property
    def report(self) -> Path:
        """The study's page."""
        return StudyFolder(self.path).report

    @property
    def waiting(self) -> int:
        """How many runs have neither finished nor failed."""
        return len(self.arms) * len(self.seeds) - len(self.results) - len(self.failures)

    @cached_property
    def comparisons(self) -> pd.DataFrame:
        """`compare` on the study's own measures."""
        return self.compare(self.measures)

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row for each arm: its comparison on the first measure, and its medians of others."""
        medians = self.results.groupby("arm")[list(_FIRST)].median()
        return self.comparisons.iloc[: len(self.arms)].join(medians, on="arm")

    @cached_property
    def curves(self) -> pd.DataFrame:
        """Every run's `tests`, with `arm` and `seed`."""
        if not self.runs:
            return pd.DataFrame(columns=["arm", "seed", "generation", "games", "win_rate"])
        tests = {key: run.tests for key, run in self.runs.items()}
        joined: pd.DataFrame = pd.concat(tests, names=["arm", "seed"])
        return joined.reset_index(["arm", "seed"]).reset_index(drop=True)

    @cached_property
    def warnings(self) -> list[str]:
        """What makes the comparison unfair or incomplete, as sentences."""
        return list(warnings_for(self))

    def compare(
        self, measures: _Measure | Sequence[_Measure], *, control: str | None = None
    ) -> pd.DataFrame:
        """A row for each measure and arm: its median, and its difference from the control.

        A measure is a column of `results`, or a function from a `Run` to a number. Differences
        are paired by seed, and their intervals hold all together with 95% confidence.
        """
        control = self.arms[0] if control is None else control
        check_choice("control", control, self.arms)
        listed = [measures] if isinstance(measures, str) or callable(measures) else measures
        tables = [(getattr(one, "__name__", str(one)), self.by_seed(one)) for one in listed]
        made = sum(
            int(table.drop(columns=control).sub(table[control], axis=0).count().ge(2).sum())
            for _, table in tables
        )
        rows = []
        for name, table in tables:
            for arm in self.arms:
                row = {"arm": arm, "measure": name, "runs": table[arm].count(), "comparisons": made}
                row |= median_interval(table[arm])._asdict()
                if arm == control:
                    rows.append(row | {"pairs": table[arm].count(), "verdict": "control"})
                else:
                    rows.append(row | paired_difference(table[arm], table[control], made)._asdict())
        return pd.DataFrame(rows, columns=_COMPARISON_COLUMNS)

    def by_seed(self, measure: _Measure) -> pd.DataFrame:
        """One measure, with a row for each seed and a column for each arm."""
        if callable(measure):
            values = [measure(run) for run in self.runs.values()]
        else:
            check_choice("a measure", measure, MEASURES)
            values = self.results[measure].tolist()
        table = self.results[["arm", "seed"]].assign(value=np.array(values, dtype=float))
        by_seed = table.pivot_table("value", "seed", "arm").replace([np.inf, -np.inf], nan)
        return by_seed.reindex(index=self.seeds, columns=self.arms).astype(float)

    def __str__(self) -> str:
        return summary_text(self)


def load_study(folder: StrPath) -> Study:
    """Read a study's finished runs. The study may still be going on."""
    files = StudyFolder(folder)
    manifest, runs, rows, failures = files.read_manifest(), {}, [], []
    if unknown := [name for name in manifest.measures if name not in MEASURES]:
        raise InputError(f"{files.manifest}: damaged (there is no measure {unknown[0]!r})")
    for arm in manifest.arms:
        for seed in manifest.seeds:
            slot = files.slot(manifest, arm, seed)
            if slot.is_done():
                runs[arm, seed] = run = load_run(slot.run.path)
                rows.append({"arm": arm, "seed": seed} | _row(run, slot.read_result(), slot))
            elif (error := slot.read_error()) is not None:
                failures.append((arm, seed, error, str(slot.error)))
    floats = {*MEASURES, "random_legal_win_rate"} - ({"games"} if rows else set())  # whole numbers
    return Study(
        path=files.path.resolve(),
        arms=manifest.arms,
        seeds=manifest.seeds,
        measures=manifest.measures,
        runs=runs,
        results=pd.DataFrame(rows, columns=_RESULT_COLUMNS).astype(dict.fromkeys(floats, float)),
        failures=pd.DataFrame(failures, columns=["arm", "seed", "error", "details"]),
        code_versions=len({row["code"] for row in rows}),
    )


def _row(run: Run, result: Result, slot: Slot) -> dict[str, Any]:
    table, shards = run.generations, shard_rows(run)
    if result.generation != len(table) - 1:
        raise InputError(
            f"{slot.run.path} no longer ends at generation {result.generation}, as the study left "
            "it: move it away, and run the study again"
        )
    return asdict(result) | {
        "path": str(run.path),
        "games": table["games"].iloc[-1],
        "seconds": table["seconds"].sum(),
        "wins_kept": shards["wins_kept"].mean(),
        "new_word_share": shards["new_word_share"].mean(),
        "tail_ratio": (shards["new_tail_length"] / shards["old_tail_length"]).mean(),
        "fitness": table["fitness_mean"].iloc[-1],
        "diversity": table["diversity"].iloc[-1],
    }
