"""Splitting a plain word file into rows of cells."""

import csv
import re
from collections.abc import Iterator

from deap_wordle.game.words import is_word
from deap_wordle.wordfiles.columns import Cell, FormatError

Row = list[Cell]

_SEPARATORS = "\t;|,:= "  # The likelier a character is inside a cell, the later it is tried.
_QUOTE_OR_COMMENT = re.compile(
    r"""("[^"\n]*")
      | ^[ \t]*+(?:\#(?![,;]|\t\w+(?:\t|$))|//).*  # "#" alone can head a column of numbers
      | (?<=[ \t])(?:\#|//)[^\t\n]*+$""",
    re.VERBOSE | re.MULTILINE,
)
_RULE = re.compile(r"[-=_*+|:;,\s]*")
_DECORATED = re.compile(r"""(?:[-*•] +|\d+[.)] *(?=[^\W\d]{2}))?(?:(["'`])(.*)\1|(.*))""", re.S)


def split_rows(text: str) -> Iterator[Row]:
    """The rows, without comments. A blank line, a rule or an empty row gives an empty list."""
    lines = _QUOTE_OR_COMMENT.sub(r"\1", text).split("\n")
    lines = ["" if _RULE.fullmatch(line) else line for line in lines]
    if declared := re.fullmatch(r'"?sep=(.)"?\W*', lines[0], re.IGNORECASE):
        return _split(["", *lines[1:]], declared[1])
    return _split(lines, _find_separator(lines))


def _find_separator(lines: list[str]) -> str | None:
    """The first separator that half of the lines have, and that sets a word free."""
    filled = [line.strip(" ") for line in lines if line]
    sample = filled[:: len(filled) // 1000 + 1]
    common = [s for s in _SEPARATORS if 2 * sum(s in line for line in sample) >= len(sample)]
    for separator in common:
        cells = (cell for line in sample if separator in line for cell in line.split(separator))
        if any(is_word(_clean(cell)) for cell in cells):
            return separator
    return next((separator for separator in common if separator != " "), None)


def _split(lines: list[str], separator: str | None) -> Iterator[Row]:
    if separator is None:
        for number, line in enumerate(lines, 1):
            text = _clean(line)
            yield [Cell(number, 0, text)] if text else []
        return
    if separator == " ":
        lines = [" ".join(line.split()) for line in lines]
    else:
        padding = re.compile(f'(?<=") +(?={re.escape(separator)}|$)')
        lines = [padding.sub("", line) for line in lines]
    # Strict, because a stray quote would otherwise swallow the rows after it.
    reader = csv.reader(
        (line + "\n" for line in lines), delimiter=separator, skipinitialspace=True, strict=True
    )
    number = 1
    try:
        for fields in reader:
            row = [Cell(number, place, _clean(field)) for place, field in enumerate(fields)]
            yield row if any(cell.text for cell in row) else []
            number = reader.line_num + 1
    except csv.Error as error:
        raise FormatError(f"cannot split this row; check its quotes ({error})", number) from None


def _clean(field: str) -> str:
    """The field without padding, quotes, a bullet or a list number."""
    field = field.strip()
    if field.isalnum() or not (match := _DECORATED.fullmatch(field)):
        return field
    return (match[2] or match[3] or "").strip()
