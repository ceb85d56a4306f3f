"""The columns of a word file, and which of them holds the words."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from deap_wordle.errors import InputError
from deap_wordle.wordfiles.forms import WordForm

#: Whether a text is a usual name for a column of words.
is_heading = re.compile(
    r"(?i)(?:[^\W\d_]+[ _-])?"
    r"(?:words?|answers?|solutions?|guess(?:es)?|targets?|terms?|lemmas?|tokens?|entry|entries"
    r"|mots?|wort|wörter|woord(?:en)?|palabras?|palavras?|parol[ae]|ord|słow[oa]|слово|слова)"
    r"(?:[ _-]?list)?(?: ?\(.*\))?:?"
).fullmatch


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
        """Whether most of the cells are numbers."""
        return 2 * sum(1 for cell in self.cells if form.is_number(cell.text)) > len(self.cells)


class FormatError(InputError):
    """A fault in a word file, whose name is not known here: a message, and perhaps a line."""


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
    """The cells of the column that `wanted` names or numbers, or else of the evident one."""
    textual = [
        i for i, column in enumerate(columns) if column.cells and not column.is_numeric(form)
    ]
    if wanted is None:
        named = [i for i in textual if is_heading(columns[i].name)]
        possible = candidates(columns, form)
        best = [i for i in named if i in possible] or named or possible or textual[:1]
    elif wanted.isdecimal() and 1 <= float(wanted) <= len(columns):
        best = [int(wanted) - 1]
    elif not (best := [i for i, c in enumerate(columns) if c.name.casefold() == wanted.casefold()]):
        if wanted.casefold() == "all":
            return sorted(cell for i in textual for cell in columns[i].cells)
        known = _describe(columns, range(len(columns)))
        raise FormatError(f"no column {wanted[:40]!r}; the columns are {known}")
    if len({tuple(cell.text for cell in columns[i].cells) for i in best}) > 1:
        advice = "choose with --column NAME or NUMBER, or read every one with --column all"
        raise FormatError(f"several columns hold words: {_describe(columns, best)}; {advice}")
    return columns[best[0]].cells if best else []


def _describe(columns: Sequence[Column], indices: Sequence[int]) -> str:
    tops = [name or (cells[0].text if cells else "") for name, cells in columns]
    parts = [f"{index + 1} ({tops[index][:40]!r})" for index in indices[:8]]
    return ", ".join(parts) + (", ..." if len(indices) > 8 else "")
