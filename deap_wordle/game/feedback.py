"""The colours that a guess earns.

A row of colours is stored as one code, the sum of `colour * 3**position`, so a win is 0.
"""

import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.game.words import ALPHABET, WORD_LENGTH, Ints, Vocabulary, clean_word

GREEN, YELLOW, GREY = range(3)
SYMBOLS = "GY-"
WIN = 0
CODES = 3**WORD_LENGTH
MAX_GUESSES = 6
LOSS = MAX_GUESSES + 1

_POSITIONS = np.arange(WORD_LENGTH)
_POWERS = 3**_POSITIONS
_MASKS = 2**WORD_LENGTH

#: The five colours of each code: shape (243, 5).
COLOURS = np.arange(CODES)[:, None] // _POWERS % 3


def _tile_table() -> Ints:
    """A tile's part of the code, by its position and where guess and answer hold its letter."""
    table = np.empty((WORD_LENGTH, _MASKS, _MASKS), np.intp)
    for position, guess, answer in np.ndindex(table.shape):
        spare = (answer & ~guess).bit_count()
        taken = (guess & ~answer & ((1 << position) - 1)).bit_count()
        colour = GREEN if answer >> position & 1 else YELLOW if taken < spare else GREY
        table[position, guess, answer] = colour * 3**position
    return table.ravel()


_TILES = _tile_table()
_TILE_STARTS = _POSITIONS * _MASKS**2
_ONES = np.ones(WORD_LENGTH, np.intp)


def feedback_codes(vocabulary: Vocabulary, guesses: Ints, answers: Ints) -> Ints:
    """The code of each guess at its answer. Both are word numbers, in shapes that broadcast."""
    letters = vocabulary.letters.take(guesses, 0)
    in_answer = vocabulary.places.take(answers[..., None] * ALPHABET + letters)
    in_guess = vocabulary.own_places.take(guesses, 0) * _MASKS + _TILE_STARTS
    codes: Ints = _TILES.take(in_guess + in_answer) @ _ONES
    return codes


def feedback(guess: str, answer: str) -> str:
    """The colours of `guess`: five of `G` (green), `Y` (yellow) and `-` (grey).

    Greens are marked first, then yellows from the left while the answer has spare copies.

    >>> feedback("added", "dread")
    'YY-YG'
    """
    pair = Vocabulary(clean_word(guess) + clean_word(answer))
    return colours_of(int(feedback_codes(pair, np.array(0), np.array(1))))


def colours_of(code: int) -> str:
    """A code as five of `G`, `Y` and `-`."""
    return "".join(SYMBOLS[colour] for colour in COLOURS[code])


# Letters, digits from 0 for grey to 2 for green, and the game's squares in all its themes.
_TYPED = {
    symbol: colour
    for colour, symbols in {GREEN: "g2🟩🟧💚", YELLOW: "y1🟨🟦💛", GREY: "-bx0._–—⬛⬜🖤🤍"}.items()  # noqa: RUF001
    for symbol in symbols
}
_IGNORED = " ,\t\r\n\ufe0f"  # the last follows a square pasted from a phone


def code_of(colours: str) -> int:
    """The code of five colours as people type them: `gy-`, `GYB`, `210` or pasted squares."""
    symbols = [symbol for symbol in colours.lower() if symbol not in _IGNORED]
    if len(symbols) != WORD_LENGTH or not all(symbol in _TYPED for symbol in symbols):
        raise InputError(
            f"{colours!r} is not five colours: use g or 2 for green, y or 1 for yellow, "
            "and -, b or 0 for grey"
        )
    return int(_POWERS @ [_TYPED[symbol] for symbol in symbols])
