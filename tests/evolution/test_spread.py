import numpy as np

import deap_wordle as dw
from deap_wordle.operators.context import current_step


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


def test_each_scattered_shard_grows_around_its_own_centre():
    history = [(0, 5), (1, 8), (3, 12)]
    reached = [dw.spread_from_centres(history, g, 49, seed=1) for g in (3, 4, 5, 9)]
    assert [flags.sum(0).tolist() for flags in reached] == [
        [49, 9, 1], [49, 9, 1], [49, 25, 9], [49, 49, 49]
    ]  # fmt: skip
    assert (reached[0][:, 2] & ~reached[0][:, 1]).any()  # the newer one is not inside the older


def test_a_cell_is_tested_on_the_union_of_the_shards_that_reach_it(some_words):
    toolbox, tested = dw.make_toolbox(some_words, seed=1, preset="classic", start_words=5), []
    toolbox.register("evaluate", lambda one: tested.append({*current_step().games.answers}) or (0,))
    toolbox.register(
        "spread",
        lambda history, *_: (
            np.eye(3, dtype=bool)[:, : len(history)] | (np.arange(len(history)) == 0)
        ),
    )
    _, logbook = dw.ea_curriculum(
        toolbox.population(n=3), toolbox, 2, verbose=False, schedule={1: 8, 2: 12}
    )
    assert tested[-3:] == [{*range(5)}, {*range(8)}, {*range(5), *range(8, 12)}]
    assert logbook[2]["exposure_mean"] == (5 + 8 + 9) / 3
