import deap_wordle as dw
from tests.engines import Keeper


def test_islands_breed_apart_and_trade_their_best_between_rounds(some_words):
    toolbox, keeper, tasks = dw.make_toolbox(some_words[:60], games=8), Keeper(), []
    toolbox.register("map", lambda work, items: tasks.append(len(items)) or map(work, items))
    population, logbook = dw.ea_curriculum(
        toolbox.population(n=13),
        toolbox,
        7,
        verbose=False,
        islands=3,
        migration_interval=3,
        recorder=keeper,
    )
    assert tasks == [3] * 4  # the founders, then generations 1-3, 4-6 and 7
    assert logbook.select("gen") == list(range(8))
    assert {len(individual.words) for individual in population} == {60}
    for generation in range(1, 8):
        parents = {one.id: one for one in keeper.generations[generation - 1]}
        born = [one for one in keeper.generations[generation] if one.parents]
        migrants = [one for one in born if one.parents.operator == "migration"]
        assert len(migrants) == (3 if generation in (4, 7) else 0)
        for child in born:
            assert child.id not in parents
            parent = parents[child.parents.parent]
            if child.parents.operator != "migration":
                assert parent.island == parents[child.parents.mate].island == child.island
                continue
            assert (parent.island + 1) % 3 == child.island
            rivals = [one.result.fitness for one in parents.values() if one.island == parent.island]
            assert parent.result.fitness == max(rivals)
