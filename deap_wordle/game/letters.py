"""Letters, their case, and alphabets."""

import re
import string
import unicodedata
from collections import Counter
from collections.abc import Iterable

from deap_wordle.errors import InputError

LENGTHS = range(3, 13)
MAX_LETTERS = 64
A_TO_Z = string.ascii_lowercase

_RANGE = re.compile(r"([^\W_])-([^\W_])")
_ACCENT = re.compile("[\u0300-\u036f]")
_DOTLESS_I, _SIGMA, _FINAL_SIGMA = "\u0131", "\u03c3", "\u03c2"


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


def sorted_letters(alphabet: str) -> str:
    """An alphabet as typed, with any ranges, as its letters in order and in lower case."""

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


def lower_in(alphabet: str, text: str) -> str:
    """The text as an alphabet spells it: in lower case, with its accents composed."""
    if alphabet.isascii():  # `lower` would turn the Kelvin sign into a plain k
        return text.lower() if text.isascii() else text
    text = lower_case(text, turkish=_DOTLESS_I in alphabet)
    return text if _FINAL_SIGMA in alphabet else text.replace(_FINAL_SIGMA, _SIGMA)


def upper_in(alphabet: str, word: str) -> str:
    """A word in capitals, one for each letter: `ß` stays, and a Turkish `i` keeps its dot."""
    word = word.replace("i", "İ") if _DOTLESS_I in alphabet else word
    return "".join(c.upper() if len(c.upper()) == 1 else c for c in word)


def implied_form(words: Iterable[str]) -> tuple[int, str]:
    """The commonest length of some words, and the alphabet that they imply."""
    lowered = lower_case(" ".join(word for word in words if isinstance(word, str))).split()
    lengths = Counter(len(word) for word in lowered if len(word) in LENGTHS)
    if not lengths:
        raise InputError(f"found no word of {LENGTHS[0]} to {LENGTHS[-1]} letters")
    used = set(filter(is_letter, set("".join(lowered))))
    whole = next((known for known in (A_TO_Z, string.digits) if used <= set(known)), used)
    return lengths.most_common(1)[0][0], "".join(sorted(whole))
