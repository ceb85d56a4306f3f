"""A run's CSV tables, which only ever grow.

No cell spans lines, so a line is a row. Users' names and values are never taken for a formula.
A table that began with fewer columns, under an earlier release, goes on with those.
"""

import csv
import json
import os
import re
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from io import StringIO
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from deap_wordle.atomic import naming_errors, write_text
from deap_wordle.errors import InputError
from deap_wordle.evolution.records import IndividualRecord
from deap_wordle.evolution.state import State

GENERATIONS = "generations.csv"
SCORES = "scores.csv"
INDIVIDUALS = "individuals.csv"
TESTS = "fittest.tests.csv"
SHARDS = "shards.csv"
FITTEST_GENES = "fittest.genes.csv"
STATISTICS = "generations.statistics.csv"
ATTRIBUTES = "individuals.attributes.csv"
GENES = "individuals.genes.csv"
#: Every run has these. The others appear with their first row.
MAIN_TABLES = GENERATIONS, SCORES, INDIVIDUALS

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

_HARMLESS = r"[\w<][\w .+<>/\[\]-]*"
_MOST_COLUMNS, _MOST_VALUES = 64, 1024  # of a user's list: in a column each, or in one cell

#: Each table's number of rows under its file's name, and their checksum under `NAME.crc32`.
Rows = dict[str, int]
NewRows = dict[str, list[Sequence[Any]]]


def table_columns(objectives: int = 1) -> dict[str, tuple[str, ...]]:
    """Each table's header. Users' own names go in rows, and never in a header."""
    more = [f"fitness_{number}" for number in range(2, objectives + 1)]
    return {
        GENERATIONS: GENERATION_COLUMNS,
        SCORES: ("generation", "cell", "id", "exposure", "fitness", "win_rate", *more, "selected"),
        INDIVIDUALS: (
            *("id", "generation", "parent", "mate", "operator"),
            *("island", "cell", "row", "column", "vocabulary", "exposure"),
            *("win_rate", "classic_score", "fitness", *more, "functions"),
        ),
        TESTS: TEST_COLUMNS,
        SHARDS: ("word", "generation"),
        FITTEST_GENES: ("generation", "name", "value"),
        STATISTICS: ("generation", "name", "value"),
        ATTRIBUTES: ("id", "name", "value"),
        GENES: ("id", "genes"),
    }


def name_cell(name: str) -> str:
    """A harmless name as it is, and any other as a JSON string."""
    return name if re.fullmatch(_HARMLESS, name, re.ASCII) else value_cell(name)


def _word_cell(word: str) -> str:
    """A word of letters as it is. A spreadsheet would take some others for numbers or formulas."""
    return word if word.isalpha() and word not in ("true", "false") else value_cell(word)


def read_name(cell: str) -> str:
    """The inverse of `name_cell` and of `_word_cell`."""
    with suppress(ValueError):
        return str(json.loads(cell)) if cell.startswith('"') else cell
    return cell


def value_cell(value: Any) -> str:
    """A plain value as JSON, so that text starts with a quote."""
    text = json.dumps(value, separators=(",", ":"), default=lambda array: array.tolist())
    return text.replace(";", r"\u003b")  # some spreadsheets split cells there


def named_rows(key: int, values: Mapping[Any, Any], prefix: str = "") -> Iterator[Sequence[Any]]:
    """Rows of a generation or an id, a name such as `chapter.name` or `name.0`, and a value."""
    for own, value in values.items():
        name = f"{prefix}{own}"
        if hasattr(value, "tolist"):  # NumPy's values, and `array.array`
            size = np.size(value)
            value = value.tolist() if size <= _MOST_VALUES else f"not recorded: {size:,} values"
        while isinstance(value, list | tuple) and len(value) == 1:  # as one objective gives
            value = value[0]
        if isinstance(value, list | tuple) and len(value) <= _MOST_COLUMNS:
            value = dict(enumerate(value))
        if isinstance(value, Mapping):
            yield from named_rows(key, value, f"{name}.")
        elif value is not None:
            with suppress(AttributeError):  # JSON has no such value
                yield key, name_cell(name), value_cell(value)


def new_rows(
    state: State,
    generations: Sequence[Sequence[IndividualRecord]],
    timings: Mapping[str, float],
    rows: Rows,
) -> NewRows:
    """The rows of the generations that led to `state`, which share the `timings`."""
    # A generation's summary is written last, so a reader that sees it finds the rest.
    order = SHARDS, STATISTICS, ATTRIBUTES, GENES, INDIVIDUALS, SCORES, GENERATIONS
    new: NewRows = {name: [] for name in order}
    done, logbook = rows.get(SHARDS, 0), state.logbook[-len(generations) :]
    for generation, known in state.history:
        new[SHARDS] += [
            (_word_cell(word), generation) for word in state.vocabulary.words[done:known]
        ]
        done = max(done, known)
    each = {name: round(seconds / len(logbook), 4) for name, seconds in timings.items()}
    for logged, individuals in zip(logbook, generations, strict=True):
        generation = logged["gen"]
        for one in individuals:
            result, parents = one.result, one.parents
            first, *further = result.fitness
            scored = (
                one.exposure,
                first,
                result.win_rate,
                *further,
                int(one.selected),
            )
            new[SCORES].append((generation, one.cell, one.id, *scored))
            if not parents:
                continue
            made = parents.parent, parents.mate, name_cell(parents.operator)
            place = one.island, one.cell, one.row, one.column, logged["vocabulary"]
            scored = one.exposure, result.win_rate, result.classic_score, *result.fitness
            functions = parents.functions and name_cell(parents.functions)
            new[INDIVIDUALS].append((one.id, generation, *made, *place, *scored, functions))
            new[ATTRIBUTES] += named_rows(one.id, one.attributes or {})
            if one.genes is not None:
                new[GENES].append((one.id, value_cell(one.genes)))
        summary = logged | each | {"generation": generation}
        new[GENERATIONS].append([summary.get(column) for column in GENERATION_COLUMNS])
        new[STATISTICS] += named_rows(generation, logged.get("statistics", {}))
    return new


def _start_table(folder: Path, name: str, objectives: int = 1) -> Rows:
    write_text(folder / name, ",".join(table_columns(objectives)[name]) + "\n")
    return {name: 0, f"{name}.crc32": 0}


def start_tables(folder: Path, objectives: int) -> Rows:
    """Write the main tables' headers, and remove any other table."""
    rewind_tables(folder, {})
    rows: Rows = {}
    for name in MAIN_TABLES:
        rows |= _start_table(folder, name, objectives)
    return rows


def add_rows(folder: Path, rows: Rows, added: NewRows) -> Rows:
    """Add rows to each table in turn, and return the new numbers of rows."""
    rows = dict(rows)
    for name, new in added.items():
        if not new:
            continue
        if name not in rows:
            rows |= _start_table(folder, name)
        # Not "a", which would make a table that was deleted again, without its past.
        with naming_errors(folder / name), open(folder / name, "r+b") as file:
            width, text = file.readline().count(b",") + 1, StringIO()
            csv.writer(text, lineterminator="\n").writerows(row[:width] for row in new)
            data = text.getvalue().encode()
            file.seek(0, os.SEEK_END)
            file.write(data)
        rows[name] += len(new)
        key = f"{name}.crc32"
        if key in rows:
            rows[key] = _checksum(name, data.splitlines(), rows[key])
    return rows


def _checksum(name: str, lines: Iterable[bytes], so_far: int = 0) -> int:
    """Without line ends and timings, so that one seed gives one checksum."""
    for line in lines:
        if name == GENERATIONS:
            cells = zip(GENERATION_COLUMNS, line.split(b","), strict=False)
            line = b",".join(cell for column, cell in cells if not column.endswith("seconds"))
        so_far = zlib.crc32(line.rstrip(), so_far)
    return so_far


def sync_tables(folder: Path, rows: Rows) -> None:
    """Put the tables on disk, before a file that counts on them."""
    for name in table_columns().keys() & rows:
        with naming_errors(folder / name), open(folder / name, "r+b") as file:
            os.fsync(file.fileno())


def check_tables(
    folder: Path, rows: Rows, objectives: int, finished: bool = False
) -> dict[str, int]:
    """Raise an error unless each table starts with the rows that the run wrote.

    Returns the byte at which those end. A `finished` run has counted every table that it has.
    """
    ends = {}
    for name, columns in table_columns(objectives).items():
        path = folder / name
        if name not in rows:
            if finished and name not in MAIN_TABLES and path.exists():
                raise _foreign(path)
            continue
        if not path.exists():
            raise InputError(f"{path}: missing; {REMEDY}")
        with open(path, "rb") as file:
            # A spreadsheet may have saved it with a byte-order mark, or other line ends.
            header = tuple(file.readline().decode("utf-8-sig", "replace").rstrip().split(","))
            lines = [line for line in islice(file, rows[name]) if line.endswith(b"\n")]
            ends[name] = file.tell()
        if header != columns[: len(header)]:
            raise InputError(f"{path}, line 1: not the header that the run wrote; {REMEDY}")
        if len(lines) < rows[name]:
            raise InputError(
                f"{path}: cut off at line {len(lines) + 2}, but the run wrote {rows[name]:,} rows; "
                f"{REMEDY}"
            )
        if rows.get(f"{name}.crc32") not in (None, _checksum(name, lines)):
            raise _foreign(path)
    return ends


def _foreign(path: Path) -> InputError:
    """The error for a table that the run did not write."""
    return InputError(f"{path}: it comes from another run, or has been edited; {REMEDY}")


def rewind_tables(folder: Path, ends: dict[str, int]) -> None:
    """Drop the rows written after a checkpoint. The resumed run writes them again."""
    for name in table_columns():
        if name in ends:
            os.truncate(folder / name, ends[name])
        else:
            (folder / name).unlink(missing_ok=True)
