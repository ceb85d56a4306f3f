"""What a few seeds can say: the interval of a median, and of a paired difference."""

from math import nan
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import bdtr, stdtr, stdtrit  # scipy.stats takes a second more to load

CONFIDENCE = 0.95
HIGHER, LOWER, UNCLEAR = "higher", "lower", "cannot tell"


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


def median_interval(values: ArrayLike) -> Median:
    """By order statistics, which assume nothing of the distribution: stalled seeds skew it.

    Fewer than six values cannot reach 95%. They give their whole range, which for five is 94%.
    """
    ordered = np.sort(_finite(values))
    if (count := len(ordered)) < 2:
        return Median(float(ordered[0]) if count else nan)
    coverages = 1 - 2 * bdtr(np.arange(count), count, 0.5)  # by the values left out at each end
    outside = max(int(np.count_nonzero(coverages >= CONFIDENCE)) - 1, 0)
    coverage = float(coverages[outside])
    return Median(float(np.median(ordered)), ordered[outside], ordered[-1 - outside], coverage)


def paired_difference(values: ArrayLike, control: ArrayLike, comparisons: int = 1) -> Difference:
    """Student's t on `values - control`, with Bonferroni's correction for `comparisons`.

    A test on signs or ranks could never speak: on five pairs its p-value is 0.0625 at best.
    """
    gaps = _finite(np.subtract(values, control, dtype=float))
    count, mean = len(gaps), float(gaps.mean()) if len(gaps) else nan
    # With no spread, t is infinite. But two win rates on a short list often move alike by chance.
    steady = count > 0 and np.ptp(gaps) <= 1e-9 * abs(mean)
    if count < 2 or (steady and mean != 0 and count < 3):
        return Difference(count, mean)
    if steady:
        low, high, p_value = mean, mean, float(mean == 0)
    else:
        error = gaps.std(ddof=1) / np.sqrt(count)
        reach = error * stdtrit(count - 1, 1 - (1 - CONFIDENCE) / (2 * comparisons))
        low, high = mean - reach, mean + reach
        p_value = min(2 * float(stdtr(count - 1, -abs(mean) / error)) * comparisons, 1.0)
    verdict = HIGHER if low > 0 else LOWER if high < 0 else UNCLEAR
    return Difference(count, mean, float(low), float(high), p_value, verdict)


def _finite(values: ArrayLike) -> NDArray[np.float64]:
    array = np.asarray(values, dtype=np.float64)
    return array[np.isfinite(array)]
