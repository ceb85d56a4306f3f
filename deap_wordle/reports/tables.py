"""Reading one of a run's CSV tables, which may be growing or cut off."""

import json
import warnings
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from deap_wordle.errors import InputError, is_users_fault
from deap_wordle.runs.cells import read_name
from deap_wordle.runs.older_formats.tables import may_lack
from deap_wordle.runs.tables import REMEDY, TEST_COLUMNS, cut_off

_TEXT = {"operator", "functions", "name", "value", "word"}
_NULLABLE = {"parent", "mate", "offspring_max"}
_WHOLE = _NULLABLE | {
    *("generation", "id", "island", "cell", "row", "column", "vocabulary", "exposure"),
    *("evaluations", "games"),
}
_MAY_BE_EMPTY = _NULLABLE | {
    *("functions", "diversity", "tail_length", "evaluations", "games"),
    *("childless_share", "offspring_sd", "effective_parents"),
    *("wins_kept", "new_word_share", "old_tail_length", "new_tail_length"),
    *("cpu_seconds", "old_win_rate"),
    *TEST_COLUMNS[3:],
}
# From 3.1 on, pandas reads floats exactly and deprecates the option.
_OLD_PANDAS = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)
_EXACT_FLOATS: dict[str, Any] = {"float_precision": "round_trip"} if _OLD_PANDAS else {}


def damaged(path: Path, row: int, why: str) -> InputError:
    """The error for a table's `row`, counted from 0 below the header."""
    return InputError(f"{path}, line {row + 2}: damaged ({why}); {REMEDY}")


def read_table(path: Path, columns: Sequence[str], written: int = 0) -> pd.DataFrame:
    """The whole lines of a table that must have at least `columns`, and `written` rows.

    A column that an older format did not have is empty.
    """
    try:
        data = path.read_bytes()
    except OSError as error:
        if not is_users_fault(error):
            raise
        raise InputError(f"{path}: {error.strerror}; {REMEDY}") from error
    table = _parse(path, data[: data.rfind(b"\n") + 1])
    lacked = [name for name in columns if name not in table]
    if missing := [name for name in lacked if not may_lack(path, name)]:
        raise damaged(path, -1, f"there is no column {missing[0]}")
    if not isinstance(table.index, pd.RangeIndex):  # as pandas reads a first row that is too long
        raise damaged(path, 0, "it has too many values")
    typed = {name: _typed(path, name, table[name]) for name in table.columns}
    table = pd.DataFrame(typed | {name: "" if name in _TEXT else np.nan for name in lacked})
    if len(table) < written:
        raise cut_off(path, len(table), written)
    return table


def spread_names(path: Path, table: pd.DataFrame) -> pd.DataFrame:
    """Rows of a key, a name and a value, as a row for each key with a column for each name."""
    columns: dict[str, dict[int, Any]] = {}
    for row, (key, name, cell) in enumerate(table.iloc[:, :3].itertuples(index=False)):
        try:
            columns.setdefault(read_name(name), {})[key] = json.loads(cell)
        except (ValueError, RecursionError):
            raise damaged(path, row, f"value cannot be {cell[:40]!r}") from None
    return pd.DataFrame(columns, index=pd.Index(table.iloc[:, 0].unique()))


def _parse(path: Path, data: bytes) -> pd.DataFrame:
    if (place := data.find(b"\0")) >= 0:  # a power cut leaves these, and pandas passes over them
        raise damaged(path, data.count(b"\n", 0, place) - 1, "it is not text")
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            table: pd.DataFrame = pd.read_csv(
                BytesIO(data),
                dtype=dict.fromkeys(_TEXT, str),
                keep_default_na=False,
                na_values=["", "nan"],
                skip_blank_lines=False,
                encoding_errors="replace",
                **_EXACT_FLOATS,
            )
    except (ValueError, OverflowError) as error:
        if "out of memory" in str(error):  # the parser's own words
            raise MemoryError from error
        raise InputError(f"{path}: damaged ({str(error).strip()}); {REMEDY}") from error
    return table


def _typed(path: Path, name: str, cells: "pd.Series[Any]") -> Any:
    if name in _TEXT:
        return cells.fillna("" if name in _MAY_BE_EMPTY else "nan")
    numbers = np.asarray(
        cells if cells.dtype.kind in "if" else pd.to_numeric(cells, "coerce"), float
    )
    fits = ~np.isnan(numbers)
    if name in _WHOLE:
        fits = (np.abs(numbers) < 2**53) & (numbers == np.round(numbers))
    if name in _MAY_BE_EMPTY:
        fits |= pd.isna(cells.to_numpy())
    if not fits.all():
        cell = cells.iloc[row := int(fits.argmin())]
        why = "is missing" if pd.isna(cell) else f"cannot be {str(cell)[:40]!r}"
        raise damaged(path, row, f"{name} {why}")
    if name in _NULLABLE:
        return pd.array(numbers, "Int64")
    return numbers.astype(np.int64) if name in _WHOLE and not np.isnan(numbers).any() else numbers
