"""A run's three CSV tables, which only ever grow. They hold numbers and our own names alone."""

import csv
import os
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from deap_wordle.atomic import naming_errors, write_text
from deap_wordle.errors import InputError
from deap_wordle.evolution.step import Resident
from deap_wordle.runs.folder import RunFolder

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

Rows = dict[str, int]  # of each table, by its file's name


def start_tables(folder: RunFolder, objectives: int) -> Rows:
    """Write the headers."""
    headers = _headers(folder, objectives)
    for path, header in headers.items():
        write_text(path, header + "\n")
    return {path.name: 0 for path in headers}


def append_rows(
    folder: RunFolder,
    rows: Rows,
    records: Sequence[dict[str, Any]],
    censuses: Sequence[Sequence[Resident]],
    seconds: float,
) -> Rows:
    """Add some generations, and return the new numbers of rows."""
    births, scores, summaries = [], [], []
    for record, residents in zip(records, censuses, strict=True):
        generation = record["gen"]
        for id_, origin, island, cell, row, column, exposure, result in residents:
            scores.append((generation, cell, id_, exposure, result.fitness[0], result.win_rate))
            if origin:
                place = island, cell, row, column, record["vocabulary"], exposure
                scored = result.win_rate, result.classic_score, *result.fitness
                births.append((id_, generation, *origin, *place, *scored))
        summary = record | {"generation": generation, "seconds": round(seconds / len(records), 4)}
        summaries.append([summary.get(column) for column in GENERATION_COLUMNS])
    # A generation's summary goes last, so a reader that sees it finds the rest.
    added: dict[Path, Sequence[Iterable[Any]]] = {
        folder.individuals: births,
        folder.scores: scores,
        folder.generations: summaries,
    }
    for path, new in added.items():
        with naming_errors(path), open(path, "a", encoding="ascii", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows(new)
    return {path.name: rows[path.name] + len(new) for path, new in added.items()}


def sync_tables(folder: RunFolder) -> None:
    """Put the tables on disk, before a checkpoint that counts on them."""
    for path in folder.individuals, folder.scores, folder.generations:
        with naming_errors(path), open(path, "ab") as file:
            os.fsync(file.fileno())


def rewind_tables(folder: RunFolder, rows: Rows, objectives: int) -> None:
    """Drop the rows written after a checkpoint. The resumed run writes them again."""
    ends = {}
    for path, header in reversed(_headers(folder, objectives).items()):
        if not path.exists():
            raise InputError(f"{path}: missing, and the run cannot go on without it")
        with open(path, "rb") as file:
            if file.readline().rstrip() != header.encode():  # as when a spreadsheet saved it
                raise InputError(f"{path}, line 1: not the header that the run wrote")
            whole = 1 + sum(line.endswith(b"\n") for line in islice(file, rows[path.name]))
            ends[path] = file.tell()
        if whole <= rows[path.name]:
            raise InputError(
                f"{path}: cut off at line {whole + 1}; the checkpoint needs {rows[path.name]} rows"
            )
    for path, end in ends.items():
        os.truncate(path, end)


def _headers(folder: RunFolder, objectives: int) -> dict[Path, str]:
    more = [f"fitness_{number}" for number in range(2, objectives + 1)]
    return {
        folder.individuals: ",".join([*INDIVIDUAL_COLUMNS, *more]),
        folder.scores: ",".join(SCORE_COLUMNS),
        folder.generations: ",".join(GENERATION_COLUMNS),
    }
