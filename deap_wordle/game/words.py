"""Five-letter words, and a vocabulary's arrays."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from deap_wordle.errors import InputError

WORD_LENGTH = 5
ALPHABET = 26
MAX_WORDS = 50_000

Ints = NDArray[np.intp]

_WORD = re.compile(r"[A-Za-z]{5}")


def is_word(text: str) -> bool:
    """Checked before lower-casing, which would turn the Kelvin sign into a plain k."""
    return _WORD.fullmatch(text) is not None


def clean_word(word: str) -> str:
    """The word in lower case, or an error if it is not five letters from a to z."""
    if not isinstance(word, str) or not is_word(word.strip()):
        shown = str(word) if isinstance(word, str) else word  # NumPy's strings print their type
        raise InputError(f"{shown!r} is not five letters from a to z")
    return word.strip().lower()


def clean_words(words: Iterable[str]) -> list[str]:
    """Each word in lower case, repeats included."""
    if isinstance(words, str):
        raise InputError(f"expected a list of words, not the text {words[:40]!r}")
    return [clean_word(word) for word in words]


def name_some(words: Sequence[str], most: int = 10) -> str:
    """The first few words, for a message."""
    rest = f" and {len(words) - most:,} more" if len(words) > most else ""
    return ", ".join(words[:most]) + rest


def spell(words: Iterable[str]) -> Ints:
    """The letters of clean words, a = 0: shape (words, 5)."""
    codes = np.frombuffer("".join(words).encode("ascii"), np.uint8)
    return codes.reshape(-1, WORD_LENGTH).astype(np.intp) - ord("a")


class Vocabulary:
    """Distinct words in a fixed order. It never changes, so a whole population shares one.

    Make one with `Vocabulary.of`. It pickles as its `text`: five letters a word, in capitals for
    a guess-only word, which may be played and is never the answer.
    """

    def __init__(self, text: str) -> None:
        self.text, text = text, text.lower()
        self.words = tuple(text[i : i + WORD_LENGTH] for i in range(0, len(text), WORD_LENGTH))
        self.index = {word: number for number, word in enumerate(self.words)}
        self.letters = spell([text])  # (words, 5)

    @staticmethod
    def of(words: Iterable[str], guess_only: Collection[str] = ()) -> "Vocabulary":
        """The vocabulary of these words, in order and without repeats."""
        distinct = dict.fromkeys(clean_words(words))
        if not distinct:
            raise InputError("the word list is empty")
        if len(distinct) > MAX_WORDS:
            raise InputError(f"{len(distinct):,} words are past the limit of {MAX_WORDS:,}")
        if guess_only := frozenset(guess_only):
            if guess_only.issuperset(distinct):
                raise InputError("every word is guess-only, so none can be the answer")
            return _shared("".join(w.upper() if w in guess_only else w for w in distinct))
        return _shared("".join(distinct))

    def plus(self, words: Iterable[str], *, guess_only: bool = False) -> "Vocabulary":
        """This vocabulary, then those of `words` that it lacks."""
        return _extended(self, words if isinstance(words, str) else tuple(words), guess_only)

    def first(self, count: int) -> "Vocabulary":
        """The first `count` words."""
        return _shared(self.text[: count * WORD_LENGTH])

    def lacks(self, words: Iterable[str]) -> list[str]:
        """Those of these clean words that are not here, each once."""
        return [word for word in dict.fromkeys(words) if word not in self.index]

    def numbers(self, words: Sequence[str]) -> Ints:
        """Where each of these clean words stands: shape (words,)."""
        return np.array([self.index[word] for word in words], np.intp)

    @cached_property
    def is_answer(self) -> NDArray[np.bool_]:
        """Whether each word can be the answer: shape (words,)."""
        return np.frombuffer(self.text[::WORD_LENGTH].encode(), np.uint8) >= ord("a")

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
        """How often each word holds each letter: shape (words, 26)."""
        counts: NDArray[np.int8] = (self.letters[:, :, None] == np.arange(ALPHABET)).sum(
            1, dtype=np.int8
        )
        return counts

    @cached_property
    def places(self) -> NDArray[np.uint8]:
        """Where each word holds each letter, one bit a position: shape (words, 26)."""
        bits = 1 << np.arange(WORD_LENGTH, dtype=np.uint8)
        places: NDArray[np.uint8] = bits @ (self.letters[:, :, None] == np.arange(ALPHABET))
        return places

    @cached_property
    def own_places(self) -> Ints:
        """`places` of the letter at each position of each word: shape (words, 5)."""
        return np.take_along_axis(self.places, self.letters, 1).astype(np.intp)

    def __len__(self) -> int:
        return len(self.words)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Vocabulary) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)

    def __reduce__(self) -> tuple[Any, ...]:
        return _shared, (self.text,)

    def __deepcopy__(self, memo: dict[int, Any]) -> "Vocabulary":
        return self


@lru_cache(maxsize=8)
def _shared(text: str) -> Vocabulary:
    return Vocabulary(text)


@lru_cache(maxsize=2)  # every genome adds the same shard
def _extended(vocabulary: Vocabulary, words: tuple[str, ...], guess_only: bool) -> Vocabulary:
    new = vocabulary.lacks(clean_words(words))
    return Vocabulary.of([*vocabulary.words, *new], vocabulary.guess_only.union(new * guess_only))
