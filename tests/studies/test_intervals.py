"""The intervals, against SciPy's own tests and on simulated seeds."""

import numpy as np
import pytest
from scipy import stats

from deap_wordle.studies.intervals import median_interval, paired_difference

TRIALS = 2000
SLACK = 3 * np.sqrt(0.05 * 0.95 / TRIALS)


def stalling(rng, shape):
    """Win rates as a search gives them: most near 95%, and one seed in five far below."""
    return np.where(rng.random(shape) < 0.2, rng.uniform(0.4, 0.8, shape), rng.beta(40, 2, shape))


@pytest.mark.parametrize("count", [6, 9, 17, 40])
def test_a_medians_interval_is_scipys(count):
    values = np.random.default_rng(count).random(count)
    ours = median_interval(values)
    assert (ours.low, ours.high) == tuple(stats.quantile_test(values).confidence_interval(0.95))
    assert ours.median == np.median(values)
    assert ours.coverage >= 0.95


@pytest.mark.parametrize(("count", "coverage"), [(3, 0.75), (5, 0.9375), (12, 0.9614)])
def test_a_medians_interval_covers_as_often_as_it_says(count, coverage):
    rng = np.random.default_rng(0)
    truth = np.median(stalling(rng, 400_000))
    found = [median_interval(values) for values in stalling(rng, (TRIALS, count))]
    assert found[0].coverage == pytest.approx(coverage, abs=1e-4)
    slack = 3 * np.sqrt(coverage * (1 - coverage) / TRIALS)
    covered = np.mean([one.low <= truth <= one.high for one in found])
    assert covered == pytest.approx(coverage, abs=slack)


def test_a_difference_is_scipys_paired_t():
    values, control = np.random.default_rng(0).random((2, 5))
    ours, theirs = paired_difference(values, control), stats.ttest_rel(values, control)
    assert ours[2:5] == pytest.approx((*theirs.confidence_interval(), theirs.pvalue))


def test_five_pairs_cover_the_truth_and_find_a_consistent_gain():
    rng = np.random.default_rng(1)
    luck = rng.normal(0, 10, (TRIALS, 5))  # of the seed, which pairing cancels
    pairs = zip(luck + rng.normal(2.5, 1, luck.shape), luck, strict=True)
    found = [paired_difference(values, control) for values, control in pairs]
    covered = np.mean([one.difference_low <= 2.5 <= one.difference_high for one in found])
    assert covered == pytest.approx(0.95, abs=SLACK)
    assert np.mean([one.verdict == "higher" for one in found]) > 0.95
    assert all((one.p_value < 0.05) == (one.verdict != "cannot tell") for one in found)


def test_four_arms_like_the_control_raise_one_false_alarm_in_twenty_studies():
    studies = stalling(np.random.default_rng(2), (TRIALS // 2, 5, 5))
    alarms = [
        any(paired_difference(arm, control, 4).verdict != "cannot tell" for arm in arms)
        for control, *arms in studies
    ]
    assert np.mean(alarms) <= 0.05


@pytest.mark.parametrize(
    ("values", "control", "pairs", "verdict"),
    [
        ([1, 2, 3, 4, 5], [1, 2, 3, 4, 5], 5, "cannot tell"),
        ([0.3, 0.6, 0.9], [0.4, 0.7, 1.0], 3, "lower"),
        ([0.3, 0.6], [0.4, 0.7], 2, "cannot tell"),
        ([9, np.nan, 9], [1, 2, np.nan], 1, "cannot tell"),
        ([], [], 0, "cannot tell"),
    ],
)
@pytest.mark.filterwarnings("error")
def test_no_spread_and_missing_seeds(values, control, pairs, verdict):
    found = paired_difference(values, control)
    assert (found.pairs, found.verdict) == (pairs, verdict)
