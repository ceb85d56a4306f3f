"""The loops. A resumed run is the unbroken one, or is refused."""

import random

import numpy as np
import pytest
from deap import algorithms, base, cma, tools

import deap_wordle as dw
from tests.engines import PicklingMap
from tests.own_networks import Common

WORDS = dw.bundled_words()[::60]


def recorded(folder, ngen, setup=lambda toolbox: {}, network=None):
    toolbox = dw.make_toolbox(WORDS, seed=1, games=4, start_words=10, network=network)
    options = {"recorder": dw.Recorder(folder, notify=str), "verbose": False} | setup(toolbox)
    if "curriculum" not in options:
        options["schedule"] = {3: 30}
    return dw.ea_curriculum(toolbox.population(n=4), toolbox, ngen, **options)


class Counting(dw.Curriculum):
    calls = 0

    def shard(self, progress):
        self.calls += 1
        return progress.waiting[: self.calls]


class CountingReplay(dw.Replay):
    calls, shard = 0, Counting.shard


@pytest.mark.parametrize(
    "make", [Counting, lambda: dw.Replay(1, Counting()), lambda: CountingReplay(1)]
)
def test_a_curriculum_that_changed_and_saved_nothing_is_refused(tmp_path, make):
    def setup(toolbox):
        return {"curriculum": make()}

    with pytest.warns(UserWarning, match="will not be able to resume.*get_state") as warned:
        finished = recorded(tmp_path, 2, setup)
    assert len(warned) == 1
    assert recorded(tmp_path, 2, setup) == finished
    with pytest.raises(dw.InputError, match=r"cannot resume.*get_state"):
        recorded(tmp_path, 4, setup)


@pytest.mark.parametrize(("search", "stop"), [("stock", 1), ("cma", 2), ("es", 1), ("random", 1)])
def test_what_a_callback_changed_in_a_strategy_is_resumed(tmp_path, search, stop):
    def setup(toolbox):
        def callback(generation):
            if generation.number == 1:
                strategy.lambda_ = 10
                if isinstance(strategy, cma.Strategy):
                    strategy.computeParams({})

        stock = cma.Strategy([0.0] * 97, 1.0, lambda_=4)
        strategy = stock if search == "stock" else dw.make_search(search, toolbox, 4, 4)
        return {"strategy": strategy, "callback": callback}

    recorded(tmp_path / "broken", stop, setup)
    population, logbook = recorded(tmp_path / "broken", 4, setup)
    assert (population, logbook) == recorded(tmp_path / "whole", 4, setup)
    assert logbook.select("nevals") == [4, 4, 10, 10, 10]


def test_an_individual_whose_network_was_set_is_refused(tmp_path):
    def setup(toolbox):
        def mutate(one):
            one.network = one.network.bound(
                one.rules, {"shares": one.network.statistics["shares"] / 2}
            )
            return (one,)

        toolbox.register("mutate", mutate)
        return {}

    recorded(tmp_path, 1, setup, Common)
    with pytest.raises(dw.InputError, match="cannot resume: the network of an individual was set"):
        recorded(tmp_path, 2, setup, Common)


def run(toolbox, ngen=4, n=8, **options):
    return dw.ea_curriculum(toolbox.population(n=n), toolbox, ngen, verbose=False, **options)


def noisy_mutate(individual):
    individual.layers["head"].bias[:2] += random.gauss(0, 1), np.random.normal()  # noqa: NPY002
    return dw.mutate_tied(individual)


def noisy_evaluate(individual):
    return (dw.evaluate_games(individual)[0] + random.random() / 100,)


@pytest.fixture
def toolbox(some_words):
    return dw.make_toolbox(some_words[:90], seed=1, games=16, injection="median")


def test_learning_beats_random_search_on_as_many_games():
    words = dw.bundled_words()[::3]
    toolbox = dw.make_toolbox(words, seed=1, games=48)
    population, logbook = run(toolbox, ngen=19, n=16)
    assert logbook[0]["win_rate_median"] < 0.5 < 0.9 < logbook[-1]["win_rate_median"]
    search = dw.make_toolbox(words, seed=1, games=48, start_words="all")
    found = max((search.individual() for _ in range(16 * 20)), key=search.evaluate)
    evolved, found = map(dw.evaluate_model, (dw.choose_champion(population), found))
    assert evolved.words == len(words)
    assert evolved.own_opener.win_rate > 0.97
    assert evolved.random_opener.win_rate > found.random_opener.win_rate
    assert evolved.random_opener.mean_guesses < found.random_opener.mean_guesses


@pytest.mark.parametrize(("preset", "islands"), [("tuned", 1), ("tuned", 3), ("classic", 1)])
def test_one_seed_gives_one_run_on_any_map_with_any_operators(some_words, preset, islands):
    results = []
    for seed, chosen_map in (1, map), (1, PicklingMap()), (2, map):
        toolbox = dw.make_toolbox(
            some_words[:20], seed=seed, preset=preset, games=4, start_words=12
        )
        toolbox.register("map", chosen_map)
        toolbox.register("mutate", noisy_mutate)
        toolbox.register("evaluate", noisy_evaluate)
        toolbox.register("select", tools.selTournament, tournsize=2)
        results.append(run(toolbox, 3, 7, islands=islands, migration_interval=2))
    assert results[0] == results[1] != results[2]


def test_the_global_generators_are_left_as_they_were(toolbox):
    toolbox.register("mutate", noisy_mutate)
    before = random.getstate(), np.random.get_state()[1].tolist()  # noqa: NPY002
    run(toolbox, ngen=1)
    assert (random.getstate(), np.random.get_state()[1].tolist()) == before  # noqa: NPY002


def test_everyone_plays_the_same_new_games_each_generation(toolbox):
    seen, ours = [], toolbox.evaluate
    toolbox.register(
        "evaluate",
        lambda one: seen.append(dw.play_generation(one).games.answers.tobytes()) or ours(one),
    )
    _, logbook = run(toolbox, ngen=2)
    assert [len(set(seen[start : start + 8])) for start in (0, 8, 16)] == [1, 1, 1]
    assert (len(seen), len(set(seen))) == (24, 3)
    assert logbook.select("gen") == [0, 1, 2]


def test_win_rates_are_logged_even_if_evaluate_plays_no_games(toolbox):
    founders = toolbox.population(n=8)
    _, ours = dw.ea_curriculum(list(founders), toolbox, 0)
    toolbox.register("evaluate", lambda individual: (1,))
    _, theirs = dw.ea_curriculum(founders, toolbox, 0)
    assert theirs[0]["win_rate_mean"] == ours[0]["win_rate_mean"] > 0


def test_shards_reach_every_genome_through_a_users_inject(toolbox):
    shards = []

    def inject(individual, words):
        shards.append(tuple(words))
        individual.add_words(words, np.zeros((len(words), 38)))
        return (individual,)

    toolbox.register("inject", inject)
    population, logbook = run(toolbox, schedule={2: 60, 4: 90})
    assert logbook.select("vocabulary") == [50, 50, 60, 60, 90]
    assert shards == [toolbox.words[50:60]] * 8 + [toolbox.words[60:90]] * 8
    assert {individual.words for individual in population} == {toolbox.words[:90]}
    assert logbook.select("new_tail_length") == [None, None, 0, None, 0]


def test_a_spatial_shard_is_known_at_once_and_tested_later(some_words):
    toolbox, tested = (
        dw.make_toolbox(some_words, preset="classic", start_words=10, spread="spatial"),
        [],
    )
    toolbox.register(
        "evaluate",
        lambda one: (
            tested.append((len(one.words), len(dw.play_generation(one).games.answers))) or (0,)
        ),
    )
    _, logbook = run(toolbox, ngen=1, n=9, schedule={1: 19})
    assert tested[9:] == [(19, 30)] * 4 + [(19, 57)] + [(19, 30)] * 4
    assert logbook[1]["exposure_mean"] == 11


def test_a_shard_waits_for_the_win_rate(toolbox):
    _, logbook = run(toolbox, ngen=8, schedule=dw.Schedule(shards={1: 60}, win_rate=0.95))
    ready = next(row["gen"] for row in logbook if row["win_rate_median"] >= 0.95)
    assert logbook.select("vocabulary").index(60) == ready + 1 > 1


def test_a_callback_sees_each_generation_and_can_stop(toolbox):
    seen = []
    population, logbook = run(toolbox, ngen=9, callback=lambda g: seen.append(g) or g.number == 2)
    assert [generation.record for generation in seen] == logbook
    assert (len(logbook), seen[-1].population) == (3, population)


@pytest.mark.parametrize("islands", [1, 2])
def test_statistics_with_chapters_are_logged_and_printed(toolbox, capsys, islands):
    stats = tools.MultiStatistics(size=tools.Statistics(lambda one: len(one.words)))
    stats.register("most", max)
    population = toolbox.population(n=4)
    returned, logbook = dw.ea_curriculum(
        population, toolbox, 2, stats, islands=islands, schedule={2: 60}
    )
    assert returned is population
    assert logbook.chapters["size"].select("most") == [50, 50 if islands == 1 else None, 60]
    printed = capsys.readouterr().out
    assert "most" in printed
    assert [line.split()[0] for line in printed.splitlines()[-3:]] == ["0", "1", "2"]


def test_a_saved_model_evolves_further_under_any_toolbox(trained_genome, some_words, tmp_path):
    dw.save_model(trained_genome, tmp_path / "model.npz")
    toolbox = dw.make_toolbox([*some_words[100:], "qajaq", "xylyl"], seed=7, games=32)
    founders = [toolbox.individual()] + [
        toolbox.from_model(dw.load_model(tmp_path / "model.npz"))
    ] * 5
    population, logbook = dw.ea_curriculum(founders, toolbox, 3, verbose=False)
    assert len({individual.words for individual in population}) == 1
    assert set(population[0].words) == {*some_words, "qajaq", "xylyl"}
    assert min(logbook.select("win_rate_max")) > 0.95


def test_a_stock_variation_can_replace_the_grid(toolbox):
    toolbox.register(
        "vary", lambda ones, tb: algorithms.varAnd(tb.select(ones, len(ones)), tb, 0.5, 0.5)
    )
    population, logbook = run(toolbox, ngen=2)
    assert [individual.id for individual in population] == list(range(16, 24))
    assert 0 < logbook[-1]["childless_share"] < 1


@pytest.mark.parametrize(("size", "words"), [(1, 60), (2, 1), (3, 2), (7, 5)])
@pytest.mark.parametrize("preset", ["tuned", "classic"])
def test_the_smallest_runs(some_words, preset, size, words):
    population, _ = run(dw.make_toolbox(some_words[:words], preset=preset), ngen=2, n=size)
    assert [len(individual.words) for individual in population] == [words] * size


@pytest.mark.parametrize(
    ("alias", "operator", "cause"),
    [
        ("evaluate", lambda one: (float("nan"),), "NaN"),
        ("evaluate", lambda one: 0.5, "tuple of 1"),
        ("evaluate", lambda one: (1, 2), "tuple of 1"),
        ("inject", lambda one, words: (one,), "inject did not add"),
        ("vary", lambda ones, toolbox: [], "one or more individuals"),
    ],
)
def test_a_faulty_operator_is_named(toolbox, alias, operator, cause):
    toolbox.register(alias, operator)
    with pytest.raises(dw.InputError, match=cause):
        run(toolbox)


@pytest.mark.parametrize(
    "options", [{"ngen": -1}, {"n": 0}, {"islands": 5}, {"migration_interval": 0}]
)
def test_impossible_runs(toolbox, options):
    with pytest.raises(dw.InputError):
        run(toolbox, **options)


def test_a_bare_toolbox_is_refused(toolbox):
    with pytest.raises(dw.InputError, match="make_toolbox"):
        dw.ea_curriculum(toolbox.population(n=2), base.Toolbox(), 1)
