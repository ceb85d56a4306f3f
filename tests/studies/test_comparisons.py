"""Missing values, levels never reached, and tests that are not alike."""

from math import inf, isnan, nan

import numpy as np
import pytest

from deap_wordle.studies.comparisons import Observation, compare_arms

pytestmark = pytest.mark.filterwarnings("error")

SLOW = [100, 104, 98, 101, 103, 99, 102, 100, 97, 105]
QUICK = [10, 12, 9, 11, 13, 10, 12, 9, 11, 13]


def compare(values, control, budget=nan, comparisons=1):
    both = ([Observation(value, censored_at=budget) for value in one] for one in (values, control))
    return compare_arms(*both, comparisons)


@pytest.mark.parametrize("budget", [nan, 105, 1000])
@pytest.mark.parametrize("seeds", [4, 10])
def test_an_arm_that_often_never_gets_there_does_not_look_better(seeds, budget):
    found, _ = compare(QUICK[: seeds // 2] + [inf] * (seeds // 2), SLOW[:seeds], budget)
    assert found.verdict != "lower"
    assert not found.difference < 0


def test_a_run_that_never_gets_there_counts_as_far_as_it_went():
    found, horizon = compare([inf, inf, inf, 190, inf], SLOW[:5], budget=200)
    assert (found.verdict, horizon) == ("higher", 200)
    assert found.difference == pytest.approx(198 - np.mean(SLOW[:5]))


def test_one_such_run_in_ten_does_not_hide_a_clear_gain():
    assert compare([*QUICK[:9], inf], SLOW, budget=110)[0].verdict == "lower"


def test_a_short_budget_is_not_taken_for_a_quick_arrival():
    short = [Observation(inf, censored_at=50)] * 5
    found, horizon = compare_arms(short, list(map(Observation, SLOW[:5])), 1)
    assert (found.verdict, found.difference, horizon) == ("cannot tell", 0, 50)


def test_a_measure_of_the_users_may_be_infinite_either_way():
    assert compare([inf] * 10, SLOW)[0].verdict == "higher"
    assert compare([-inf] * 10, SLOW)[0].verdict == "lower"
    assert compare([-inf, -inf, 900, 901], SLOW[:4])[0].verdict == "cannot tell"
    assert compare([inf] * 5, [inf] * 5)[0].reason == "neither ever reaches it"


def test_a_value_that_only_one_arm_lacks_blocks_the_verdict():
    found, _ = compare([nan, *QUICK[1:]], SLOW)
    assert found.verdict == "cannot tell"
    assert found.reason == "on 1 of 10 seeds, only one of them has a value"
    assert compare([nan, *QUICK[1:]], [nan, *SLOW[1:]])[0].verdict == "lower"


def test_values_on_different_words_do_not_compare():
    both = ([Observation(value, words=len(one)) for value in one[:5]] for one in (QUICK, SLOW[:9]))
    found, _ = compare_arms(*both, 1)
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
    assert compare_arms(often, seldom, 1)[0].verdict == "cannot tell"
    assert compare_arms(seldom, often, 1)[0].verdict == "cannot tell"
    assert compare_arms(often, [observed(true, 50) for true in SLOW], 1)[0].verdict == "lower"


@pytest.mark.parametrize("seeds", [3, 5, 10])
def test_identical_arms_with_censoring(seeds):
    times = np.random.default_rng(seeds).lognormal(5, 1, (1000, 2, seeds))
    studies = ([[observed(true, 20) for true in arm] for arm in arms] for arms in times)
    assert np.mean([compare_arms(*arms, 1)[0].verdict != "cannot tell" for arms in studies]) <= 0.06
