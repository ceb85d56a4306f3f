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
from io import StringIO
from itertools import compress, islice
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from deap_wordle.disk import naming_errors, write_text
from deap_wordle.errors import InputError
from deap_wordle.evolution.records import IndividualRecord
from deap_wordle.evolution.state import State
from deap_wordle.typing import Values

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

_FOREIGN = "it comes from another run, or has been edited"
_IS_UNTIMED = [not column.endswith("seconds") for column in GENERATION_COLUMNS]
_HARMLESS = r"([\w<][\w .+<>/\[\]-]*)?"
_MOST_COLUMNS = 64  # of a user's list, if each value is to have one
_MOST_VALUES = 1024  # of an array that is kept in one cell

#: Each table's number of rows under its file's name, and their checksum under `NAME.crc32`.
Rows = dict[str, int]
#: Under each table's name, rows by column. A row may hold more, and any that it lacks are blank.
NewRows = dict[str, list[Values]]


def table_columns(objectives: int = 1) -> dict[str, tuple[str, ...]]:
    """Each table's header. Users' own names go in rows, and never in a header.

    They are written in this order, so a reader that sees a generation's summary finds the rest.
    """
    fitness, *more = _objectives(objectives)
    named = "generation", "name", "value"
    return {
        SHARDS: ("word", "generation"),
        TESTS: TEST_COLUMNS,
        FITTEST_GENES: named,
        STATISTICS: named,
        ATTRIBUTES: ("id", "name", "value"),
        GENES: ("id", "genes"),
        INDIVIDUALS: (
            *("id", "generation", "parent", "mate", "operator"),
            *("island", "cell", "row", "column", "vocabulary", "exposure"),
            *("win_rate", "classic_score", fitness, *more, "functions"),
        ),
        SCORES: ("generation", "cell", "id", "exposure", fitness, "win_rate", *more, "selected"),
        GENERATIONS: GENERATION_COLUMNS,
    }


def _objectives(count: int) -> list[str]:
    return ["fitness"] + [f"fitness_{number}" for number in range(2, count + 1)]


def name_cell(name: str) -> str:
    """A harmless name as it is, and any other as a JSON string."""
    return name if re.fullmatch(_HARMLESS, name, re.ASCII) else value_cell(name)


def _word_cell(word: str) -> str:
    """A word of letters as it is. A spreadsheet would take some others for numbers or formulas."""
    return word if word.isalpha() and word not in ("true", "false") else value_cell(word)


def read_name(cell: str) -> str:
    """The inverse of `name_cell` and of `_word_cell`."""
    return str(json.loads(cell)) if cell.startswith('"') else cell


def value_cell(value: Any) -> str:
    """A plain value as JSON, so that text starts with a quote."""
    text = json.dumps(value, separators=(",", ":"), default=_listed)
    return text.replace(";", r"\u003b")  # some spreadsheets split cells there


def _listed(value: Any) -> Any:
    """The values of NumPy's arrays and scalars, and of an `array.array`."""
    return value.tolist() if hasattr(value, "tolist") else f"not recorded: a {type(value).__name__}"


def named_rows(values: Mapping[Any, Any], prefix: str = "", **key: int) -> Iterator[Values]:
    """Rows of the `key`, a name such as `chapter.name` or `name.0`, and a value."""
    for own, value in values.items():
        if hasattr(value, "tolist"):
            size = np.size(value)
            value = value.tolist() if size <= _MOST_VALUES else f"not recorded: {size:,} values"
        while isinstance(value, list | tuple) and len(value) == 1:  # as one objective gives
            value = value[0]
        if isinstance(value, list | tuple) and len(value) <= _MOST_COLUMNS:
            value = dict(enumerate(value))
        if isinstance(value, Mapping):
            yield from named_rows(value, f"{prefix}{own}.", **key)
        elif value is not None:
            yield dict(key, name=name_cell(f"{prefix}{own}"), value=value_cell(value))


def new_rows(
    state: State,
    generations: Sequence[Sequence[IndividualRecord]],
    timings: Mapping[str, float],
    rows: Rows,
) -> NewRows:
    """The rows of the generations that led to `state`, which share the `timings`."""
    new: NewRows = {name: [] for name in table_columns()}
    done = rows.get(SHARDS, 0)
    logbook = state.logbook[-len(generations) :]
    for generation, known in state.history:
        for word in state.vocabulary.words[done + len(new[SHARDS]) : known]:
            new[SHARDS].append({"word": _word_cell(word), "generation": generation})
    each = {name: round(seconds / len(logbook), 4) for name, seconds in timings.items()}
    for logged, individuals in zip(logbook, generations, strict=True):
        summary = logged | each | {"generation": logged["gen"]}
        new[GENERATIONS].append(summary)
        new[STATISTICS] += named_rows(logged.get("statistics", {}), generation=logged["gen"])
        for cell, one in enumerate(individuals):
            row = summary | vars(one) | one.result._asdict()
            row.update(cell=cell, selected=int(one.selected))
            row.update(zip(_objectives(len(one.result.fitness)), one.result.fitness, strict=True))
            new[SCORES].append(row)
            if one.parents:
                row.update(one.parents._asdict(), functions=name_cell(one.parents.functions))
                new[INDIVIDUALS].append(row)
                new[ATTRIBUTES] += named_rows(one.attributes or {}, id=one.id)
            if one.genes is not None:
                new[GENES].append({"id": one.id, "genes": value_cell(one.genes)})
    return new


def add_rows(folder: Path, rows: Rows, added: NewRows, objectives: int = 1) -> Rows:
    """Add rows to each table in turn, starting it if need be. Returns the new numbers of rows."""
    rows = dict(rows)
    for name, new in added.items():
        path = folder / name
        crc = f"{name}.crc32"
        if name not in rows and (new or name in MAIN_TABLES):
            write_text(path, ",".join(table_columns(objectives)[name]) + "\n")
            rows[name] = rows[crc] = 0
        if not new:
            continue
        # Not "a", which would make a table that was deleted again, without its past.
        with naming_errors(path), open(path, "r+b") as file:
            text = StringIO()
            csv.DictWriter(
                text, _header(file), extrasaction="ignore", lineterminator="\n"
            ).writerows(new)
            data = text.getvalue().encode()
            file.seek(0, os.SEEK_END)
            file.write(data)
        rows[name] += len(new)
        if crc in rows:
            rows[crc] = _checksum(name, data.splitlines(), rows[crc])
    return rows


def _header(file: BinaryIO) -> tuple[str, ...]:
    """A spreadsheet may have saved it with a byte-order mark, or other line ends."""
    return tuple(file.readline().decode("utf-8-sig", "replace").rstrip().split(","))


def _checksum(name: str, lines: Iterable[bytes], so_far: int = 0) -> int:
    """Without line ends and timings, so that one seed gives one checksum."""
    for line in lines:
        if name == GENERATIONS:
            line = b",".join(compress(line.split(b","), _IS_UNTIMED))
        so_far = zlib.crc32(line.rstrip(), so_far)
    return so_far


def sync_tables(folder: Path, rows: Rows) -> None:
    """Put the tables on disk, before a file that counts on them."""
    for name in table_columns().keys() & rows:
        with open(folder / name, "r+b") as file:
            os.fsync(file)


def check_tables(
    folder: Path, rows: Rows, objectives: int, finished: bool = False
) -> dict[str, int]:
    """Raise an error unless each table starts with the rows that the run wrote.

    Returns the byte at which those end. A `finished` run has counted every table that it has.
    """
    ends = {}
    for name, columns in table_columns(objectives).items():
        path = folder / name
        fault = ""
        if name not in rows:
            if finished and name not in MAIN_TABLES and path.exists():
                fault = _FOREIGN
        elif not path.exists():
            fault = "missing"
        else:
            with open(path, "rb") as file:
                header = _header(file)
                lines = [line for line in islice(file, rows[name]) if line.endswith(b"\n")]
                ends[name] = file.tell()
            if header != columns[: len(header)]:
                fault = "line 1 is not the header that the run wrote"
            elif len(lines) < rows[name]:
                fault = f"cut off at line {len(lines) + 2}, but the run wrote {rows[name]:,} rows"
            elif rows.get(f"{name}.crc32") not in (None, _checksum(name, lines)):
                fault = _FOREIGN
        if fault:
            raise InputError(f"{path}: {fault}; {REMEDY}")
    return ends


def rewind_tables(folder: Path, ends: dict[str, int]) -> None:
    """Drop the rows written after a checkpoint. The resumed run writes them again."""
    for name in table_columns():
        if name in ends:
            os.truncate(folder / name, ends[name])
        else:
            (folder / name).unlink(missing_ok=True)
