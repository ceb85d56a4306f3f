"""The word lists that ship with the package."""

from importlib import resources

from deap_wordle.errors import check_number

_EVERYDAY_SIZE = 35  # SCOWL's small dictionary: up to here, all words count alike
_HALVING = 10  # sizes


def bundled_words(length: int = 5) -> list[str]:
    """Common English words of four to eight letters from SCOWL, in alphabetical order."""
    check_number("without a word list of your own, length", length, 4, 8, whole=True)
    return _read(f"words-{length}.txt").split()


def wide_words() -> list[str]:
    """`bundled_words(5)` and the rarer words of SCOWL up to size 70, commonest first."""
    return list(word_commonness())


def word_commonness() -> dict[str, float]:
    """A weight for each of `wide_words`, from 1 for an everyday word to 0.09 for the rarest."""
    rows = map(str.split, _read("wide-words.txt").splitlines())
    return {word: 0.5 ** (max(int(size) - _EVERYDAY_SIZE, 0) / _HALVING) for word, size in rows}


def _read(name: str) -> str:
    return (resources.files("deap_wordle.game") / "data" / name).read_text(encoding="ascii")
