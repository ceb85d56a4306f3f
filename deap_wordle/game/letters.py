"""Letters, their cases and other forms, and alphabets."""

import re
import string
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from deap_wordle.errors import InputError, check_type

LENGTHS = range(3, 13)
MAX_LETTERS = 128
A_TO_Z = string.ascii_lowercase
#: Beside digits, the letters of an equation. Nerdle has the first five.
SIGNS = "+-*/=()^²³\u00d7÷"

_RANGE = re.compile(r"([^\W_])-([^\W_])")
_ACCENT = re.compile("[\u0300-\u036f]")
_DOTLESS_I = "\u0131"
_TURKIC = A_TO_Z + _DOTLESS_I + "çğöşüâîûəñ"
# The forms that Greek and Hebrew letters take at the end of a word, and their usual forms.
_FINAL = "ςךםןףץ"
_USUAL = "\u03c3כמנפצ"
_OTHER_FORMS = re.compile(f"[{_FINAL}{_USUAL}가-힣]")


def is_letter(character: str) -> bool:
    """Whether it is a letter, a digit, or a vowel sign of a script such as Devanagari."""
    kind = unicodedata.category(character)
    return kind[0] == "L" or (kind in ("Nd", "Mn", "Mc") and not _ACCENT.match(character))


def are_turkish(words: Sequence[str]) -> bool:
    """Whether `I` is the capital of a dotless i in these words. A name or two do not decide it."""
    text = _composed(" ".join(words))
    marked = len(re.findall(f"[İ{_DOTLESS_I}ĞğŞş]\\S*", text))
    return marked > 1 + len(words) // 20 and ("İ" in text or _DOTLESS_I in text)


@lru_cache
def is_turkish(alphabet: str) -> bool:
    """The same for an alphabet, which may owe its dotless i to a name in another language."""
    is_turkic = all(c in _TURKIC or not c.isalpha() for c in alphabet)
    return _DOTLESS_I in alphabet and is_turkic and ("ş" in alphabet or "w" not in alphabet)


def lower_case(text: str, alphabet: str = "", *, turkish: bool = False) -> str:
    """The text in lower case, with its accents composed and each letter in the alphabet's form.

    Unless the alphabet has them, final forms become the usual ones, and Korean syllables jamo.
    """
    if text.isascii() and not (turkish or is_turkish(alphabet)):
        return text.lower()
    text = _composed(text)
    if turkish or is_turkish(alphabet):
        text = text.replace("I", _DOTLESS_I)
    text = _composed(text.lower().replace("i\u0307", "i"))
    return _OTHER_FORMS.sub(lambda found: _form_in(alphabet, found[0]), text)


def lower_in(alphabet: str, text: str) -> str:
    """The text as an alphabet spells it."""
    if alphabet.isascii() and not text.isascii():
        return text  # `lower` would turn the Kelvin sign into a plain k
    return lower_case(text, alphabet)


def sorted_letters(alphabet: str) -> str:
    """An alphabet as typed, with any ranges, as its letters in order and in lower case.

    A range passes over final forms and what is no letter. Each letter that is written out stays
    as it is, so a stored alphabet reads back as itself.
    """

    def expand(ends: re.Match[str]) -> str:
        if ends[1] >= ends[2]:
            raise InputError(f"alphabet: {ends[0]!r} is not a range; put a plain - first or last")
        between = map(chr, range(ord(ends[1]), ord(ends[2]) + 1))
        return "".join(c for c in between if is_letter(c) and c not in _FINAL)

    check_type("alphabet, such as 'a-zñ',", alphabet, str)
    # Neighbouring jamo must not join into a syllable.
    listed = re.sub("[^\u1100-\u11ff]+", lambda part: _composed(part[0]), alphabet)
    listed = _RANGE.sub(expand, listed)
    if "İ" in listed:
        listed = listed.replace("I", _DOTLESS_I).replace("İ", "i")
    letters = sorted({c.lower() for c in listed if not c.isspace()})
    for letter in letters:
        if not letter.isprintable() or _ACCENT.search(letter) or letter == "\ufffd":
            raise InputError(f"alphabet: {letter!a} cannot be a letter by itself")
    if not 2 <= len(letters) <= MAX_LETTERS:
        raise InputError(f"an alphabet has from 2 to {MAX_LETTERS} letters, not {len(letters):,}")
    return "".join(letters)


def implied_form(words: Iterable[str]) -> tuple[int, str]:
    """The commonest length of some words, and the alphabet that they imply."""
    texts = [word for word in words if isinstance(word, str)]
    text = lower_case(" ".join(texts), turkish=are_turkish(texts))
    lengths = Counter(len(word) for word in text.split() if len(word) in LENGTHS)
    if not lengths:
        raise InputError(f"found no word of {LENGTHS[0]} to {LENGTHS[-1]} letters")
    used = set(filter(is_letter, set(text)))
    if used.issubset(string.digits):
        used.update(sign for sign in SIGNS if sign in text)
    usual = A_TO_Z, string.digits, string.digits + SIGNS[:5]
    whole = next((known for known in usual if used.issubset(known)), used)
    return lengths.most_common(1)[0][0], "".join(sorted(whole))


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


@lru_cache(maxsize=2**14)
def _form_in(alphabet: str, letter: str) -> str:
    """A letter that has a final form, or a Korean syllable, as the alphabet spells it."""
    if letter in alphabet:
        return letter
    for final, usual in zip(_FINAL, _USUAL, strict=True):
        if letter in (final, usual):
            return final if final in alphabet else usual
    jamo = unicodedata.normalize("NFD", letter)
    if not re.search("[ㄱ-ㅣ]", alphabet):
        return jamo
    # Those of a keyboard, which has one form for a consonant at either end of a syllable.
    names = (unicodedata.name(part).split()[-1] for part in jamo)
    return "".join(unicodedata.lookup(f"HANGUL LETTER {name}") for name in names)
