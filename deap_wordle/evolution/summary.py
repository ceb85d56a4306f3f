"""A generation's row of the logbook."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from deap_wordle.evolution.measures import diversity, reproduction, shock_summary
from deap_wordle.evolution.step import Occupant, Stage


def summarise(
    stage: Stage,
    occupants: Sequence[Occupant],
    parents: Sequence[int],
    before: dict[str, Any] | None = None,
) -> dict[str, Any]:
    """The row for `occupants`, which follows the row `before`. Fitness is the first objective.

    They were bred from the ids `parents`. A strategy's samples have none.
    """
    before = before or {"evaluations": 0, "games": 0}
    results = [occupant.result for occupant in occupants]
    fitness = np.array([result.fitness[0] for result in results])
    win_rate = np.array([result.win_rate for result in results])
    classic = np.array([result.classic_score for result in results])
    measured = {
        "exposure_mean": np.mean([occupant.exposure for occupant in occupants]),
        "fitness_max": fitness.max(),
        "fitness_median": np.median(fitness),
        "fitness_mean": fitness.mean(),
        "fitness_min": fitness.min(),
        "win_rate_max": win_rate.max(),
        "win_rate_median": np.median(win_rate),
        "win_rate_mean": win_rate.mean(),
        "classic_score_max": classic.max(),
        "classic_score_mean": classic.mean(),
        "diversity": diversity([result.fingerprint for result in results]),
        "tail_length": np.median([result.tail_length for result in results]),
    }
    record: dict[str, Any] = {
        "gen": stage.generation,
        "nevals": len(occupants),
        "vocabulary": len(stage.vocabulary),
        "evaluations": before["evaluations"] + len(occupants),
        "games": before["games"] + sum(result.games for result in results),
    }
    record |= {name: float(value) for name, value in measured.items()}
    if stage.generation > 0 and parents:
        sources = [one.origin[:2] if one.origin else (one.id, None) for one in occupants]
        record |= reproduction(parents, sources)
    if stage.generation > 0:
        record |= shock_summary([result.shock for result in results if result.shock])
    return record
