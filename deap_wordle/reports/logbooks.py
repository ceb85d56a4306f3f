"""A DEAP `Logbook` as a DataFrame."""

from collections.abc import Iterator
from numbers import Number
from typing import Any

import numpy as np
import pandas as pd

_Row = dict[str, Any]


def logbook_frame(logbook: Any) -> pd.DataFrame:
    """A row for each record, with NaN where a record lacks a key.

    A chapter's columns are named `chapter.key`. A vector of numbers becomes `key.0`, `key.1` and
    so on, or plain `key` if it holds one number.
    """
    return pd.DataFrame([dict(_spread(row)) for row in _rows(logbook)])


def _rows(logbook: Any) -> list[_Row]:
    rows = [dict(record) for record in logbook]
    for name, chapter in logbook.chapters.items():
        # DEAP copies a record's own keys into each chapter that it has, which shows whose is whose.
        records = zip(logbook, rows, strict=True)
        for entry in _rows(chapter):
            for record, row in records:
                if len(chapter) == len(logbook) or _copied_from(record, entry):
                    row |= {f"{name}.{k}": value for k, value in entry.items() if k not in record}
                    break
    return rows


def _copied_from(record: _Row, entry: _Row) -> bool:
    # Compared as text, because a value may be NaN or an array.
    return all(key in entry and repr(entry[key]) == repr(value) for key, value in record.items())


def _spread(row: _Row) -> Iterator[tuple[str, Any]]:
    for key, value in row.items():
        items = value.tolist() if isinstance(value, np.ndarray) else value
        vector = isinstance(items, list | tuple) and all(isinstance(x, Number) for x in items)
        if not (vector and items):
            yield key, items if isinstance(items, Number) else value
        elif len(items) == 1:
            yield key, items[0]
        else:
            yield from ((f"{key}.{place}", item) for place, item in enumerate(items))
