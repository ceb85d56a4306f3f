"""What a few seeds can say: the interval of a median, and of a paired difference."""

from itertools import count
from math import inf, nan, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import bdtr, stdtr, stdtrit  # scipy.stats takes a second more to load

CONFIDENCE = 0.95
HIGHER, LOWER, UNCLEAR = "higher", "lower", "cannot tell"
_ROUNDING = 1e-9  # relative; values that are closer are equal


class Median(NamedTuple):
    """A median, and an interval that holds the true one with probability `coverage`."""

    median: float
    low: float = nan
    high: float = nan
    coverage: float = nan


class Difference(NamedTuple):
    """The mean of paired differences. Its interval and p-value allow for the other comparisons."""

    pairs: int
    difference: float
    difference_low: float = nan
    difference_high: float = nan
    p_value: float = nan
    verdict: str = UNCLEAR
    #: Why there is no verdict, unless it is only that the interval holds zero.
    reason: str = ""


def median_interval(values: ArrayLike) -> Median:
    """By order statistics, which assume nothing of the distribution, and allow infinite values.

    Fewer than six values cannot reach 95%. They give their whole range, which for five is 94%.
    """
    array = np.asarray(values, dtype=np.float64)
    ordered = np.sort(array[~np.isnan(array)])
    if (size := len(ordered)) < 2:
        return Median(float(ordered[0]) if size else nan)
    coverages = 1 - 2 * bdtr(np.arange(size), size, 0.5)  # by the values left out at each end
    outside = max(int(np.count_nonzero(coverages >= CONFIDENCE)) - 1, 0)
    coverage = float(coverages[outside])
    return Median(float(np.median(ordered)), ordered[outside], ordered[-1 - outside], coverage)


def paired_difference(
    values: ArrayLike,
    control: ArrayLike,
    comparisons: int = 1,
    slack: tuple[float, float] = (0.0, 0.0),
) -> Difference:
    """Student's t on the finite `values - control`, made safe for data that are far from normal.

    Each comparison may err with its share of 5%, by Bonferroni's rule. A test on signs or ranks
    could seldom speak: on five pairs its p-value is 0.0625 at best. The interval is widened below
    and above by `slack`, which is what the measurement itself leaves open.
    """
    both = np.array([values, control], dtype=np.float64)
    gaps = both[0] - both[1]
    pairs, mean = len(gaps), float(gaps.mean()) if len(gaps) else nan
    if pairs < 2:
        why = f"{'too few' if pairs else 'no'} seeds have a value for both"
        return Difference(pairs, mean, reason=why)
    error = _deviation(both) / sqrt(pairs)
    luck, caution = _luck(pairs), _caution(pairs)
    share = (1 - CONFIDENCE) / comparisons
    level = min(share - luck, share / caution)
    reach = error * float(stdtrit(pairs - 1, 1 - level / 2)) if level > 0 else inf
    low, high = mean - slack[0] - reach, mean + slack[1] + reach
    tail = 2 * float(stdtr(pairs - 1, -max(mean - slack[0], -mean - slack[1], 0) / error))
    p_value = min(comparisons * max(tail + luck, tail * caution), 1.0)
    why = ""
    if not gaps.any():
        why = "they are equal on every seed"
    elif level <= 0:
        least = next(seeds for seeds in count(pairs) if _luck(seeds) < share)
        made = "a comparison needs" if comparisons == 1 else f"{comparisons} comparisons need"
        why = f"{made} at least {least} seeds"
    verdict = HIGHER if low > 0 else LOWER if high < 0 else UNCLEAR
    return Difference(pairs, mean, low, high, p_value, verdict, why)


def _luck(pairs: int) -> float:
    """The most that it can happen that two identical arms differ alike on every seed.

    That is when half of all runs stall: then one arm stalls on every seed, and the other on none.
    However large t is, it cannot tell this from a real difference.
    """
    return 2 * 0.25**pairs


def _caution(pairs: int) -> float:
    """In simulations on outcomes of two or three values, t's tail was up to this much too thin.

    Up to five pairs, `_luck` covers that.
    """
    return 1.0 if pairs <= 5 else 1.5


def _deviation(both: NDArray[np.float64]) -> float:
    """Of the differences between the rows of `both` (2, pairs). It is never zero."""
    gaps, tiny = both[0] - both[1], _ROUNDING * np.abs(both).max()
    if np.ptp(gaps) > tiny:
        return float(gaps.std(ddof=1))
    # Equal differences show that the measure moves in steps. Each value is then rounded to one,
    # with a variance of a twelfth of its square.
    steps = np.diff(np.sort(both, axis=None))
    return float(steps[steps > tiny].min(initial=inf)) / sqrt(6)
