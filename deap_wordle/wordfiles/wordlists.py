"""Reading word lists in the forms that people keep them."""

import os
import re
from typing import NamedTuple

from deap_wordle.errors import InputError
from deap_wordle.game.words import is_word
from deap_wordle.textfiles import read_text
from deap_wordle.wordfiles.columns import FormatError, choose, show
from deap_wordle.wordfiles.literals import is_literal, literal_columns
from deap_wordle.wordfiles.tables import table_columns

MAX_BYTES = 16_000_000

# What editors and web pages put into a list, and the plain text that was meant.
_TYPOGRAPHY = {
    "(?m)^```[a-z]*(?=\r|$)": "",
    "\r\n?|[\v\f\x85\u2028\u2029]": "\n",
    "[\x1a\xad\u200b-\u200f\u2060\ufeff]": "",
    "[^\\S\n\t ]": " ",
    "[\u201c\u201d\u201e]": '"',
    "[\u2018\u2019]": "'",
}


class WordList(NamedTuple):
    """The words of a file, and how many invalid entries were dropped."""

    words: list[str]
    skipped: int


def read_words(
    path: str | os.PathLike[str], *, column: str | int | None = None, skip_invalid: bool = False
) -> list[str]:
    """Read a list, table or JSON file as lower-case words, in file order, without repeats.

    `column` is a heading, a number counted from 1, or "all"; it is needed only where the file is
    ambiguous. An entry that is not five letters from a to z raises `InputError`, unless
    `skip_invalid` drops it.
    """
    return read_word_list(path, column=column, skip_invalid=skip_invalid).words


def read_word_list(
    path: str | os.PathLike[str], *, column: str | int | None = None, skip_invalid: bool = False
) -> WordList:
    """Like `read_words`, but also count the entries that `skip_invalid` dropped."""
    text = read_text(path, max_bytes=MAX_BYTES)
    try:
        return _parse(text, None if column is None else str(column).strip(), skip_invalid)
    except FormatError as error:
        where = f"{path}, line {error.line}" if error.line else f"{path}"
        raise InputError(f"{where}: {error}") from None


def _parse(text: str, column: str | None, skip_invalid: bool) -> WordList:
    for pattern, plain in _TYPOGRAPHY.items():
        text = re.sub(pattern, plain, text)
    columns = literal_columns(text) if is_literal(text) else table_columns(text, column)
    cells = choose(columns, column) if columns else []
    words = [cell.text.lower() for cell in cells if is_word(cell.text)]
    skipped = len(cells) - len(words)
    if skipped and not skip_invalid:
        bad = next(cell for cell in cells if not is_word(cell.text))
        advice = f"--skip-invalid drops such entries ({skipped:,} here)"
        if bad is cells[0] and not any(name for name, _ in columns):
            advice = f"if it is a title or heading, start its line with #; {advice}"
        raise FormatError(f"{show(bad.text)} is not five letters from a to z; {advice}", bad.line)
    if not words:
        raise FormatError("no five-letter words found")
    return WordList(list(dict.fromkeys(words)), skipped)
