"""The columns of nested lists and mappings, where a mapping is a tuple of pairs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any

from deap_wordle.wordfiles.columns import Cell, Column, Unknown, is_heading
from deap_wordle.wordfiles.forms import WordForm
from deap_wordle.wordfiles.programs import Variable

_FEW_KEYS = 8  # Up to so many keys over lists of words are the lists' names.


def nested_columns(variables: list[Variable], wanted: str | None, form: WordForm) -> list[Column]:
    """A column for each list, field, set of keys and set of values. "all" leaves out names."""
    wanted = wanted and wanted.casefold()
    columns: defaultdict[str, list[Cell]] = defaultdict(list)
    places = count()
    for variable in variables:
        entries = list(_entries([(variable.name, variable.value)], wanted == "all", form))
        if variable.unknown:
            entries += [(name, variable.unknown) for name in dict(entries) or [variable.name]]
        for name, text in entries:
            columns[name] += [Cell(0, next(places), text)] if text else []
    return [  # Most of a program's variables have nothing to do with words.
        Column(name, cells)
        for name, cells in columns.items()
        if name.casefold() == wanted or {type(cell.text) for cell in cells} != {Unknown}
    ]


def _entries(
    fields: Iterable[tuple[str, Any]], is_all: bool, form: WordForm
) -> Iterator[tuple[str, str]]:
    """The column and the text of each scalar in these named values, in file order."""
    for name, value in fields:
        if isinstance(value, tuple):
            yield from _mapping_entries(value, name, is_all, form)
        elif isinstance(value, list):
            keys = [item[0][0] for item in value if isinstance(item, tuple) and item]
            share_a_key = is_all and len(keys) > len(set(keys)) == 1
            for item in value:
                is_record = isinstance(item, tuple) and (len(item) > 1 or share_a_key)
                places = enumerate(item, 1) if isinstance(item, list) else None
                parts = ((f"{name}[{n}]", part) for n, part in places) if places else [(name, item)]
                yield from _entries(item if is_record else parts, is_all, form)
        elif isinstance(value, Unknown):
            yield name, value
        else:
            yield name, f"<{value}>".lower() if type(value) is bool else str(value or "").strip()


def _mapping_entries(
    pairs: Any, name: str, is_all: bool, form: WordForm
) -> Iterable[tuple[str, str]]:
    nested = {key for key, item in pairs if isinstance(item, list | tuple)}
    if not nested and not any(is_heading(key) and form.is_word(str(item)) for key, item in pairs):
        # From word to count, or from day to word.
        return _entries(
            (p for k, v in pairs for p in ((name or "keys", k), ("values", v))), is_all, form
        )
    if len(pairs) == 1 or any(key not in nested for key, _ in pairs):  # A title is no entry.
        return _entries(((k, v) for k, v in pairs if k in nested or is_heading(k)), is_all, form)
    shapes = {isinstance(item, tuple) and tuple(key for key, _ in item) for _, item in pairs}
    words = sum(form.is_word(key) for key, _ in pairs)
    are_records = len(shapes) == 1 and all(shapes) and words  # From word to a record about it.
    below = [
        list(_entries(item if are_records else [(key, item)], is_all, form)) for key, item in pairs
    ]
    are_names = (
        is_all and words <= _FEW_KEYS and any(form.is_word(t) for part in below for _, t in part)
    )
    are_names &= not are_records or any(isinstance(item, list) for _, item in pairs[0][1])
    are_names |= words <= _FEW_KEYS and not any(below) and any(is_heading(key) for key, _ in pairs)
    keys = ("" if are_names else key.strip() for key, _ in pairs)
    return (e for key, part in zip(keys, below, strict=True) for e in [("keys", key), *part])
