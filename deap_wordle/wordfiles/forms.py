"""What counts as a word in a file: the options for reading it, and the rules that it implies."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cache
from typing import Any, Self

from deap_wordle.errors import check_number
from deap_wordle.game.rules import LENGTHS, STANDARD, Rules, is_letter, is_turkish, lower_case

AUTO = "auto"

_NUMBER = re.compile(r"\W*\d[\d\W]*(?:[eE][-+]?\d+)?")
_ESCAPED_TURKISH = r"\\u013[01]|I\\u0307"  # as JSON writes its two kinds of i
_LIGATURES = {"œ": "oe", "æ": "ae"}


@dataclass(frozen=True)
class Reading:
    """How to read a word file. A length or alphabet is a value, "auto", or None for the usual."""

    column: str | int | None = None
    skip_invalid: bool = False
    length: int | str | None = None
    alphabet: str | None = None
    fold_accents: bool = False
    #: Whether the length and the alphabet are a model's or another list's, and no flag's.
    is_fixed: bool = False

    def __post_init__(self) -> None:
        if isinstance(self.alphabet, str) and self.alphabet.lower() == AUTO:
            object.__setattr__(self, "alphabet", AUTO)
        if self.length not in (None, AUTO):
            check_number("length (or 'auto')", self.length, LENGTHS[0], LENGTHS[-1], whole=True)

    @classmethod
    def of(cls, source: Any) -> Self:
        """The options among the attributes of some settings or parsed arguments."""
        given = {field.name: getattr(source, field.name, None) for field in fields(cls)}
        return cls(**{name: value for name, value in given.items() if value is not None})

    def under(self, rules: Rules) -> Self:
        """The same options, for a list that must keep to these rules."""
        return replace(self, length=rules.length, alphabet=rules.alphabet, is_fixed=True)

    def rules(self, implied: Rules = STANDARD) -> Rules:
        """The rules that are asked for, with those `implied` in place of "auto"."""
        length = implied.length if self.length == AUTO else int(self.length or STANDARD.length)
        alphabet = implied.alphabet if self.alphabet == AUTO else self.alphabet
        return Rules(length, STANDARD.alphabet if alphabet is None else alphabet)


class WordForm:
    """Tells the words of a text from its other entries, before an "auto" alphabet is known."""

    def __init__(self, reading: Reading, text: str, length: int | None = None) -> None:
        rules, self._folds = reading.rules(), reading.fold_accents
        self._rules = None if reading.alphabet == AUTO else rules
        self.alphabet = self._rules.alphabet if self._rules else ""
        is_escaped = not self.alphabet and re.search(_ESCAPED_TURKISH, text) is not None
        self._is_turkish = is_escaped or is_turkish(self.alphabet or text)
        sample = text[:1_000_000] if AUTO in (reading.length, reading.alphabet) else ""
        tokens = set(re.findall(r"[^\W_]+", sample))
        numbers = [token for token in tokens if token.isdecimal()]
        named = len(tokens) - len(numbers)
        # A list of numbers has no other text than a title and headings.
        self._has_numbers = 4 * named < len(numbers) and named < 50
        kept = (token for token in tokens if self._has_numbers or not token.isdecimal())
        self.length = length or (reading.length == AUTO and commonest_length(kept)) or rules.length

    def spell(self, text: str) -> str:
        """The text in lower case, with its accents composed, or folded if that was asked for."""
        if self._rules and not self._folds:
            return self._rules.lower(text)
        text = lower_case(text, turkish=self._is_turkish)
        text = fold(text, self.alphabet) if self._folds else text
        return self._rules.lower(text) if self._rules else text

    def is_word(self, text: str) -> bool:
        """Whether the text could be one of the words."""
        if len(word := self.spell(text)) != self.length:
            return False
        if self.alphabet:
            return not word.strip(self.alphabet)
        return is_letters(word) and (self._has_numbers or not word.isdecimal())

    def is_number(self, text: str) -> bool:
        """Whether the text is a count, share, date or list number, in any local spelling."""
        return _NUMBER.fullmatch(text) is not None and not self.is_word(text)


def is_letters(text: str) -> bool:
    """Whether the text is all letters or digits, of any script."""
    return text.isalpha() or all(map(is_letter, text))


def commonest_length(texts: Iterable[str]) -> int | None:
    """The commonest of the texts' lengths that rules allow. Of equals, the nearest to five wins."""
    counts = Counter(len(text) for text in texts if len(text) in LENGTHS)
    return min(counts, key=lambda n: (-counts[n], abs(n - STANDARD.length), n), default=None)


def without_strays(words: Sequence[str]) -> list[str]:
    """The words, less the few that use another script than the rest, as a number or a slip does."""
    scripts = [frozenset(map(_script, word)) for word in words]
    counts = Counter(script for used in scripts for script in used)
    most = max(counts.values(), default=0)
    usual = {script for script, count in counts.items() if count == most or count > 1 + most // 50}
    return [word for word, used in zip(words, scripts, strict=True) if used <= usual]


def fold(word: str, alphabet: str) -> str:
    """A lower-case word, with each letter that the alphabet lacks replaced by its base letter."""
    return word if word.isascii() else "".join(_base(letter, alphabet) for letter in word)


@cache
def _base(letter: str, alphabet: str) -> str:
    if letter in alphabet:
        return letter
    if parts := re.fullmatch("(.*)[\u0300-\u036f]", unicodedata.normalize("NFD", letter)):
        return parts[1] and fold(unicodedata.normalize("NFC", parts[1]), alphabet)
    # Unicode does not decompose a letter with a stroke, such as ø, but its name gives the base.
    named = re.match("LATIN SMALL LETTER (.) WITH", unicodedata.name(letter, ""))
    return named[1].lower() if named else _LIGATURES.get(letter, letter)


@cache
def _script(letter: str) -> str:
    return re.split("[ -]", unicodedata.name(letter, ""))[0]
