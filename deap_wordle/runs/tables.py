"""A run's CSV tables, which only ever grow. No cell spans lines, so a line is a row."""

import csv
import os
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from deap_wordle.atomic import naming_errors, write_text
from deap_wordle.errors import InputError
from deap_wordle.evolution.records import IndividualRecord
from deap_wordle.runs.cells import flatten, name_cell, value_cell
from deap_wordle.runs.folder import Progress, RunFolder

GENERATION_COLUMNS = (
    *("generation", "vocabulary", "exposure_mean"),
    *("fitness_max", "fitness_median", "fitness_mean", "fitness_min"),
    *("win_rate_max", "win_rate_median", "win_rate_mean"),
    *("classic_score_max", "classic_score_mean"),
    *("childless_share", "offspring_sd", "offspring_max", "effective_parents"),
    *("diversity", "tail_length"),
    *("wins_kept", "new_word_share", "old_tail_length", "new_tail_length"),
    "seconds",
)
INDIVIDUAL_COLUMNS = (
    *("id", "generation", "parent", "mate", "operator"),
    *("island", "cell", "row", "column", "vocabulary", "exposure"),
    *("win_rate", "classic_score", "fitness"),  # then fitness_2 and so on, if there are more
)
SCORE_COLUMNS = ("generation", "cell", "id", "exposure", "fitness", "win_rate")
TEST_COLUMNS = (
    *("generation", "win_rate", "random_opener_win_rate", "mean_guesses"),
    *("keeps_greens", "avoids_greys", "reuses_yellows", "moves_yellows"),
)
#: These end their tables from format 2 on. A table of format 1 goes on without them.
LATER_COLUMNS = {"generations.csv": ("evaluations", "games"), "individuals.csv": ("functions",)}
#: What to do about a table that has lost rows.
REMEDY = "restore it from a copy, or run the same seed again in a new folder"

Rows = dict[str, int]  # of each table, by its file's name
NewRows = Mapping[Path, Sequence[Sequence[Any]]]


def side_columns(folder: RunFolder) -> dict[Path, tuple[str, ...]]:
    """The tables that appear with their first row. Free names go in rows, and not in a header."""
    return {
        folder.tests: TEST_COLUMNS,
        folder.genes: ("generation", "name", "value"),
        folder.statistics: ("generation", "name", "value"),
        folder.attributes: ("id", "name", "value"),
    }


def named_rows(key: int, values: Mapping[Any, Any]) -> list[tuple[int, str, str]]:
    """Rows of a generation or an id, a name and a value."""
    return [(key, name_cell(name), value_cell(value)) for name, value in flatten(values)]


def start_tables(folder: RunFolder, objectives: int) -> Rows:
    """Write the headers."""
    folder.lock.check()
    for path in side_columns(folder):
        path.unlink(missing_ok=True)
    columns = _main_columns(folder, objectives)
    for path, names in columns.items():
        write_text(path, ",".join(names + LATER_COLUMNS.get(path.name, ())) + "\n")
    return {path.name: 0 for path in columns}


def append_rows(
    folder: RunFolder,
    rows: Rows,
    records: Sequence[dict[str, Any]],
    generations: Sequence[Sequence[IndividualRecord]],
    seconds: float,
) -> Rows:
    """Add some generations, and return the new numbers of rows."""
    births, scores, summaries, statistics, attributes = [], [], [], [], []
    columns = GENERATION_COLUMNS + LATER_COLUMNS[folder.generations.name]
    for record, individuals in zip(records, generations, strict=True):
        generation = record["gen"]
        for one in individuals:
            result = one.result
            scores.append(
                (generation, one.cell, one.id, one.exposure, result.fitness[0], result.win_rate)
            )
            if parents := one.parents:
                birth = (
                    one.id,
                    generation,
                    parents.parent,
                    parents.mate,
                    name_cell(parents.operator),
                )
                place = one.island, one.cell, one.row, one.column, record["vocabulary"]
                scored = one.exposure, result.win_rate, result.classic_score, *result.fitness
                functions = parents.functions and name_cell(parents.functions)
                births.append((*birth, *place, *scored, functions))
                attributes += named_rows(one.id, one.attributes or {})
        summary = record | {"generation": generation, "seconds": round(seconds / len(records), 4)}
        summaries.append([summary.get(column) for column in columns])
        statistics += named_rows(generation, record.get("statistics", {}))
    # A generation's summary goes last, so a reader that sees it finds the rest.
    added: NewRows = {
        folder.statistics: statistics,
        folder.attributes: attributes,
        folder.individuals: births,
        folder.scores: scores,
        folder.generations: summaries,
    }
    return add_rows(folder, rows, added)


def add_rows(folder: RunFolder, rows: Rows, added: NewRows) -> Rows:
    """Add rows to each table in turn, and return the new numbers of rows."""
    rows = dict(rows)
    for path, new in added.items():
        if not new:
            continue
        if path.name not in rows:
            write_text(path, ",".join(side_columns(folder)[path]) + "\n")
        folder.lock.check()
        # Not "a", which would make a table that was deleted again, without its past.
        with naming_errors(path), open(path, "r+", encoding="latin-1", newline="") as file:
            width = file.readline().count(",") + 1
            file.seek(0, os.SEEK_END)
            csv.writer(file, lineterminator="\n").writerows(row[:width] for row in new)
        rows[path.name] = rows.get(path.name, 0) + len(new)
    return rows


def sync_tables(folder: RunFolder) -> None:
    """Put the tables on disk, before a file that counts on them."""
    for path in *_main_columns(folder, 1), *side_columns(folder):
        with suppress(FileNotFoundError), naming_errors(path), open(path, "r+b") as file:
            os.fsync(file.fileno())


def written_rows(folder: RunFolder, progress: Progress, population: int) -> Rows:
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


def check_tables(folder: RunFolder, rows: Rows, objectives: int) -> dict[Path, int]:
    """Raise an error unless each table has so many rows. Returns the byte at which they end."""
    ends = {}
    for path, names in (_main_columns(folder, objectives) | side_columns(folder)).items():
        if path.name not in rows:
            continue
        if not path.exists():
            raise InputError(f"{path}: missing; {REMEDY}")
        headers = names, names + LATER_COLUMNS.get(path.name, ())
        with open(path, "rb") as file:
            # A spreadsheet may have saved it in its own way.
            if tuple(file.readline().decode("latin-1").rstrip().split(",")) not in headers:
                raise InputError(f"{path}, line 1: not the header that the run wrote; {REMEDY}")
            whole = sum(line.endswith(b"\n") for line in islice(file, rows[path.name]))
            ends[path] = file.tell()
        if whole < rows[path.name]:
            raise cut_off(path, whole, rows[path.name])
    return ends


def cut_off(path: Path, found: int, written: int) -> InputError:
    """The error for a table with fewer rows than the run wrote."""
    return InputError(
        f"{path}: cut off at line {found + 2}, but the run wrote {written:,} rows; {REMEDY}"
    )


def rewind_tables(folder: RunFolder, ends: dict[Path, int]) -> None:
    """Drop the rows written after a checkpoint. The resumed run writes them again."""
    folder.lock.check()
    for path, end in ends.items():
        os.truncate(path, end)
    for path in side_columns(folder).keys() - ends:
        path.unlink(missing_ok=True)


def _main_columns(folder: RunFolder, objectives: int) -> dict[Path, tuple[str, ...]]:
    more = [f"fitness_{number}" for number in range(2, objectives + 1)]
    return {
        folder.generations: GENERATION_COLUMNS,
        folder.scores: SCORE_COLUMNS,
        folder.individuals: (*INDIVIDUAL_COLUMNS, *more),
    }
