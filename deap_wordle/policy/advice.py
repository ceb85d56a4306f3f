"""The network's ranking of guesses for one game, and checks of the rows that a user typed.

A row is a pair such as `("crane", "-Y--G")`. The checks serve warnings; play never consults them.
"""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from deap_wordle.errors import InputError, check_number
from deap_wordle.game.feedback import WIN, code_of, colours_of, possible_codes, tile_colours
from deap_wordle.game.hard import demands, legal_words
from deap_wordle.game.letters import is_letter
from deap_wordle.game.rules import STANDARD, Rules
from deap_wordle.game.words import Flags, Ints, Vocabulary, clean_word
from deap_wordle.policy.games import Boards
from deap_wordle.policy.model import Model
from deap_wordle.policy.network import Floats
from deap_wordle.policy.play import one_thread
from deap_wordle.policy.trees import game_scores, unsolved_boards

Board = Sequence[tuple[str, Any]]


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
    guesses, letters, codes = _open_game(model, grid, model.rules.boards)
    unsolved = (codes[-1:] != WIN).all(0)
    if not unsolved.any():  # where colours can lie, all green need not be a win
        unsolved = np.array([colours is not None for colours in _cells(grid[-1][1])])
    if not unsolved.any():
        raise InputError("every board is solved")
    played = np.isin(model.words, guesses)
    codes = codes if len(unsolved) > 1 else codes[:, 0]
    boards = unsolved_boards(letters[None], codes[None], unsolved[None], model.rules)
    score = partial(model.network.scores, model.read_weights())
    with one_thread():
        (scores,) = game_scores(score, boards, model.embeddings(), played[None])
    allowed = ~played & _legal(model.vocabulary, grid) if hard else ~played
    order = np.argsort(-scores, kind="stable")
    return [Guess(model.words[i], float(scores[i])) for i in order[allowed[order]][:top]]


def board_latents(model: Model, boards: Iterable[Board]) -> Floats:
    """The network's latent on each board: shape (boards, latent size).

    A board is a list of pairs such as `("crane", "-Y--G")`, as `play_game` gives for one board, and
    may be empty. It must leave a turn to play.
    """
    read = [_open_game(model, board, 1) for board in boards]
    turns = np.array([len(guesses) for guesses, _, _ in read])
    latents = np.empty((len(read), model.network.latent_size), np.float32)
    for count in np.unique(turns):
        alike = np.flatnonzero(turns == count)
        _, letters, codes = map(np.array, zip(*(read[i] for i in alike), strict=True))
        with one_thread():
            latents[alike] = model.latents(Boards(letters, codes[..., 0], model.rules))
    return latents


def clean_guess(model: Model, word: str) -> str:
    """A guess that a user typed, as `rank_guesses` reads it, or an error."""
    rules = _with_letters_of([word], model.rules)
    try:
        model.network.check_rules(rules)
    except InputError:
        rules = model.rules
    return clean_word(word, rules)


def is_legal(word: str, board: Board, rules: Rules = STANDARD) -> bool:
    """Whether hard mode allows a word after a board."""
    rules = _with_letters_of([word], rules)
    return bool(_legal(Vocabulary(clean_word(word, rules), rules), board)[0])


def fitting_words(model: Model, board: Board) -> list[str]:
    """The model's words that fit every row of one board: all, under a user's random marking."""
    if not model.rules.is_predictable:
        return list(model.words)
    found, typed = _colourings(model, board)
    return [model.words[i] for i in np.flatnonzero((found == typed).any(2).all(1))]


def likely_slips(model: Model, board: Board) -> list[Slip]:
    """The smallest changes to one row's colours that make some answer fit one board.

    Those that make the most answers fit come first. Swapping two neighbours counts as one change.
    """
    found, typed = _colourings(model, board)
    found, length = found[model.answers], model.rules.length
    misfits = (found != typed).all(2)
    near = (misfits.sum(1) == 1) & (found < model.rules.codes).all((1, 2))
    words, rows = np.nonzero(misfits & near[:, None])
    slips = Counter(
        (row, code)
        for row, codes in zip(rows.tolist(), found[words, rows], strict=True)
        for code in codes
    )
    changes = {
        (row, code): _changes(tile_colours(typed[row, 0], length), tile_colours(code, length))
        for row, code in slips
    }
    fewest = min(changes.values(), default=0)
    return [
        Slip(row, colours_of(code, length))
        for (row, code), _ in slips.most_common()
        if changes[row, code] == fewest
    ]


def _changes(typed: Ints, real: Ints) -> int:
    wrong = np.flatnonzero(typed != real)
    swapped = len(wrong) == 2 and np.ptp(wrong) == 1 and (typed[wrong] == real[wrong[::-1]]).all()
    return 1 if swapped else len(wrong)


def _colourings(model: Model, board: Board) -> tuple[Ints, Ints]:
    """The codes (words, rows, ways) that a board could get at each word, and its own (rows, 1)."""
    typed = _codes(board, model.rules, 1)
    every, guesses = _with_guesses(model.vocabulary, board)
    words = every.numbers(model.words)[:, None]
    return possible_codes(every, guesses, words), typed


def _legal(words: Vocabulary, board: Board) -> Flags:
    codes = _codes(board, words.rules, 1)
    every, guesses = _with_guesses(words, board)
    demanded = demands(every.letters[guesses[None]], codes.T, every.rules)
    return legal_words(every, demanded)[0, : len(words)]


def _with_guesses(words: Vocabulary, board: Board) -> tuple[Vocabulary, Ints]:
    """The words and then a board's guesses, and where those stand: shape (rows,)."""
    rules = _with_letters_of([guess for guess, _ in board], words.rules)
    guesses = [clean_word(guess, rules) for guess, _ in board]
    every = Vocabulary(words.text + "".join(guesses), rules)
    return every, every.numbers(guesses)


def _with_letters_of(guesses: Sequence[str], rules: Rules) -> Rules:
    """The rules, with the letters that guesses have and a list happened to lack.

    A character of another script is a slip of the keyboard, as is a seventh colour in Mastermind.
    """

    def script(character: str) -> str:
        return unicodedata.name(character, "").partition(" ")[0] if is_letter(character) else ""

    scripts = set(map(script, rules.alphabet))
    typed = set(rules.lower("".join(map(str, guesses)))).difference(rules.alphabet)
    lacking = "".join(c for c in typed if script(c) in scripts)
    return (
        rules if "mastermind" in rules.game else replace(rules, alphabet=rules.alphabet + lacking)
    )


def _open_game(model: Model, rows: Board, boards: int) -> tuple[list[str], Ints, Ints]:
    """A game's guesses, letters (rows, length) and codes (rows, boards). A turn must be left."""
    rules = model.rules
    codes = _codes(rows, rules, boards)
    if len(rows) >= rules.turns:
        raise InputError(f"a game has no guess left after {len(rows)}")
    guesses = [clean_guess(model, guess) for guess, _ in rows]
    places = np.array([rules.alphabet.find(letter) for letter in "".join(guesses)], np.intp)
    return guesses, places.reshape(-1, rules.length) % (len(rules.alphabet) + 1), codes


def _codes(rows: Board, rules: Rules, boards: int) -> Ints:
    """The codes (rows, boards) of typed colours, all green for None."""
    if any(isinstance(row, str) or len(row) != 2 for row in rows):
        raise InputError("each row of a board must be a pair such as ('crane', '-Y--G')")
    codes = np.full((len(rows), boards), WIN)
    for turn, (guess, colours) in enumerate(rows):
        if len(_cells(colours)) != boards:
            raise InputError(f"{guess!r} needs colours for {boards} board(s), or None if solved")
        for board, cell in enumerate(_cells(colours)):
            if cell is None:
                continue
            if turn and _cells(rows[turn - 1][1])[board] is None:
                raise InputError(f"{guess!r} has colours for board {board + 1}, which was solved")
            codes[turn, board] = code_of(cell, rules.length, unordered=rules.marking == "counts")
    return codes


def _cells(colours: Any) -> Sequence[str | None]:
    return colours if isinstance(colours, tuple | list) else [colours]
