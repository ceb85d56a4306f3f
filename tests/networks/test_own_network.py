"""A user's network, crossed with the rest of the package."""

import pickle
import random

import pytest
from deap import algorithms, tools

import deap_wordle as dw
from tests.own_networks import Common, Tiles

WORDS, GUESSES = dw.bundled_words(4)[::60], dw.bundled_words(4)[1::200]
RULES = dw.Rules(length=4, turns=8)


def through_pickle(function, items):
    def sent(value):
        return pickle.loads(pickle.dumps(value))

    return [sent(sent(function)(sent(item))) for item in items]


def evolve(network, search, *, engine=map, islands=1, stop=None, folder=None, **options):
    options = {"seed": 1, "games": 8, "start_words": 12, "guesses": GUESSES} | options
    toolbox = dw.make_toolbox(WORDS, rules=RULES, network=network, **options)
    toolbox.register("map", engine)
    return dw.ea_curriculum(
        toolbox.population(n=4),
        toolbox,
        4,
        verbose=False,
        strategy=dw.make_search(search, toolbox, 4, 4),
        curriculum=dw.Replay(5),
        islands=islands,
        migration_interval=2,
        callback=lambda generation: generation.number == stop and 1 / 0,
        recorder=folder and dw.Recorder(folder),
    )[0]


@pytest.mark.parametrize(
    ("network", "search", "options"),
    [
        (Tiles, "grid", {"injection": "median", "islands": 2}),
        (Tiles, "cma", {"injection": "raw", "hard": True}),
        (Common(5), "es", {"preset": "classic", "injection": "calibrated"}),
    ],
)
def test_on_workers_and_resumed_it_is_the_unbroken_run(tmp_path, network, search, options):
    whole = evolve(network, search, **options)
    with pytest.raises(ZeroDivisionError):
        evolve(network, search, stop=2, folder=tmp_path, **options)
    assert not dw.load_run(tmp_path).finished
    resumed = evolve(network, search, engine=through_pickle, folder=tmp_path, **options)
    assert resumed == whole and list(map(list, resumed)) == list(map(list, whole))
    champion = dw.load_run(tmp_path, network=network).champion
    assert (champion.rules, champion.guess_only) == (RULES, set(GUESSES) - set(WORDS))
    assert len(dw.play_games(champion, WORDS)) == len(WORDS)


def test_another_network_does_not_resume_its_run(tmp_path):
    with pytest.raises(ZeroDivisionError):
        evolve(Common(5), "grid", stop=1, folder=tmp_path)
    for other in Common(6), Tiles:
        with pytest.raises(dw.InputError, match="network"):
            evolve(other, "grid", folder=tmp_path)


def test_deaps_own_loop_and_operators_improve_it():
    toolbox = dw.make_toolbox(WORDS, rules=dw.Rules(4), network=Tiles, start_words="all", games=30)
    toolbox.register("mate", tools.cxTwoPoint)
    toolbox.register("mutate", tools.mutGaussian, mu=0, sigma=1, indpb=0.3)
    toolbox.register("select", tools.selTournament, tournsize=3)
    random.seed(0)
    founders = toolbox.population(n=8)
    best = max(toolbox.evaluate(one) for one in founders)
    population, _ = algorithms.eaMuPlusLambda(founders, toolbox, 8, 8, 0.3, 0.7, 6, verbose=False)
    assert min(one.fitness.values for one in population) > best


class Opposed(dw.Encoding):
    names = "letters", "positions"

    def decode(self, genes):
        return [genes[0], genes[0], -genes[0], genes[1], -genes[1], 0, 0]


def test_it_takes_an_encoding_of_the_users_own(tmp_path):
    with pytest.raises(ZeroDivisionError):
        evolve(Tiles, "grid", stop=1, folder=tmp_path, encoding=Opposed)
    one, *_ = evolve(Tiles, "grid", engine=through_pickle, folder=tmp_path, encoding=Opposed)
    assert len(one) == 2 and one.weights[2] == pytest.approx(-one[0])
