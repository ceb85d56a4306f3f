import pytest
from deap import tools

import deap_wordle as dw
from tests.engines import PicklingMap


def toolbox_for(words, engine=map):
    toolbox = dw.make_toolbox(words[:60], seed=1, games=12, start_words=30, injection="median")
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
    options = {"callback": callback, "islands": islands, "curriculum": dw.Replay(20, {})}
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


def playing_more(individual):
    dw.play_games(individual, individual.words[:5])
    return dw.evaluate_games(individual)


@pytest.mark.parametrize("engine", [map, PicklingMap()])
@pytest.mark.parametrize(
    ("evaluate", "games"), [(dw.evaluate_games, 12), (playing_more, 17), (lambda one: (0,), 0)]
)
def test_games_counts_what_evaluate_played(some_words, engine, evaluate, games):
    toolbox = toolbox_for(some_words, engine)
    toolbox.register("evaluate", evaluate)
    _, logbook = dw.ea_curriculum(toolbox.population(n=4), toolbox, 2, verbose=False)
    assert logbook.select("games") == [4 * games, 8 * games, 12 * games]


def test_an_evaluate_that_changes_its_individual_plays_the_changed_one(some_words):
    def evaluate(one):
        one.genes = good.genes
        assert dw.evaluate_games(one) == dw.evaluate_games(good)
        return (0,)

    toolbox = toolbox_for(some_words)
    good = toolbox.individual()
    toolbox.register("evaluate", evaluate)
    population, _ = dw.ea_curriculum(toolbox.population(n=2), toolbox, 0, verbose=False)
    assert population == [good, good]


def centred(scale, individuals):
    scores = [dw.play_generation(one).classic_score for one in individuals]
    return [(scale * (score - min(scores)) + len(scores),) for score in scores]


@pytest.mark.parametrize(("size", "sizes"), [(None, [7] * 7), (3, [3] * 6 + [1])])
def test_a_batched_evaluate_gets_the_same_batches_on_any_map(some_words, size, sizes):
    results = []
    for engine in map, PicklingMap():
        toolbox = toolbox_for(some_words, engine)
        toolbox.register("evaluate", dw.batched(centred, size), 0.5)
        results.append(dw.ea_curriculum(toolbox.population(n=7), toolbox, 2, verbose=False))
    population, logbook = results[1]
    assert results[0] == results[1]
    assert [int(one.fitness.values[0]) for one in population] == sizes
    assert (logbook[-1]["games"], toolbox.evaluate(population[0])) == (3 * 7 * 12, (1,))
    toolbox.register("evaluate", dw.batched(lambda ones: [(0,)], size))
    with pytest.raises(dw.InputError, match="each individual a tuple"):
        dw.ea_curriculum(population, toolbox, 0)


def test_a_map_that_returns_results_out_of_order_changes_nothing(some_words):
    def unordered(function, tasks):
        return [function(task) for task in tasks][::-1]

    results = []
    for engine in map, unordered:
        toolbox = toolbox_for(some_words[:30], engine)
        for islands in 1, 2:
            population = toolbox.population(n=6)
            results.append(dw.ea_curriculum(population, toolbox, 1, verbose=False, islands=islands))
    assert results[:2] == results[2:]
