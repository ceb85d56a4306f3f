from itertools import pairwise

import pytest
from deap import algorithms, tools

import deap_wordle as dw
from tests.engines import PicklingMap
from tests.evolution.test_islands import Keeper


def mu_plus_lambda(population, toolbox):
    parents = tools.selNSGA2(population, 3)[::-1]
    return parents + algorithms.varOr(parents, toolbox, 2 + len(population) % 3, 0.5, 0.5)


class MuPlusLambda:
    def __init__(self, toolbox):
        self.toolbox = toolbox

    def generate(self, ind_init):
        return mu_plus_lambda(self.population, self.toolbox)

    def update(self, population):
        self.population = population

    start = update


def records_of(toolbox, n=4, ngen=3, **options):
    keeper = Keeper()
    founders = toolbox.population(n=n)
    dw.ea_curriculum(founders, toolbox, ngen, verbose=False, recorder=keeper, **options)
    return keeper.generations


@pytest.fixture
def toolbox(some_words):
    options = {"games": 6, "start_words": 10, "weights": (1, -1), "encoding": "tied"}
    return dw.make_toolbox(some_words[:30], **options)


@pytest.mark.parametrize("engine", [map, PicklingMap()])
@pytest.mark.parametrize("as_strategy", [False, True])
def test_survivors_keep_their_ids_in_any_cell(toolbox, as_strategy, engine):
    toolbox.register("vary", mu_plus_lambda)
    toolbox.register("map", engine)
    generations = records_of(toolbox, strategy=MuPlusLambda(toolbox) if as_strategy else None)
    assert list(map(len, generations)) == [4, 6, 5, 7]
    born = 4
    for before, records in pairwise(generations):
        alive = {one.id for one in before}
        assert [one.parents for one in records[:3]] == [None] * 3
        assert len({one.id for one in records[:3]} & alive) == 3
        assert [one.id for one in records[3:]] == list(range(born + 3, born + len(records)))
        assert {one.parents.parent for one in records[3:]} <= {one.id for one in records[:3]}
        assert {one.parents.operator for one in records[3:]} <= {"crossover", "mutation"}
        born += len(records)


def test_copies_changes_in_place_and_strangers_are_births(toolbox):
    def vary(population, toolbox):
        stranger = toolbox.individual()
        stranger.id = 999  # from another run
        return [population[1], population[1], toolbox.mutate(population[2])[0], stranger]

    toolbox.register("vary", vary)
    records = records_of(toolbox, ngen=1)[1]
    assert [(one.id, one.parents and one.parents[:3]) for one in records] == [
        (4, (1, None, "copy")),
        (1, None),
        (6, (2, None, "mutation")),
        (7, (None, None, "other")),
    ]


def test_islands_keep_their_sizes(toolbox):
    toolbox.register("vary", lambda ones, toolbox: ones[1:])
    with pytest.raises(dw.InputError, match="on islands, vary must return 2"):
        records_of(toolbox, islands=2)
