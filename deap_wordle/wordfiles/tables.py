"""Plain word files: their rows, title, header and columns."""

import csv
import re
from contextlib import suppress
from math import isclose

from deap_wordle.wordfiles.columns import Cell, Column, FormatError, candidates, is_heading
from deap_wordle.wordfiles.forms import WordForm

Row = list[Cell]

_SEPARATORS = "\t;|,:= "  # The likelier a character is inside a cell, the later it is tried.
_QUOTE_OR_COMMENT = re.compile(
    r"""("[^"\n]*")
      | ^[ \t]*+(?:\#(?![,;]|\t\w+(?:\t|$))|//).*  # "#" alone can head a column of numbers
      | (?<=[ \t])(?:\#|//)[^\t\n]*+$
      | ^[-=_*+|:;,\ \t]++$  # a ruled line""",
    re.VERBOSE | re.MULTILINE,
)
# Hunspell writes a count, then entries such as cigar/MS, cigar/12,7 or cigar/MS po:noun.
_FLAGGED = r"(?m)^[^\s\d/,;]{2,}+/(?![^\W\d]{LENGTH}$)(?:[\d,]++|[^\s,;|]++)(?: *+$|\t| \w\w:)"
_HUNSPELL_EXTRAS = r"(?m)\A\s*+\d++ *+$|(?:/|\t| \w\w:).*"
_DECORATED = re.compile(r"""(?:[-*•] +|\d+[.)](?: +|(?=[^\W\d]{2})))?(["'`]?)(.*)\1""", re.S)

_TITLE_ROWS = 10
_WIDE = 5  # So many words side by side are a wrapped list, not columns.
_is_title_word = re.compile(r"(?i)words?|wordle|liste?|answers|solutions").fullmatch
_is_label = re.compile(r"(?i)count|freq\w*|index|id|rank|score|weight|day|date|notes?|n").fullmatch
_is_likelier_a_word = re.compile(r"(?i)guess|entry|terms?|lemmas?|tokens?|woord").fullmatch
_is_missing = re.compile(r"(?i)\W*|n/?a|nan|none|null|unknown|.*\d.*").fullmatch


def table_columns(text: str, wanted: str | None, form: WordForm) -> list[Column]:
    """The columns below any title and header. A wrapped list is a single column."""
    lines = _data_lines(text, form)
    rows = _split(lines, form)
    if not rows:
        return []
    header, start = _find_header(rows, lines, wanted, form)
    rows = _without_total(rows[start:])
    columns = _columns(rows, header)
    possible = candidates(columns, form) if len(columns) > 1 else []
    if not header and wanted is None and _is_wrapped(rows, columns, len(possible), form):
        return [Column("", [cell for row in rows for cell in row])]
    if len(possible) == 1:  # A word that has slipped out of its column is reported, not lost.
        place = possible[0]
        cells = columns[place].cells
        for row in rows:
            if all(cell.place != place for cell in row) and any(map(form.is_word, _texts(row))):
                stray = f"{' '.join(_texts(row))} (not in column {place + 1})"
                cells.append(Cell(row[0].line, place, stray))
        cells.sort()
    return columns


def _data_lines(text: str, form: WordForm) -> list[str]:
    """The lines, without comments, rules, or Hunspell's count and flags."""

    def kept(found: re.Match[str]) -> str:
        could_be_entry = form.is_word(re.split(r"[\s,;]", found[0].strip())[0])
        return found[0] if found[1] or could_be_entry else ""

    text = _QUOTE_OR_COMMENT.sub(kept, text)
    flagged = len(re.findall(_FLAGGED.replace("LENGTH", str(form.length)), text))
    least = 0 if re.match(r"\s*+\d++ *+\n", text) else 1 + text.count("\n") // 4
    if flagged > least and "/" not in form.known_letters:
        text = re.sub(_HUNSPELL_EXTRAS, "", text)
    return text.split("\n")


def _find_separator(lines: list[str], form: WordForm) -> str | None:
    """The first separator that half of the lines have, and that sets a word free."""
    filled = [line.strip(" ") for line in lines if line.strip()]
    sample = filled[:: len(filled) // 1000 + 1]
    free = [separator for separator in _SEPARATORS if separator not in form.known_letters]
    common = [s for s in free if 2 * sum(s in line for line in sample) >= len(sample)]
    for separator in common:
        cells = (cell for line in sample if separator in line for cell in line.split(separator))
        if any(form.is_word(_clean(cell)) for cell in cells):
            return separator
    return next((separator for separator in common if separator != " "), None)


def _split(lines: list[str], form: WordForm) -> list[Row]:
    """The filled cells of each row that has any."""
    declared = re.fullmatch(r'(?i)"?sep=(.)"?\W*', lines[0])
    separator = declared[1] if declared else _find_separator(lines, form)
    if separator is None:
        return [[Cell(n, 0, text)] for n, text in enumerate(map(_clean, lines), 1) if text]
    padding = re.compile(f'(?<=") +(?={re.escape(separator)}|$)')
    unpadded = (
        padding.sub("", line).strip(" ") + "\n"
        for line in (["", *lines[1:]] if declared else lines)
    )
    # Strict, because a stray quote would otherwise swallow the rows after it.
    reader = csv.reader(unpadded, delimiter=separator, skipinitialspace=True, strict=True)
    rows = []
    line = 1
    try:
        for fields in reader:
            rows.append([Cell(line, i, text) for i, text in enumerate(map(_clean, fields)) if text])
            line = reader.line_num + 1
    except csv.Error:
        raise FormatError("cannot split this row; check its quotes", line) from None
    return list(filter(None, rows))


def _clean(field: str) -> str:
    """The field without padding, quotes, a bullet or a list number."""
    field = field.strip()
    return field if field.isalnum() else _DECORATED.sub(r"\2", field, 1).strip()


def _texts(row: Row) -> list[str]:
    return [cell.text for cell in row]


def _columns(rows: list[Row], header: Row) -> list[Column]:
    names = {cell.place: cell.text for cell in header}
    width = 1 + max((row[-1].place for row in [*rows, header] if row), default=0)
    columns = [Column(names.get(place, ""), []) for place in range(width)]
    for row in rows:
        for cell in row:
            columns[cell.place].cells.append(cell)
    return columns


def _find_header(
    rows: list[Row], lines: list[str], wanted: str | None, form: WordForm
) -> tuple[Row, int]:
    """The header, which may be empty, and the number of rows above the data.

    The top rows are compared with the lower half. Whatever stands above a table's header is its
    title, or a row of merged headings, unless it looks like data.
    """
    lower = rows[len(rows) // 2 :][:1000]
    body = _columns(lower, [])
    width = max(map(len, lower))
    possible = candidates(body, form)
    numeric = [place for place, column in enumerate(body) if column.is_numeric(form)]
    header: Row = []
    start = 0
    ambiguous = None
    for index, row in enumerate(rows[:_TITLE_ROWS]):
        is_next = index == start and not header
        words = [cell for cell in row if cell.place in possible and form.is_word(cell.text)]
        others = [cell.text for cell in row if cell.place not in possible]
        labels = [c.text for c in row if c.place in numeric and not _is_missing(c.text)]
        headings = [c for c in words if is_heading(c.text) and not _is_likelier_a_word(c.text)]
        is_header = (
            _names_words(row, rows[index + 1 : index + 100], form)
            or any(map(_is_label, others if headings else labels))
            or (labels and not header and any(is_heading(cell.text) for cell in words))
            or row == [Cell(1, 1, "0")]  # from pandas
        )
        is_named = any(text.casefold() == wanted and not text.isdecimal() for text in _texts(row))
        if is_named or (is_header and len(row) > 1):
            header = row
            start = index + 1
        elif is_next and len(rows) > 1 and _is_title(row, lines, width, form):
            start += 1
        elif is_next and (is_header or (labels and not words and len(rows) > 1)):
            header = row
            start = index + 1
        elif words:
            has_numbers = any(map(form.is_number, others))
            if is_next and len(words) < _WIDE and (labels or (headings and not has_numbers)):
                ambiguous = (headings or words)[0]
            if not labels:
                break
    if ambiguous and not header and wanted is None and len(rows) > 1:
        line, place, name = ambiguous
        advice = f"give --column {name} if it is a heading, or --column {place + 1} if it is a word"
        raise FormatError(f"{name!r} could be a heading or a word; {advice}", line)
    return header, start


def _names_words(row: Row, below: list[Row], form: WordForm) -> bool:
    """Whether the row has a usual heading that cannot be a word itself."""
    # In a row of words, "word" is a bad entry. Beside one word, an "answer" that recurs is a tag.
    words = sum(form.is_word(text) and not _is_label(text) for text in _texts(row))
    tags = {cell.text for other in below for cell in other} if words else ()
    return words < 2 and any(
        is_heading(text) and not form.is_word(text) and text not in tags for text in _texts(row)
    )


def _is_title(row: Row, lines: list[str], width: int, form: WordForm) -> bool:
    """Whether a leading row is prose. A lone bad word, such as "cat", never is."""
    texts = _texts(row)
    is_set_apart = not "".join(lines[row[0].line :][:1]).strip()
    tokens = re.findall(r"(?:[^\W\d_]|\ufffd)+", " ".join(texts))
    if all(map(form.is_word, texts)) or len(texts) == width > 1:
        return False
    if texts[-1].endswith(":"):
        return True
    if 2 * sum(form.is_word(token) and not _is_title_word(token) for token in tokens) >= len(
        tokens
    ):
        return False
    if any(map(_is_title_word, tokens)):
        return is_set_apart or len(tokens) > 1
    return len(texts) == 1 and len(tokens) > (1 if is_set_apart or width > 1 else 2)


def _without_total(rows: list[Row]) -> list[Row]:
    """Drop a spreadsheet's last row if it says "total" and is the sum of a column."""
    if len(rows) > 2 and "total" in map(str.lower, _texts(rows[-1])):
        for _, cells in _columns(rows, []):
            with suppress(ValueError):
                *values, total = (float(cell.text.replace(",", ".")) for cell in cells)
                if values and cells[-1] in rows[-1] and isclose(sum(values), total, rel_tol=1e-6):
                    return rows[:-1]
    return rows


def _is_wrapped(rows: list[Row], columns: list[Column], possible: int, form: WordForm) -> bool:
    """Whether the words run along the lines, given how many columns could be the words."""
    if len(rows) == 1:
        return sum(not form.is_number(text) for text in _texts(rows[0])) > 1
    if possible < 2 or any(column.is_numeric(form) for column in columns):
        return False
    widths = set(map(len, rows))
    is_wide = max(widths) >= _WIDE or (len(widths) > 1 and (max(widths) > 2 or len(rows) == 2))
    return is_wide and 2 * possible > len(columns)
