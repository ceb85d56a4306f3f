"""The network's ranking of guesses for one game, and checks of the rows that a user typed.

A row is a pair such as `("crane", "-Y--G")`. The checks serve warnings; play never consults them.
"""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from deap_wordle.errors import InputError, check_number
from deap_wordle.game.feedback import WIN, code_of, colours_of, possible_codes
from deap_wordle.game.hard import demands, legal_words
from deap_wordle.game.letters import is_letter
from deap_wordle.game.rules import STANDARD, Rules
from deap_wordle.game.words import Flags, Ints, Vocabulary, clean_word
from deap_wordle.policy.games import Boards
from deap_wordle.policy.model import Model
from deap_wordle.policy.network import Floats
from deap_wordle.policy.play import one_thread
from deap_wordle.policy.trees import game_scores

Board = Sequence[tuple[str, Any]]

_SOLVED = -1  # in place of a code


class Guess(NamedTuple):
    """A word, and the score that the network gives it."""

    word: str
    score: float


class Slip(NamedTuple):
    """A row of a board, from 0, and the colours that it may really have had."""

    row: int
    colours: str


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
        check_number("top", top, 1, whole=True)
    model.rules.check_hard(hard)
    typed = read_rows(model.vocabulary, grid, model.rules.boards)
    played = np.isin(model.words, typed.guesses)
    weights: Any = model.read_weights()
    score = partial(model.network.scores, weights)
    with one_thread():
        (scores,) = game_scores(score, typed_boards(model, typed), model.embeddings(), played[None])
    allowed = ~played & _legal(typed) if hard else ~played
    order = np.argsort(-scores, kind="stable")
    return [Guess(model.words[i], float(scores[i])) for i in order[allowed[order]][:top]]


def board_latents(model: Model, boards: Iterable[Board]) -> Floats:
    """The network's latent on each board: shape (boards, latent size).

    A board is a list of pairs such as `("crane", "-Y--G")`, as `play_game` gives for one board, and
    may be empty. It must leave a turn to play.
    """
    none = model.vocabulary.first(0)
    read = [typed_boards(model, read_rows(none, board)) for board in boards]
    turns = np.array([one.codes.size for one in read])
    latents = np.empty((len(read), model.network.latent_size), np.float32)
    for count in np.unique(turns):
        alike = [one for one in read if one.codes.size == count]
        letters, codes = np.vstack([b.letters for b in alike]), np.vstack([b.codes for b in alike])
        with one_thread():
            latents[turns == count] = model.latents(Boards(letters, codes, model.rules))
    return latents


def clean_guess(model: Model, word: str) -> str:
    """A guess that a user typed, as `rank_guesses` reads it, or an error."""
    rules = _with_letters_of([word], model.rules)
    model.network.check_rules(rules)
    return clean_word(word, rules)


def is_legal(word: str, board: Board, rules: Rules = STANDARD) -> bool:
    """Whether hard mode allows a word after a board."""
    return bool(
        _legal(read_rows(Vocabulary.of([word], rules=_with_letters_of([word], rules)), board))
    )


def fitting_words(model: Model, board: Board) -> list[str]:
    """The model's words that fit every row of one board. The rules must be predictable."""
    _, fits = _colourings(read_rows(model.vocabulary, board))
    return list(compress(model.words, fits.all(1)))


def likely_slips(model: Model, board: Board) -> list[Slip]:
    """The smallest changes to one row's colours that make some answer fit one board.

    Those that make the most answers fit come first. Swapping two neighbours counts as one change.
    """
    typed, length = read_rows(model.vocabulary, board), model.rules.length
    codes, fits = _colourings(typed)
    near = model.vocabulary.is_answer & ((~fits).sum(1) == 1) & ~np.isin(model.words, typed.guesses)
    slips = Counter(
        Slip(int(row), colours_of(code, length))
        for word, row in np.argwhere(~fits & near[:, None])
        for code in codes[word, row]
    )
    changes = {
        slip: _changes(colours_of(typed.codes[slip.row, 0], length), slip.colours) for slip in slips
    }
    fewest = min(changes.values(), default=0)
    return [slip for slip, _ in slips.most_common() if changes[slip] == fewest]


def _changes(typed: str, real: str) -> int:
    wrong = [place for place, colour in enumerate(typed) if colour != real[place]]
    swapped = len(wrong) == 2 and wrong[0] + 1 == wrong[1] and sorted(typed) == sorted(real)
    return len(wrong) - swapped


class TypedGame(NamedTuple):
    """A game as a user typed it."""

    guesses: list[str]
    #: Shape (rows, boards), with `_SOLVED` for None.
    codes: Ints
    #: The `known` words and then the guesses, in an alphabet that has all their letters.
    words: Vocabulary
    known: int


def read_rows(words: Vocabulary, rows: Board, boards: int = 1) -> TypedGame:
    """The rows of a game on so many boards, checked."""
    if any(isinstance(row, str) or len(row) != 2 for row in rows):
        raise InputError("each row of a board must be a pair such as ('crane', '-Y--G')")
    rules = _with_letters_of([guess for guess, _ in rows], words.rules)
    guesses, codes = [], np.full((len(rows), boards), _SOLVED)
    for turn, (guess, colours) in enumerate(rows):
        guesses.append(clean_word(guess, rules))
        cells = colours if isinstance(colours, tuple | list) else [colours]
        if len(cells) != boards:
            raise InputError(f"{guess!r} needs colours for {boards} board(s), or None if solved")
        for board, cell in enumerate(cells):
            if cell is not None or boards == 1:
                if _SOLVED in codes[:turn, board]:
                    raise InputError(
                        f"{guess!r} has colours for board {board + 1}, which is solved"
                    )
                codes[turn, board] = code_of(
                    cell, rules.length, unordered=rules.marking == "counts"
                )
    return TypedGame(guesses, codes, Vocabulary(words.text + "".join(guesses), rules), len(words))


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
    rules, codes = model.rules, typed.codes
    model.network.check_rules(typed.words.rules)
    if len(codes) >= rules.turns:
        raise InputError(f"a game has no guess left after {len(codes)}")
    places = np.array([rules.alphabet.find(c) for c in "".join(typed.guesses)], np.intp)
    letters = places.reshape(1, -1, rules.length) % (len(rules.alphabet) + 1)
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


def _colourings(typed: TypedGame) -> tuple[Ints, Flags]:
    """The codes (words, rows, ways) that a board could get, and whether each word fits each row."""
    words = typed.words
    known = words.numbers(words.words[: typed.known])  # a word that was guessed has that number
    codes = possible_codes(words, words.numbers(typed.guesses), known[:, None])
    return codes, (codes == typed.codes).any(2)


def _legal(typed: TypedGame) -> Flags:
    words = typed.words
    demanded = demands(words.letters[None, typed.known :], typed.codes.T, words.rules)
    return legal_words(words, demanded)[0, : typed.known]
