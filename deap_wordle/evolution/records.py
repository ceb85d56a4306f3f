"""What is kept of a generation: a record for each individual, and a row of the logbook."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean, median
from typing import Any, NamedTuple

import numpy as np
from deap import tools

from deap_wordle.evolution.evaluation import Result, Shock
from deap_wordle.evolution.state import Stage
from deap_wordle.operators.genome import Parents
from deap_wordle.typing import Doubles, Floats, Values

_PRINTED = ["gen", "nevals", "vocabulary", "fitness_max", "fitness_median", "win_rate_median"]


@dataclass
class IndividualRecord:
    """One individual in one generation. `parents` is None for a survivor."""

    id: int
    parents: Parents | None
    island: int
    exposure: int
    result: Result
    games: int = 0  # all that `evaluate` played for it
    attributes: Values | None = None  # of a newborn: its user's, as are the genes
    genes: Any = None
    row: int = 0  # on its island's grid
    column: int = 0
    selected: bool = True  # whether it lives on


class Scored(NamedTuple):
    """How one generation went."""

    records: list[IndividualRecord]
    shocks: list[Shock]
    parents: list[Any]  # the ids of the population that it began with


def summarise(stage: Stage, scored: Scored, before: Values) -> Values:
    """A generation's row of the logbook, which follows the row `before`.

    It counts all who were scored, and measures those that live on. Fitness is the first objective.
    """
    records = [record for record in scored.records if record.selected]
    results: Any = Result._make(zip(*(record.result for record in records), strict=True))
    row: Values = {
        "gen": stage.generation,
        "nevals": len(scored.records),
        "vocabulary": len(stage.vocabulary),
        "evaluations": before.get("evaluations", 0) + len(scored.records),
        "games": before.get("games", 0) + sum(record.games for record in scored.records),
        "exposure_mean": fmean(record.exposure for record in records),
    }
    for name, values, statistics in (
        ("fitness", np.array(results.fitness)[:, 0], (np.max, np.median, np.mean, np.min)),
        ("win_rate", results.win_rate, (np.max, np.median, np.mean)),
        ("classic_score", results.classic_score, (np.max, np.mean)),
    ):
        row |= {f"{name}_{one.__name__}": float(one(values)) for one in statistics}
    row["diversity"] = diversity(results.sketch)
    row["tail_length"] = median(results.tail_length)
    sources = [one.parents[:2] if one.parents else (one.id, None) for one in records]
    if any(parent is not None for parent, _ in sources):  # founders and samples have none
        row |= reproduction(set(scored.parents), sources)
    if len(stage.history) > 1:
        old = np.hstack(results.lost)[np.hstack(results.answers) < stage.history[-2][1]]
        if len(old):
            row["old_win_rate"] = float(1 - old.mean())
    return row | shock_summary(scored.shocks)


def diversity(sketches: Sequence[Floats]) -> float:
    """The root mean square distance between the weights of two different genomes."""
    if len(sketches) < 2:
        return 0.0
    return float(np.sqrt(2 * np.var(sketches, 0, dtype=np.float64, ddof=1).sum()))


def reproduction(parents: Iterable[int], sources: Iterable[Iterable[int | None]]) -> Values:
    """How a generation's ids shared in the next, given each successor's parent and mate.

    A survivor is its own parent, so it counts as one child of itself.
    """
    children = Counter(parent for pair in sources for parent in set(pair))
    counts = np.array([children[parent] for parent in parents])
    return {
        "childless_share": float((counts == 0).mean()),
        "offspring_sd": float(counts.std()),
        "offspring_max": int(counts.max()),
        "effective_parents": float(counts.sum() ** 2 / max((counts**2).sum(), 1)),
    }


def shock_summary(shocks: Sequence[Shock]) -> Values:
    """A shard's effect on the population. A ratio to nothing is left out."""
    if not shocks:
        return {}
    before, after, guesses, to_new, old_length, new_length = zip(*shocks, strict=True)
    summary = {"old_tail_length": median(old_length), "new_tail_length": median(new_length)}
    for name, part, whole in ("wins_kept", after, before), ("new_word_share", to_new, guesses):
        if any(whole):
            summary[name] = float(sum(part) / sum(whole))
    return summary


def next_losses(losses: Doubles, records: Sequence[IndividualRecord], words: int) -> Doubles:
    """Each word's recent share of games lost, or NaN if it is unplayed: shape (words,)."""
    answers = np.hstack([record.result.answers for record in records])
    played = np.bincount(answers, minlength=words)
    lost = np.bincount(answers, np.hstack([record.result.lost for record in records]), words)
    old = np.append(losses, [np.nan] * (words - len(losses)))
    new = lost / np.where(played, played, np.nan)
    # The mean of those that are known.
    return (np.fmin(old, new) + np.fmax(old, new)) / 2  # type: ignore[no-any-return]


def make_logbook(rows: Iterable[Values], stats: Any) -> Any:
    """A DEAP logbook of `rows`, which prints our main columns and those of `stats`."""
    logbook = tools.Logbook()
    logbook.header = _PRINTED + (stats.fields if stats else [])
    if isinstance(stats, tools.MultiStatistics):
        for name, chapter in stats.items():
            logbook.chapters[name].header = chapter.fields
    for row in rows:
        log(logbook, row)
    return logbook


def log(logbook: Any, row: Values) -> Values:
    """Add a row, and return it as recorded: the user's statistics keep their names, as in DEAP."""
    record = dict(row)
    record |= record.pop("statistics", {})
    # DEAP prints chapters row by row, so each needs a row even where stats were not compiled.
    logbook.record(**{name: {} for name in logbook.chapters} | record)
    return record
