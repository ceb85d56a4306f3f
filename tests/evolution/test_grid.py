import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import deap_wordle as dw
from deap_wordle.evolution.grid import neighbourhood
from deap_wordle.operators.context import Purpose, seeded


def test_a_corner_wraps_around_the_torus():
    assert neighbourhood(16, 0, 1) == [0, 1, 3, 4, 5, 7, 12, 13, 15]
    assert len(neighbourhood(1024, 31, 3)) == 49


@given(st.integers(1, 70), st.integers(1, 3))
def test_any_size_has_mutual_neighbours_and_is_connected(size, radius):
    near = [neighbourhood(size, cell, radius) for cell in range(size)]
    assert all(cell in near[other] for cell in range(size) for other in near[cell])
    assert len({len(cells) for cells in near}) == 1
    assert neighbourhood(size, 0, size) == list(range(size))


@pytest.fixture
def ranked(some_words):
    toolbox = dw.make_toolbox(some_words, start_words=5)
    population = toolbox.population(n=64)
    for cell, individual in enumerate(population):
        individual.id, individual.fitness.values = cell, (cell in (9, 45),)
    with seeded(0, Purpose.BREEDING, 1):
        yield toolbox, population


def test_a_local_best_survives_and_parents_are_neighbours(ranked):
    toolbox, population = ranked
    before = [one.copy() for one in population]
    offspring = toolbox.vary(population, toolbox)
    assert population == before
    assert [cell for cell in range(64) if offspring[cell] is population[cell]] == [9, 45]
    for cell in set(range(64)) - {9, 45}:
        assert set(offspring[cell].origin[:2]) <= set(neighbourhood(64, cell, 1))


def test_a_radius_of_three_offers_the_48_cells_around(ranked):
    toolbox, population = ranked
    offered = []
    toolbox.register("select", lambda ones, k: offered.append({one.id for one in ones}) or ones[:k])
    offspring = dw.vary_on_grid(population, toolbox, radius=3, elitism=False, cxpb=0, mutpb=0)
    assert all(len(ids) == 48 and cell not in ids for cell, ids in enumerate(offered))
    assert all(child == population[child.id] and not child.origin for child in offspring)


@pytest.mark.parametrize(("selection", "own_parents"), [("ranked", 0), ("roulette", 64)])
def test_classic_breeds_from_the_24_cells_around(ranked, some_words, selection, own_parents):
    toolbox = dw.make_toolbox(some_words, preset="classic", selection=selection, cxpb=1, mutpb=0)
    offspring = toolbox.vary(ranked[1], toolbox)
    assert sum(child.origin.parent == cell for cell, child in enumerate(offspring)) == own_parents
    for cell, (parent, mate, *_) in enumerate(child.origin for child in offspring):
        assert parent != mate != cell
        assert {parent, mate} <= set(neighbourhood(64, cell, 2))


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
    toolbox.register(
        "evaluate", lambda one: tested.append({*dw.play_generation(one).games.answers}) or (0,)
    )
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
