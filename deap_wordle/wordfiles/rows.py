"""Splitting a plain word file into rows of cells."""

import csv
import re

from deap_wordle.wordfiles.columns import Cell, FormatError
from deap_wordle.wordfiles.forms import WordForm

Row = list[Cell]

_SEPARATORS = "\t;|,:= "  # The likelier a character is inside a cell, the later it is tried.
_QUOTE_OR_COMMENT = re.compile(
    r"""("[^"\n]*")
      | ^[ \t]*+(?:\#(?![,;]|\t\w+(?:\t|$))|//).*  # "#" alone can head a column of numbers
      | (?<=[ \t])(?:\#|//)[^\t\n]*+$""",
    re.VERBOSE | re.MULTILINE,
)
# Hunspell writes a count, then entries such as cigar/MS, cigar/12,7 or cigar/MS po:noun.
_FLAGGED = r"(?m)^[^\W\d]{2,}+/(?![^\W\d]{LENGTH}$)(?:[\d,]++|[^\s,;|]++)(?: *+$|\t| \w\w:)"
_HUNSPELL_EXTRAS = r"(?m)\A\s*+\d++ *+$|(?:/|\t| \w\w:).*"
_RULE = re.compile(r"[-=_*+|:;,\s]*")
_DECORATED = re.compile(r"""(?:[-*•] +|\d+[.)] *(?=[^\W\d]{2}))?(?:(["'`])(.*)\1|(.*))""", re.S)


def split_rows(text: str, form: WordForm) -> list[Row]:
    """The rows that hold anything, without comments or Hunspell's count and flags."""
    text = _QUOTE_OR_COMMENT.sub(r"\1", text)
    if _is_hunspell(text, form.length):
        text = re.sub(_HUNSPELL_EXTRAS, "", text)
    lines = ["" if _RULE.fullmatch(line) else line for line in text.split("\n")]
    if declared := re.fullmatch(r'"?sep=(.)"?\W*', lines[0], re.IGNORECASE):
        return _split(["", *lines[1:]], declared[1])
    return _split(lines, _find_separator(lines, form))


def _is_hunspell(text: str, length: int) -> bool:
    """Whether it has a count and flags, or many flags, or a true count of bare words."""
    count, _, rest = text.strip().partition("\n")
    flagged = len(re.findall(_FLAGGED.replace("LENGTH", str(length)), text))
    if not count.strip().isdecimal():
        return flagged > 1 + rest.count("\n") // 4
    return flagged > 0 or (rest.replace("\n", "").isalpha() and count == str(len(rest.split())))


def _find_separator(lines: list[str], form: WordForm) -> str | None:
    """The first separator that half of the lines have, and that sets a word free."""
    filled = [line.strip(" ") for line in lines if line]
    sample = filled[:: len(filled) // 1000 + 1]
    free = (separator for separator in _SEPARATORS if separator not in form.alphabet)
    common = [s for s in free if 2 * sum(s in line for line in sample) >= len(sample)]
    for separator in common:
        cells = (cell for line in sample if separator in line for cell in line.split(separator))
        if any(form.is_word(_clean(cell)) for cell in cells):
            return separator
    return next((separator for separator in common if separator != " "), None)


def _split(lines: list[str], separator: str | None) -> list[Row]:
    if separator is None:
        return [[Cell(n, 0, text)] for n, text in enumerate(map(_clean, lines), 1) if text]
    if separator == " ":
        lines = [" ".join(line.split()) for line in lines]
    padding = re.compile(f'(?<=") +(?={re.escape(separator)}|$)')
    unpadded = (padding.sub("", line) + "\n" for line in lines)
    # Strict, because a stray quote would otherwise swallow the rows after it.
    reader = csv.reader(unpadded, delimiter=separator, skipinitialspace=True, strict=True)
    rows, number = [], 1
    try:
        for fields in reader:
            rows.append([Cell(number, place, _clean(field)) for place, field in enumerate(fields)])
            number = reader.line_num + 1
    except csv.Error:
        raise FormatError("cannot split this row; check its quotes", number) from None
    return [row for row in rows if any(cell.text for cell in row)]


def _clean(field: str) -> str:
    """The field without padding, quotes, a bullet or a list number."""
    field = field.strip()
    if field.isalnum() or not (match := _DECORATED.fullmatch(field)):
        return field
    return (match[2] or match[3] or "").strip()
