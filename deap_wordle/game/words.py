"""Lists of words: cleaning them, their arrays, and those that ship with the package."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property, lru_cache
from importlib import resources
from typing import Any

import numpy as np
from numpy.typing import NDArray

from deap_wordle.errors import InputError, check_number
from deap_wordle.game.rules import STANDARD, Rules

MAX_WORDS = 50_000
_EVERYDAY_SIZE = 35  # SCOWL's small dictionary: up to here, all words count alike
_HALVING = 10  # sizes

Ints = NDArray[np.intp]
Flags = NDArray[np.bool_]


def clean_word(word: str, rules: Rules = STANDARD) -> str:
    """The word in lower case with its accents composed, or an error if the rules forbid it."""
    clean = rules.lower(word.strip()) if isinstance(word, str) else ""
    if len(clean) != rules.length or clean.strip(rules.alphabet):
        shown = str(word) if isinstance(word, str) else word  # NumPy's strings print their type
        raise InputError(f"{shown!r} is not {rules.word_form}")
    return clean


def clean_words(words: Iterable[str], rules: Rules = STANDARD) -> list[str]:
    """`clean_word` of each word, repeats included."""
    if isinstance(words, str):
        raise InputError(f"expected a list of words, not the text {words[:40]!r}")
    words = list(words)
    if set(map(type, words)) == {str} and set(map(len, words)) == {rules.length}:
        text = "".join(words)  # nearly always they are clean, and one pass shows it
        if set(text).issubset(rules.alphabet) and rules.lower(text) == text:
            return words
    return [clean_word(word, rules) for word in words]


def name_some(words: Sequence[str], most: int = 10) -> str:
    """The first few words, for a message."""
    rest = f" and {len(words) - most:,} more" if len(words) > most else ""
    return ", ".join(words[:most]) + rest


def spell(words: Iterable[str], rules: Rules = STANDARD) -> Ints:
    """The letters of clean words, as places in the alphabet: shape (words, length)."""
    places = {ord(letter): place for place, letter in enumerate(rules.alphabet)}
    letters = np.frombuffer("".join(words).translate(places).encode("ascii"), np.uint8)
    return letters.reshape(-1, rules.length).astype(np.intp)


class Vocabulary:
    """Distinct words in a fixed order, with their rules. It never changes, so genomes share one.

    Make one with `Vocabulary.of`. The constructor checks nothing: `text` is clean words joined,
    and `flags` has a packed bit for each, set if the word may be played and is never the answer.
    """

    def __init__(self, text: str, rules: Rules = STANDARD, flags: bytes = b"") -> None:
        self.text, self.rules, self._flags = text, rules, flags
        self.words = tuple(_split(text, rules.length))
        self.index = {word: number for number, word in enumerate(self.words)}
        self.letters = spell([text], rules)  # (words, length)

    @staticmethod
    def of(
        words: Iterable[str], guess_only: Collection[str] = (), rules: Rules = STANDARD
    ) -> "Vocabulary":
        """The vocabulary of these words, in order and without repeats. `guess_only` is clean."""
        distinct = dict.fromkeys(clean_words(words, rules))
        if not distinct:
            raise InputError("the word list is empty")
        if len(distinct) > MAX_WORDS:
            raise InputError(f"{len(distinct):,} words are past the limit of {MAX_WORDS:,}")
        flags = list(map(frozenset(guess_only).__contains__, distinct)) if guess_only else [False]
        if all(flags):
            raise InputError("every word is guess-only, so none can be the answer")
        return _shared("".join(distinct), rules, _packed(flags))

    def as_json(self) -> dict[str, Any]:
        """Plain values that `from_json` reads."""
        return {"text": self.text, "rules": self.rules.as_json(), "guess_only": self._flags.hex()}

    @staticmethod
    def from_json(saved: dict[str, Any], marking: Any = None) -> "Vocabulary":
        """The inverse of `as_json`."""
        rules = Rules.from_json(saved["rules"], marking)
        words = _split(saved["text"], rules.length)
        flags = _unpacked(bytes.fromhex(saved["guess_only"]), len(words))
        return Vocabulary.of(words, [words[i] for i in np.flatnonzero(flags)], rules)

    def plus(self, words: Iterable[str], *, guess_only: bool = False) -> "Vocabulary":
        """This vocabulary, then those of `words` that it lacks."""
        return _extended(self, words if isinstance(words, str) else tuple(words), guess_only)

    def first(self, count: int) -> "Vocabulary":
        """The first `count` words."""
        text = self.text[: count * self.rules.length]
        return _shared(text, self.rules, _packed(~self.is_answer[:count]))

    def lacks(self, words: Iterable[str]) -> list[str]:
        """Those of these clean words that are not here, each once."""
        return [word for word in dict.fromkeys(words) if word not in self.index]

    def numbers(self, words: Sequence[str]) -> Ints:
        """Where each of these clean words stands: shape (words,)."""
        return np.array([self.index[word] for word in words], np.intp)

    @cached_property
    def is_answer(self) -> NDArray[np.bool_]:
        """Whether each word can be the answer: shape (words,)."""
        return ~_unpacked(self._flags, len(self))

    @cached_property
    def answers(self) -> Ints:
        """Where the words that can be the answer stand: shape (answers,)."""
        return np.flatnonzero(self.is_answer)

    @cached_property
    def guess_only(self) -> frozenset[str]:
        """The words that are never the answer."""
        return frozenset(self.words[i] for i in np.flatnonzero(~self.is_answer))

    @cached_property
    def counts(self) -> NDArray[np.int8]:
        """How often each word holds each letter: shape (words, alphabet)."""
        return np.asarray(np.bitwise_count(self.places), np.int8)

    @cached_property
    def places(self) -> NDArray[np.unsignedinteger]:
        """Where each word holds each letter, one bit a position: shape (words, alphabet)."""
        kind = np.min_scalar_type(2**self.rules.length - 1)
        places = np.zeros((len(self), len(self.rules.alphabet)), kind)
        for position, letters in enumerate(self.letters.T):
            places[np.arange(len(self)), letters] |= 1 << position
        return places

    def __len__(self) -> int:
        return len(self.words)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Vocabulary) and self.__reduce__() == other.__reduce__()

    def __hash__(self) -> int:
        return hash(self.text)

    def __reduce__(self) -> tuple[Any, ...]:
        return _shared, (self.text, self.rules, self._flags)

    def __deepcopy__(self, memo: dict[int, Any]) -> "Vocabulary":
        return self


@lru_cache(maxsize=8)
def _shared(text: str, rules: Rules, flags: bytes) -> Vocabulary:
    return Vocabulary(text, rules, flags)


@lru_cache(maxsize=2)  # every genome adds the same shard
def _extended(old: Vocabulary, words: tuple[str, ...], guess_only: bool) -> Vocabulary:
    new = old.lacks(clean_words(words, old.rules))
    return Vocabulary.of([*old.words, *new], old.guess_only.union(new * guess_only), old.rules)


def _split(text: str, length: int) -> list[str]:
    return [text[start : start + length] for start in range(0, len(text), length)]


def _packed(flags: Sequence[bool] | NDArray[np.bool_]) -> bytes:
    return np.packbits(flags).tobytes().rstrip(b"\0")


def _unpacked(flags: bytes, count: int) -> NDArray[np.bool_]:
    return np.unpackbits(np.frombuffer(flags + b"\0", np.uint8), count=count).astype(bool)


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
