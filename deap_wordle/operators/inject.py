"""Injection: a genome makes its own tail for each new word, from the word's hint grids.

Each method puts the new words after the old ones, in place, and passes over words already known.
Weights and old tails never change. A word whose latent is not finite gets a tail of zeros, and a
tail of zeros stays so when lengths are normalised.
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from deap_wordle.encodings.spelling import shared_spelled_tails, spelled_tails
from deap_wordle.errors import check_choice
from deap_wordle.game.words import spell
from deap_wordle.operators.hints import (
    Hints,
    anagram_hints,
    green_hint,
    hint_grids,
    published_hints,
    rotation_hints,
)
from deap_wordle.operators.individual import forget_fitness
from deap_wordle.operators.ridge import ridge_predict
from deap_wordle.policy.blas import one_thread
from deap_wordle.policy.forward import Network
from deap_wordle.policy.model import Model
from deap_wordle.policy.network import MARK, TAIL, Floats

M = TypeVar("M", bound=Model)
Doubles = NDArray[np.float64]

_FIT_WORDS = 1000  # more known words than this cost time and add nothing to the fit
_GOOD_FIT = 1e-3  # the share of variance left at which further grids are not consulted


def inject_raw(individual: M, words: Iterable[str], *, hints: Hints = green_hint) -> tuple[M]:
    """Take the tail of the hint grids' mean latent as it is. This is what causes the shock."""
    return _inject(individual, words, hints, _raw_tails)


def inject_median(individual: M, words: Iterable[str], *, hints: Hints = green_hint) -> tuple[M]:
    """The published cure: scale each raw tail to the median length of the known tails."""
    return _inject(individual, words, hints, _median_tails)


def inject_calibrated(
    individual: M, words: Iterable[str], *, hints: Hints = rotation_hints
) -> tuple[M]:
    """Correct the direction by a ridge fit on the known words, from hint latents to tails.

    The fit uses the first grid or all of them, whichever cross-validates better. The new tails
    are then scaled together, so that their median length is that of the known tails.
    """
    return _inject(individual, words, hints, _calibrated_tails)


def inject_spelled(individual: M, words: Iterable[str], *, hints: Hints = green_hint) -> tuple[M]:
    """Give each word the tail that spells it. That is a designed prior: the network has no part."""
    _inject(individual, words, hints, lambda _, new, __: spelled_tails(spell(new)).astype(float))
    shared = shared_spelled_tails(individual.vocabulary)
    if np.array_equal(individual.read_tails(), shared):
        individual.share_tails(shared)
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


def mark_guess_only(model: Model) -> None:
    """If the model has guess-only words, say which they are in each tail's last value."""
    marks = ~model.vocabulary.is_answer
    if marks.any() and not np.array_equal(model.read_tails()[:, MARK], marks):
        model.tails[:, MARK] = marks


def named_injection(injection: str, hints: str) -> Callable[..., tuple[Model]]:
    """The operator for the names that settings and model files use."""
    check_choice("injection", injection, INJECTIONS)
    check_choice("hints", hints, HINTS)
    # A mean over rotations would blur the positions, so only the fit gets all five.
    blurs = hints == "rotations" and injection != "calibrated"
    return partial(INJECTIONS[injection], hints=green_hint if blurs else HINTS[hints])


def tail_lengths(tails: Floats | Doubles) -> Doubles:
    """The length (words,) of each tail (words, 38)."""
    lengths: Doubles = np.sqrt(np.einsum("ij,ij->i", tails, tails, dtype=np.float64))
    return lengths


def _inject(
    individual: M,
    words: Iterable[str],
    hints: Hints,
    make_tails: Callable[[Model, tuple[str, ...], Hints], Doubles],
) -> tuple[M]:
    if new := individual.vocabulary.plus(words).words[len(individual.words) :]:
        with one_thread(), np.errstate(all="ignore"):
            tails = make_tails(individual, new, hints).astype(np.float32, order="C")
        tails[~np.isfinite(tails).all(1)] = 0
        individual.add_words(new, tails)
        forget_fitness(individual)
    return (individual,)


def _raw_tails(model: Model, words: tuple[str, ...], hints: Hints) -> Doubles:
    return hint_grids(words, hints).mean(Network(model.read_weights()))[:, -TAIL:]


def _median_tails(model: Model, words: tuple[str, ...], hints: Hints) -> Doubles:
    tails = _raw_tails(model, words, hints)
    return tails * (np.median(tail_lengths(model.read_tails())) / tail_lengths(tails))[:, None]


def _calibrated_tails(model: Model, words: tuple[str, ...], hints: Hints) -> Doubles:
    spaced = slice(None, None, -(-len(model.words) // _FIT_WORDS))
    known = model.read_tails()[spaced]
    network, grids = Network(model.read_weights()), hint_grids(model.words[spaced] + words, hints)

    def fit(count: int) -> tuple[float, Doubles]:
        latents = np.hstack([grids.latents(network, grid)[:, -TAIL:] for grid in range(count)])
        return ridge_predict(latents[: len(known)], known, latents[len(known) :])

    error, tails = fit(1)
    if error > _GOOD_FIT and grids.count > 1:
        _, tails = min((error, tails), fit(grids.count), key=lambda result: result[0])
    lengths = tail_lengths(tails)
    if (usable := lengths[np.isfinite(lengths) & (lengths > 0)]).size:
        tails *= np.median(tail_lengths(model.read_tails())) / np.median(usable)
    return tails
