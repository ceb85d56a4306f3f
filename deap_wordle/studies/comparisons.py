"""One arm against the control: when their values may be compared, and how those are counted."""

from collections.abc import Hashable, Sequence
from math import inf, isnan, nan
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr

from deap_wordle.studies.intervals import CONFIDENCE, Difference, paired_difference


class Observation(NamedTuple):
    """One run's value of a measure. NaN is missing, and infinity is a level never reached."""

    value: float = nan
    #: The words that it was measured on. Values compare only if this is equal.
    words: Hashable = None
    #: If the level was never reached, how far the run went without reaching it.
    censored_at: float = nan
    #: If it was, the games played before each test, and the way from the last test that fell short.
    tests: tuple[float, ...] = ()
    slack: float = 0.0


def compare_arms(
    arm: Sequence[Observation], control: Sequence[Observation], comparisons: int
) -> tuple[Difference, float]:
    """The difference over seeds, and the value at which runs were cut off, or NaN if none was."""
    seeds = list(zip(arm, control, strict=True))
    pairs = [(a, b) for a, b in seeds if not (isnan(a.value) or isnan(b.value))]
    if any(a.words != b.words for a, b in pairs):
        why = "they were tested on different words; give both one list, or compare on test_words"
        return Difference(len(pairs), nan, reason=why), nan

    values = np.array([(a.value, b.value) for a, b in pairs]).reshape(-1, 2).T
    finite = values[np.isfinite(values)]
    if len(pairs) and not len(finite) and (values[0] == values[1]).all():
        return Difference(len(pairs), nan, reason="neither ever reaches it"), nan
    # The restricted mean: no run counts beyond the point up to which all of them are known. If a
    # measure does not say how far a run went, it went at least as far as any value that was seen.
    ends = [one.censored_at for pair in pairs for one in pair if one.value == inf]
    highest = finite.max() if len(finite) else 1.0
    horizon = min((highest if isnan(end) else end for end in ends), default=inf)
    counted = values.clip(finite.min() if len(finite) else 0.0, None).clip(None, horizon)
    found = paired_difference(counted[0], counted[1], comparisons, _slack(pairs))

    # Runs that fail, or have no value, may be the very ones that would have done badly.
    if (alone := sum(isnan(a.value) != isnan(b.value) for a, b in seeds)) and len(pairs) > 1:
        why = f"on {alone} of {len(seeds)} seeds, only one of them has a value"
        return Difference(len(pairs), found.difference, reason=why), nan
    # Cutting off must not make an arm look the better for runs that never got there.
    never = (values == inf).sum(1) - (values == -inf).sum(1)
    if (never[0] - never[1]) * found.difference < 0 and not _signs_agree(
        values, found, comparisons
    ):
        why = "the one that gets there sooner is also the one that more often never does"
        return Difference(len(pairs), nan, reason=why), nan
    return found, horizon if ends else nan


def _signs_agree(values: NDArray[np.float64], found: Difference, comparisons: int) -> bool:
    """Whether the verdict also holds by counting seeds, with each that never got there as lost."""
    higher, lower = (values[0] > values[1]).sum(), (values[0] < values[1]).sum()
    against = higher if found.difference < 0 else lower
    return bool(2 * bdtr(against, higher + lower, 0.5) * comparisons < 1 - CONFIDENCE)


def _slack(pairs: Sequence[tuple[Observation, Observation]]) -> tuple[float, float]:
    """A run that is tested more often seems to get there sooner, by up to a gap between tests."""
    if all(_tested_alike(a.tests, b.tests) for a, b in pairs):
        return 0.0, 0.0
    below, above = np.mean([(a.slack, b.slack) for a, b in pairs], axis=0)
    return float(below), float(above)


def _tested_alike(one: tuple[float, ...], other: tuple[float, ...]) -> bool:
    return one[: len(other)] == other[: len(one)]
