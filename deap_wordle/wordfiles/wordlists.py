"""Reading word lists in the forms that people keep them."""

import json
import os
import re
from typing import NamedTuple

from deap_wordle.errors import InputError
from deap_wordle.game.words import MAX_WORDS, is_word
from deap_wordle.textfiles import read_text
from deap_wordle.wordfiles.columns import FormatError, choose
from deap_wordle.wordfiles.literals import literal_values
from deap_wordle.wordfiles.nested import nested_columns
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
    """Read a list, table, JSON or code as lower-case words, in file order, without repeats.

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
        message, line, *_ = *error.args, 0
        raise InputError(f"{path}{f', line {line}' if line else ''}: {message}") from None


def _parse(text: str, column: str | None, skip_invalid: bool) -> WordList:
    # Far past the limit, no layout could help, and finding one would be slow.
    if len(set(re.findall(r"\b[A-Za-z]{5}\b", text[:4_000_000].lower()))) > 4 * MAX_WORDS:
        raise FormatError(f"over {4 * MAX_WORDS:,} words are past the limit of {MAX_WORDS:,}")
    for pattern, plain in _TYPOGRAPHY.items():
        text = re.sub(pattern, plain, text)
    values, is_all = list(literal_values(text)), str(column).lower() == "all"
    columns = nested_columns(values, is_all) if values else table_columns(text, column)
    cells = choose(columns, column) if columns else []
    words = [cell.text.lower() for cell in cells if is_word(cell.text)]
    if (skipped := len(cells) - len(words)) and not skip_invalid:
        line, _, entry = bad = next(cell for cell in cells if not is_word(cell.text))
        advice = f"--skip-invalid drops such entries ({skipped:,} here)"
        if not line:  # The parsers of literals keep no lines, so look for the entry.
            either = "|".join(
                map(re.escape, [entry[:99].strip("<>"), json.dumps(entry[:99])[1:-1]])
            )
            found = re.search(rf"""(?im)(^|["'\[{{(,:/]) *+({either}) *+($|["'\]}}),:])""", text)
            line = text.count("\n", 0, found.start()) + 1 if found else 0
        elif bad is cells[0] and not any(name for name, _ in columns):
            advice = f"if it is a title or heading, start its line with #; {advice}"
        raise FormatError(f"{entry[:40]!r} is not five letters from a to z; {advice}", line)
    if not words:
        raise FormatError("no five-letter words found")
    return WordList(list(dict.fromkeys(words)), skipped)
