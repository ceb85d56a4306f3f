import pytest
from hypothesis import given
from hypothesis import strategies as st

import deap_wordle as dw
from deap_wordle.evolution.grid import neighbourhood


def test_a_corner_wraps_around_the_torus():
    assert neighbourhood(16, 0, 1) == (0, 1, 3, 4, 5, 7, 12, 13, 15)
    assert len(neighbourhood(1024, 31, 3)) == 49


@given(st.integers(1, 70), st.integers(1, 3))
def test_any_size_has_mutual_neighbours_and_is_connected(size, radius):
    near = [neighbourhood(size, cell, radius) for cell in range(size)]
    assert all(cell in near[other] for cell in range(size) for other in near[cell])
    assert len({len(cells) for cells in near}) == 1
    assert neighbourhood(size, 0, size) == tuple(range(size))


@pytest.fixture
def ranked(some_words):
    toolbox = dw.make_toolbox(some_words, start_words=5)
    population = toolbox.population(n=64)
    for cell, individual in enumerate(population):
        individual.id, individual.fitness.values = cell, (cell in (9, 45),)
    return toolbox, population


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
    assert {child.origin.operator for child in offspring} == {"copy"}


@pytest.mark.parametrize(("selection", "own_parents"), [("ranked", 0), ("roulette", 64)])
def test_classic_breeds_from_the_24_cells_around(ranked, some_words, selection, own_parents):
    toolbox = dw.make_toolbox(some_words, preset="classic", selection=selection, cxpb=1, mutpb=0)
    offspring = toolbox.vary(ranked[1], toolbox)
    assert sum(child.origin.parent == cell for cell, child in enumerate(offspring)) == own_parents
    for cell, (parent, mate, *_) in enumerate(child.origin for child in offspring):
        assert parent != mate != cell
        assert {parent, mate} <= set(neighbourhood(64, cell, 2))
