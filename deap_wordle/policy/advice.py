"""The network's ranking of guesses for one game, and checks of the rows that a user typed.

A row is a pair such as `("crane", "-Y--G")`. The checks serve warnings; play never consults them.
"""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress
from operator import ne
from typing import Any, NamedTuple

import numpy as np

from deap_wordle.errors import InputError, check_number
from deap_wordle.game.feedback import WIN, code_of, colours_of, demands, legal_words, possible_codes
from deap_wordle.game.letters import is_letter
from deap_wordle.game.rules import Rules
from deap_wordle.game.words import Vocabulary, clean_word
from deap_wordle.policy.games import Boards
from deap_wordle.policy.model import Model
from deap_wordle.policy.play import one_thread
from deap_wordle.policy.trees import game_scores
from deap_wordle.typing import Floats, Ints

Board = Sequence[tuple[str, Any]]

_SOLVED = -1  # in place of a code


class Guess(NamedTuple):
    """A word, and the score that the network gives it."""

    word: str
    score: float


def rank_guesses(
    model: Model, grid: Board = (), *, top: int | None = 5, hard: bool = False
) -> list[Guess]:
    """The model's `top` next guesses (None for all), best first, without those played.

    `grid` is the game so far, as pairs such as `("crane", "-Y--G")`. A guess need not be a real
    word, and may hold a letter that no word has. Colours may also be written `gyb`, `210` or as the
    game's squares. With several boards, a row has a tuple of colours, with None for a board solved
    earlier. `hard` also leaves out the words that hard mode forbids.
    """
    if top is not None:
        check_number("top", top, 1)
    model.rules.check_hard(hard)
    typed = read_rows(model.vocabulary, grid, model.rules.boards)
    played = np.isin(range(len(model.words)), typed.played)
    score = partial(model.network.scores, model.read_weights())
    with one_thread():
        (scores,) = game_scores(score, typed_boards(model, typed), model.embeddings(), played[None])
    allowed = ~played
    if hard:
        demanded = demands(typed.words, typed.played[None], typed.codes.T)
        allowed &= legal_words(typed.words, demanded)[0, : len(allowed)]
    order = np.argsort(-scores, kind="stable")
    return [Guess(model.words[i], float(scores[i])) for i in order[allowed[order]][:top]]


def board_latents(model: Model, boards: Iterable[Board]) -> Floats:
    """The network's latent on each board: shape (boards, latent size).

    A board is a list of pairs such as `("crane", "-Y--G")`, as `play_game` gives for one board, and
    may be empty. It must leave a turn to play.
    """
    none = model.vocabulary.first(0)
    read = (typed_boards(model, read_rows(none, board)) for board in boards)
    with one_thread():
        return np.array(list(map(model.latents, read))).reshape(-1, model.network.latent_size)


def clean_guess(model: Model, word: str) -> str:
    """A guess that a user typed, as `rank_guesses` reads it, or an error."""
    rules = _with_letters_of([word], model.rules)
    model.network.check_rules(rules)
    return clean_word(word, rules)


def fitting_words(model: Model, board: Board) -> list[str]:
    """The model's words that fit every row of one board. The rules must be predictable."""
    words, played, shown = read_rows(model.vocabulary, board)
    codes = possible_codes(words, played, np.arange(len(model.words))[:, None])
    return list(compress(model.words, (codes == shown).any(2).all(1)))


def likely_slips(model: Model, board: Board) -> list[tuple[int, str]]:
    """The smallest changes that make some answer fit one board: a row, from 0, and its colours.

    Those that make the most answers fit come first. Swapping two tiles counts as one change.
    """
    words, played, shown = read_rows(model.vocabulary, board)
    codes = possible_codes(words, played, np.setdiff1d(model.answers, played)[:, None])
    wrong = (codes != shown).all(2)
    length = model.rules.length
    slips = defaultdict[int, Counter[Any]](Counter)  # by the number of changes
    for word, row in np.argwhere(wrong & (wrong.sum(1, keepdims=True) == 1)):
        typed = colours_of(shown[row, 0], length)
        for code in codes[word, row]:
            real = colours_of(code, length)
            changes = sum(map(ne, typed, real)) - (sorted(typed) == sorted(real))
            slips[changes][int(row), real] += 1
    return [slip for slip, _ in slips[min(slips, default=0)].most_common()]


class TypedGame(NamedTuple):
    """A game as a user typed it."""

    #: The known words and then any other guesses, in an alphabet that has all their letters.
    words: Vocabulary
    #: The guesses, as places in `words`: shape (rows,).
    played: Ints
    #: Shape (rows, boards), with `_SOLVED` for None.
    codes: Ints


def read_rows(words: Vocabulary, rows: Board, boards: int = 1) -> TypedGame:
    """The rows of a game on so many boards, checked."""
    if any(isinstance(row, str) or len(row) != 2 for row in rows):
        raise InputError("each row of a board must be a pair such as ('crane', '-Y--G')")
    rules = _with_letters_of([guess for guess, _ in rows], words.rules)
    guesses = [clean_word(guess, rules) for guess, _ in rows]
    codes = np.full((len(rows), boards), _SOLVED)
    unordered = rules.marking == "counts"
    for turn, (guess, colours) in enumerate(rows):
        cells = colours if isinstance(colours, tuple | list) else [colours]
        if len(cells) != boards:
            raise InputError(f"{guess!r} needs colours for {boards} board(s), or None if solved")
        for board, cell in enumerate(cells):
            if cell is None and boards > 1:
                continue
            if _SOLVED in codes[:turn, board]:
                raise InputError(f"{guess!r} has colours for board {board + 1}, which is solved")
            codes[turn, board] = code_of(cell, rules.length, unordered=unordered)
    words = words.with_guesses(guesses, rules)
    return TypedGame(words, words.numbers(guesses), codes)


def _with_letters_of(guesses: Sequence[str], rules: Rules) -> Rules:
    """The rules, with the letters that guesses have and a list happened to lack.

    A character of another script is a slip of the keyboard, as is a seventh colour in Mastermind.
    """
    lacking = set(rules.lower("".join(map(str, guesses)))).difference(rules.alphabet)
    if not lacking or "mastermind" in rules.game:
        return rules
    scripts = set(map(_script, rules.alphabet))
    return replace(
        rules, alphabet=" ".join([*rules.alphabet, *(c for c in lacking if _script(c) in scripts)])
    )


def _script(character: str) -> str:
    return unicodedata.name(character, "").partition(" ")[0] if is_letter(character) else ""


def typed_boards(model: Model, typed: TypedGame) -> Boards:
    """The unsolved boards, as the model's network takes them."""
    rules = model.rules
    words, played, codes = typed
    model.network.check_rules(words.rules)
    if len(codes) >= rules.turns:
        raise InputError(f"a game has no guess left after {len(codes)}")
    places = np.array([(rules.alphabet + letter).find(letter) for letter in words.rules.alphabet])
    letters = places[words.letters[None, played]]
    if codes.shape[1] == 1:
        return Boards(letters, codes.T, rules)
    # Where colours can lie, all green is no win if the board went on, or if the game would be over.
    least = (codes[-1:] if rules.can_lie else codes).min(0, initial=1)
    unsolved = np.flatnonzero(least > WIN)
    if rules.can_lie and not len(unsolved):
        unsolved = np.flatnonzero(least == WIN)
    if not len(unsolved):
        raise InputError("every board is solved")
    return Boards(letters.repeat(len(unsolved), 0), codes.T[unsolved], rules, 0 * unsolved)
