import random

import pytest
from deap import algorithms, tools

import deap_wordle as dw


def test_the_seed_orders_the_words_and_draws_the_founders(some_words):
    first, again, other = (dw.make_toolbox(some_words, seed=seed) for seed in (1, 1, 2))
    assert first.words == again.words != other.words
    assert sorted(first.words) == sorted(some_words)
    founders = first.population(n=2)
    other.population(n=2)  # another toolbox disturbs nothing
    assert founders == again.population(n=2)
    assert founders[0].words == first.words[:50]


def test_a_short_list_is_known_whole(some_words):
    assert len(dw.make_toolbox(some_words[:7]).individual().words) == 7


@pytest.mark.parametrize("preset", ["tuned", "classic"])
@pytest.mark.parametrize("loop", ["simple", "mu plus lambda"])
def test_stock_loops_statistics_and_halls_work(some_words, preset, loop):
    random.seed(0)
    toolbox = dw.make_toolbox(some_words[:30], preset=preset, start_words="all", games=30)
    stats, hall = tools.Statistics(lambda one: one.fitness.values[0]), tools.HallOfFame(2)
    stats.register("max", max)
    arguments = [toolbox.population(n=10), toolbox]
    if loop == "simple":
        _, logbook = algorithms.eaSimple(*arguments, 0.5, 0.5, 4, stats, hall, False)
    else:
        toolbox.register("select", tools.selBest)
        _, logbook = algorithms.eaMuPlusLambda(*arguments, 10, 12, 0.4, 0.5, 4, stats, hall, False)
    assert hall[0].fitness.values == toolbox.evaluate(hall[0]) == (max(logbook.select("max")),)


def test_a_model_remembers_how_it_was_taught(some_words):
    traits = dw.make_toolbox(some_words, preset="classic", injection="raw").individual().traits
    assert (traits.injection, traits.hints) == ("raw", "published")


@pytest.mark.parametrize(
    ("name", "value"),
    [("seed", -1), ("seed", None), ("preset", "best"), ("start_words", 0), ("start_words", "most"),
     ("weights", ()), ("weights", 1.0), ("weights", (0,)), ("weights", ("up",)),
     ("injection", "mean"), ("hints", "none"), ("spread", 3), ("games", 0), ("games", 10**9),
     ("cxpb", 1.1), ("mutpb", True), ("colour_credit", float("nan"))],
)  # fmt: skip
def test_impossible_options_are_named(some_words, name, value):
    with pytest.raises(dw.InputError, match=name.removesuffix("s")):
        dw.make_toolbox(some_words, **{name: value})


def test_a_population_that_cannot_fit_is_refused_with_the_estimate(some_words):
    with pytest.raises(dw.InputError, match=r"needs about [\d,]+ GB"):
        dw.make_toolbox(some_words).population(n=10**8)
