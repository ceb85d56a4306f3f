"""A run's CSV tables, which only ever grow. No cell spans lines, so a line is a row."""

import csv
import os
import zlib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from io import StringIO
from itertools import islice
from pathlib import Path
from typing import Any

from deap_wordle.atomic import naming_errors, write_text
from deap_wordle.errors import InputError
from deap_wordle.evolution.records import IndividualRecord
from deap_wordle.runs.cells import flatten, name_cell, value_cell, word_cell
from deap_wordle.runs.folder import RunFolder
from deap_wordle.runs.older_formats.tables import may_lack

GENERATION_COLUMNS = (
    *("generation", "vocabulary", "exposure_mean"),
    *("fitness_max", "fitness_median", "fitness_mean", "fitness_min"),
    *("win_rate_max", "win_rate_median", "win_rate_mean"),
    *("classic_score_max", "classic_score_mean"),
    *("childless_share", "offspring_sd", "offspring_max", "effective_parents"),
    *("diversity", "tail_length"),
    *("wins_kept", "new_word_share", "old_tail_length", "new_tail_length"),
    *("seconds", "evaluations", "games", "cpu_seconds", "old_win_rate"),
)
TEST_COLUMNS = (
    *("generation", "win_rate", "random_opener_win_rate", "mean_guesses"),
    *("keeps_greens", "avoids_greys", "reuses_yellows", "moves_yellows", "probes"),
)
#: What to do about a table that has lost rows.
REMEDY = "restore it from a copy, or run the same seed again in a new folder"

_TIMINGS = [GENERATION_COLUMNS.index(name) for name in ("seconds", "cpu_seconds")]

#: Each table's number of rows under its file's name, and their checksum under `NAME.crc32`.
Rows = dict[str, int]
NewRows = Mapping[Path, Sequence[Sequence[Any]]]


def main_columns(folder: RunFolder, objectives: int) -> dict[Path, tuple[str, ...]]:
    """The tables that every run has."""
    more = [f"fitness_{number}" for number in range(2, objectives + 1)]
    return {
        folder.generations: GENERATION_COLUMNS,
        folder.scores: ("generation", "cell", "id", "exposure", "fitness", "win_rate", *more),
        folder.individuals: (
            *("id", "generation", "parent", "mate", "operator"),
            *("island", "cell", "row", "column", "vocabulary", "exposure"),
            *("win_rate", "classic_score", "fitness", *more, "functions"),
        ),
    }


def side_columns(folder: RunFolder) -> dict[Path, tuple[str, ...]]:
    """The tables that appear with their first row. Free names go in rows, and not in a header."""
    return {
        folder.tests: TEST_COLUMNS,
        folder.shards: ("word", "generation"),
        folder.genes: ("generation", "name", "value"),
        folder.statistics: ("generation", "name", "value"),
        folder.attributes: ("id", "name", "value"),
    }


def named_rows(key: int, values: Mapping[Any, Any]) -> list[tuple[int, str, str]]:
    """Rows of a generation or an id, a name and a value."""
    return [(key, name_cell(name), value_cell(value)) for name, value in flatten(values)]


def shard_rows(
    folder: RunFolder, rows: Rows, words: Sequence[str], history: Sequence[tuple[int, int]]
) -> NewRows:
    """A row for each known word that has none. `history` holds each shard's (generation, words)."""
    new: list[tuple[str, int]] = []
    done = rows.get(folder.shards.name, 0)
    for generation, known in history:
        new += [(word_cell(word), generation) for word in words[done + len(new) : known]]
    return {folder.shards: new}


def start_tables(folder: RunFolder, objectives: int) -> Rows:
    """Write the headers."""
    folder.lock.check()
    for path in side_columns(folder):
        path.unlink(missing_ok=True)
    rows: Rows = {}
    for path, columns in main_columns(folder, objectives).items():
        rows |= _start_table(path, columns)
    return rows


def _start_table(path: Path, columns: Sequence[str]) -> Rows:
    write_text(path, ",".join(columns) + "\n")
    return {path.name: 0, f"{path.name}.crc32": 0}


def append_rows(
    folder: RunFolder,
    rows: Rows,
    logbook: Sequence[dict[str, Any]],
    generations: Sequence[Sequence[IndividualRecord]],
    timings: Mapping[str, float],
) -> Rows:
    """Add some generations, which share the `timings`, and return the new numbers of rows."""
    births, scores, summaries, statistics, attributes = [], [], [], [], []
    each = {name: round(seconds / len(logbook), 4) for name, seconds in timings.items()}
    for logged, individuals in zip(logbook, generations, strict=True):
        generation = logged["gen"]
        for one in individuals:
            result, (first, *further) = one.result, one.result.fitness
            scores.append(
                (generation, one.cell, one.id, one.exposure, first, result.win_rate, *further)
            )
            if parents := one.parents:
                made = parents.parent, parents.mate, name_cell(parents.operator)
                place = one.island, one.cell, one.row, one.column, logged["vocabulary"]
                scored = one.exposure, result.win_rate, result.classic_score, *result.fitness
                functions = parents.functions and name_cell(parents.functions)
                births.append((one.id, generation, *made, *place, *scored, functions))
                attributes += named_rows(one.id, one.attributes or {})
        summary = logged | each | {"generation": generation}
        summaries.append([summary.get(column) for column in GENERATION_COLUMNS])
        statistics += named_rows(generation, logged.get("statistics", {}))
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
            rows |= _start_table(path, side_columns(folder)[path])
        folder.lock.check()
        # Not "a", which would make a table that was deleted again, without its past.
        with naming_errors(path), open(path, "r+b") as file:
            width, text = file.readline().count(b",") + 1, StringIO()
            csv.writer(text, lineterminator="\n").writerows(row[:width] for row in new)
            file.seek(0, os.SEEK_END)
            file.write(data := text.getvalue().encode())
        rows[path.name] += len(new)
        if (key := f"{path.name}.crc32") in rows:
            rows[key] = _checksum(folder, path, data.splitlines(), rows[key])
    return rows


def _checksum(folder: RunFolder, path: Path, lines: Iterable[bytes], so_far: int = 0) -> int:
    """Without line ends and timings, so that one seed gives one checksum."""
    timed = path == folder.generations
    for line in lines:
        if timed:
            line = b",".join(c for at, c in enumerate(line.split(b",")) if at not in _TIMINGS)
        so_far = zlib.crc32(line.rstrip(), so_far)
    return so_far


def sync_tables(folder: RunFolder) -> None:
    """Put the tables on disk, before a file that counts on them."""
    for path in *main_columns(folder, 1), *side_columns(folder):
        with suppress(FileNotFoundError), naming_errors(path), open(path, "r+b") as file:
            os.fsync(file.fileno())


def check_tables(folder: RunFolder, rows: Rows, objectives: int) -> dict[Path, int]:
    """Raise an error unless each table has so many rows. Returns the byte at which they end."""
    ends = {}
    for path, names in (main_columns(folder, objectives) | side_columns(folder)).items():
        if path.name not in rows:
            continue
        if not path.exists():
            raise InputError(f"{path}: missing; {REMEDY}")
        with open(path, "rb") as file:
            # A spreadsheet may have saved it in its own way.
            header = tuple(file.readline().decode("utf-8-sig", "replace").rstrip().split(","))
            lacked = names[len(header) :]
            if header + lacked != names or not all(may_lack(path, name) for name in lacked):
                raise InputError(f"{path}, line 1: not the header that the run wrote; {REMEDY}")
            whole = sum(line.endswith(b"\n") for line in islice(file, rows[path.name]))
            ends[path] = file.tell()
        if whole < rows[path.name]:
            raise cut_off(path, whole, rows[path.name])
        check_belongs(folder, path, rows)
    return ends


def check_belongs(folder: RunFolder, path: Path, rows: Rows) -> None:
    """Raise an error unless a table starts with the very rows that this run wrote."""
    if (expected := rows.get(f"{path.name}.crc32")) is not None:
        with open(path, "rb") as file:
            if _checksum(folder, path, islice(file, 1, 1 + rows.get(path.name, 0))) != expected:
                raise foreign(path)


def foreign(path: Path) -> InputError:
    """The error for a table that the run did not write."""
    return InputError(f"{path}: it comes from another run, or has been edited; {REMEDY}")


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
