from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import deap_wordle as dw


def scored(*values):
    return [
        SimpleNamespace(n=n, fitness=SimpleNamespace(wvalues=(v,))) for n, v in enumerate(values)
    ]


def shares(individuals, **options):
    rng = np.random.default_rng(0)
    firsts = [dw.select_ranked(individuals, 1, rng=rng, **options)[0].n for _ in range(3000)]
    return np.bincount(firsts) / 3000


def test_the_pressure_sets_the_weights():
    weights = 1 / np.sqrt([3, 1, 4, 2])
    assert shares(scored(5, 9, 1, 7), pressure=0.5) == pytest.approx(
        weights / weights.sum(), abs=0.025
    )


def test_equals_have_equal_chances():
    assert shares(scored(1, 1, 1)) == pytest.approx([1 / 3] * 3, abs=0.03)


@given(st.integers(1, 12), st.integers(0, 30))
def test_any_sizes_give_k_in_pairs_that_differ(size, k):
    chosen = dw.select_ranked(scored(*range(size)), k, rng=np.random.default_rng(k))
    assert len(chosen) == k
    assert size == 1 or all(a is not b for a, b in zip(chosen[::2], chosen[1::2], strict=False))


@pytest.mark.parametrize(
    ("values", "cause"), [((), "one or more individuals"), ((1, np.nan), "NaN")]
)
def test_what_cannot_be_ranked(values, cause):
    with pytest.raises(dw.InputError, match=cause):
        dw.select_ranked(scored(*values), 2)


@pytest.mark.parametrize(
    ("select", "values", "weights"),
    [
        (dw.select_sqrt_rank, (5, 9, 1, 7), np.sqrt([2, 4, 1, 3])),
        (dw.select_roulette, (1, 3, 0, -2), np.array([1, 3, 0, 0])),
        (dw.select_roulette, (0, 0), np.ones(2)),
    ],
)
def test_the_published_selections(select, values, weights):
    rng = np.random.default_rng(0)
    firsts = [select(scored(*values), 1, rng=rng)[0].n for _ in range(3000)]
    found = np.bincount(firsts, minlength=len(values)) / 3000
    assert found == pytest.approx(weights / weights.sum(), abs=0.025)
