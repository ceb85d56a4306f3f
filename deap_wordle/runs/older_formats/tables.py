"""The tables of formats 1 and 2. An older run that goes on keeps the columns that it has."""

import sys
from contextlib import suppress
from itertools import islice
from pathlib import Path

from deap_wordle.runs.folder import Progress, RunFolder

# Each of these was added at the end of its table.
_SINCE_FORMAT_2 = "evaluations", "games", "functions"
_SINCE_FORMAT_3 = "cpu_seconds", "old_win_rate", "probes"


def may_lack(table: Path, column: str) -> bool:
    """Whether a table was ever written without this column."""
    further_objective = table.name == "scores.csv" and column.startswith("fitness_")
    return further_objective or column in _SINCE_FORMAT_2 + _SINCE_FORMAT_3


def written_rows(folder: RunFolder, progress: Progress, population: int) -> dict[str, int]:
    """The rows that the run says it wrote."""
    if progress.rows:
        return progress.rows
    # Format 1 says only how many generations. Each id among their scores is a birth.
    count, ids = progress.generation + 1, set()
    with suppress(FileNotFoundError), open(folder.scores, "rb") as file:
        lines = islice(file, 1, min(1 + count * population, sys.maxsize))
        ids = {tuple(line.split(b",")[2:3]) for line in lines}
    return {
        folder.generations.name: count,
        folder.scores.name: count * population,
        folder.individuals.name: len(ids),
    }
