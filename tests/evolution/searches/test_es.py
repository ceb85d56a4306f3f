import random
from types import SimpleNamespace

import numpy as np
import pytest

import deap_wordle as dw
from deap_wordle.evolution.searches.es import EvolutionStrategy
from deap_wordle.operators.context import holding, loop_stream

TARGET = np.linspace(-3, 3, 10)


def scored(genes, *values):
    return SimpleNamespace(genes=np.array(genes), fitness=SimpleNamespace(wvalues=values))


def closeness(genes):
    return -np.square(genes - TARGET).sum()


def search(strategy, generations, score=closeness, arrange=list):
    for generation in generations:
        with holding(loop_stream, np.random.default_rng(generation)):
            strategy.update(arrange(strategy.generate(lambda genes: scored(genes, score(genes)))))
    return strategy.centroid


@pytest.mark.parametrize("lambda_", [2, 3, 32])
def test_it_finds_a_peak_with_any_population(lambda_):
    centroid = search(EvolutionStrategy(10, lambda_, 400), range(400))
    assert np.linalg.norm(centroid - TARGET) < 0.25 * np.linalg.norm(TARGET)


def test_candidates_are_mirrored_and_the_odd_one_is_the_centroid():
    strategy = EvolutionStrategy(1000, 7, 1, sigma=0.3)
    strategy.centroid += 5
    with holding(loop_stream, np.random.default_rng(0)):
        steps = np.array(strategy.generate(list)) - 5
    assert steps[:3] == pytest.approx(-steps[3:6])
    assert steps[:3].std() == pytest.approx(0.3, rel=0.05)
    assert not steps[6].any()


def test_a_step_agrees_with_a_plain_count_of_who_beats_whom():
    rng = np.random.default_rng(0)
    population = [scored(rng.normal(size=4), *rng.integers(3, size=2)) for _ in range(12)]
    strategy = EvolutionStrategy(4, 12, 5, sigma=2, rate=0.5, decay=0.1)
    strategy.centroid += 1
    strategy.update(population)
    values = [one.fitness.wvalues for one in population]
    ranks = [sum(int(a > b) - int(a < b) for b in values) / 12 for a in values]
    slope = sum(r * (one.genes - 1) / 2 for r, one in zip(ranks, population, strict=True)) / 2
    assert strategy.centroid == pytest.approx(1 + 0.5 * (slope - 0.1))


def test_only_the_order_of_the_fitnesses_counts():
    plain = search(EvolutionStrategy(10, 8, 20), range(20))
    warped = search(EvolutionStrategy(10, 8, 20), range(20), lambda genes: closeness(genes) ** 3)
    backwards = search(EvolutionStrategy(10, 8, 20), range(20), arrange=lambda p: p[::-1])
    assert np.array_equal(warped, plain)
    assert backwards == pytest.approx(plain)


def test_equal_fitnesses_move_nothing():
    assert not search(EvolutionStrategy(10, 8, 5), range(5), lambda genes: 0).any()


def test_it_starts_among_the_fittest_founders_and_nan_is_the_worst():
    strategy = EvolutionStrategy(1, 8, 5)
    strategy.start([scored([k], k if k < 7 else np.nan) for k in range(8)])
    assert strategy.centroid.tolist() == [5.5]


@pytest.mark.parametrize("ngen", [0, 1, 10])
def test_the_rate_falls_to_a_tenth_and_stays_there(ngen):
    strategy = EvolutionStrategy(1, 2, ngen, rate=1, decay=0.5)
    search(strategy, range(ngen + 5), lambda genes: 0)
    strategy.centroid += 1
    assert search(strategy, range(1), lambda genes: 0) == pytest.approx([0.95])


def test_its_state_resumes_it_exactly_even_in_a_longer_run():
    first, second = EvolutionStrategy(10, 8, 10), EvolutionStrategy(10, 8, 99)
    search(first, range(4))
    second.set_state(first.get_state())
    assert np.array_equal(search(second, range(4, 15)), search(first, range(4, 15)))


def test_outside_the_loop_it_follows_the_global_seed():
    def sample(seed):
        random.seed(seed)
        return EvolutionStrategy(3, 2, 1).generate(list)

    assert sample(1) == sample(1) != sample(2)


@pytest.mark.parametrize(
    "wrong", [{"lambda_": 1}, {"size": 0}, {"sigma": 0}, {"rate": np.nan}, {"decay": 2}]
)
def test_unfit_numbers_are_refused(wrong):
    with pytest.raises(dw.InputError, match="must be a"):
        EvolutionStrategy(**{"size": 3, "lambda_": 4, "ngen": 5} | wrong)
