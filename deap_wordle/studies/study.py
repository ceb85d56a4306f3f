"""A study folder as DataFrames."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from math import nan
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from deap_wordle.atomic import StrPath
from deap_wordle.errors import InputError, check_choice
from deap_wordle.reports.loading import Run, load_run
from deap_wordle.studies.comparisons import Observation, compare_arms
from deap_wordle.studies.folder import StudyFolder
from deap_wordle.studies.intervals import Difference, median_interval
from deap_wordle.studies.measures import (
    MEASURES,
    OTHER_COLUMNS,
    SCORES,
    Measure,
    Measures,
    OneMeasure,
    check_measure,
    name_measures,
    own_value,
)
from deap_wordle.studies.observations import observe
from deap_wordle.studies.verdicts import paper_rows, summary_text, warnings_for

_COMPARISON_COLUMNS = [
    *("arm", "measure", "runs", "median", "low", "high", "coverage"),
    *("pairs", "difference", "difference_low", "difference_high", "p_value", "verdict"),
    *("comparisons", "censored", "horizon", "reason"),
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
    #: The win rate that `games_to_target` and `seconds_to_target` wait for.
    target: float | None = None
    #: The names of the further lists on which champions were scored, `holdout` among them.
    word_lists: list[str] = field(default_factory=list)
    #: A row for each arm, and a column for each setting that a sweep varies.
    sweep: pd.DataFrame = field(default_factory=pd.DataFrame, repr=False)
    #: The finished runs, by arm and seed.
    runs: dict[tuple[str, int], Run] = field(repr=False)
    #: A row for each of those.
    results: pd.DataFrame = field(repr=False)
    #: The `arm`, `seed`, `error` and `details` (a file with the traceback) of each failed run.
    failures: pd.DataFrame = field(repr=False)
    #: How many versions of this package's code made the runs.
    code_versions: int = field(repr=False)
    _shown: dict[str, Measure] = field(default_factory=dict, repr=False)
    _observations: dict[tuple[str, int], dict[str, Observation]] = field(
        default_factory=dict, repr=False
    )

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
        names = [*SCORES, "games", "seconds", *(n for n in self._shown if n not in MEASURES)]
        first = self.comparisons.iloc[: len(self.arms)]
        medians = self.results.groupby("arm")[[n for n in names if n not in first]].median()
        return first.join(medians, on="arm")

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

    def compare(self, measures: Measures, *, control: str | None = None) -> pd.DataFrame:
        """A row for each measure and arm: its median, and its difference from the control.

        A measure is a column of `results`, or a function from a `Run` to a number; a dict gives
        functions their names. Differences are paired by seed, and their intervals hold all
        together with 95% confidence. An infinite value stands for a level that was never reached.
        """
        control = self.arms[0] if control is None else control
        check_choice("control", control, self.arms)
        named = name_measures(measures)
        tables = {name: self._values(name, one) for name, one in named.items()}
        made = sum(
            int((table.notna()[table[control].notna()].drop(columns=control).sum() > 1).sum())
            for table in tables.values()
        )
        rows = []
        for name, table in tables.items():
            seen = {arm: self._observed(named[name], arm, table[arm]) for arm in self.arms}
            for arm in self.arms:
                values, horizon = table[arm], nan
                if arm == control:
                    found = Difference(int(values.count()), nan, verdict="control")
                else:
                    found, horizon = compare_arms(seen[arm], seen[control], max(made, 1))
                    if shared := [one for one in (arm, control) if self.repeats_a_seed(one)]:
                        why = f"runs of {shared[0]} share a seed"
                        found = Difference(found.pairs, found.difference, reason=why)
                row = {"arm": arm, "measure": name, "runs": values.count(), "comparisons": made}
                row |= {"censored": np.isinf(values).sum(), "horizon": horizon}
                rows.append(row | median_interval(values)._asdict() | found._asdict())
        return pd.DataFrame(rows, columns=_COMPARISON_COLUMNS)

    def table(
        self, measures: Measures | None = None, *, control: str | None = None
    ) -> pd.DataFrame:
        """`compare`, by default on the study's own measures, as rounded text for a paper.

        It has a row for each measure and arm, and suits pandas' `to_latex` and `to_markdown`.
        """
        compared = self.compare(self.measures if measures is None else measures, control=control)
        table = pd.DataFrame(paper_rows(self, compared)).set_index("arm")
        return table if table["random opener"].ne("").any() else table.drop(columns="random opener")

    def by_seed(self, measure: OneMeasure) -> pd.DataFrame:
        """One measure, with a row for each seed and a column for each arm."""
        return self._values(*name_measures(measure).popitem())

    def shown(self, measure: str) -> Measure:
        """How a measure is named and rounded."""
        return self._shown.get(measure) or Measure(measure.replace("_", " "))

    def repeats_a_seed(self, arm: str) -> bool:
        """Whether an arm's function has ignored its seed, so that its runs are not independent."""
        seeds = [run.settings["seed"] for (name, _), run in self.runs.items() if name == arm]
        return len(set(seeds)) < len(seeds)

    def _values(self, name: str, measure: OneMeasure) -> pd.DataFrame:
        if callable(measure):
            values = [own_value(name, measure, run) for run in self.runs.values()]
        else:
            others = ["arm", "seed", "path", *self.sweep, *OTHER_COLUMNS]
            check_measure(measure, self.results.columns.drop(others))
            values = self.results[measure].tolist()
        table = self.results[["arm", "seed"]].assign(value=np.array(values, dtype=float))
        by_seed = table.set_index(["seed", "arm"])["value"].unstack()
        return by_seed.reindex(index=self.seeds, columns=self.arms).astype(float)

    def _observed(
        self, measure: OneMeasure, arm: str, values: "pd.Series[float]"
    ) -> list[Observation]:
        name = measure if isinstance(measure, str) else ""
        return [
            self._observations.get((arm, seed), {}).get(name, Observation())._replace(value=value)
            for seed, value in zip(self.seeds, values, strict=True)
        ]

    def __str__(self) -> str:
        return summary_text(self)


def load_study(folder: StrPath, *, network: Any = None) -> Study:
    """Read a study's finished runs. The study may still be going on.

    :param network: a user's own, or a dict of them by arm. Only champions that are to play need it.
    """
    files = StudyFolder(folder)
    manifest, runs, observations, rows, failures = files.read_manifest(), {}, {}, [], []
    shown, codes = manifest.shown(), set()
    for (arm, seed), slot in files.slots(manifest).items():
        if slot.is_done():
            result = slot.read_result()
            its = network.get(arm) if isinstance(network, Mapping) else network
            runs[arm, seed] = run = load_run(slot.run.path, network=its)
            if result.generation != len(run.generations) - 1:
                raise InputError(
                    f"{slot.run.path} no longer ends at generation {result.generation}, as the "
                    "study left it: move it away, and run the study again"
                )
            observations[arm, seed] = seen = observe(run, result, manifest.target)
            row = {name: getattr(result, name) for name in OTHER_COLUMNS}
            row |= {name: one.value for name, one in seen.items()}
            codes.add(result.code)
            rows.append(row | {"arm": arm, "seed": seed, "path": str(run.path)})
        elif (error := slot.read_error()) is not None:
            failures.append((arm, seed, error, str(slot.error)))
    columns = ["arm", "seed", "path", *shown, *OTHER_COLUMNS]
    kinds = dict.fromkeys([*shown, "random_legal_win_rate"], float)
    results = pd.DataFrame(rows, columns=columns).astype(kinds)
    if results["games"].notna().all():
        results = results.astype({"games": int})
    sweep = pd.DataFrame([manifest.sweep.get(arm, {}) for arm in manifest.arms], manifest.arms)
    sweep = sweep.rename(columns=lambda name: f"setting.{name}" if name in columns else name)
    return Study(
        path=files.path.resolve(),
        arms=manifest.arms,
        seeds=manifest.seeds,
        measures=manifest.measures,
        target=manifest.target,
        word_lists=manifest.word_lists,
        sweep=sweep,
        runs=runs,
        results=results.join(sweep, on="arm")[["arm", *sweep, *columns[1:]]],
        failures=pd.DataFrame(failures, columns=["arm", "seed", "error", "details"]),
        code_versions=len(codes),
        _shown=shown,
        _observations=observations,
    )
