"""Reading one of a run's CSV tables, which may be growing or cut off."""

import csv
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from deap_wordle.errors import InputError

_WHOLE = {"generation", "id", "island", "cell", "row", "column", "vocabulary", "exposure"}
_WHOLE_OR_EMPTY = {"parent", "mate", "offspring_max"}
_MAY_BE_EMPTY = _WHOLE_OR_EMPTY | {
    *("childless_share", "offspring_sd", "effective_parents"),
    *("wins_kept", "new_word_share", "old_tail_length", "new_tail_length"),
}
_TYPES = dict.fromkeys(_WHOLE, "int64") | {"operator": "category"}
# From 3.1 on, pandas reads floats exactly and deprecates the option.
_OLD_PANDAS = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)
_EXACT_FLOATS: dict[str, Any] = {"float_precision": "round_trip"} if _OLD_PANDAS else {}


def damaged(path: Path, row: int, why: str) -> InputError:
    """The error for a table's `row`, counted from 0 below the header."""
    return InputError(f"{path}, line {row + 2}: damaged ({why})")


def read_table(path: Path, columns: Sequence[str]) -> pd.DataFrame:
    """The whole lines of a table that must have at least `columns`."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    data = data[: data.rfind(b"\n") + 1]
    header = BytesIO(data).readline().decode("utf-8-sig", "replace").strip().split(",")
    if missing := [name for name in columns if name not in header]:
        raise damaged(path, -1, f"there is no column {missing[0]}")
    try:
        with np.errstate(invalid="ignore"):
            table: pd.DataFrame = pd.read_csv(
                BytesIO(data),
                dtype=defaultdict(lambda: "float64", _TYPES),
                keep_default_na=False,
                na_values=["", "nan"],
                skip_blank_lines=False,
                **_EXACT_FLOATS,
            )
        table = table.astype(dict.fromkeys(_WHOLE_OR_EMPTY.intersection(header), "Int64"))
    except (ValueError, TypeError, OverflowError) as error:
        _check_lines(path, data, header)
        raise InputError(f"{path}: damaged ({str(error).strip()})") from error
    # pandas pads a short line, and takes a long first line to hold an index.
    gaps = any(table[name].hasnans for name in table if name not in _MAY_BE_EMPTY)
    if gaps or not isinstance(table.index, pd.RangeIndex):
        _check_lines(path, data, header)
    return table


def _check_lines(path: Path, data: bytes, header: list[str]) -> None:
    """Raise an error for the first bad line. It is slow, but pandas names no line."""
    lines = BytesIO(data)
    next(lines)
    for row, line in enumerate(lines):
        try:
            values = next(csv.reader([line.decode()]))
        except (UnicodeError, csv.Error):
            raise damaged(path, row, "it is not text") from None
        if len(values) != len(header):
            raise damaged(path, row, f"{len(values)} values for {len(header)} columns")
        for name, value in zip(header, values, strict=True):
            if not _fits(name, value):
                raise damaged(path, row, f"{name} cannot be {value[:40]!r}")


def _fits(name: str, value: str) -> bool:
    if not value:
        return name in _MAY_BE_EMPTY
    with suppress(ValueError):
        if name in _WHOLE or name in _WHOLE_OR_EMPTY:
            return abs(int(value)) < 2**63
        float(value)
        return True
    return name == "operator"
