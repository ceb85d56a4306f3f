"""The word list that a job was given."""

from collections.abc import Callable
from pathlib import Path

from deap_wordle.game.bundled import bundled_words
from deap_wordle.wordfiles.wordlists import read_word_list


def load_words(
    path: Path | None, column: str | None, skip_invalid: bool, notify: Callable[[str], None]
) -> list[str]:
    """A file's words, with a note of any entries dropped; with no file, the bundled list."""
    if path is None:
        return bundled_words()
    words, skipped = read_word_list(path, column=column, skip_invalid=skip_invalid)
    if skipped:
        notify(f"{path}: skipped {skipped:,} invalid {'entry' if skipped == 1 else 'entries'}")
    return words
