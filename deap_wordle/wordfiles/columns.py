"""The columns of a word file, and which of them holds the words."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from deap_wordle.errors import InputError
from deap_wordle.typing import Values
from deap_wordle.wordfiles.forms import WordForm

#: Whether a text is a usual name for a column of words.
is_heading = re.compile(
    r"(?i)(?:[^\W\d_]+[ _-])?"
    r"(?:words?|answers?|solutions?|guess(?:es)?|targets?|terms?|lemmas?|tokens?|entry|entries"
    r"|equations?|mots?|wort|w[ö\ufffd]rter|woord(?:en)?|palabras?|palavras?|parol[ae]|ord"
    r"|słow[oa]|слово|слова|λ[έε]ξ(?:η|ει[ςσ]))"
    r"(?:[ _-]?list)?(?: ?\(.*\))?:?"
).fullmatch

_FEW_KEYS = 8  # Up to so many keys over lists of words are the lists' names.

Entries = list[tuple[str, str]]  # each scalar's column and text, in file order


class Cell(NamedTuple):
    """One entry of a file. Cells sort in file order; `line` is 0 where the parser gives none."""

    line: int
    place: int
    text: str


class Column(NamedTuple):
    """The filled cells under one heading, which is empty where the file has none."""

    name: str
    cells: list[Cell]

    def is_numeric(self, form: WordForm) -> bool:
        """Whether most of the first cells are numbers."""
        first = self.cells[:1000]
        return 2 * sum(form.is_number(cell.text) for cell in first) > len(first)


class FormatError(InputError):
    """A fault in a word file, whose name is not known here: a message, and perhaps a line."""


class Pairs(list[Any]):
    """A mapping in JSON or a program, as its (key, value) pairs, since a key may be repeated."""


class Unknown(str):
    """Code that stands where words may be, and is not understood. It is never skipped."""

    line: int


def candidates(columns: Sequence[Column], form: WordForm) -> list[int]:
    """The indices of the columns that could be the words."""
    # Distinct words are counted, so that a category such as "other" does not compete.
    found = [
        {c.text.lower() for c in cells if form.is_word(c.text)} - {"false"} for _, cells in columns
    ]
    most = max(map(len, found), default=0)
    return [index for index, words in enumerate(found) if words and 4 * len(words) >= most]


def choose(columns: Sequence[Column], wanted: str | None, form: WordForm) -> list[Cell]:
    """The cells of the column that `wanted` names in lower case, or else of the evident one."""
    textual = [i for i, one in enumerate(columns) if one.cells and not one.is_numeric(form)]
    best = [i for i, column in enumerate(columns) if column.name.casefold() == wanted]
    if wanted is None:
        named = [i for i in textual if is_heading(columns[i].name)]
        possible = candidates(columns, form)
        best = [i for i in named if i in possible] or named or possible or textual[:1]
    elif wanted.isdecimal() and 1 <= float(wanted) <= len(columns):
        best = [int(wanted) - 1]
    elif wanted == "all" and not best:
        return sorted(cell for i in textual for cell in columns[i].cells)
    elif not best:
        known = _describe(columns, range(len(columns)))
        raise FormatError(f"no column {wanted[:40]!r}; the columns are {known}")
    if len({tuple(cell.text for cell in columns[i].cells) for i in best}) > 1:
        advice = "choose with --column NAME or NUMBER, or read every one with --column all"
        raise FormatError(f"several columns hold words: {_describe(columns, best)}; {advice}")
    return columns[best[0]].cells if best else []


def _describe(columns: Sequence[Column], indices: Sequence[int]) -> str:
    tops = [name or (cells[0].text if cells else "") for name, cells in columns]
    parts = [f"{index + 1} ({tops[index][:40]!r})" for index in indices[:8]]
    return ", ".join(parts) + ", ..." * (len(indices) > 8)


def nested_columns(values: Values, wanted: str | None, form: WordForm) -> list[Column]:
    """A column for each list, field, set of keys and set of values in some named values."""
    columns = defaultdict(list)
    for place, (name, text) in enumerate(_entries(values.items(), form)):
        if text:
            columns[name].append(Cell(0, place, text))
    # Most of a program's variables have nothing to do with words.
    useful = [
        Column(name, cells)
        for name, cells in columns.items()
        if name.casefold() == wanted or any(type(cell.text) is str for cell in cells)
    ]
    return useful or [Column(*column) for column in columns.items()]


def _entries(fields: Iterable[tuple[str, Any]], form: WordForm) -> Entries:
    entries = []
    for name, value in fields:
        if isinstance(value, list):
            known = [item for item in value if not isinstance(item, Unknown)]
            read = _mapping_entries if isinstance(value, Pairs) else _list_entries
            inner = read(name, known, form)
            # Unknown code in a list may add to any of its columns.
            codes = [item for item in value if isinstance(item, Unknown)][:1]
            entries += inner + [(key, code) for code in codes for key in dict(inner) or [name]]
        elif isinstance(value, bool):
            entries.append((name, f"<{value}>".lower()))
        else:
            entries.append((name, value if type(value) is Unknown else str(value or "").strip()))
    return entries


def _list_entries(name: str, items: list[Any], form: WordForm) -> Entries:
    fields = []
    are_records = len(items) > 1 and _share_a_key(items)
    for item in items:
        if isinstance(item, Pairs) and (len(item) > 1 or are_records):
            fields += [pair if type(pair) is tuple else (item[0][0], pair) for pair in item]
        elif type(item) is list:  # a row
            fields += [(f"{name}[{number}]", part) for number, part in enumerate(item, 1)]
        else:
            fields.append((name, item))
    return _entries(fields, form)


def _mapping_entries(name: str, pairs: list[Any], form: WordForm) -> Entries:
    nested = [(key, item) for key, item in pairs if isinstance(item, list)]
    if not nested and not any(is_heading(key) and form.is_word(str(item)) for key, item in pairs):
        # From word to count, or from day to word.
        return _entries((f for k, v in pairs for f in [(name or "keys", k), ("values", v)]), form)
    if len(nested) < max(len(pairs), 2):  # A title is no entry.
        return _entries(((k, v) for k, v in pairs if isinstance(v, list) or is_heading(k)), form)
    keys, items = zip(*pairs, strict=True)
    words = sum(map(form.is_word, keys))
    if words and _share_a_key(items) and not isinstance(items[0][0][1], list):
        below = _list_entries(name, list(items), form)  # from word to a record
        are_names = False
    else:
        below = _entries(pairs, form)
        are_names = any(map(is_heading, keys)) or any(form.is_word(text) for _, text in below)
    return below if are_names and words <= _FEW_KEYS else [("keys", key) for key in keys] + below


def _share_a_key(items: Sequence[Any]) -> bool:
    """Whether all are mappings with the same first key."""
    return all(isinstance(one, Pairs) and one and one[0][0] == items[0][0][0] for one in items)
