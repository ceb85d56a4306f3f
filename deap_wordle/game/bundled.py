"""The word list that ships with the package."""

from importlib import resources


def bundled_words() -> list[str]:
    """Common five-letter English words from SCOWL, in alphabetical order, as a new list."""
    file = resources.files("deap_wordle.game") / "data" / "words.txt"
    return file.read_text(encoding="ascii").split()
