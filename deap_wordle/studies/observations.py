"""The value of each built-in measure for one finished run."""

from math import inf, nan

import numpy as np

from deap_wordle.reports.learning import shard_rows
from deap_wordle.reports.loading import Run
from deap_wordle.studies.comparisons import Observation
from deap_wordle.studies.folder import Result
from deap_wordle.studies.measures import SCORES, score_column


def observe(run: Run, result: Result, target: float | None) -> dict[str, Observation]:
    """By the measure's name, those of the user's that the result keeps included."""
    last, shards, effort = run.generations.iloc[-1], shard_rows(run), run.effort.iloc[-1]
    values = {name: float(text) for name, text in result.own.items()} | {
        "games": effort["games"],
        "seconds": effort["seconds"],
        "cpu_seconds": effort["cpu_seconds"],
        "wins_kept": shards["wins_kept"].mean(),
        "new_word_share": shards["new_word_share"].mean(),
        "tail_ratio": (shards["new_tail_length"] / shards["old_tail_length"]).mean(),
        "diversity": last["diversity"],
    }
    seen = {name: Observation(value) for name, value in values.items()}
    for name in *SCORES, "two_random_win_rate":
        seen[name] = Observation(getattr(result, name), result.answers)
    for word_list, scores in result.others.items():
        for name in SCORES:
            seen[score_column(name, word_list)] = Observation(scores[name], scores["answers"])
    seen["fitness"] = Observation(last["fitness_mean"], (result.answers, last["vocabulary"]))
    seen["probes"] = Observation(run.tests["probes"].iloc[-1] if len(run.tests) else nan)
    if target is not None and len(run.tests):
        seen["games_to_target"] = _to_target(run, "games", target, result.answers)
        seen["seconds_to_target"] = _to_target(run, "cpu_seconds", target, result.answers)
    return seen


def _to_target(run: Run, cost: str, target: float, words: str | None) -> Observation:
    """The cost of the run up to the first fixed test at which it won the target's share."""
    effort = run.effort.loc[run.tests["generation"]]
    spent, tests = effort[cost].to_numpy(float), tuple(effort["games"])
    if np.isnan(spent).any():  # an older run did not record it
        return Observation()
    if not len(reached := np.flatnonzero(run.tests["win_rate"] >= target)):
        return Observation(inf, words, censored_at=spent[-1], tests=tests)
    first = reached[0]
    return Observation(spent[first], words, tests=tests, slack=np.ptp(spent[: first + 1][-2:]))
