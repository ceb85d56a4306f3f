"""The network's ranking of guesses for one grid, and checks of a grid that a user typed."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from deap_wordle.errors import InputError, check_number
from deap_wordle.game.feedback import COLOURS, WIN, code_of, colours_of, feedback_codes
from deap_wordle.game.hard import Flags, demands, legal_words
from deap_wordle.game.words import Ints, Vocabulary, clean_word, clean_words, spell
from deap_wordle.policy.blas import one_thread
from deap_wordle.policy.forward import Network
from deap_wordle.policy.model import Model
from deap_wordle.policy.network import TURNS_SEEN

Grid = Sequence[tuple[str, str]]


class Guess(NamedTuple):
    """A word, and the dot product of its embedding with the latent."""

    word: str
    score: float


class Slip(NamedTuple):
    """A row of a grid, from 0, and the colours that it may really have had."""

    row: int
    colours: str


def rank_guesses(
    model: Model, grid: Grid = (), *, top: int | None = 5, hard: bool = False
) -> list[Guess]:
    """The model's `top` next guesses (None for all), best first, without those played.

    `grid` holds up to five pairs such as `("crane", "-Y--G")`. A guess may be any five letters,
    and colours may also be written `gyb`, `210` or as the game's squares. `hard` also leaves out
    the words that hard mode forbids.
    """
    if top is not None:
        check_number("top", top, 1, whole=True)
    if len(grid) > TURNS_SEEN:
        raise InputError(f"a game has no guess left after {len(grid)}")
    guesses, codes = _read(grid)
    with one_thread():
        latent = Network(model.read_weights()).grid_latents(spell(guesses)[None], codes[None])
        (scores,) = latent @ model.embeddings()
    order = np.argsort(-scores, kind="stable")
    if hard:
        order = order[_legal(model.vocabulary, grid)[order]]
    left = [i for i in order if model.words[i] not in guesses]
    return [Guess(model.words[i], float(scores[i])) for i in left[:top]]


def is_legal(word: str, grid: Grid) -> bool:
    """Whether hard mode allows a word after a grid."""
    return bool(_legal(Vocabulary(clean_word(word)), grid)[0])


def fitting_words(model: Model, grid: Grid) -> list[str]:
    """The model's words that fit every row. It serves warnings; play never consults it."""
    found, typed = _colourings(model, grid)
    return [model.words[i] for i in np.flatnonzero((found == typed).all(1))]


def likely_slips(model: Model, grid: Grid) -> list[Slip]:
    """The smallest changes to one row's colours that make some answer fit the grid.

    Those that make the most answers fit come first. Swapping two neighbours counts as one change.
    """
    found, typed = _colourings(model, grid)
    found = found[model.answers]
    found = found[((found != typed).sum(1) == 1) & (found != WIN).all(1)]
    words, rows = np.nonzero(found != typed)
    slips = Counter(zip(rows.tolist(), found[words, rows].tolist(), strict=True))
    changes = {(row, code): _changes(COLOURS[typed[row]], COLOURS[code]) for row, code in slips}
    fewest = min(changes.values(), default=0)
    return [
        Slip(row, colours_of(code))
        for (row, code), _ in slips.most_common()
        if changes[row, code] == fewest
    ]


def _changes(typed: Ints, real: Ints) -> int:
    wrong = np.flatnonzero(typed != real)
    swapped = len(wrong) == 2 and np.ptp(wrong) == 1 and (typed[wrong] == real[wrong[::-1]]).all()
    return 1 if swapped else len(wrong)


def _colourings(model: Model, grid: Grid) -> tuple[Ints, Ints]:
    """The codes (words, rows) that the grid's guesses get at each word, and its own (rows,)."""
    guesses, codes = _read(grid)
    every, known = Vocabulary("".join([*model.words, *guesses])), len(model.words)
    return feedback_codes(every, np.arange(known, len(every)), np.arange(known)[:, None]), codes


def _legal(vocabulary: Vocabulary, grid: Grid) -> Flags:
    guesses, codes = _read(grid)
    legal: Flags = legal_words(vocabulary, demands(spell(guesses)[None], codes[None]))[0]
    return legal


def _read(grid: Grid) -> tuple[list[str], Ints]:
    if any(len(row) != 2 for row in grid):
        raise InputError("each row of a grid must be a pair such as ('crane', '-Y--G')")
    codes = np.array([code_of(colours) for _, colours in grid], np.intp)
    return clean_words(guess for guess, _ in grid), codes
