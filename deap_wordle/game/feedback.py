"""The colours that a guess earns, and what hard mode then demands of the next.

A row of colours is stored as one code, the sum of `colour * 3**position`, of up to 20 bits. The
row that solves a board is all green, or 0. Under Fibble or a user's marking, another row can be.

In hard mode, a green stays in its place. Each letter shown green or yellow in a row is played
again, at least as many times as it was shown there. Greys may be played again, and a yellow may
stay where it was. So a board demands some `features` of the next guess.
"""

from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from deap_wordle.errors import InputError
from deap_wordle.game.rules import STANDARD, Luck, OwnMarking, Rules, in_words, mixed
from deap_wordle.game.words import Vocabulary, clean_word, feature_flags, features
from deap_wordle.typing import Flags, Ints

GREEN, YELLOW, GREY = range(3)
SYMBOLS = "GY-"
WIN = 0


def feedback_codes(
    vocabulary: Vocabulary, guesses: Ints, answers: Ints, luck: Luck | None = None
) -> Ints:
    """The code that the rules' marking gives each guess at its answer.

    Both are word numbers, in shapes that broadcast. `luck` decides each row of a random marking.
    Without it, each pair of numbers has a fixed luck.
    """
    marking = vocabulary.rules.marking
    if marking == "wordle":
        return wordle_codes(vocabulary, guesses, answers)
    luck = mixed(guesses, answers) if luck is None else luck
    guesses, answers, luck = np.broadcast_arrays(guesses, answers, luck)
    codes = np.full(guesses.shape, WIN)
    wrong = guesses != answers
    guesses, answers, luck = guesses[wrong], answers[wrong], luck[wrong]
    if not isinstance(marking, OwnMarking):
        shown = _shown_codes(marking, vocabulary.rules.length)
        codes[wrong] = shown[wordle_codes(vocabulary, guesses, answers), luck % shown.shape[1]]
    elif wrong.any():
        letters = vocabulary.letters
        codes[wrong] = _encoded(marking.colours(letters[guesses], letters[answers], luck))
    return codes


def marked_rows(
    vocabulary: Vocabulary, guesses: Ints, answers: Ints, luck: Luck | None, turn: int
) -> Ints:
    """The codes (games, boards) of guesses (games,) at answers (games, boards) in one turn.

    A row's luck comes from its game's `luck` (games,), its turn and its board, and so every player
    meets the same. Without it, the answers decide.
    """
    boards = answers.shape[1]
    rows = None
    if vocabulary.rules.is_random:
        luck = luck_of(vocabulary, answers) if luck is None else luck
        rows = mixed(luck[:, None], turn * boards + np.arange(boards))
    return feedback_codes(vocabulary, guesses[:, None], answers, rows)


def luck_of(vocabulary: Vocabulary, answers: Ints, seed: int = 0) -> Luck:
    """Each game's luck (games,), from a seed and the spelling of its answers (games[, boards])."""
    letters = vocabulary.letters[answers].reshape(
        -1, vocabulary.rules.length * np.prod(answers.shape[1:], dtype=int)
    )
    return mixed(mixed(seed % 2**64, np.arange(letters.shape[1])), letters).sum(1)  # type: ignore[no-any-return]


def possible_codes(vocabulary: Vocabulary, guesses: Ints, answers: Ints) -> Ints:
    """The equally likely codes (..., ways) of each guess at its answer, for solvers and warnings.

    A guess that is its answer gets numbers that are no row's code. They are not known for a user's
    random marking.
    """
    rules = vocabulary.rules
    if rules.marking == "fibble":
        true = wordle_codes(vocabulary, guesses, answers)
        codes = _shown_codes(rules.marking, rules.length).take(true, 0)
    else:
        codes = feedback_codes(vocabulary, guesses, answers)[..., None]
    codes[guesses == answers] = rules.codes + np.arange(codes.shape[-1])
    return codes


@cache
def _shown_codes(marking: str, length: int) -> Ints:
    """What "counts" or "fibble" may show for each of Wordle's codes: shape (codes, ways)."""
    colours = tile_colours(np.arange(3**length), length)
    if marking == "counts":
        return _encoded(np.sort(colours))[:, None]
    lies = [((colours + step) % 3 - colours) * _powers(length) for step in (1, 2)]
    return np.asarray(np.hstack(lies) + np.arange(len(colours))[:, None])


def wordle_codes(vocabulary: Vocabulary, guesses: Ints, answers: Ints) -> Ints:
    """`feedback_codes` under Wordle's marking, whatever the rules say."""
    guesses, answers = np.broadcast_arrays(guesses, answers)
    places = vocabulary.places
    length = vocabulary.rules.length
    # For each tile (length, rows), as bits: its position, and its letter's in each of the words.
    letters = np.ascontiguousarray(vocabulary.letters.take(guesses.ravel(), 0).T)
    own = (1 << np.arange(length)[:, None]).astype(places.dtype)
    in_guess = places.take(guesses.ravel() * places.shape[1] + letters)
    in_answer = places.take(answers.ravel() * places.shape[1] + letters)
    spare = np.bitwise_count(in_answer & ~in_guess)
    taken = np.bitwise_count(in_guess & ~in_answer & (own - 1))
    colours = (np.uint8(GREY) - (taken < spare)) * (in_answer & own == 0)
    return np.einsum("p,pr->r", _powers(length), colours).reshape(guesses.shape)  # type: ignore[no-any-return]


def _powers(length: int) -> Ints:
    return 3 ** np.arange(length)


def _encoded(colours: Any) -> Ints:
    return colours @ _powers(np.shape(colours)[-1])  # type: ignore[no-any-return]


def tile_colours(codes: Ints, length: int) -> Ints:
    """The colours (..., length) that codes (...) stand for."""
    return _colour_table(length).take(codes, 0).astype(np.intp)


@cache
def _colour_table(length: int) -> NDArray[np.int8]:
    return np.indices((3,) * length, np.int8).T.reshape(-1, length)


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
    guessed, hidden = pair.numbers(pair.words)[:, None]
    (code,) = feedback_codes(pair, guessed, hidden, luck_of(pair, hidden, seed))
    return colours_of(code, rules.length)


def colours_of(code: int, length: int = STANDARD.length) -> str:
    """A code as `G`, `Y` and `-`."""
    return "".join(SYMBOLS[colour] for colour in _colour_table(length)[code])


# Letters, digits from 0 for grey to 2 for green, and the game's squares in all its themes.
_SPELLINGS = "g2🟩🟧💚", "y1🟨🟦🟪💛💜", "-bx0._–—⬛⬜🖤🤍"  # noqa: RUF001
_TYPED = {symbol: colour for colour, symbols in enumerate(_SPELLINGS) for symbol in symbols}
_IGNORED = " ,\t\r\n\ufe0f"  # the last follows a square pasted from a phone


def code_of(colours: str, length: int = STANDARD.length, *, unordered: bool = False) -> int:
    """The code of a row of colours as people type them: `gy-`, `GYB`, `210` or pasted squares.

    Colours that are `unordered`, as under "counts", may come in any order.
    """
    symbols = [symbol for symbol in str(colours).lower() if symbol not in _IGNORED]
    if len(symbols) != length or not all(symbol in _TYPED for symbol in symbols):
        raise InputError(
            f"{colours!r} is not {in_words(length)} colours: use g or 2 for green, "
            "y or 1 for yellow, and -, b or 0 for grey"
        )
    row = [_TYPED[symbol] for symbol in symbols]
    return int(_encoded(sorted(row) if unordered else row))


@lru_cache(maxsize=2)
def _holders(vocabulary: Vocabulary) -> NDArray[np.uint8]:
    """The words that have each feature, as bits: shape (features, words / 8)."""
    return np.packbits(feature_flags(vocabulary).T.copy(), 1)


def demands(vocabulary: Vocabulary, played: Ints, codes: Ints) -> Ints:
    """The features (n, rows, 2 * length) that guesses (n, rows) with codes (n, rows) demand."""
    colours = tile_colours(codes, vocabulary.rules.length)
    shown = np.concatenate([colours != GREY, colours == GREEN], -1)
    return np.where(shown, features(vocabulary.letters[played], vocabulary.rules, colours), 0)


def obeys(vocabulary: Vocabulary, words: Ints, demanded: Ints) -> Flags:
    """Whether each of `words` (n,) meets its own board's demands: shape (n,)."""
    return np.asarray(feature_flags(vocabulary)[words[:, None, None], demanded].all((1, 2)))


def legal_words(vocabulary: Vocabulary, demanded: Ints) -> Flags:
    """Which words meet each board's demands: shape (n, words)."""
    legal = np.bitwise_and.reduce(_holders(vocabulary)[demanded], (1, 2))
    return np.unpackbits(legal, 1, len(vocabulary)).view(bool)


def legal_after(vocabulary: Vocabulary, played: Ints, answers: Ints) -> Flags:
    """Which words (n, words) are legal after guesses (n, rows) at answers (n,)."""
    codes = wordle_codes(vocabulary, played, answers[:, None])
    return legal_words(vocabulary, demands(vocabulary, played, codes))
