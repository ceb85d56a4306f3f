"""Reading word lists in the forms that people keep them."""

import json
import re
import shlex
import unicodedata
from collections import Counter
from dataclasses import replace
from pathlib import Path
from statistics import mode
from typing import Literal, NamedTuple

from deap_wordle.disk import UNDECODED, StrPath, read_text
from deap_wordle.errors import InputError
from deap_wordle.game.letters import LENGTHS, SIGNS, are_turkish, lower_case
from deap_wordle.game.rules import Rules, in_words
from deap_wordle.game.words import bundled_words, name_some
from deap_wordle.typing import Notify, Words
from deap_wordle.wordfiles.columns import Cell, FormatError, Unknown, choose, nested_columns
from deap_wordle.wordfiles.forms import (
    AUTO,
    Reading,
    WordForm,
    commonest_length,
    spell,
    without_spaces,
)
from deap_wordle.wordfiles.programs import find_values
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
    path: StrPath,
    *,
    column: str | int | None = None,
    skip_invalid: bool = False,
    rules: Rules | Literal["auto"] | None = None,
    fold_accents: bool = False,
    charset: str | None = None,
) -> list[str]:
    """Read a list, table, JSON or code as lower-case words, in file order, without repeats.

    `column` is a heading, a number counted from 1, or "all"; it is needed only where the file is
    ambiguous. An entry that is not a word under `rules`, by default five letters from a to z,
    raises `InputError`, unless `skip_invalid` drops it. With "auto", the file decides the length
    and the alphabet. `fold_accents` maps a letter outside the alphabet to its base letter.
    `charset`, such as "cp1252", is for a file that is not in UTF-8, UTF-16 or UTF-32.
    """
    if isinstance(rules, Rules):
        reading = Reading(column, skip_invalid, rules.length, rules.alphabet, fold_accents, charset)
    elif rules in (None, AUTO):
        reading = Reading(column, skip_invalid, rules, rules, fold_accents, charset)
    else:
        raise InputError(f"rules must be a Rules or 'auto', not {rules!r:.40}")
    return load_words(Path(path), reading, lambda _: None).words


def load_words(path: Path | None, reading: Reading, notify: Notify) -> WordList:
    """A file's words and their rules; with no file, the bundled list of the length asked for.

    `notify` is told of entries that were dropped, merged or respelled.
    """
    if path is None:
        rules = reading.rules()
        bundled = bundled_words(rules.length)
        words = list(filter(rules.is_word, bundled))
        if len(words) < len(bundled) and not reading.skip_invalid:
            advice = "give --words FILE, or --skip-invalid to drop its words with other letters"
            raise InputError(f"the bundled list needs the alphabet to hold a to z; {advice}")
        return WordList(words, rules)
    text = read_text(path, max_bytes=MAX_BYTES, charset=reading.charset or _affix_charset(path))
    try:
        return _parse(text, reading, lambda note: notify(f"{path}: {note}"))
    except (RecursionError, MemoryError):  # The second is how a parser's own stack overflows.
        raise InputError(f"{path}: an expression is nested too deeply") from None
    except FormatError as error:
        message, line, *_ = *error.args, 0
        raise InputError(f"{path}{f', line {line}' if line else ''}: {message}") from None


def load_other_words(path: Path, reading: Reading, notify: Notify) -> WordList:
    """A job's second list, which its `--column` does not reach."""
    try:
        return load_words(path, replace(reading, column=None), notify)
    except InputError as error:
        if "--column" not in str(error):
            raise
        raise InputError(f"{error} (of `deap-wordle words`, and use its output)") from error


def _affix_charset(path: Path) -> str | None:
    """The charset of a Hunspell dictionary, which the SET line of its affix file names."""
    if path.suffix != ".dic" or not path.with_suffix(".aff").is_file():
        return None
    affixes = read_text(path.with_suffix(".aff"), max_bytes=10 * MAX_BYTES)
    named = re.search(r"(?m)^[ \t]*+SET[ \t]+(?:microsoft-)?(TIS620|\S+)", affixes)
    return named[1] if named else None


def _parse(text: str, reading: Reading, notify: Notify) -> WordList:
    for pattern, plain in _TYPOGRAPHY.items():
        text = re.sub(pattern, plain, text)
    form = WordForm(reading, text)
    if "=" in form.known_letters:
        text = without_spaces(text)
    entries = _find_entries(text, reading, form)
    if reading.length == AUTO:
        words = list(filter(form.is_letters, entries.values()))
        form.length, first_guess = commonest_length(words) or form.length, form.length
        if 0 < 2 * sum(len(word) == form.length for word in words) < len(words):
            advice = f"choose one, as with --length {form.length} --skip-invalid"
            raise FormatError(f"its words have many lengths; {advice}")
        if form.length != first_guess:
            entries = _find_entries(text, reading, form)
    if not entries:
        advice = "; for a list of numbers, give --alphabet 0-9 --length auto"
        advice = advice if re.search(r"\d{3}", text) else ""
        raise FormatError(f"no {in_words(form.length)}-letter words found{advice}")
    entries |= _with_sharp_s(entries, form, notify)

    rules = reading.rules(_implied_rules(entries.values(), form))
    good = {cell: entry for cell, entry in entries.items() if rules.is_word(entry)}
    bad = [cell for cell in entries if cell not in good]
    if bad and not (reading.skip_invalid and good):
        length = mode(len(lower_case(entry)) for entry in entries.values())
        advice = _flags_for(entries[bad[0]], length, reading, rules, form)
        if good and bad[0] == min(entries):
            advice += "; if it is a title or heading, start its line with #"
        if good:
            advice += f"; --skip-invalid drops such entries ({len(bad):,} here)"
        fault = f"{bad[0].text[:40]!r} is not {rules.word_form}{advice}"
        raise FormatError(fault, _line_of(bad[0], text))
    if bad:
        notify(f"skipped {len(bad):,} invalid {'entry' if len(bad) == 1 else 'entries'}")
    words = list(dict.fromkeys(good.values()))
    merged = reading.fold_accents and len({lower_case(cell.text) for cell in good}) - len(words)
    if merged > 0:
        notify(f"--fold-accents merged {merged:,} of its words with others, leaving {len(words):,}")
    return WordList(words, rules)


def _find_entries(text: str, reading: Reading, form: WordForm) -> dict[Cell, str]:
    """Each cell of the column of words, with its text in the alphabet's letters."""
    wanted = None if reading.column is None else str(reading.column).strip().casefold()
    values = find_values(text, form)
    if values is None:
        columns = table_columns(text, wanted, form)
    else:
        columns = nested_columns(values, wanted, form)
    cells = choose(columns, wanted, form) if columns else []
    for cell in cells:
        if isinstance(cell.text, Unknown):
            fault = f"cannot tell which words {cell.text!r} gives, as a program is never run"
            raise FormatError(f"{fault}; write them out as a plain list", cell.text.line)
        if UNDECODED in cell.text:
            fault = f"{cell.text[:40]!r} has bytes that are not {reading.charset or 'UTF-8'}"
            advice = "name the file's charset, as with --charset cp1252 for Excel on Windows"
            raise FormatError(f"{fault}; {advice}", _line_of(cell, text))
    is_turkish = reading.alphabet == AUTO and are_turkish([cell.text for cell in cells])
    return {cell: spell(cell.text, form.alphabet, form.folds, is_turkish) for cell in cells}


def _implied_rules(entries: Words, form: WordForm) -> Rules:
    """The rules of the entries, less the few in another script, such as a number or a slip."""
    words = [word for word in entries if len(word) == form.length and form.is_letters(word)]
    if form.alphabet or not words:
        return Rules(form.length)
    counts = Counter(script for word in words for script in _scripts(word))
    most = max(counts.values())
    usual = {script for script, count in counts.items() if count == most or count > 1 + most // 50}
    try:
        return Rules.of(word for word in words if _scripts(word) <= usual)
    except InputError as error:
        advice = "try --fold-accents, or name the letters with --alphabet and add --skip-invalid"
        raise FormatError(f"{error}; {advice}") from None


def _scripts(word: str) -> set[str]:
    """The start of each letter's name in Unicode, such as LAT or GRE."""
    return {"DIG" if letter in SIGNS else unicodedata.name(letter, "")[:3] for letter in word}


def _with_sharp_s(entries: dict[Cell, str], form: WordForm, notify: Notify) -> dict[Cell, str]:
    """Capitals spell ß as SS. Undo that, if nothing else makes a German list's words too long."""
    long = {cell: e.replace("ss", "ß") for cell, e in entries.items() if len(e) > form.length}
    is_german = long and re.search("[äöüß]", form.alphabet or "".join(entries.values()))
    if is_german and all(cell.text.isupper() and form.is_word(e) for cell, e in long.items()):
        notify(f"read SS as ß in {name_some([*long.values()], 3)}")
        return long
    return {}


def _flags_for(entry: str, length: int, reading: Reading, rules: Rules, form: WordForm) -> str:
    """The flags that would read a bad entry, or why none can, as clauses of a message.

    `length` is that of most entries.
    """
    word = lower_case(entry)
    advice = ""
    flags = f" --length {length}" if len(word) != rules.length else ""
    if word.strip(rules.alphabet):
        letters = shlex.quote("".join(sorted(set(rules.alphabet + word))))
        flags += f" --alphabet {AUTO if form.alphabet and form.is_letters(word) else letters}"
    if len(word) == length and length not in LENGTHS:
        advice = f"; it has {length:,} letters, and a game has from 3 to 12"
    elif len(word) in (length, rules.length) and word.isprintable() and " " not in word:
        fixed = f"; other rules ({flags[1:]}) need another model, from train or adapt"
        advice = fixed if reading.is_fixed else f";{flags} reads it"
    folded = spell(word, form.alphabet, folds=True)
    if folded != word and form.is_word(folded):
        advice += f"; --fold-accents reads it as {folded!r}"
    return advice


def _line_of(cell: Cell, text: str) -> int:
    """The parsers of literals keep no lines, so there the entry is looked for."""
    entry = cell.text[:99]
    either = "|".join(map(re.escape, [entry.strip("<>"), json.dumps(entry)[1:-1]]))
    found = re.search(rf"""(?im)(^|["'\[{{(,:/]) *+({either}) *+($|["'\]}}),:])""", text)
    return cell.line or (text.count("\n", 0, found.start()) + 1 if found else 0)
