from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import deap_wordle as dw
from deap_wordle.networks.published.scratch import SCRATCH, scratch

shapes = st.lists(st.integers(1, 40), min_size=1, max_size=3) | st.just([SCRATCH // 2 + 1])


@given(st.lists(shapes, max_size=6))
def test_arrays_in_use_are_aligned_and_never_overlap(wanted):
    with scratch() as outer, scratch() as inner:
        arrays = [allocate(*shape) for shape in wanted for allocate in (outer, inner)]
        assert [list(array.shape) for array in arrays[::2]] == wanted
        assert all(array.ctypes.data % 64 == 0 for array in arrays)
        assert not any(np.may_share_memory(a, b) for a, b in combinations(arrays, 2))


def test_play_uses_the_memory_again_and_ignores_what_was_left_in_it(any_genome):
    before = dw.play_games(any_genome, any_genome.words)
    with scratch() as allocate:
        (left := allocate(SCRATCH // 8)).fill(np.nan)
    assert np.array_equal(dw.play_games(any_genome, any_genome.words), before)
    assert np.isfinite(left).any()
