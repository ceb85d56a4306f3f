"""A run's rows as a DEAP `Logbook`."""

from collections.abc import Iterable
from typing import Any

from deap import tools

_PRINTED = ["gen", "nevals", "vocabulary", "fitness_max", "fitness_median", "win_rate_median"]


def make_logbook(rows: Iterable[dict[str, Any]], stats: Any) -> Any:
    """A logbook of `rows`, which prints our main columns and those of `stats`."""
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
    record = {name: value for name, value in row.items() if name != "statistics"}
    record |= row.get("statistics", {})
    # DEAP prints chapters row by row, so each needs a row even where stats were not compiled.
    logbook.record(**{name: {} for name in logbook.chapters} | record)
    return record
