"""The word lists that a job was given."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from deap_wordle.errors import InputError
from deap_wordle.game.bundled import bundled_words
from deap_wordle.game.rules import STANDARD, Rules
from deap_wordle.game.words import clean_words
from deap_wordle.wordfiles.forms import AUTO, Reading
from deap_wordle.wordfiles.wordlists import WordList, read_word_list

Notify = Callable[[str], None]


def load_words(path: Path | None, reading: Reading, notify: Notify) -> WordList:
    """A file's words and their rules; with no file, the bundled list of the length asked for."""
    if path is not None:
        return read_word_list(path, reading, notify)
    rules = reading.rules()
    words = bundled_words(rules.length)
    if set(STANDARD.alphabet) - set(rules.alphabet) and not reading.skip_invalid:
        advice = "give --words FILE, or --skip-invalid to drop its words with other letters"
        raise InputError(f"the bundled list needs the alphabet to hold a to z; {advice}")
    return WordList(clean_words(filter(rules.is_word, words), rules), rules)


def load_other_words(path: Path, reading: Reading, rules: Rules, notify: Notify) -> list[str]:
    """A second list, which keeps to the job's `rules`, and which its `--column` does not reach."""
    return _without_column(path, reading.under(rules), notify).words


def load_with_guesses(
    path: Path | None, guesses: Path | None, reading: Reading, notify: Notify
) -> tuple[WordList, list[str] | None]:
    """The answers and the allowed guesses. An "auto" alphabet has the letters of both."""
    words, rules = load_words(path, reading, notify)
    if guesses is None or reading.alphabet != AUTO:
        others = load_other_words(guesses, reading, rules, notify) if guesses else None
        return WordList(words, rules), others
    allowed, wider = _without_column(guesses, replace(reading, length=rules.length), notify)
    return WordList(words, Rules(rules.length, rules.alphabet + wider.alphabet)), allowed


def _without_column(path: Path, reading: Reading, notify: Notify) -> WordList:
    try:
        return read_word_list(path, replace(reading, column=None), notify)
    except InputError as error:
        if "--column" not in str(error):
            raise
        raise InputError(f"{error} (of `deap-wordle words`, and use its output)") from error
