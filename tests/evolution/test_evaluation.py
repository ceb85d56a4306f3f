import pytest
from deap import tools

import deap_wordle as dw
from tests.engines import PicklingMap


def toolbox_for(words, engine=map):
    toolbox = dw.make_toolbox(words[:60], seed=1, games=12, start_words=30, encoding="tied")
    toolbox.register("map", engine)
    return toolbox


def noting(individual):
    individual.notes = (*getattr(individual, "notes", ()), dw.play_generation(individual).win_rate)
    vars(individual).pop("once", None)
    if len(individual.notes) == 2:
        individual[0] = 0.25
    return individual.notes[-1:]


@pytest.mark.parametrize(("search", "islands"), [("grid", 1), ("grid", 2), ("es", 1)])
def test_what_evaluate_sets_comes_back_from_workers(some_words, search, islands):
    results = []
    for engine in map, PicklingMap():
        toolbox = toolbox_for(some_words, engine)
        toolbox.register("evaluate", noting)
        founders = toolbox.population(n=4)
        for one in founders:
            one.once = True
        options = {"islands": islands, "strategy": dw.make_search(search, toolbox, 4, 1)}
        population, _ = dw.ea_curriculum(
            founders, toolbox, 1, verbose=False, schedule={}, **options
        )
        results.append([(one.notes, hasattr(one, "once"), one[0], list(one)) for one in population])
    assert results[0] == results[1]
    assert {(len(notes), once, gene) for notes, once, gene, _ in results[1]} == {(2, False, 0.25)}


def replaying_vary(population, toolbox):
    assert [toolbox.evaluate(one) for one in population] == [
        one.fitness.values for one in population
    ]
    return dw.vary_on_grid(population, toolbox)


def replaying_inject(individual, words):
    assert dw.evaluate_games(individual) == individual.fitness.values
    return dw.inject_median(individual, words)


@pytest.mark.parametrize(("engine", "islands"), [(map, 1), (PicklingMap(), 2)])
def test_outside_an_evaluation_the_games_are_the_last_scored(some_words, engine, islands):
    def is_fitness(individual):
        return dw.evaluate_games(individual) == individual.fitness.values

    def callback(generation):
        for one in generation.population or ():
            assert is_fitness(one)
            assert len(dw.play_generation(one, games=dw.three_games_per_word).turns) > 12

    toolbox, stats = toolbox_for(some_words, engine), tools.Statistics(is_fitness)
    stats.register("all", all)
    toolbox.register("vary", replaying_vary)
    options = {"callback": callback, "islands": islands, "curriculum": dw.Replay(20, {2: 60})}
    _, logbook = dw.ea_curriculum(
        toolbox.population(n=4), toolbox, 3, stats, None, False, **options
    )
    assert logbook[-1]["all"] and logbook[0]["all"]


def test_so_they_are_for_inject_and_a_strategy(some_words):
    class Checking(dw.EvolutionStrategy):
        def update(self, population):
            assert all(dw.evaluate_games(one) == one.fitness.values for one in population)
            super().update(population)

    toolbox, strategy = toolbox_for(some_words, PicklingMap()), Checking(97, 4, 2)
    dw.ea_curriculum(toolbox.population(n=2), toolbox, 2, verbose=False, strategy=strategy)
    assert strategy.updates == 2
    toolbox.register("vary", lambda ones, toolbox: ones)
    toolbox.register("inject", replaying_inject)
    population, _ = dw.ea_curriculum(toolbox.population(n=2), toolbox, 2, verbose=False)
    assert len(population[0].words) == 60


def test_a_model_with_other_words_is_refused_there(some_words):
    toolbox, other = toolbox_for(some_words), toolbox_for(some_words[100:]).individual()
    with pytest.raises(dw.InputError, match="needs the 30 words of generation 0"):
        dw.ea_curriculum(
            toolbox.population(n=2),
            toolbox,
            1,
            None,
            None,
            False,
            callback=lambda _: dw.play_generation(other),
        )
