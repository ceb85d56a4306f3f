"""The rules of a game: the length of its words, their alphabet and the turns allowed."""

import re
import string
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from deap_wordle.errors import InputError, check_number

LENGTHS = range(3, 13)
TURNS = range(2, 13)
MAX_LETTERS = 64
A_TO_Z = string.ascii_lowercase

_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
_RANGE = re.compile(r"([^\W_])-([^\W_])")
_ACCENT = re.compile("[\u0300-\u036f]")
_DOTLESS_I, _SIGMA, _FINAL_SIGMA = "\u0131", "\u03c3", "\u03c2"


@dataclass(frozen=True)
class Rules:
    """A game of Wordle: words of `length` letters from `alphabet`, found within `turns` guesses.

    A length is from 3 to 12, and the turns from 2 to 12. An alphabet has up to 64 characters, in
    any order and case, and may use ranges, as in `"a-zäöüß"`. It is kept sorted and in lower case.
    """

    length: int = 5
    alphabet: str = A_TO_Z
    turns: int = 6

    def __post_init__(self) -> None:
        for name, span in ("length", LENGTHS), ("turns", TURNS):
            check_number(name, getattr(self, name), span[0], span[-1], whole=True)
            object.__setattr__(self, name, int(getattr(self, name)))
        object.__setattr__(self, "alphabet", _sorted_letters(self.alphabet))

    @classmethod
    def of(cls, words: Iterable[str], turns: int = 6) -> "Rules":
        """The rules that a list of words implies: their commonest length, and their letters.

        Letters that are all from a to z, or all digits, stand for the whole of that alphabet.
        """
        lowered = lower_case(" ".join(word for word in words if isinstance(word, str))).split()
        if not (lengths := Counter(len(word) for word in lowered if len(word) in LENGTHS)):
            raise InputError(f"found no word of {LENGTHS[0]} to {LENGTHS[-1]} letters")
        used = set(filter(is_letter, set("".join(lowered))))
        whole = next((known for known in (A_TO_Z, string.digits) if used <= set(known)), used)
        return cls(lengths.most_common(1)[0][0], "".join(sorted(whole)), turns)

    @property
    def loss(self) -> int:
        """The number of guesses that a lost game counts as."""
        return self.turns + 1

    @property
    def codes(self) -> int:
        """The number of colour codes."""
        return int(3**self.length)

    @property
    def word_form(self) -> str:
        """What a word is, for a message: "five letters from a to z"."""
        if self.alphabet == string.digits:
            return f"{in_words(self.length)} digits"
        letters = "a to z" if self.alphabet == A_TO_Z else repr(self.alphabet)
        return f"{in_words(self.length)} letters from {letters}"

    def lower(self, text: str) -> str:
        """The text as these rules spell it: in lower case, with its accents composed."""
        if self.alphabet.isascii():  # `lower` would turn the Kelvin sign into a plain k
            return text.lower() if text.isascii() else text
        text = lower_case(text, turkish=_DOTLESS_I in self.alphabet)
        return text if _FINAL_SIGMA in self.alphabet else text.replace(_FINAL_SIGMA, _SIGMA)

    def upper(self, word: str) -> str:
        """A word in capitals, one for each letter: `ß` stays, and a Turkish `i` keeps its dot."""
        word = word.replace("i", "İ") if _DOTLESS_I in self.alphabet else word
        return "".join(c.upper() if len(c.upper()) == 1 else c for c in word)

    def is_word(self, text: str) -> bool:
        """Whether the text, in either case, is a word under these rules."""
        word = self.lower(text)
        return len(word) == self.length and not word.strip(self.alphabet)


def in_words(number: int) -> str:
    """A length or a number of turns, spelled out."""
    return _NUMBERS.split()[number]


def is_letter(character: str) -> bool:
    """Whether it is a letter, a digit, or a vowel sign of a script such as Devanagari."""
    kind = unicodedata.category(character)
    return kind[0] == "L" or (kind in ("Nd", "Mn", "Mc") and not _ACCENT.match(character))


def is_turkish(text: str) -> bool:
    """Whether a text shows that the capital of `i` has a dot, and `I` is that of a dotless one."""
    return "İ" in text or _DOTLESS_I in text


def lower_case(text: str, *, turkish: bool | None = None) -> str:
    """The text in lower case, with its accents composed. By default, `is_turkish` decides."""
    text = unicodedata.normalize("NFC", text)
    if turkish or (turkish is None and is_turkish(text)):
        text = text.replace("I", _DOTLESS_I)
    return unicodedata.normalize("NFC", text.lower().replace("i\u0307", "i"))


def _sorted_letters(alphabet: str) -> str:
    def expand(ends: re.Match[str]) -> str:
        if not 0 < ord(ends[2]) - ord(ends[1]) < MAX_LETTERS:
            raise InputError(f"alphabet: {ends[0]!r} is not a range; put a plain - first or last")
        return "".join(map(chr, range(ord(ends[1]), ord(ends[2]) + 1)))

    if not isinstance(alphabet, str):
        raise InputError(f"alphabet must be text, such as 'a-zñ', not {alphabet!r:.40}")
    listed = _RANGE.sub(expand, unicodedata.normalize("NFC", alphabet))
    letters = sorted(set(lower_case(" ".join(listed)).split()))
    if odd := [c for c in letters if not c.isprintable() or _ACCENT.search(c)]:
        raise InputError(f"alphabet: {odd[0]!a} cannot be a letter by itself")
    if not 2 <= len(letters) <= MAX_LETTERS:
        raise InputError(f"an alphabet has from 2 to {MAX_LETTERS} letters, not {len(letters):,}")
    return "".join(letters)


#: Five letters from a to z, in six turns.
STANDARD = Rules()
