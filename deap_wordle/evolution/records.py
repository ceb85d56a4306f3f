"""What is kept of a generation: a record for each individual, and a row of the logbook."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from deap import tools
from numpy.typing import NDArray

from deap_wordle.evolution.scoring import Result
from deap_wordle.evolution.shards import Shock
from deap_wordle.evolution.stage import Stage
from deap_wordle.operators.genome import Parents
from deap_wordle.policy.network import Floats

_PRINTED = ["gen", "nevals", "vocabulary", "fitness_max", "fitness_median", "win_rate_median"]


class IndividualRecord(NamedTuple):
    """One individual in one generation. `parents` is None for a survivor."""

    id: int
    parents: Parents | None
    island: int
    cell: int
    row: int
    column: int
    exposure: int
    result: Result
    attributes: dict[str, Any] | None = None  # of a newborn: its user's, as are the genes
    genes: Any = None
    selected: bool = True  # whether it lives on


class Scored(NamedTuple):
    """How one generation went."""

    records: list[IndividualRecord]
    shocks: list[Shock]


def summarise(
    stage: Stage, scored: Scored, previous: Iterable[int], before: dict[str, Any]
) -> dict[str, Any]:
    """A generation's row of the logbook, which follows the row `before`.

    It counts all who were scored, and measures those that live on. `previous` holds the ids of the
    generation before. Fitness is the first objective.
    """
    records = [record for record in scored.records if record.selected]
    results = {name: [getattr(one.result, name) for one in records] for name in Result._fields}
    results["fitness"] = [values[0] for values in results["fitness"]]
    row: dict[str, Any] = {
        "gen": stage.generation,
        "nevals": len(scored.records),
        "vocabulary": len(stage.vocabulary),
        "evaluations": before.get("evaluations", 0) + len(scored.records),
        "games": before.get("games", 0) + sum(one.result.games for one in scored.records),
        "exposure_mean": float(np.mean([record.exposure for record in records])),
    }
    for name, statistics in (
        ("fitness", (np.max, np.median, np.mean, np.min)),
        ("win_rate", (np.max, np.median, np.mean)),
        ("classic_score", (np.max, np.mean)),
    ):
        row |= {f"{name}_{one.__name__}": float(one(results[name])) for one in statistics}
    row["diversity"] = diversity(results["sketch"])
    row["tail_length"] = float(np.median(results["tail_length"]))
    sources = [one.parents[:2] if one.parents else (one.id, None) for one in records]
    if any(parent is not None for parent, _ in sources):  # founders and samples have none
        row |= reproduction(previous, sources)
    if len(stage.history) > 1:
        old = np.hstack(results["lost"])[np.hstack(results["answers"]) < stage.history[-2][1]]
        row |= {"old_win_rate": float(1 - old.mean())} if len(old) else {}
    return row | shock_summary(scored.shocks)


def diversity(sketches: Sequence[Floats]) -> float:
    """The root mean square distance between the weights of two different genomes."""
    if len(sketches) < 2:
        return 0.0
    return float(np.sqrt(2 * np.var(sketches, 0, dtype=np.float64, ddof=1).sum()))


def reproduction(
    parents: Iterable[int], sources: Iterable[tuple[int | None, int | None]]
) -> dict[str, float]:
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


def shock_summary(shocks: Sequence[Shock]) -> dict[str, float]:
    """A shard's effect on the population. A ratio to nothing is left out."""
    if not shocks:
        return {}
    before, after, guesses, to_new, old_length, new_length = np.array(shocks).T
    summary = {
        "old_tail_length": float(np.median(old_length)),
        "new_tail_length": float(np.median(new_length)),
    }
    for name, part, whole in ("wins_kept", after, before), ("new_word_share", to_new, guesses):
        if whole.any():
            summary[name] = float(part.sum() / whole.sum())
    return summary


def next_losses(
    losses: NDArray[np.float64], records: Sequence[IndividualRecord], words: int
) -> NDArray[np.float64]:
    """Each word's recent share of games lost, or NaN if it is unplayed: shape (words,)."""
    answers = np.hstack([record.result.answers for record in records])
    played = np.bincount(answers, minlength=words)
    lost = np.bincount(answers, np.hstack([record.result.lost for record in records]), words)
    old, new = np.append(losses, [np.nan] * (words - len(losses))), lost / np.maximum(played, 1)
    return np.where(played == 0, old, np.where(np.isnan(old), new, (old + new) / 2))


def make_logbook(rows: Iterable[dict[str, Any]], stats: Any) -> Any:
    """A DEAP logbook of `rows`, which prints our main columns and those of `stats`."""
    logbook = tools.Logbook()
    logbook.header = _PRINTED + (stats.fields if stats else [])
    if isinstance(stats, tools.MultiStatistics):
        for name, chapter in stats.items():
            logbook.chapters[name].header = chapter.fields
    for row in rows:
        log(logbook, row)
    return logbook


def log(logbook: Any, row: dict[str, Any]) -> dict[str, Any]:
    """Add a row, and return it as recorded: the user's statistics keep their names, as in DEAP."""
    record = dict(row)
    record |= record.pop("statistics", {})
    # DEAP prints chapters row by row, so each needs a row even where stats were not compiled.
    logbook.record(**{name: {} for name in logbook.chapters} | record)
    return record
