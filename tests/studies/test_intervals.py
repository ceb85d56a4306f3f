"""The intervals, against SciPy's own tests and on simulated seeds; missing and infinite values."""

from math import inf, isnan, nan

import numpy as np
import pytest
from scipy import stats

from deap_wordle.studies.intervals import (
    Observation,
    compare_arms,
    median_interval,
    paired_difference,
)

pytestmark = pytest.mark.filterwarnings("error")

TRIALS = 1000
#: What identical arms may give.
DATA = {
    "normal": lambda rng, shape: rng.normal(size=shape),
    "fifty words": lambda rng, shape: rng.binomial(50, 0.9, shape) / 50,
    "two values": lambda rng, shape: rng.integers(2, size=shape) * 1.0,
    "two humps": lambda rng, shape: rng.choice([0.87, 0.98], shape) + rng.normal(0, 0.003, shape),
    "skewed": lambda rng, shape: rng.lognormal(size=shape),
    "stalling": lambda rng, shape: np.where(
        rng.random(shape) < 0.2, rng.uniform(0.4, 0.8, shape), rng.beta(40, 2, shape)
    ),
}


def at_most(share, trials=TRIALS):
    """What `trials` may show of an event that has this probability."""
    return stats.binom.ppf(0.999, trials, share) / trials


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
    truth = np.median(DATA["stalling"](rng, 400_000))
    found = [median_interval(values) for values in DATA["stalling"](rng, (TRIALS, count))]
    assert found[0].coverage == pytest.approx(coverage, abs=1e-4)
    slack = 3 * np.sqrt(coverage * (1 - coverage) / TRIALS)
    covered = np.mean([one.low <= truth <= one.high for one in found])
    assert covered == pytest.approx(coverage, abs=slack)


def test_a_median_counts_what_was_never_reached():
    assert median_interval([1, 2, np.inf, np.inf, np.inf, np.nan])[:3] == (np.inf, 1, np.inf)


@pytest.mark.parametrize(("seeds", "level"), [(5, 0.025 - 2 / 4**5), (10, 0.025 / 1.5)])
def test_a_difference_is_scipys_paired_t_at_a_stricter_level(seeds, level):
    values, control = np.random.default_rng(0).random((2, seeds))
    ours, theirs = paired_difference(values, control, 2), stats.ttest_rel(values, control)
    assert (ours.difference_low, ours.difference_high) == pytest.approx(
        tuple(theirs.confidence_interval(1 - level))
    )
    assert ours.p_value >= min(2 * theirs.pvalue, 1)


@pytest.mark.parametrize("seeds", [3, 5, 10])
@pytest.mark.parametrize("data", DATA)
def test_intervals_cover_a_shift_of_any_data(data, seeds):
    """Under a shift of nothing, the same draws would be identical arms."""
    draws = DATA[data](np.random.default_rng(seeds), (TRIALS, 2, seeds))
    found = [paired_difference(values + 0.25, control) for values, control in draws]
    missed = np.mean([not one.difference_low < 0.25 < one.difference_high for one in found])
    assert missed <= 0.06
    assert all((one.p_value < 0.05) == (one.verdict != "cannot tell") for one in found)


@pytest.mark.parametrize(
    ("data", "seeds", "comparisons"),
    [("two humps", 3, 6), ("two humps", 5, 30), ("fifty words", 5, 6)],
)
def test_each_of_many_comparisons_keeps_to_its_share(data, seeds, comparisons):
    draws = DATA[data](np.random.default_rng(0), (trials := 3000, 2, seeds))
    false = [paired_difference(*pair, comparisons).verdict != "cannot tell" for pair in draws]
    assert np.mean(false) <= at_most(0.05 / comparisons, trials)


@pytest.mark.parametrize("seeds", [3, 4, 5, 10])
def test_the_exact_rate_of_false_verdicts_on_two_values(seeds):
    """Half of all runs stall, which is the worst case. The comparisons are independent."""
    cases = [(up, down) for up in range(seeds + 1) for down in range(seeds + 1 - up)]
    counts = [(up, down, seeds - up - down) for up, down in cases]
    chances = stats.multinomial.pmf(counts, seeds, [0.25, 0.25, 0.5])
    blur = 1e-3 * np.random.default_rng(0).normal(size=seeds)
    for comparisons in 1, 2, 6, 20:
        for noise in 0, blur:
            pairs = ((np.repeat([1, 0, 0], n) + noise, np.repeat([0, 1, 0], n)) for n in counts)
            false = [paired_difference(*one, comparisons).verdict != "cannot tell" for one in pairs]
            assert 1 - (1 - chances @ false) ** comparisons <= 0.06


@pytest.mark.parametrize(
    ("seeds", "comparisons", "gain", "least"),
    [(3, 1, 8, 0.95), (5, 1, 2.5, 0.96), (5, 6, 2.5, 0.6), (10, 6, 1.8, 0.95)],
)
def test_a_consistent_gain_is_found(seeds, comparisons, gain, least):
    rng = np.random.default_rng(1)
    luck = rng.normal(0, 10, (TRIALS, seeds))  # of the seed, which pairing cancels
    pairs = zip(luck + rng.normal(gain, 1, luck.shape), luck, strict=True)
    assert np.mean([paired_difference(*p, comparisons).verdict == "higher" for p in pairs]) > least


def test_equal_differences_have_an_interval_and_a_p_value_that_grow_with_the_comparisons():
    values, control = [0.3, 0.6, 0.9], [0.4, 0.7, 1.0]
    one = paired_difference(values, control)
    assert one.difference_low < -0.1 < 0 < one.difference_high
    assert 0.05 < one.p_value < paired_difference(values, control, 6).p_value
    assert paired_difference([1] * 5, [0] * 5).verdict == "higher"
    assert paired_difference([1] * 5, [0] * 5, 20).verdict == "cannot tell"


@pytest.mark.parametrize(
    ("values", "control", "comparisons", "reason"),
    [
        ([1, 2, 3, 4, 5], [1, 2, 3, 4, 5], 1, "they are equal on every seed"),
        ([0, 0, 0], [0, 0, 0], 1, "they are equal on every seed"),
        ([90, 91], [1, 2.1], 1, "this many comparisons need at least 3 seeds"),
        ([90, 91, 92], [1, 2.1, 3], 2, "this many comparisons need at least 4 seeds"),
        ([9], [1], 1, "too few seeds have a value for both"),
    ],
)
def test_a_verdict_that_cannot_be_given_says_why(values, control, comparisons, reason):
    found = paired_difference(values, control, comparisons)
    assert (found.verdict, found.reason) == ("cannot tell", reason)
    assert found.difference_low != found.difference_high


SLOW = [100, 104, 98, 101, 103, 99, 102, 100, 97, 105]
QUICK = [10, 12, 9, 11, 13, 10, 12, 9, 11, 13]


def compare(values, control, budget=nan, comparisons=1):
    both = ([Observation(value, censored_at=budget) for value in one] for one in (values, control))
    return compare_arms(*both, comparisons)


@pytest.mark.parametrize("budget", [nan, 105, 1000])
@pytest.mark.parametrize("seeds", [4, 10])
def test_an_arm_that_often_never_gets_there_does_not_look_better(seeds, budget):
    found = compare(QUICK[: seeds // 2] + [inf] * (seeds // 2), SLOW[:seeds], budget)
    assert found.verdict != "lower"
    assert not found.difference < 0


def test_a_run_that_never_gets_there_counts_as_far_as_it_went():
    found = compare([inf, inf, inf, 190, inf], SLOW[:5], budget=200)
    assert (found.verdict, found.horizon) == ("higher", 200)
    assert found.difference == pytest.approx(198 - np.mean(SLOW[:5]))


def test_one_such_run_in_ten_does_not_hide_a_clear_gain():
    assert compare([*QUICK[:9], inf], SLOW, budget=110).verdict == "lower"


def test_a_short_budget_is_not_taken_for_a_quick_arrival():
    short = [Observation(inf, censored_at=50)] * 5
    found = compare_arms(short, list(map(Observation, SLOW[:5])), 1)
    assert (found.verdict, found.difference, found.horizon) == ("cannot tell", 0, 50)


def test_a_measure_of_the_users_may_be_infinite_either_way():
    assert compare([inf] * 10, SLOW).verdict == "higher"
    assert compare([-inf] * 10, SLOW).verdict == "lower"
    assert compare([-inf, -inf, 900, 901], SLOW[:4]).verdict == "cannot tell"
    assert compare([inf] * 5, [inf] * 5).reason == "neither ever reaches it"


def test_a_value_that_only_one_arm_lacks_blocks_the_verdict():
    found = compare([nan, *QUICK[1:]], SLOW)
    assert found.verdict == "cannot tell"
    assert found.reason == "on 1 of 10 seeds, only one of them has a value"
    assert compare([nan, *QUICK[1:]], [nan, *SLOW[1:]]).verdict == "lower"


def test_values_on_different_words_do_not_compare():
    both = ([Observation(value, words=len(one)) for value in one[:5]] for one in (QUICK, SLOW[:9]))
    found = compare_arms(*both, 1)
    assert isnan(found.difference)
    assert "tested on different words" in found.reason


def observed(true, every, budget=200):
    """A run that gets there at `true`, and is tested at every multiple of `every`."""
    tests = tuple(range(0, budget + 1, every))
    if true > budget:
        return Observation(inf, censored_at=budget, tests=tests)
    return Observation(every * np.ceil(true / every), tests=tests, slack=every)


def test_an_arm_is_not_quicker_for_being_tested_more_often():
    often, seldom = ([observed(true, every) for true in QUICK] for every in (1, 50))
    assert compare_arms(often, seldom, 1).verdict == "cannot tell"
    assert compare_arms(seldom, often, 1).verdict == "cannot tell"
    assert compare_arms(often, [observed(true, 50) for true in SLOW], 1).verdict == "lower"


@pytest.mark.parametrize("seeds", [3, 5, 10])
def test_identical_arms_with_censoring(seeds):
    times = np.random.default_rng(seeds).lognormal(5, 1, (500, 2, seeds))
    studies = ([[observed(true, 20) for true in arm] for arm in arms] for arms in times)
    assert np.mean([compare_arms(*arms, 1).verdict != "cannot tell" for arms in studies]) <= 0.06
