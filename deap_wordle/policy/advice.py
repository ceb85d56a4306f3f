"""The network's ranking of guesses for one board, and checks of a board that a user typed."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from deap_wordle.errors import InputError, check_number
from deap_wordle.game.feedback import WIN, code_of, colours_of, feedback_codes, tile_colours
from deap_wordle.game.hard import Flags, demands, legal_words
from deap_wordle.game.rules import STANDARD, Rules
from deap_wordle.game.words import Ints, Vocabulary, clean_word, clean_words, spell
from deap_wordle.policy.blas import one_thread
from deap_wordle.policy.boards import Boards
from deap_wordle.policy.model import Model
from deap_wordle.policy.network import Floats

Board = Sequence[tuple[str, str]]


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

    `grid` is the board so far, as pairs such as `("crane", "-Y--G")`. A guess need not be a real
    word, and colours may also be written `gyb`, `210` or as the game's squares. `hard` also leaves
    out the words that hard mode forbids.
    """
    if top is not None:
        check_number("top", top, 1, whole=True)
    guesses, boards = _open_board(grid, model.rules)
    played = np.isin(
        np.arange(len(model.words)), [model.vocabulary.index.get(w, -1) for w in guesses]
    )
    weights: Any = model.read_weights()
    with one_thread():
        (scores,) = model.network.scores(weights, boards, model.embeddings(), played[None].copy())
    allowed = ~played & _legal(model.vocabulary, grid) if hard else ~played
    order = np.argsort(-scores, kind="stable")
    return [Guess(model.words[i], float(scores[i])) for i in order[allowed[order]][:top]]


def board_latents(model: Model, boards: Iterable[Board]) -> Floats:
    """The network's latent on each board: shape (boards, latent size).

    A board is a list of pairs such as `("crane", "-Y--G")`, as `play_game` gives, and may be empty.
    It must leave a turn to play.
    """
    read = [_open_board(board, model.rules)[1] for board in boards]
    turns = np.array([one.codes.size for one in read], np.intp)
    latents = np.empty((len(read), model.network.latent_size), np.float32)
    for count in np.unique(turns):
        alike = np.flatnonzero(turns == count)
        letters = np.concatenate([read[i].letters for i in alike])
        codes = np.concatenate([read[i].codes for i in alike])
        with one_thread():
            latents[alike] = model.latents(Boards(letters, codes, model.rules))
    return latents


def is_legal(word: str, board: Board, rules: Rules = STANDARD) -> bool:
    """Whether hard mode allows a word after a board."""
    return bool(_legal(Vocabulary(clean_word(word, rules), rules), board)[0])


def fitting_words(model: Model, board: Board) -> list[str]:
    """The model's words that fit every row. It serves warnings; play never consults it."""
    found, typed = _colourings(model, board)
    return [model.words[i] for i in np.flatnonzero((found == typed).all(1))]


def likely_slips(model: Model, board: Board) -> list[Slip]:
    """The smallest changes to one row's colours that make some answer fit the board.

    Those that make the most answers fit come first. Swapping two neighbours counts as one change.
    """
    found, typed = _colourings(model, board)
    found = found[model.answers]
    found = found[((found != typed).sum(1) == 1) & (found != WIN).all(1)]
    words, rows = np.nonzero(found != typed)
    slips = Counter(zip(rows.tolist(), found[words, rows].tolist(), strict=True))
    length = model.rules.length
    changes = {
        (row, code): _changes(*tile_colours(np.array([typed[row], code]), length))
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
    """The codes (words, rows) that the board's guesses get at each word, and its own (rows,)."""
    guesses, codes = _read(board, model.rules)
    every, known = Vocabulary("".join([*model.words, *guesses]), model.rules), len(model.words)
    return feedback_codes(every, np.arange(known, len(every)), np.arange(known)[:, None]), codes


def _legal(vocabulary: Vocabulary, board: Board) -> Flags:
    guesses, codes = _read(board, rules := vocabulary.rules)
    legal: Flags = legal_words(
        vocabulary, demands(spell(guesses, rules)[None], codes[None], rules)
    )[0]
    return legal


def _open_board(board: Board, rules: Rules) -> tuple[list[str], Boards]:
    """A board's guesses, and the board as a network takes it. It must leave a turn to play."""
    guesses, codes = _read(board, rules)
    if len(guesses) >= rules.turns:
        raise InputError(f"a game has no guess left after {len(guesses)}")
    return guesses, Boards(spell(guesses, rules)[None], codes[None], rules)


def _read(board: Board, rules: Rules) -> tuple[list[str], Ints]:
    if any(isinstance(row, str) or len(row) != 2 for row in board):
        raise InputError("each row of a board must be a pair such as ('crane', '-Y--G')")
    codes = np.array([code_of(colours, rules.length) for _, colours in board], np.intp)
    return clean_words((guess for guess, _ in board), rules), codes
