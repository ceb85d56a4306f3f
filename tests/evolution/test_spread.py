import numpy as np

import deap_wordle as dw


def test_a_shard_gains_a_ring_every_two_generations():
    reached = [(dw.spread_in_rings([(0, 50), (10, 99)], g, 64) == 99).sum() for g in range(10, 20)]
    assert reached == [1, 1, 9, 9, 25, 25, 49, 49, 64, 64]


def test_a_newer_shard_follows_inside_the_older():
    exposure = dw.spread_in_rings([(0, 1), (1, 2), (3, 3)], 3, 25).reshape(5, 5)
    assert (
        exposure.tolist()
        == np.pad(np.pad([[3]], 1, constant_values=2), 1, constant_values=1).tolist()
    )


def test_a_global_shard_is_everywhere_at_once():
    assert dw.spread_everywhere([(0, 50), (10, 99)], 10, 3).tolist() == [99] * 3
