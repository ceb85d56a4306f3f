"""A study folder as DataFrames, and the comparison of its arms."""

from collections.abc import Mapping
from functools import cached_property
from math import inf, nan
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from deap_wordle.disk import StrPath
from deap_wordle.errors import InputError, check_choice
from deap_wordle.reports.loading import Run, load_run
from deap_wordle.reports.statistics import shard_effects
from deap_wordle.runs.digests import package_digest
from deap_wordle.studies.folder import Manifest, Result
from deap_wordle.studies.intervals import Difference, Observation, compare_arms, median_interval
from deap_wordle.studies.measures import (
    FIRST_COLUMNS,
    LAST_COLUMNS,
    Measure,
    Measures,
    OneMeasure,
    built_in_measures,
    check_measure,
    name_measures,
)
from deap_wordle.typing import Values


class StudyResults:
    """The numbers of a `Study`."""

    def __init__(self, folder: StrPath, network: Any = None, marking: Any = None) -> None:
        manifest = Manifest.read(Path(folder))
        self.path = Path(folder).resolve()
        #: The study's page.
        self.report = self.path / "report.html"
        #: The first is the control.
        self.arms = manifest.arms
        self.seeds = manifest.seeds
        #: What the summary compares.
        self.measures = manifest.measures
        #: The win rate that `games_to_target` and `seconds_to_target` wait for.
        self.target = manifest.target
        #: The names of the further lists on which champions were scored, `holdout` among them.
        self.word_lists = manifest.word_lists
        #: The finished runs, by arm and seed.
        self.runs: dict[tuple[str, int], Run] = {}
        asked = manifest.runs(Path(folder))
        self._done = [one for one in asked if one.is_done()]
        failed = [one for one in asked if one.error.exists()]
        #: How many runs have neither finished nor failed.
        self.waiting = len(asked) - len({*self._done, *failed})
        failures = [(one.arm, one.seed, one.read_error(), str(one.error)) for one in failed]
        #: How many were made by other code of this package than today's.
        self.outdated = 0
        self._built_in = built_in_measures(self.target, self.word_lists)
        self._names = list(self._built_in | dict.fromkeys(self.measures))
        self._seen: dict[tuple[str, int], dict[str, Observation]] = {}
        self._rules: Values = {}  # by arm
        rows = []
        for one in self._done:
            arm, seed = key = one.arm, one.seed
            result = one.read_result()
            run = load_run(one.folder, network=_of(arm, network), marking=_of(arm, marking))
            self.runs[key] = run
            game = f"{run.game} in {run.rules.turns} turns"
            self._rules[arm] = game, run.settings.get("marking_sha256")
            row, self._seen[key] = _observe(run, result, self.target)
            rows.append(dict(row, arm=arm, seed=seed, path=str(run.path), game=run.game))
            self.outdated += result.code != package_digest()
        #: The `arm`, `seed`, `error` and `details` (a file with the traceback) of each failed run.
        self.failures = pd.DataFrame(failures, columns=["arm", "seed", "error", "details"])

        columns = [*FIRST_COLUMNS, *self._names, *LAST_COLUMNS]
        sweep = pd.DataFrame([manifest.sweep.get(arm, {}) for arm in self.arms], self.arms)
        #: A row for each arm, and a column for each setting that a sweep varies.
        self.sweep = sweep.rename(columns=lambda name: "setting." * (name in columns) + name)
        kinds = dict.fromkeys([*self._names, "random_legal_win_rate"], float)
        results = pd.DataFrame(rows, columns=columns).astype(kinds).join(self.sweep, on="arm")
        #: A row for each finished run.
        self.results = results.astype({"games": int}, errors="ignore")  # an older run has none
        #: The name of each arm's game, and of all of them together.
        self.games = results.groupby("arm", sort=False)["game"].first()
        self.game = ", ".join(self.games.unique()) or "no game yet"

    @cached_property
    def comparisons(self) -> pd.DataFrame:
        """`compare` on the study's own measures."""
        return self.compare(self.measures)

    @cached_property
    def medians(self) -> pd.DataFrame:
        """A row for each arm, with its median of each measure."""
        return self.results.groupby("arm")[self._names].median().reindex(self.arms)

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row for each arm: its comparison on the first measure, and its `medians`."""
        first = self.comparisons.head(len(self.arms))
        return first.join(self.medians.drop(columns=list(first), errors="ignore"), on="arm")

    @cached_property
    def curves(self) -> pd.DataFrame:
        """Every run's `tests`, with `arm` and `seed`."""
        tests = [run.tests.assign(arm=arm, seed=seed) for (arm, seed), run in self.runs.items()]
        return pd.concat(tests or [self.results], ignore_index=True)

    def compare(self, measures: Measures, *, control: str | None = None) -> pd.DataFrame:
        """A row for each measure and arm: its median, and its difference from the control.

        A measure is a column of `results`, or a function from a `Run` to a number; a dict gives
        functions their names. Differences are paired by seed, and their intervals hold all
        together with 95% confidence. An infinite value stands for a level that was never reached.
        """
        control = control or self.arms[0]
        check_choice("control", control, self.arms)
        tables = {name: self.by_seed(one) for name, one in name_measures(measures).items()}
        paired = (table.dropna(subset=control).drop(columns=control) for table in tables.values())
        made = sum((table.count() > 1).sum() for table in paired)
        rows = []
        for name, table in tables.items():
            for arm in self.arms:
                values = table[arm]
                row = {"arm": arm, "measure": name, "runs": values.count()}
                row |= median_interval(values)._asdict()
                row |= self._difference(name, table, arm, control, max(made, 1))._asdict()
                rows.append(dict(row, comparisons=made, censored=np.isinf(values).sum()))
        return pd.DataFrame(rows)

    def by_seed(self, measure: OneMeasure) -> pd.DataFrame:
        """One measure, with a row for each seed and a column for each arm."""
        if callable(measure):
            values = [_own_value(measure, run) for run in self.runs.values()]
        else:
            check_measure(measure, self._names)
            values = self.results[measure].tolist()
        table = self.results.assign(value=values).pivot(index="seed", columns="arm", values="value")
        return table.reindex(index=self.seeds, columns=self.arms).astype(float)

    def keep_measure(self, name: str, measure: OneMeasure) -> None:
        """Store the values of a user's measure, so that a page can be drawn without its code."""
        self.results[name] = values = [_own_value(measure, run) for run in self.runs.values()]
        for run, value in zip(self._done, values, strict=True):
            result = run.read_result()
            result.values[name] = str(value)
            run.write_result(result)

    def shown(self, measure: str) -> Measure:
        """How a measure is named and rounded."""
        return self._built_in.get(measure, Measure(measure.replace("_", " ")))

    def _difference(
        self, name: str, table: pd.DataFrame, arm: str, control: str, comparisons: int
    ) -> Difference:
        if arm == control:
            return Difference(table[arm].count(), table[arm].mean(), verdict="control")
        ours, theirs = (
            [
                self._seen.get((one, seed), {}).get(name, Observation())._replace(value=value)
                for seed, value in zip(self.seeds, table[one], strict=True)
            ]
            for one in (arm, control)
        )
        found = compare_arms(ours, theirs, comparisons)
        if found.pairs and self._rules[arm] != self._rules[control]:
            games = f"{self._rules[arm][0]} and {self._rules[control][0]}"
            return Difference(found.pairs, reason=f"they played different games, {games}")
        for one in arm, control:  # a function may have ignored its seed
            seeds = [run.settings["seed"] for key, run in self.runs.items() if key[0] == one]
            if len(set(seeds)) < len(seeds):
                return found.without_verdict(f"runs of {one} share a seed: pass its seed on")
        return found


def _of(arm: str, given: Any) -> Any:
    return given.get(arm) if isinstance(given, Mapping) else given


def _own_value(measure: Any, run: Run) -> float:
    """What a user's measure gives for a run. None is a missing value."""
    value = measure(run)
    try:
        return nan if value is None or value is pd.NA else float(value)
    except (TypeError, ValueError):
        kind = type(value).__name__
        raise InputError(f"a measure must give one number or None, not a {kind}") from None


def _observe(
    run: Run, result: Result, target: float | None
) -> tuple[Values, dict[str, Observation]]:
    """A finished run's value of each measure, and for some of them how it was measured."""
    last = run.generations.iloc[-1]
    shards = shard_effects(run)
    row = {
        **run.effort.iloc[-1],
        **shards[["wins_kept", "new_word_share", "tail_ratio"]].mean(),
        "fitness": last["fitness_mean"],
        "diversity": last["diversity"],
        "probes": run.tests["probes"].tail(1).mean(),
    }
    # Words that are not known compare with no others.
    seen = {name: Observation(words=words or run) for name, words in result.tested_on.items()}
    words = result.tested_on["win_rate"] or run
    seen["fitness"] = Observation(words=(words, last["vocabulary"]))
    effort = run.effort.loc[run.tests["generation"]].astype(float)
    reached = run.tests["win_rate"].to_numpy() >= (target or inf)
    for name, cost in ("games_to_target", "games"), ("seconds_to_target", "cpu_seconds"):
        spent = effort[cost]
        if spent.count() == len(spent) > 0:  # an older run did not record it
            row[name] = min(spent[reached], default=inf)
            slack = spent.diff()[reached].head(1).sum()
            seen[name] = Observation(nan, words, spent.max(), tuple(effort["games"]), slack)
    return row | result.values, seen
