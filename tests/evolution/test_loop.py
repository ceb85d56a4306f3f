"""A resumed run is the unbroken one, or is refused."""

import pytest
from deap import cma

import deap_wordle as dw
from tests.own_networks import Common

WORDS = dw.bundled_words()[::60]


def run(folder, ngen, setup=lambda toolbox: {}, network=None):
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
        finished = run(tmp_path, 2, setup)
    assert len(warned) == 1
    assert run(tmp_path, 2, setup) == finished
    with pytest.raises(dw.InputError, match=r"cannot resume.*get_state"):
        run(tmp_path, 4, setup)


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

    run(tmp_path / "broken", stop, setup)
    population, logbook = run(tmp_path / "broken", 4, setup)
    assert (population, logbook) == run(tmp_path / "whole", 4, setup)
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

    run(tmp_path, 1, setup, Common)
    with pytest.raises(dw.InputError, match="cannot resume: the network of an individual was set"):
        run(tmp_path, 2, setup, Common)
