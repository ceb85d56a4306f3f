"""The word list that a job was given."""

from collections.abc import Callable
from pathlib import Path

from deap_wordle.errors import InputError
from deap_wordle.game.bundled import bundled_words
from deap_wordle.wordfiles.forms import Reading
from deap_wordle.wordfiles.wordlists import read_word_list


def load_words(
    path: Path | None, column: str | None, skip_invalid: bool, notify: Callable[[str], None]
) -> list[str]:
    """A file's words, with a note of any entries dropped; with no file, the bundled list."""
    if path is None:
        return bundled_words()
    return read_word_list(path, Reading(column, skip_invalid), notify).words


def load_other_words(path: Path, skip_invalid: bool, notify: Callable[[str], None]) -> list[str]:
    """The same for a second list, which the job's `--column` does not reach."""
    try:
        return load_words(path, None, skip_invalid, notify)
    except InputError as error:
        if "--column" not in str(error):
            raise
        raise InputError(f"{error} (of `deap-wordle words`, and use its output)") from error
