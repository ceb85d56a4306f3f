"""What is kept of a generation: a record for each individual, and a row of the logbook."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from deap_wordle.evolution.evaluation import Candidate, Result, own_attributes
from deap_wordle.evolution.measures import diversity, reproduction, shock_summary
from deap_wordle.evolution.spread import exposure_size
from deap_wordle.evolution.stage import Stage
from deap_wordle.evolution.torus import grid_columns
from deap_wordle.operators.individual import Parents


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
    attributes: dict[str, Any] | None = None  # of a newborn: its user's numbers and text


def make_records(
    scored: Sequence[Candidate], results: Sequence[Result], island: int
) -> list[IndividualRecord]:
    """The records of one island's generation."""
    return [
        IndividualRecord(
            one.individual.id or 0,
            one.parents,
            island,
            one.place[1],
            *divmod(place, grid_columns(len(scored))),
            exposure_size(one.exposure),
            result,
            _simple(own_attributes(one.individual)) if one.parents else None,
        )
        for place, (one, result) in enumerate(zip(scored, results, strict=True))
    ]


def _simple(attributes: dict[str, Any]) -> dict[str, Any]:
    return {
        name: value
        for name, value in attributes.items()
        if not name.startswith("_") and isinstance(value, int | float | str | np.number | np.bool_)
    }


def summarise(
    stage: Stage,
    records: Sequence[IndividualRecord],
    previous: Sequence[int],
    before: dict[str, Any] | None = None,
) -> dict[str, Any]:
    """A generation's row of the logbook, which follows the row `before`.

    `previous` holds the ids of the generation before. Fitness is the first objective.
    """
    before = before or {"evaluations": 0, "games": 0}
    results = [record.result for record in records]
    fitness = np.array([result.fitness[0] for result in results])
    win_rate = np.array([result.win_rate for result in results])
    classic = np.array([result.classic_score for result in results])
    measured = {
        "exposure_mean": np.mean([record.exposure for record in records]),
        "fitness_max": fitness.max(),
        "fitness_median": np.median(fitness),
        "fitness_mean": fitness.mean(),
        "fitness_min": fitness.min(),
        "win_rate_max": win_rate.max(),
        "win_rate_median": np.median(win_rate),
        "win_rate_mean": win_rate.mean(),
        "classic_score_max": classic.max(),
        "classic_score_mean": classic.mean(),
        "diversity": diversity([result.sketch for result in results]),
        "tail_length": np.median([result.tail_length for result in results]),
    }
    row: dict[str, Any] = {
        "gen": stage.generation,
        "nevals": len(records),
        "vocabulary": len(stage.vocabulary),
        "evaluations": before["evaluations"] + len(records),
        "games": before["games"] + sum(len(result.answers) for result in results),
    }
    row |= {name: float(value) for name, value in measured.items()}
    if stage.generation == 0:
        return row
    sources = [one.parents[:2] if one.parents else (one.id, None) for one in records]
    if any(parent is not None for parent, _ in sources):  # a strategy's samples have none
        row |= reproduction(previous, sources)
    if len(stage.history) > 1:
        old = np.concatenate([one.lost[one.answers < stage.history[-2][1]] for one in results])
        row |= {"old_win_rate": float(1 - old.mean())} if len(old) else {}
    return row | shock_summary([result.shock for result in results if result.shock])
