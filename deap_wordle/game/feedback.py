"""The colours that a guess earns.

A row of colours is stored as one code, the sum of `colour * 3**position`, which needs up to 20 bits.
The row that solves a board is all green, or 0. Fibble or a user's marking can give another row that.
"""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from deap_wordle.errors import InputError
from deap_wordle.game.markings import Luck, OwnMarking, mixed
from deap_wordle.game.rules import STANDARD, Rules, in_words
from deap_wordle.game.words import Ints, Vocabulary, clean_word

GREEN, YELLOW, GREY = range(3)
SYMBOLS = "GY-"
WIN = 0

Places = NDArray[np.integer]

_TABLED = 7  # letters; the tables for longer words would not stay in cache


def feedback_codes(
    vocabulary: Vocabulary, guesses: Ints, answers: Ints, luck: Luck | None = None
) -> Ints:
    """The code that the rules' marking gives each guess at its answer.

    Both are word numbers, in shapes that broadcast. `luck` decides each row of a random marking.
    Without it, each pair of numbers has a fixed luck.
    """
    marking, length = vocabulary.rules.marking, vocabulary.rules.length
    if marking == "wordle":
        return wordle_codes(vocabulary, guesses, answers)
    if marking == "counts":
        colours = tile_colours(wordle_codes(vocabulary, guesses, answers), length)
        return _encoded(np.sort(colours))
    luck = mixed(guesses, answers) if luck is None else luck
    if isinstance(marking, OwnMarking):
        return _own_codes(marking, vocabulary, *np.broadcast_arrays(guesses, answers, luck))
    codes = wordle_codes(vocabulary, guesses, answers)
    return np.where(codes == WIN, WIN, _lied(codes, (luck % (2 * length)).astype(np.intp)))


def marked_rows(
    vocabulary: Vocabulary, guesses: Ints, answers: Ints, luck: Luck | None, turn: int
) -> Ints:
    """The codes (games, boards) of guesses (games,) at answers (games, boards) in one turn.

    A row's luck comes from its game's `luck` (games,), its turn and its board, and so every player
    meets the same. Without it, the answers decide.
    """
    boards = answers.shape[1]
    if vocabulary.rules.is_random:
        luck = luck_of(vocabulary, answers) if luck is None else luck
        luck = mixed(luck[:, None], turn * boards + np.arange(boards))
    return feedback_codes(vocabulary, guesses[:, None], answers, luck)


def luck_of(vocabulary: Vocabulary, answers: Ints, seed: int = 0) -> Luck:
    """Each game's luck (games,), from a seed and the spelling of its answers (games[, boards])."""
    letters = vocabulary.letters[answers].reshape(len(answers), -1)
    luck: Luck = mixed(mixed(seed % 2**64, np.arange(letters.shape[1])), letters).sum(1)
    return luck


def possible_codes(vocabulary: Vocabulary, guesses: Ints, answers: Ints) -> Ints:
    """The equally likely codes (..., ways) of each guess at its answer, for solvers and warnings.

    A guess that is its answer gets numbers that are no row's code. They are not known for a user's
    random marking.
    """
    rules = vocabulary.rules
    if rules.marking == "fibble":
        ways = np.arange(2 * rules.length)
        true = wordle_codes(vocabulary, guesses, answers)[..., None]
        codes = _lied(true, ways)
    else:
        ways, codes = np.arange(1), feedback_codes(vocabulary, guesses, answers)[..., None]
    return np.where(np.equal(guesses, answers)[..., None], rules.codes + ways, codes)


def _lied(codes: Ints, lies: Ints) -> Ints:
    """Codes with one wrong tile. A lie is twice the tile's position, plus 0 or 1 for its colour."""
    power = 3 ** (lies // 2)
    colour = codes // power % 3
    lied: Ints = codes + ((colour + 1 + lies % 2) % 3 - colour) * power
    return lied


def _own_codes(
    marking: OwnMarking, vocabulary: Vocabulary, guesses: Ints, answers: Ints, luck: Any
) -> Ints:
    guessed, hidden = vocabulary.letters[guesses.ravel()], vocabulary.letters[answers.ravel()]
    codes, wrong = np.full(guesses.size, WIN), (guessed != hidden).any(1)
    if wrong.any():
        codes[wrong] = _encoded(marking.colours(guessed[wrong], hidden[wrong], luck.ravel()[wrong]))
    return codes.reshape(guesses.shape)


def wordle_codes(vocabulary: Vocabulary, guesses: Ints, answers: Ints) -> Ints:
    """The same under Wordle's marking, whatever the rules say."""
    length, places = vocabulary.rules.length, vocabulary.places
    in_answer = places.take(
        answers[..., None] * places.shape[1] + vocabulary.letters.take(guesses, 0)
    )
    in_guess = vocabulary.own_places.take(guesses, 0)
    if length > _TABLED:
        own = (1 << np.arange(length)).astype(places.dtype)
        return _encoded(colours_by_places(own, in_guess.astype(places.dtype), in_answer))
    table, positions = _tile_table(length)
    return _encoded(table.take((in_guess << length) + positions + in_answer))


def colours_by_places(own: Places, in_guess: Places, in_answer: Places) -> NDArray[np.uint8]:
    """Tiles' colours, from the bit of their position and the bits of their letter in both words."""
    spare = np.bitwise_count(in_answer & ~in_guess)
    taken = np.bitwise_count(in_guess & ~in_answer & (own - 1))
    colours: NDArray[np.uint8] = (np.uint8(GREY) - (taken < spare)) * (in_answer & own == 0)
    return colours


@cache
def _tile_table(length: int) -> tuple[Ints, Ints]:
    """`colours_by_places` by position and both words' bits, flat, and each position's start."""
    masks = np.arange(2**length)
    colours = colours_by_places(1 << np.arange(length)[:, None, None], masks[:, None], masks)
    return colours.astype(np.intp).ravel(), np.arange(length) * 4**length


@cache
def _powers(length: int) -> Ints:
    return 3 ** np.arange(length)


def _encoded(colours: Places) -> Ints:
    return np.asarray(colours @ _powers(colours.shape[-1]))


def tile_colours(codes: Ints, length: int) -> Ints:
    """The colours (..., length) that codes (...) stand for."""
    if length > _TABLED:
        return np.asarray(codes)[..., None] // _powers(length) % 3
    return _colour_table(length).take(codes, 0)


@cache
def _colour_table(length: int) -> Ints:
    return np.arange(3**length)[:, None] // _powers(length) % 3


def feedback(guess: str, answer: str, rules: Rules | None = None, *, seed: int = 0) -> str:
    """The colours of `guess`: for each letter, `G` (green), `Y` (yellow) or `-` (grey).

    Wordle marks greens first, then yellows from the left while the answer has spare copies. Other
    `rules` may have another marking, whose luck comes from `seed`. Without them, the words may be
    any two of one length.

    >>> feedback("added", "dread")
    'YY-YG'
    """
    rules = rules or Rules.of([answer, guess])
    pair = Vocabulary(clean_word(guess, rules) + clean_word(answer, rules), rules)
    code = feedback_codes(pair, np.array([0]), np.array([1]), mixed(seed, [0]))
    return colours_of(code[0], rules.length)


def colours_of(code: int, length: int = STANDARD.length) -> str:
    """A code as `G`, `Y` and `-`."""
    return "".join(SYMBOLS[int(code) // 3**position % 3] for position in range(length))


# Letters, digits from 0 for grey to 2 for green, and the game's squares in all its themes.
_TYPED = {
    symbol: colour
    for colour, symbols in {
        GREEN: "g2🟩🟧💚",
        YELLOW: "y1🟨🟦🟪💛💜",
        GREY: "-bx0._–—⬛⬜🖤🤍",
    }.items()  # noqa: RUF001
    for symbol in symbols
}
_IGNORED = " ,\t\r\n\ufe0f"  # the last follows a square pasted from a phone


def code_of(colours: str, length: int = STANDARD.length) -> int:
    """The code of a row of colours as people type them: `gy-`, `GYB`, `210` or pasted squares."""
    symbols = [symbol for symbol in colours.lower() if symbol not in _IGNORED]
    if len(symbols) != length or not all(symbol in _TYPED for symbol in symbols):
        raise InputError(
            f"{colours!r} is not {in_words(length)} colours: use g or 2 for green, "
            "y or 1 for yellow, and -, b or 0 for grey"
        )
    return int(_powers(length) @ [_TYPED[symbol] for symbol in symbols])
