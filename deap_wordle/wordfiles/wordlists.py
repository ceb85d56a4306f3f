"""Reading word lists in the forms that people keep them."""

import json
import os
import re
import unicodedata
from collections.abc import Callable
from typing import Literal, NamedTuple

from deap_wordle.errors import InputError
from deap_wordle.game.rules import Rules, in_words, lower_case
from deap_wordle.game.words import MAX_WORDS, name_some
from deap_wordle.textfiles import read_text
from deap_wordle.wordfiles.columns import Cell, FormatError, Unknown, choose
from deap_wordle.wordfiles.forms import (
    AUTO,
    Reading,
    WordForm,
    commonest_length,
    fold,
    is_letters,
    without_strays,
)
from deap_wordle.wordfiles.nested import nested_columns
from deap_wordle.wordfiles.programs import find_variables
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
    """The words of a file, and the length and alphabet that they were read with."""

    words: list[str]
    rules: Rules


def read_words(
    path: str | os.PathLike[str],
    *,
    column: str | int | None = None,
    skip_invalid: bool = False,
    rules: Rules | Literal["auto"] | None = None,
    fold_accents: bool = False,
) -> list[str]:
    """Read a list, table, JSON or code as lower-case words, in file order, without repeats.

    `column` is a heading, a number counted from 1, or "all"; it is needed only where the file is
    ambiguous. An entry that is not a word under `rules`, by default five letters from a to z,
    raises `InputError`, unless `skip_invalid` drops it. With "auto", the file decides the length
    and the alphabet. `fold_accents` maps a letter outside the alphabet to its base letter.
    """
    if rules not in (None, AUTO) and not isinstance(rules, Rules):
        raise InputError(f"rules must be a Rules or 'auto', not {rules!r:.40}")
    length, alphabet = (
        (rules.length, rules.alphabet) if isinstance(rules, Rules) else (rules, rules)
    )
    return read_word_list(path, Reading(column, skip_invalid, length, alphabet, fold_accents)).words


def read_word_list(
    path: str | os.PathLike[str], reading: Reading, notify: Callable[[str], None] = lambda _: None
) -> WordList:
    """Like `read_words`, but also give the rules, and tell of entries dropped or respelled."""
    text = read_text(path, max_bytes=MAX_BYTES)
    try:
        return _parse(text, reading, lambda note: notify(f"{path}: {note}"))
    except FormatError as error:
        message, line, *_ = *error.args, 0
        raise InputError(f"{path}{f', line {line}' if line else ''}: {message}") from None


def _parse(text: str, reading: Reading, notify: Callable[[str], None]) -> WordList:
    if reading.alphabet is not None:
        text = unicodedata.normalize("NFC", text)
    form = WordForm(reading, text)
    # Far past the limit, no layout could help, and finding one would be slow.
    tokens = set(re.findall(rf"\b\w{{{form.length}}}\b", text[:4_000_000].lower()))
    if len(tokens) > 4 * MAX_WORDS and sum(map(form.is_word, tokens)) > 4 * MAX_WORDS:
        raise FormatError(f"over {4 * MAX_WORDS:,} words are past the limit of {MAX_WORDS:,}")
    for pattern, plain in _TYPOGRAPHY.items():
        text = re.sub(pattern, plain, text)
    cells, is_headed = _find_cells(text, reading, form)
    entries = [form.spell(cell.text) for cell in cells]
    if reading.length == AUTO and (length := _implied_length(entries)) not in (None, form.length):
        form = WordForm(reading, text, length)
        cells, is_headed = _find_cells(text, reading, form)
        entries = [form.spell(cell.text) for cell in cells]
    if sharp := _with_sharp_s(cells, entries, form):
        entries = [sharp.get(entry, entry) for entry in entries]
        notify(f"read SS as ß in {name_some([*sharp.values()], 3)}")

    rules = reading.rules(Rules(form.length))
    if reading.alphabet == AUTO:
        rules = _implied_rules(entries, form.length)
    bad = [cell for cell, entry in zip(cells, entries, strict=True) if not rules.is_word(entry)]
    if bad and not reading.skip_invalid:
        advice = f"{_flags_for(bad, cells, reading, rules)}--skip-invalid drops such entries"
        if bad[0] is cells[0] and bad[0].line and not is_headed and 2 * len(bad) <= len(cells):
            advice = f"if it is a title or heading, start its line with #; {advice}"
        fault = f"{bad[0].text[:40]!r} is not {rules.word_form}; {advice} ({len(bad):,} here)"
        raise FormatError(fault, bad[0].line or _line_of(bad[0].text, text))
    if len(bad) == len(cells):
        advice = _flags_for(bad, cells, reading, rules)
        if not cells and reading.alphabet is None and re.search(r"\d{3}", text):
            advice = "if its words are numbers, --alphabet auto reads it"
        raise FormatError(f"no {in_words(rules.length)}-letter words found; {advice}".rstrip("; "))
    if bad:
        notify(f"skipped {len(bad):,} invalid {'entry' if len(bad) == 1 else 'entries'}")
    return WordList(list(dict.fromkeys(map(rules.lower, filter(rules.is_word, entries)))), rules)


def _find_cells(text: str, reading: Reading, form: WordForm) -> tuple[list[Cell], bool]:
    """The cells of the column of words, and whether the file has headings."""
    wanted = None if reading.column is None else str(reading.column).strip()
    variables = find_variables(text, form)
    columns = (
        nested_columns(variables, wanted, form) if variables else table_columns(text, wanted, form)
    )
    cells = choose(columns, wanted, form) if columns else []
    unknown = (cell.text for cell in cells) if cells else (one.unknown for one in variables)
    if code := next((code for code in unknown if isinstance(code, Unknown)), None):
        fault = f"cannot tell which words {code!r} gives, as a program is never run"
        raise FormatError(f"{fault}; write them out as a plain list", code.line)
    return cells, any(name for name, _ in columns)


def _implied_length(entries: list[str]) -> int | None:
    words = list(filter(is_letters, entries))
    length = commonest_length(words)
    if length and 2 * sum(len(word) == length for word in words) < len(words):
        advice = f"choose one, as with --length {length} --skip-invalid"
        raise FormatError(f"its words have many lengths; {advice}")
    return length


def _implied_rules(entries: list[str], length: int) -> Rules:
    words = without_strays([word for word in entries if len(word) == length and is_letters(word)])
    if words and not re.search("[^\xc0-\xff]", "".join(words)):  # Cyrillic or Greek, misread
        raise FormatError("it is in a legacy encoding other than Windows-1252; save it in UTF-8")
    try:
        return Rules.of(words) if words else Rules(length)
    except InputError as error:
        advice = "try --fold-accents, or name the letters with --alphabet and add --skip-invalid"
        raise FormatError(f"{error}; {advice}") from None


def _with_sharp_s(cells: list[Cell], entries: list[str], form: WordForm) -> dict[str, str]:
    """Capitals spell ß as SS. Undo that, if nothing else makes a German list's words too long."""
    long = {
        entry: cell.text
        for cell, entry in zip(cells, entries, strict=True)
        if len(entry) > form.length
    }
    is_german = long and re.search("[äöüß]", form.alphabet or "".join(entries))
    if not is_german or not all(t.isupper() and t.count("SS") == 1 for t in long.values()):
        return {}
    words = {entry: entry.replace("ss", "ß") for entry in long}
    return words if all(map(form.is_word, words.values())) else {}


def _flags_for(bad: list[Cell], cells: list[Cell], reading: Reading, rules: Rules) -> str:
    """The flags that would read the first bad entry, if any, as the start of some advice."""
    word = lower_case(bad[0].text) if bad else ""
    length = commonest_length(lower_case(cell.text) for cell in cells[:: len(cells) // 1000 + 1])
    if len(word) not in (length, rules.length) or not is_letters(word):
        return ""
    flags = [f"--length {length}"] if len(word) != rules.length else []
    if word.strip(rules.alphabet):
        flags += ["--alphabet LETTERS" if reading.alphabet == AUTO else "--alphabet auto"]
    advice = f"{' '.join(flags)} reads it; " if flags else ""
    if flags and reading.is_fixed:
        advice = f"other rules ({' '.join(flags)}) need another model, from train or adapt; "
    if word.strip(rules.alphabet) and rules.is_word(folded := fold(word, rules.alphabet)):
        advice += f"--fold-accents reads it as {folded!r}; "
    return advice


def _line_of(entry: str, text: str) -> int:
    """The parsers of literals keep no lines, so look for the entry."""
    either = "|".join(map(re.escape, [entry[:99].strip("<>"), json.dumps(entry[:99])[1:-1]]))
    found = re.search(rf"""(?im)(^|["'\[{{(,:/]) *+({either}) *+($|["'\]}}),:])""", text)
    return text.count("\n", 0, found.start()) + 1 if found else 0
