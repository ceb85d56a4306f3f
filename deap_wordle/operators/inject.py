"""Injection: a genome makes its own tail for each new word, from the word's hint boards.

Each method puts the new words after the old ones, in place, and passes over words already known.
Weights and old tails never change. A word whose latent is not finite gets a tail of zeros, and a
tail of zeros stays so when lengths are normalised.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import numpy as np

from deap_wordle.errors import check_choice
from deap_wordle.game.words import Vocabulary
from deap_wordle.operators.genome import forget_fitness
from deap_wordle.operators.hints import (
    Hints,
    anagram_hints,
    green_hint,
    hint_boards,
    published_hints,
    rotation_hints,
)
from deap_wordle.operators.ridge import ridge_predict
from deap_wordle.policy.model import Model
from deap_wordle.policy.play import one_thread
from deap_wordle.typing import Doubles, Floats, Function, Words

M = TypeVar("M", bound=Model)

_FIT_WORDS = 1000  # more known words than this cost time and add nothing to the fit
_FIT_INPUTS = 1024  # of all the boards that are consulted; the fit's time grows with their cube
_GOOD_FIT = 1e-3  # the share of variance left at which further boards are not consulted


def inject_raw(individual: M, words: Words, *, hints: Hints = green_hint) -> tuple[M]:
    """Take the tail of the hint boards' mean latent as it is. This is what causes the shock."""
    return _inject(individual, words, hints, _raw_tails)


def inject_median(individual: M, words: Words, *, hints: Hints = green_hint) -> tuple[M]:
    """The published cure: scale each raw tail to the median length of the known tails."""
    return _inject(individual, words, hints, _median_tails)


def inject_calibrated(individual: M, words: Words, *, hints: Hints = rotation_hints) -> tuple[M]:
    """Correct the direction by a ridge fit on the known words, from hint latents to tails.

    The fit uses the first board or all of them, whichever cross-validates better. The new tails
    are then scaled together, so that their median length is that of the known tails.
    """
    return _inject(individual, words, hints, _calibrated_tails)


def inject_spelled(individual: M, words: Words, *, hints: Hints = green_hint) -> tuple[M]:
    """Give each word the tail that spells it. That is a designed prior: the network has no part."""
    _inject(individual, words, hints, _spelled_tails)
    shared = individual.network.shared_tails(individual.vocabulary)
    if np.array_equal(individual.read_tails(), shared):
        individual.tails = shared  # so that a population holds one array
    return (individual,)


INJECTIONS = {
    "raw": inject_raw,
    "median": inject_median,
    "calibrated": inject_calibrated,
    "spelled": inject_spelled,
}
HINTS: dict[str, Hints] = {
    "rotations": rotation_hints,
    "anagrams": anagram_hints,
    "published": published_hints,
}


def set_flags(model: Model) -> None:
    """If the model has guess-only words and its network flags them, do so in each tail's end."""
    if model.network.flags_guess_only and model.guess_only:
        model.tails[:, -1] = ~model.vocabulary.is_answer


def clear_flags(model: Model) -> None:
    """Undo that, so that no injection takes the flags for a part of the tails."""
    if model.network.flags_guess_only and model.guess_only:
        model.tails[:, -1] = 0


def named_injection(injection: str, hints: str) -> Callable[..., tuple[Model]]:
    """The operator for the names that settings and model files use."""
    check_choice("injection", injection, INJECTIONS)
    check_choice("hints", hints, HINTS)
    # A mean over rotations would blur the positions, so only the fit gets them all.
    blurs = hints == "rotations" and injection != "calibrated"
    return partial(INJECTIONS[injection], hints=green_hint if blurs else HINTS[hints])


def tail_lengths(tails: Any) -> Any:
    """The length (words,) of each tail (words, tail size)."""
    return np.sqrt(np.einsum("ij,ij->i", tails, tails))


def _inject(
    individual: M,
    words: Words,
    hints: Hints,
    make_tails: Function,
) -> tuple[M]:
    if new := individual.vocabulary.plus(words).words[len(individual.words) :]:
        with one_thread(), np.errstate(all="ignore"):
            tails = make_tails(individual.view(), new, hints).astype(np.float32, order="C")
        tails[~np.isfinite(tails).all(1)] = 0
        individual.add_words(new, tails)
        forget_fitness(individual)
    return (individual,)


def _spelled_tails(model: Model, words: Words, hints: Hints) -> Doubles:
    return np.asarray(model.network.spelled_tails(Vocabulary("".join(words), model.rules)), float)


def _raw_tails(model: Model, words: Words, hints: Hints) -> Any:
    return hint_boards(tuple(words), hints, model.rules).mean(model)[:, -model.network.tail_size :]


def _median_tails(model: Model, words: Words, hints: Hints) -> Any:
    tails = _raw_tails(model, words, hints)
    return tails * (median_length(model.read_tails()) / tail_lengths(tails))[:, None]


def _calibrated_tails(model: Model, words: Words, hints: Hints) -> Doubles:
    spaced = slice(None, None, -(-len(model.words) // _FIT_WORDS))
    known = model.read_tails()[spaced]
    boards = hint_boards((*model.words[spaced], *words), hints, model.rules)
    width = known.shape[1]

    def fit(count: int) -> tuple[float, Doubles]:
        latents = np.hstack([boards.latents(model, board)[:, -width:] for board in range(count)])
        return ridge_predict(latents[: len(known)], known, latents[len(known) :])

    error, tails = fit(1)
    count = min(boards.count, _FIT_INPUTS // width)
    if error > _GOOD_FIT and count > 1:
        _, tails = min((error, tails), fit(count), key=lambda result: result[0])
    lengths = tail_lengths(tails)
    usable = lengths[np.isfinite(lengths) & (lengths > 0)]
    if usable.size:
        tails *= median_length(model.read_tails()) / np.median(usable)
    return tails


def median_length(tails: Floats) -> float:
    """The median length of tails (words, tail size), however large their values."""
    return float(np.median(tail_lengths(tails.astype(float))))
