"""What counts as a word in a file: the options for reading it, and the form that they imply."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from typing import Self

from deap_wordle.disk import UNDECODED
from deap_wordle.game.letters import LENGTHS, SIGNS, is_letter, lower_case, lower_in
from deap_wordle.game.rules import STANDARD, Rules

AUTO = "auto"

_NUMBER = re.compile(r"\W*\d[\d\W]*(?:[eE][-+]?\d+)?")
# Digits and signs that cannot be a date, a fraction, or a code and its count.
_SUM = f"[\\d{re.escape(SIGNS)}]"
_OPERATION = r"[\d)²³](?:[+*^\xd7÷]|[-/][\d(/-]{0,20}+=)"
_EQUATION = rf"(?<![\w:.])(?<!{_SUM})(?={_SUM}{{0,20}}?{_OPERATION}){_SUM}++(?!\w)"
_RESPELLED = {"œ": "oe", "æ": "ae", "·": ""}  # Catalan games spell l·l as ll.


@dataclass(frozen=True)
class Reading:
    """How to read a word file. A length or alphabet is a value, "auto", or None for the usual."""

    column: str | int | None = None
    skip_invalid: bool = False
    length: int | str | None = None
    alphabet: str | None = None
    fold_accents: bool = False
    charset: str | None = None
    #: Whether the length and the alphabet are a model's or another list's, and no flag's.
    is_fixed: bool = False

    def under(self, rules: Rules) -> Self:
        """The same options, for a list that must keep to these rules."""
        return replace(self, length=rules.length, alphabet=rules.alphabet, is_fixed=True)

    def rules(self, implied: Rules = STANDARD) -> Rules:
        """The rules that are asked for, with those `implied` in place of "auto"."""
        length = implied.length if self.length == AUTO else int(self.length or STANDARD.length)
        alphabet = implied.alphabet if self.alphabet == AUTO else self.alphabet
        return Rules(length, STANDARD.alphabet if alphabet is None else alphabet)

    def spell(self, text: str, rules: Rules) -> str:
        """A typed word, as it would be read from a list that keeps to these rules."""
        return spell(text, rules.alphabet, self.fold_accents)


class WordForm:
    """Tells the words of a text from its other entries, before an "auto" alphabet is known."""

    def __init__(self, reading: Reading, text: str) -> None:
        rules = reading.rules()
        self.folds = reading.fold_accents
        self.length = rules.length
        self.alphabet = "" if reading.alphabet == AUTO else rules.alphabet
        sample = text[:1_000_000]
        tokens = set(re.findall(rf"(?:[^\W_]|{UNDECODED})+", lower_case(sample)))
        numbers = set(filter(str.isdecimal, tokens))
        equations = set(re.findall(_EQUATION, without_spaces(sample)))
        # Beside numbers or equations, the only words are those of a title and headings.
        words = max(Counter(map(len, tokens - numbers)).values(), default=0)
        has_equations = len(equations) >= max(words, 1)
        self._has_numbers = self.alphabet.isdecimal() or 4 * words < min(len(numbers), 80)
        #: The alphabet, if it is known, and the signs of any equations. None separates entries.
        self.known_letters = self.alphabet + SIGNS * has_equations
        if reading.length == AUTO:
            likely = tokens if self._has_numbers else tokens - numbers
            self.length = commonest_length(equations if has_equations else likely) or self.length

    def is_letters(self, text: str) -> bool:
        """Whether the text is all letters or digits of any script, or is an equation."""
        return text.isalpha() or all(is_letter(c) or c in self.known_letters for c in text)

    def is_word(self, text: str) -> bool:
        """Whether the text could be one of the words, if need be in another charset."""
        word = spell(text, self.alphabet, self.folds)
        if len(word) != self.length:
            return False
        if UNDECODED in word:
            return self.is_letters(word.replace(UNDECODED, ""))
        if self.alphabet:
            return not word.strip(self.alphabet)
        return self.is_letters(word) and (self._has_numbers or not word.isdecimal())

    def is_number(self, text: str) -> bool:
        """Whether the text is a count, share, date or list number, in any local spelling."""
        is_numeral = _NUMBER.fullmatch(text) and not re.fullmatch(_EQUATION, text)
        return bool(is_numeral) and not self.is_word(text)


def spell(text: str, alphabet: str, folds: bool, turkish: bool = False) -> str:
    """The text in an alphabet's letters. An empty alphabet is one that is not known yet."""
    if alphabet and not folds:
        return lower_in(alphabet, text)
    text = lower_case(text, alphabet, turkish=turkish)
    return "".join(_base(c, alphabet) for c in text) if folds and not text.isascii() else text


def without_spaces(text: str) -> str:
    """The text with each equation such as `12 * 9 = 108` closed up."""
    return re.sub(r"(?<=[\d)]) ([-+*/=^\xd7÷]) (?=[\d(])", r"\1", text)


def commonest_length(texts: Iterable[str]) -> int | None:
    """The commonest of the texts' lengths that rules allow. Of equals, the nearest to five wins."""
    counts = Counter(len(text) for text in texts if len(text) in LENGTHS)
    return min(counts, key=lambda n: (-counts[n], abs(n - STANDARD.length), n), default=None)


@cache
def _base(letter: str, alphabet: str) -> str:
    """The letter, without those accents that the alphabet lacks."""
    if letter in alphabet:
        return letter
    parts = re.fullmatch("(.*)[\u0300-\u036f]", unicodedata.normalize("NFD", letter))
    if parts:
        return spell(parts[1], alphabet, folds=True)
    # Unicode does not decompose a letter with a stroke, such as ø, but its name gives the base.
    named = re.match("LATIN SMALL LETTER (.) WITH", unicodedata.name(letter, ""))
    return named[1].lower() if named else _RESPELLED.get(letter, letter)
