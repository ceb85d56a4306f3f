"""Users' names and values as cells of a CSV table: one line, and never a formula."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

_HARMLESS = re.compile(r"[\w<][\w .+<>/\[\]-]*", re.ASCII)
_LONGEST = 64  # values in a list that gets a column for each


def name_cell(name: str) -> str:
    """A harmless name as it is, and any other as a JSON string."""
    return name if _HARMLESS.fullmatch(name) else value_cell(name)


def word_cell(word: str) -> str:
    """A word of letters as it is. A spreadsheet would take some others for numbers or formulas."""
    return word if word.isalpha() and word not in ("true", "false") else value_cell(word)


def read_name(cell: str) -> str:
    """The inverse of `name_cell` and of `word_cell`."""
    with suppress(ValueError):  # format 1 wrote every name as it was
        return str(json.loads(cell)) if cell.startswith('"') else cell
    return cell


def value_cell(value: Any) -> str:
    """A number, a truth value or text as JSON, so that text starts with a quote."""
    return json.dumps(value).replace(";", r"\u003b")  # some spreadsheets split cells there


def flatten(values: Mapping[Any, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each number or text in `values`, under a name such as `chapter.name` or `name.0`."""
    for key, value in values.items():
        name = f"{prefix}{key}"
        if isinstance(value, np.ndarray | np.generic) and value.size <= _LONGEST:
            value = value.tolist()
        while isinstance(value, list | tuple) and len(value) == 1:  # as one objective gives
            value = value[0]
        if isinstance(value, list | tuple) and len(value) <= _LONGEST:
            value = dict(enumerate(value))
        if isinstance(value, Mapping):
            yield from flatten(value, f"{name}.")
        elif isinstance(value, int | float | str):
            yield name, value
