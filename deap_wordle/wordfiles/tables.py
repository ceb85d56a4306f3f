"""The layout of a plain word file: its title, its header and its columns."""

import re
from contextlib import suppress
from math import isclose

from deap_wordle.wordfiles.columns import Column, FormatError, candidates, is_heading
from deap_wordle.wordfiles.forms import WordForm
from deap_wordle.wordfiles.rows import Row, split_rows

_TITLE_ROWS = 10
_WIDE = 5  # So many words side by side are a wrapped list, not columns.
_TITLE_WORD = re.compile(r"words?|wordle|liste?|answers|solutions", re.IGNORECASE)
_LABEL = re.compile(r"count|freq\w*|index|id|rank|score|weight|day|date|notes?|n", re.IGNORECASE)
_RARE_HEADING = re.compile(r"guess|entry|terms?|lemmas?|tokens?|woord", re.IGNORECASE)
_MISSING = re.compile(r"\W*|n/?a|nan|none|null|unknown|.*\d.*", re.IGNORECASE)


def table_columns(text: str, wanted: str | None, form: WordForm) -> list[Column]:
    """The columns below any title and header. A wrapped list is a single column."""
    if not (rows := split_rows(text, form)):
        return []
    rows = _without_title(rows, text.split("\n"), wanted, form)
    if _is_header(rows, wanted, form):
        return _columns(_without_total(rows[1:], form), rows[0], form)
    columns = _columns(_without_total(rows, form), [], form)
    if wanted is None and _is_wrapped(rows, columns, form):
        return [Column("", [cell for row in rows for cell in row if cell.text])]
    return columns


def _texts(row: Row) -> list[str]:
    return [cell.text for cell in row if cell.text]


def _columns(rows: list[Row], header: Row, form: WordForm) -> list[Column]:
    width = max(map(len, [header, *rows]))
    columns = [Column(header[i].text if i < len(header) else "", []) for i in range(width)]
    for cell in (cell for row in rows for cell in row if cell.text):
        columns[cell.place].cells.append(cell)
    if width > 1 and len(possible := candidates(columns, form)) == 1:
        # A word that has slipped out of its column must be reported, not passed over.
        place = possible[0]
        for row in rows:
            if (place >= len(row) or not row[place].text) and any(map(form.is_word, _texts(row))):
                stray = f"{' '.join(_texts(row))} (not in column {place + 1})"
                columns[place].cells.append(row[0]._replace(place=place, text=stray))
        columns[place].cells.sort()
    return columns


def _names_words(top: list[Column], wanted: str | None, form: WordForm) -> bool:
    """Whether a name is the wanted heading, or a usual one that cannot be a word itself."""
    names = [name for name, _ in top]
    if wanted and not wanted.isdecimal() and wanted.casefold() in map(str.casefold, names):
        return True
    # In a row of words, "word" is a bad entry. Beside one word, an "answer" that recurs is a tag.
    words = sum(form.is_word(name) and not _LABEL.fullmatch(name) for name in names)
    return words < 2 and any(
        is_heading(name) and not form.is_word(name) and not (words and name in _texts(cells))
        for name, cells in top
    )


def _without_title(
    rows: list[Row], lines: list[str], wanted: str | None, form: WordForm
) -> list[Row]:
    width = max(len(_texts(row)) for row in rows[len(rows) // 2 :][:100])
    start = 0
    for index, row in enumerate(rows[:-1][:_TITLE_ROWS]):
        texts, top = _texts(row), rows[index : index + 100]
        is_full = len(texts) == width > 1 and not any(map(form.is_number, texts))
        # Whatever stands above a table's header is its title, unless it looks like data.
        above = [_texts(earlier) for earlier in rows[start:index]]
        if not any(len(t) == width and any(map(form.is_word, t)) for t in above):
            if _is_over_header(top, wanted, form):
                if wanted and not wanted.isdecimal() and wanted.lower() in map(str.lower, texts):
                    return [row, *rows[index + 2 :]]
                start = index + 1
            elif is_full and _is_header(top, wanted, form):
                return rows[index:]
        set_apart = not re.search(r"\w", lines[row[0].line])
        if start == index and _is_title(texts, set_apart, width, form):
            start += 1
    return rows[start:]


def _is_title(texts: list[str], set_apart: bool, width: int, form: WordForm) -> bool:
    """Whether a leading row is prose. A lone bad word, such as "cat", never is."""
    tokens = re.findall(r"[^\W\d_]+", " ".join(texts))
    if len(texts) == 1 and texts[0].endswith(":"):
        return True
    if all(map(form.is_word, tokens)) or all(map(form.is_word, texts)) or len(texts) == width > 1:
        return False
    words = sum(form.is_word(token) and not _TITLE_WORD.fullmatch(token) for token in tokens)
    if 2 * words >= len(tokens):
        return False
    if any(map(_TITLE_WORD.fullmatch, tokens)):
        return set_apart or len(tokens) > 1
    return len(texts) == 1 and len(tokens) > (1 if set_apart or width > 1 else 2)


def _is_over_header(rows: list[Row], wanted: str | None, form: WordForm) -> bool:
    """Whether the first row only groups the headings of the second, as merged cells do."""
    upper, lower = _texts(rows[0]), _texts(rows[1])
    if min(len(upper), len(lower), len(rows) - 1) < 2 or any(map(form.is_number, lower)):
        return False
    below = _columns(rows[2:], rows[0], form)
    possible, is_merged = candidates(below, form), len(set(upper)) < len(upper)
    if any(form.is_word(below[index].name) for index in possible) and not _labels(below, form):
        return False
    is_named = all(is_heading(t) and not form.is_word(t) for _, i, t in rows[1] if i in possible)
    return (is_merged or is_named or not _names_words(below, None, form)) and _is_header(
        rows[1:], wanted, form
    )


def _labels(columns: list[Column], form: WordForm) -> list[str]:
    """The names that stand over numbers."""
    return [c.name for c in columns if c.is_numeric(form) and not _MISSING.fullmatch(c.name)]


def _is_header(rows: list[Row], wanted: str | None, form: WordForm) -> bool:
    first, below = rows[0], _columns(rows[1:1000], rows[0], form)
    if _names_words(below, wanted, form) or [cell.text for cell in first] == [
        "",
        "0",
    ]:  # From pandas.
        return len(rows) > 1 or len(_texts(first)) == 1 or not form.is_word(_texts(first)[0])
    possible = candidates(below, form)
    tops = [below[index].name for index in possible]
    others = [column for index, column in enumerate(below) if index not in possible]
    labels = _labels(others, form)
    if labels and not any(map(form.is_word, tops)):
        return bool(tops) or len(rows) > 1
    is_headed = any(form.is_word(top) and _may_be_heading(top) for top in tops)
    beside = [name for name, _ in others] if is_headed else labels
    if (labels and any(map(is_heading, tops))) or any(map(_LABEL.fullmatch, beside)):
        return True
    if any(form.is_number(name) for name, _ in others) and not labels:
        return False
    doubtful = [top for top in tops if form.is_word(top) and (labels or _may_be_heading(top))]
    if doubtful and wanted is None and len(first) < _WIDE + len(others):
        name, number = doubtful[0], possible[tops.index(doubtful[0])] + 1
        advice = f"give --column {name} if it is a heading, or --column {number} if it is a word"
        raise FormatError(f"{name!r} could be a heading or a word; {advice}", first[0].line)
    return False


def _may_be_heading(word: str) -> bool:
    """Whether a word is a likely heading. Those such as "guess" are likelier to be words."""
    return is_heading(word) is not None and not _RARE_HEADING.fullmatch(word)


def _without_total(rows: list[Row], form: WordForm) -> list[Row]:
    """Drop a spreadsheet's last row if it says "total" and is the sum of a column."""
    if len(rows) > 2 and "total" in map(str.lower, _texts(rows[-1])):
        for _, cells in _columns(rows, [], form):
            with suppress(ValueError):
                *values, total = (float(cell.text.replace(",", ".")) for cell in cells)
                if values and cells[-1] in rows[-1] and isclose(sum(values), total, rel_tol=1e-6):
                    return rows[:-1]
    return rows


def _is_wrapped(rows: list[Row], columns: list[Column], form: WordForm) -> bool:
    """Whether the words run along the lines rather than down a column."""
    if len(rows) == 1:
        return sum(not form.is_number(text) for text in _texts(rows[0])) > 1
    if len(columns) == 1 or any(column.is_numeric(form) for column in columns):
        return False
    texts = [cell.text for _, cells in columns for cell in cells]
    if len(candidates(columns, form)) < 2 or 3 * sum(map(form.is_word, texts)) < 2 * len(texts):
        return False
    width = max(len(_texts(row)) for row in rows)
    is_ragged = len({len(row) for row in rows}) > 1
    return width >= _WIDE or (is_ragged and (width > 2 or len(rows) == 2))
