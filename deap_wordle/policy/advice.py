"""The network's ranking of guesses for one grid."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from deap_wordle.errors import InputError, check_number
from deap_wordle.game.feedback import code_of, feedback_codes
from deap_wordle.game.words import Ints, Vocabulary, clean_words, spell
from deap_wordle.policy.blas import one_thread
from deap_wordle.policy.model import Model
from deap_wordle.policy.network import TURNS_SEEN, Network

Grid = Sequence[tuple[str, str]]


class Guess(NamedTuple):
    """A word, and the dot product of its embedding with the latent."""

    word: str
    score: float


def rank_guesses(model: Model, grid: Grid = (), *, top: int | None = 5) -> list[Guess]:
    """The model's `top` next guesses (None for all), best first, without those played.

    `grid` holds up to five pairs such as `("crane", "-Y--G")`. A guess may be any five letters,
    and colours may also be written `gyb`, `210` or as the game's squares.
    """
    if top is not None:
        check_number("top", top, 1, whole=True)
    if len(grid) > TURNS_SEEN:
        raise InputError(f"a game has no guess left after {len(grid)}")
    guesses, codes = _read(grid)
    with one_thread():
        latent = Network(model.weights).grid_latents(spell(guesses)[None], codes[None])
        (scores,) = latent @ model.embeddings()
    order = [i for i in np.argsort(-scores, kind="stable") if model.words[i] not in guesses]
    return [Guess(model.words[i], float(scores[i])) for i in order[:top]]


def fitting_words(model: Model, grid: Grid) -> list[str]:
    """The model's words that could be the answer. It serves warnings; play never consults it."""
    guesses, codes = _read(grid)
    spelling, known = Vocabulary("".join([*model.words, *guesses])), len(model.words)
    found = feedback_codes(spelling, np.arange(known, len(spelling)), np.arange(known)[:, None])
    return [model.words[i] for i in np.flatnonzero((found == codes).all(1))]


def _read(grid: Grid) -> tuple[list[str], Ints]:
    if any(len(row) != 2 for row in grid):
        raise InputError("each row of a grid must be a pair such as ('crane', '-Y--G')")
    codes = np.array([code_of(colours) for _, colours in grid], np.intp)
    return clean_words(guess for guess, _ in grid), codes
