"""Lists of words: cleaning them, their arrays, and those that ship with the package."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from importlib import resources
from itertools import compress
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from deap_wordle.errors import InputError, check_number
from deap_wordle.game.rules import STANDARD, Rules
from deap_wordle.typing import Flags, Floats, Ints, Values, Words

MAX_WORDS = 50_000
_EVERYDAY_SIZE = 35  # SCOWL's small dictionary: up to here, all words count alike
_HALVING = 10  # sizes


def clean_word(word: str, rules: Rules = STANDARD) -> str:
    """The word in lower case with its accents composed, or an error if the rules forbid it."""
    clean = rules.lower(word.strip()) if isinstance(word, str) else ""
    if len(clean) != rules.length or clean.strip(rules.alphabet):
        shown = str(word) if isinstance(word, str) else word  # NumPy's strings print their type
        raise InputError(f"{shown!r} is not {rules.word_form}")
    return clean


def clean_words(words: Words, rules: Rules = STANDARD) -> list[str]:
    """`clean_word` of each word, repeats included."""
    if isinstance(words, str):
        raise InputError(f"expected a list of words, not the text {words[:40]!r}")
    return [clean_word(word, rules) for word in words]


def name_some(words: Sequence[str], most: int = 10) -> str:
    """The first few words, for a message."""
    rest = f" and {len(words) - most:,} more" if len(words) > most else ""
    return ", ".join(words[:most]) + rest


class Shared:
    """A value that never changes. Clones share it, and a worker keeps it between tasks."""

    def __deepcopy__(self, memo: Any) -> Self:
        return self


@dataclass(frozen=True, repr=False)
class Vocabulary(Shared):
    """Distinct words in a fixed order, with their rules. It never changes, so genomes share one.

    Make one with `Vocabulary.of`. The constructor checks nothing.
    """

    #: Clean words, joined.
    text: str
    rules: Rules = STANDARD
    #: Those of them that may be played and are never the answer.
    guess_only: frozenset[str] = frozenset()

    @staticmethod
    def of(words: Words, guess_only: Collection[str] = (), rules: Rules = STANDARD) -> "Vocabulary":
        """The vocabulary of these words, in order and without repeats. `guess_only` is clean."""
        distinct = dict.fromkeys(clean_words(words, rules))
        if not distinct:
            raise InputError("the word list is empty")
        if len(distinct) > MAX_WORDS:
            raise InputError(f"{len(distinct):,} words are past the limit of {MAX_WORDS:,}")
        guess_only = frozenset(guess_only).intersection(distinct)
        if len(guess_only) == len(distinct):
            raise InputError("every word is guess-only, so none can be the answer")
        return _shared("".join(distinct), rules, guess_only)

    def as_json(self) -> Values:
        """Plain values that `from_json` reads."""
        flags = np.packbits(~self.is_answer).tobytes().rstrip(b"\0")
        return {"text": self.text, "rules": self.rules.as_json(), "guess_only": flags.hex()}

    @staticmethod
    def from_json(saved: Values, marking: Any = None) -> "Vocabulary":
        """The inverse of `as_json`."""
        rules = Rules.from_json(saved["rules"], marking)
        words = _split(saved["text"], rules.length)
        flags = np.unpackbits(np.frombuffer(bytes.fromhex(saved["guess_only"]), np.uint8))
        return Vocabulary.of(words, list(compress(words, flags)), rules)

    def plus(self, words: Words, *, guess_only: bool = False) -> "Vocabulary":
        """This vocabulary, then those of `words` that it lacks."""
        return _extended(self, words if isinstance(words, str) else tuple(words), guess_only)

    def with_guesses(self, guesses: Words, rules: Rules) -> "Vocabulary":
        """The same for clean guesses that are only played, under rules that have their letters."""
        return _shared(self.text + "".join(self.lacks(guesses)), rules, self.guess_only)

    def first(self, count: int) -> "Vocabulary":
        """The first `count` words."""
        words = self.words[:count]
        return _shared("".join(words), self.rules, self.guess_only.intersection(words))

    def lacks(self, words: Words) -> list[str]:
        """Those of these clean words that are not here, each once."""
        return [word for word in dict.fromkeys(words) if word not in self.index]

    def numbers(self, words: Sequence[str]) -> Ints:
        """Where each of these clean words stands: shape (words,)."""
        return np.array([self.index[word] for word in words], np.intp)

    @cached_property
    def words(self) -> tuple[str, ...]:
        """The words, in order."""
        return _split(self.text, self.rules.length)

    @cached_property
    def index(self) -> dict[str, int]:
        """Where each word stands."""
        return {word: number for number, word in enumerate(self.words)}

    @cached_property
    def letters(self) -> Ints:
        """Each word's letters, as places in the alphabet: shape (words, length)."""
        places = {ord(letter): place for place, letter in enumerate(self.rules.alphabet)}
        letters = np.frombuffer(self.text.translate(places).encode(), np.uint8)
        return letters.reshape(-1, self.rules.length).astype(np.intp)

    @cached_property
    def is_answer(self) -> Flags:
        """Whether each word can be the answer: shape (words,)."""
        return np.array([word not in self.guess_only for word in self.words], bool)

    @cached_property
    def answers(self) -> Ints:
        """Where the words that can be the answer stand: shape (answers,)."""
        return np.flatnonzero(self.is_answer)

    @property
    def answer_words(self) -> list[str]:
        """Those words themselves."""
        return list(compress(self.words, self.is_answer))

    @cached_property
    def counts(self) -> NDArray[np.int8]:
        """How often each word holds each letter: shape (words, alphabet)."""
        return np.bitwise_count(self.places).astype(np.int8)  # type: ignore[no-any-return]

    @cached_property
    def places(self) -> NDArray[np.unsignedinteger]:
        """Where each word holds each letter, one bit a position: shape (words, alphabet)."""
        kind = np.min_scalar_type(2**self.rules.length - 1)
        places = np.zeros((len(self), len(self.rules.alphabet)), kind)
        for position, letters in enumerate(self.letters.T):
            places[np.arange(len(self)), letters] |= 1 << position
        return places

    def tiles(self) -> Floats:
        """1 where a word has a letter at a position: shape (words, length * alphabet)."""
        return np.hsplit(feature_flags(self)[:, 1:], 2)[1].astype(np.float32)

    def __len__(self) -> int:
        return len(self.words)

    def __reduce__(self) -> tuple[Any, ...]:
        return _shared, (self.text, self.rules, self.guess_only)


@lru_cache(maxsize=8)
def _shared(text: str, rules: Rules, guess_only: frozenset[str]) -> Vocabulary:
    return Vocabulary(text, rules, guess_only)


@lru_cache(maxsize=2)  # every genome adds the same shard
def _extended(old: Vocabulary, words: tuple[str, ...], guess_only: bool) -> Vocabulary:
    new = old.lacks(clean_words(words, old.rules))
    return Vocabulary.of([*old.words, *new], old.guess_only.union(new * guess_only), old.rules)


def _split(text: str, length: int) -> tuple[str, ...]:
    return tuple(re.findall("." * length, text))


def features(letters: Ints, rules: Rules, colours: Ints | int = 0) -> Ints:
    """The features (..., 2 * length) of words (..., length), as numbers.

    Each tile gives a word a first, second or later copy of its letter, and then each gives it that
    letter at a position. They are numbered `1 + alphabet * run + letter`, where the run is the
    earlier copies, or `length + position`. Copies count by the tiles' `colours` (..., length), and
    then from the left. A letter that the alphabet lacks has feature 0.
    """
    positions = np.broadcast_to(np.arange(rules.length), letters.shape)
    order = colours * rules.length + positions
    same = letters[..., :, None] == letters[..., None, :]
    copies = (same & (order[..., :, None] > order[..., None, :])).sum(-1)
    runs = np.concatenate([copies, rules.length + positions], -1)
    letters = np.tile(letters, 2)
    return np.where(letters < len(rules.alphabet), 1 + len(rules.alphabet) * runs + letters, 0)


@lru_cache(maxsize=2)
def feature_flags(words: Vocabulary) -> NDArray[np.uint8]:
    """Whether each word has each of the `features`: shape (words, features). All have the first."""
    flags = np.zeros((len(words), words.rules.features), np.uint8)
    np.put_along_axis(flags, features(words.letters, words.rules), 1, 1)
    flags[:, 0] = 1
    return flags


def bundled_words(length: int = 5) -> list[str]:
    """Common English words of four to eight letters from SCOWL, in alphabetical order."""
    check_number("without a word list of your own, length", length, 4, 8)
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
