"""The columns of a word file, and which of them holds the words."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from deap_wordle.errors import InputError
from deap_wordle.game.words import is_word

_NUMBER = re.compile(r"\W*\d[\d\W]*(?:[eE][-+]?\d+)?")
_HEADING = re.compile(
    r"(?:[^\W\d_]+[ _-])?"
    r"(?:words?|answers?|solutions?|guess(?:es)?|targets?|terms?|lemmas?|tokens?|entry|entries"
    r"|mots?|wort|wörter|woord(?:en)?|palabras?|palavras?|parol[ae]|ord|słow[oa]|слово|слова)"
    r"(?:[ _-]?list)?(?: ?\(.*\))?:?",
    re.IGNORECASE,
)


class Cell(NamedTuple):
    """One entry of a file. Cells sort in file order."""

    line: int
    place: int
    text: str


class Column(NamedTuple):
    """The filled cells under one heading, which is empty where the file has none."""

    name: str
    cells: list[Cell]


class FormatError(InputError):
    """A fault in a word file, raised where the file's name is not known."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


def is_number(text: str) -> bool:
    """Whether this is a count, share, date or list number, in any local spelling."""
    return _NUMBER.fullmatch(text) is not None


def is_heading(text: str) -> bool:
    """Whether this is a usual name for a column of words."""
    return _HEADING.fullmatch(text) is not None


def is_numeric(cells: Sequence[Cell]) -> bool:
    """Whether most of these cells are numbers."""
    return 2 * sum(is_number(cell.text) for cell in cells) > len(cells)


def show(text: str) -> str:
    """The text quoted, and short enough for a one-line message."""
    return repr(text if len(text) <= 40 else text[:37] + "...")


def candidates(columns: Sequence[Column]) -> list[int]:
    """The indices of the columns that could be the words."""
    # Distinct words are counted, so that a category such as "other" does not compete.
    found = [{c.text.lower() for c in column.cells if is_word(c.text)} for column in columns]
    counts = [len(words - {"false"}) for words in found]
    most = max(counts, default=0)
    return [index for index, count in enumerate(counts) if count and 4 * count >= most]


def choose(columns: Sequence[Column], wanted: str | None) -> list[Cell]:
    """The cells of the column that `wanted` names or numbers, or else of the evident one."""
    if wanted is not None:
        return _look_up(columns, wanted)
    named = [i for i, (name, cells) in enumerate(columns) if is_heading(name) and cells]
    named = [i for i in named if not is_numeric(columns[i].cells)]
    possible = candidates(columns)
    best = [i for i in named if i in possible] or named or possible
    if len(best) > 1:
        raise FormatError(
            f"several columns could be the words: {_describe(columns, best)}; "
            "choose with --column NAME or NUMBER, or read every one with --column all"
        )
    if best:
        return columns[best[0]].cells
    return next((cells for _, cells in columns if cells and not is_numeric(cells)), [])


def _look_up(columns: Sequence[Column], wanted: str) -> list[Cell]:
    if wanted.isdecimal() and 1 <= int(wanted) <= len(columns):
        return columns[int(wanted) - 1].cells
    named = [cells for name, cells in columns if name.casefold() == wanted.casefold()]
    if len(named) > 1:
        raise FormatError(f"several columns are named {show(wanted)}; give --column a number")
    if named:
        return named[0]
    if wanted.casefold() == "all":
        return sorted(cell for _, cells in columns if not is_numeric(cells) for cell in cells)
    known = _describe(columns, range(len(columns)))
    raise FormatError(f"no column {show(wanted)}; the columns are {known}")


def _describe(columns: Sequence[Column], indices: Sequence[int]) -> str:
    parts = []
    for index in indices[:8]:
        name, cells = columns[index]
        parts.append(f"{index + 1} ({show(name or (cells[0].text if cells else ''))})")
    return ", ".join(parts) + (", ..." if len(indices) > 8 else "")
