"""What a few seeds can say: the interval of a median, and the verdict on a paired difference."""

from collections.abc import Hashable, Sequence
from itertools import count
from math import inf, isnan, nan, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import bdtr, stdtr, stdtrit  # scipy.stats takes a second more to load

from deap_wordle.typing import Doubles

CONFIDENCE = 0.95
HIGHER, LOWER, UNCLEAR = "higher", "lower", "cannot tell"
_ROUNDING = 1e-9  # relative; values that are closer are equal


class Median(NamedTuple):
    """A median, and an interval that holds the true one with probability `coverage`."""

    median: float
    low: float = nan
    high: float = nan
    coverage: float = nan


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


class Difference(NamedTuple):
    """The mean of paired differences. Its interval and p-value allow for the other comparisons."""

    pairs: int
    #: Of the paired values as they were counted, so that these two give the difference.
    mean: float = nan
    control_mean: float = nan
    difference: float = nan
    difference_low: float = nan
    difference_high: float = nan
    p_value: float = nan
    verdict: str = UNCLEAR
    #: The value at which runs were cut off, if some never reached a level.
    horizon: float = nan
    #: Why there is no verdict, unless it is only that the interval holds zero.
    reason: str = ""

    def without_verdict(self, reason: str) -> "Difference":
        """The same means, from which nothing may be concluded."""
        return Difference(*self[:4], reason=reason)


def median_interval(values: ArrayLike) -> Median:
    """By order statistics, which assume nothing of the distribution, and allow infinite values.

    Fewer than six values cannot reach 95%. They give their whole range, which for five is 94%.
    """
    array = np.asarray(values, dtype=np.float64)
    ordered = np.sort(array[~np.isnan(array)])
    size = len(ordered)
    if size < 2:
        return Median(ordered[0] if size else nan)
    coverages = 1 - 2 * bdtr(np.arange(size), size, 0.5)  # by the values left out at each end
    outside = max(int(np.count_nonzero(coverages >= CONFIDENCE)) - 1, 0)
    return Median(np.median(ordered), ordered[outside], ordered[-1 - outside], coverages[outside])


def compare_arms(
    arm: Sequence[Observation], control: Sequence[Observation], comparisons: int
) -> Difference:
    """The difference over seeds, if the two arms' values may be compared."""
    seeds = list(zip(arm, control, strict=True))
    pairs = [(a, b) for a, b in seeds if not (isnan(a.value) or isnan(b.value))]
    size = len(pairs)
    if not pairs:
        return Difference(0, reason="no seeds have a value for both")
    if any(a.words != b.words for a, b in pairs):
        why = "they were tested on different words; use test_words, or run an older study again"
        return Difference(size, reason=why)
    values = np.array([(a.value, b.value) for a, b in pairs]).T
    if np.isinf(values).all() and np.array_equal(*values):
        return Difference(size, reason="neither ever reaches it")

    # The restricted mean: no run counts beyond the point up to which all of them are known. If a
    # measure does not say how far a run went, it went at least as far as any value that was seen.
    finite = values[np.isfinite(values)].tolist() or [0.0, 1.0]
    ends = [one.censored_at for pair in pairs for one in pair if one.value == inf]
    horizon = min((max(finite) if isnan(end) else end for end in ends), default=inf)
    counted = values.clip(min(*finite, horizon), horizon)
    # A run that is tested more often seems to get there sooner, by up to a gap between tests.
    slack = np.mean([(a.slack, b.slack) for a, b in pairs], axis=0)
    alike = all(a.tests[: len(b.tests)] == b.tests[: len(a.tests)] for a, b in pairs)
    found = paired_difference(counted[0], counted[1], comparisons, slack * (not alike))

    # Runs that fail, or have no value, may be the very ones that would have done badly.
    alone = sum(isnan(a.value) != isnan(b.value) for a, b in seeds)
    if alone and size > 1:
        return found.without_verdict(
            f"on {alone} of {len(seeds)} seeds, only one of them has a value"
        )
    # Cutting off must not make an arm look the better for runs that never got there. Then the
    # verdict must also hold by counting seeds, with each that never got there as lost.
    never = (values == inf).sum(1) - (values == -inf).sum(1)
    if (never[0] - never[1]) * found.difference < 0:
        higher, lower = (values > values[::-1]).sum(1)
        against = higher if found.difference < 0 else lower
        if 2 * bdtr(against, higher + lower, 0.5) * comparisons >= 1 - CONFIDENCE:
            why = "the one that gets there sooner is also the one that more often never does"
            return Difference(size, reason=why)
    return found._replace(horizon=horizon) if ends else found


def paired_difference(
    values: ArrayLike,
    control: ArrayLike,
    comparisons: int = 1,
    slack: Sequence[float] = (0.0, 0.0),
) -> Difference:
    """Student's t on the finite `values - control`, made safe for data that are far from normal.

    Each comparison may err with its share of 5%, by Bonferroni's rule. A test on signs or ranks
    could seldom speak: on five pairs its p-value is 0.0625 at best. The interval is widened below
    and above by `slack`, which is what the measurement itself leaves open.
    """
    both = np.array([values, control], dtype=np.float64)
    gaps = both[0] - both[1]
    pairs = len(gaps)
    mean = gaps.mean()
    found = Difference(pairs, both[0].mean(), both[1].mean(), mean)
    if pairs < 2:
        return found.without_verdict("too few seeds have a value for both")
    error = _deviation(both) / sqrt(pairs)
    luck = _luck(pairs)
    # In simulations on outcomes of two or three values, t's tail was up to this much too thin. Up
    # to five pairs, the luck covers that.
    caution = 1.0 if pairs <= 5 else 1.5
    share = (1 - CONFIDENCE) / comparisons
    level = min(share - luck, share / caution)
    reach = error * stdtrit(pairs - 1, 1 - level / 2) if level > 0 else inf
    low = mean - slack[0] - reach
    high = mean + slack[1] + reach
    tail = 2 * stdtr(pairs - 1, -max(mean - slack[0], -mean - slack[1], 0) / error)
    p_value = min(comparisons * max(tail + luck, tail * caution), 1.0)
    why = ""
    if not gaps.any():
        why = "they are equal on every seed"
    elif level <= 0:
        least = next(seeds for seeds in count(pairs) if _luck(seeds) < share)
        why = f"this many comparisons need at least {least} seeds"
    verdict = HIGHER if low > 0 else LOWER if high < 0 else UNCLEAR
    return found._replace(
        difference_low=low, difference_high=high, p_value=p_value, verdict=verdict, reason=why
    )


def _luck(pairs: int) -> float:
    """The most that it can happen that two identical arms differ alike on every seed.

    That is when half of all runs stall: then one arm stalls on every seed, and the other on none.
    However large t is, it cannot tell this from a real difference.
    """
    return 2 * 0.25**pairs


def _deviation(both: Doubles) -> float:
    """Of the differences between the rows of `both` (2, pairs). It is never zero."""
    gaps = both[0] - both[1]
    tiny = _ROUNDING * np.abs(both).max()
    if np.ptp(gaps) > tiny:
        return float(gaps.std(ddof=1))
    # Equal differences show that the measure moves in steps. Each value is then rounded to one,
    # with a variance of a twelfth of its square.
    steps = np.diff(np.sort(both, axis=None))
    return float(steps[steps > tiny].min(initial=inf)) / sqrt(6)
