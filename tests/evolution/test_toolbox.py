"""DEAP's habits: decorators, aliases of one's own, and stock selectors."""

import pickle
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from deap import algorithms, tools

import deap_wordle as dw
from deap_wordle.operators.context import Purpose, seeded
from tests.engines import PicklingMap


def toolbox_for(words, engine=map, **options):
    toolbox = dw.make_toolbox(
        words[:30], **{"seed": 1, "games": 4, "injection": "median"} | options
    )
    toolbox.register("map", engine)
    return toolbox


def run(toolbox, n=8, ngen=3, **options):
    return dw.ea_curriculum(toolbox.population(n=n), toolbox, ngen, verbose=False, **options)


def is_feasible(individual):
    return individual.genes[0] < 0


def scaled(factor):
    return lambda function: lambda *args, **kwargs: (factor * function(*args, **kwargs)[0],)


@pytest.mark.parametrize("islands", [1, 2])
def test_decorated_operators_give_the_same_run_and_history_on_workers(some_words, islands):
    results = []
    for engine in map, PicklingMap():
        toolbox, history = toolbox_for(some_words, engine), tools.History()
        toolbox.decorate("evaluate", tools.DeltaPenalty(is_feasible, -1.0), scaled(2))
        toolbox.decorate("mutate", history.decorator)
        toolbox.register("select", lambda ones, k: ones[:k])
        results.append((run(toolbox, islands=islands), history.genealogy_tree))
    assert results[0] == results[1]
    assert len(results[0][1]) > 10
    assert results[0][0][1][0]["fitness_min"] == -2


def test_a_decorated_evaluate_serves_a_stock_loop_on_workers(some_words):
    toolbox = toolbox_for(some_words, PicklingMap())
    toolbox.decorate("evaluate", tools.DeltaPenalty(is_feasible, -1.0))
    population, _ = algorithms.eaSimple(toolbox.population(n=8), toolbox, 0, 0, 0, verbose=False)
    assert {(is_feasible(one), one.fitness.values[0] > 0) for one in population} == {
        (True, True),
        (False, False),
    }


def vary_with_aliases(population, toolbox):
    return [toolbox.nudge(toolbox.clone(one))[0] for one in population[1:]] + [toolbox.individual()]


def evaluate_with_alias(toolbox, individual):
    return (toolbox.bonus() + dw.evaluate_games(individual)[0],)


@pytest.mark.parametrize("islands", [1, 2])
def test_workers_get_the_users_own_aliases(some_words, islands):
    results = []
    for engine in map, PicklingMap():
        toolbox = toolbox_for(some_words, engine)
        toolbox.register("nudge", tools.mutGaussian, mu=0, sigma=1, indpb=0.1)
        toolbox.register("bonus", abs, -5)
        toolbox.register("vary", vary_with_aliases)
        toolbox.register("evaluate", evaluate_with_alias, toolbox)
        results.append(run(toolbox, islands=islands))
    assert results[0] == results[1]
    assert results[0][1][-1]["fitness_min"] > 5


@pytest.mark.parametrize("islands", [1, 2])
@pytest.mark.parametrize("alias", ["evaluate", "games", "inject"])
def test_a_lambda_reaches_workers_and_what_cannot_is_named(some_words, alias, islands):
    def with_lambda(engine, held=None):
        toolbox = toolbox_for(some_words, engine, start_words=10)
        ours = getattr(toolbox, alias)
        toolbox.register(alias, lambda *args: (held, ours(*args))[1])
        return run(toolbox, 4, 2, islands=islands)

    assert with_lambda(PicklingMap()) == with_lambda(map)
    with pytest.raises(dw.InputError, match=r"cannot be sent to workers.*lock"):
        with_lambda(PicklingMap(), threading.Lock())


def test_evaluate_follows_the_registered_games(some_words):
    toolbox = toolbox_for(some_words)
    one = toolbox.individual()
    before = toolbox.evaluate(one)
    toolbox.register("games", dw.three_games_per_word)
    expected = dw.evaluate_games(one, games=dw.three_games_per_word)
    assert toolbox.evaluate(one) == pickle.loads(pickle.dumps(toolbox.evaluate))(one) == expected
    assert expected != before


def test_the_champion_obeys_the_users_own_fitness(some_words):
    toolbox = toolbox_for(some_words)
    population, _ = run(toolbox, n=16, ngen=0)
    best = dw.choose_champion(population, toolbox=toolbox)
    toolbox.decorate("evaluate", tools.DeltaPenalty(lambda one: one != best, -1.0))
    rest = [one for one in population if one is not best]
    assert dw.choose_champion(population, toolbox=toolbox) is dw.choose_champion(rest)


def test_varand_keeps_both_parents(some_words, tmp_path):
    toolbox = toolbox_for(some_words)
    toolbox.register("mate", tools.cxTwoPoint)
    toolbox.register("vary", partial(algorithms.varAnd, cxpb=1, mutpb=0.5))
    run(toolbox, ngen=1, recorder=dw.Recorder(tmp_path))
    children = dw.load_run(tmp_path).individuals.query("generation == 1")
    assert children.parent.tolist() == list(range(8))
    assert children.mate.tolist() == [1, 0, 3, 2, 5, 4, 7, 6]
    assert set(children.operator) == {"crossover", "crossover+mutation"}
    assert set(children.functions) == {"cxTwoPoint", "cxTwoPoint+mutate_tied"}


SELECTORS = {
    tools.selRandom: {},
    tools.selBest: {},
    tools.selWorst: {},
    tools.selTournament: {"tournsize": 3},
    tools.selRoulette: {},
    tools.selStochasticUniversalSampling: {},
    tools.selDoubleTournament: {"fitness_size": 2, "parsimony_size": 1.4, "fitness_first": True},
    tools.selLexicase: {},
    tools.selEpsilonLexicase: {"epsilon": 0.1},
    tools.selAutomaticEpsilonLexicase: {},
    tools.selNSGA2: {},
    tools.selNSGA3: {"ref_points": tools.uniform_reference_points(2, 3)},
    tools.selSPEA2: {},
    tools.selTournamentDCD: {},
}


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(("n", "scale"), [(9, 1), (9, 0), (3, 1)])
@pytest.mark.parametrize("select", SELECTORS, ids=lambda one: one.__name__)
def test_every_stock_selector_works_on_the_grid(some_words, select, n, scale):
    toolbox = toolbox_for(some_words, weights=(1, -1))
    toolbox.register("select", select, **SELECTORS[select])
    population = toolbox.population(n=n)
    for cell, one in enumerate(population):
        one.id, one.fitness.values = cell, (scale * cell, scale * (cell % 3))
    with seeded(1, Purpose.BREEDING, 1):
        children = dw.vary_on_grid(population, toolbox, elitism=False)
    for cell, child in enumerate(children):
        assert {*child.origin[:2]} - {None} <= {*range(n)} - {cell}


def test_a_selector_that_cannot_work_says_what_to_use(some_words):
    toolbox = toolbox_for(some_words)
    toolbox.register("select", tools.selRoulette)
    toolbox.decorate("evaluate", scaled(-1))
    with pytest.raises(dw.InputError, match="use select_ranked or selTournament"):
        run(toolbox)


def slow_tournament(individuals, k):
    time.sleep(0.001)  # lets another thread in
    return tools.selTournament(individuals, k, 3)


def test_threads_give_the_same_run(some_words):
    results = []
    with ThreadPoolExecutor(4) as pool:
        for engine in map, pool.map:
            toolbox = toolbox_for(some_words, engine)
            toolbox.register("select", slow_tournament)
            results.append(run(toolbox, n=16, islands=4))
    assert results[0] == results[1]
