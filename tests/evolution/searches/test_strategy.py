import numpy as np
import pytest
from deap import cma, tools

import deap_wordle as dw
from tests.engines import PicklingMap


class Walk:
    """A user's strategy, which keeps no state for checkpoints."""

    def __init__(self, size):
        self.at = np.zeros(size)

    def generate(self, ind_init):
        return [ind_init(self.at + dw.random_stream().normal(size=len(self.at))) for _ in range(3)]

    def update(self, population):
        self.at = np.array(max(population, key=lambda one: one.fitness))


class SavedWalk(Walk):
    def get_state(self):
        return {"at": self.at, "note": ("plain", 1)}

    def set_state(self, state):
        self.at = state["at"]


def strategy_for(name, toolbox):
    size = toolbox.encoding.size
    if name == "stock":
        return cma.Strategy([0.0] * size, 1.0, lambda_=6)
    return name(size) if callable(name) else dw.make_search(name, toolbox, 6, 4)


def run(words, name, ngen=4, engine=map, preset="symmetric", **options):
    toolbox = dw.make_toolbox(words[:40], seed=1, preset=preset, games=8, start_words=10)
    toolbox.register("map", engine)
    strategy, schedule = strategy_for(name, toolbox), {1: 20, 3: 40}
    founders = toolbox.population(n=4)
    return dw.ea_curriculum(
        founders, toolbox, ngen, verbose=False, strategy=strategy, schedule=schedule, **options
    )


@pytest.mark.parametrize(
    ("name", "preset"),
    [
        ("es", "symmetric"),
        ("cma", "tuned"),
        ("random", "tuned"),
        ("stock", "tuned"),
        (SavedWalk, "symmetric"),
    ],
)
def test_a_search_is_the_same_on_workers_and_resumed(some_words, tmp_path, name, preset):
    whole = run(some_words, name, preset=preset)
    for ngen in 2, 4:
        recorder = dw.Recorder(tmp_path, notify=str)
        resumed = run(some_words, name, ngen, PicklingMap(), preset, recorder=recorder)
    assert resumed == whole
    assert [list(one) for one in resumed[0]] == [list(one) for one in whole[0]]


def test_a_strategy_that_saves_nothing_is_refused_on_resume(some_words, tmp_path):
    run(some_words, Walk, 2, recorder=dw.Recorder(tmp_path, notify=str))
    with pytest.raises(dw.InputError, match=r"cannot resume.*Walk.*get_state"):
        run(some_words, Walk, 4, recorder=dw.Recorder(tmp_path, notify=str))


def test_shards_records_and_callbacks_work(some_words):
    seen, hall = [], tools.HallOfFame(2)
    population, logbook = run(some_words, "stock", callback=seen.append, halloffame=hall)
    assert logbook.select("vocabulary") == [10, 20, 20, 40, 40]
    assert logbook.select("evaluations") == [4, 10, 16, 22, 28]
    assert logbook.select("games") == [32, 80, 128, 176, 224]
    assert ["new_tail_length" in row for row in logbook] == [False, True, False, True, False]
    assert [one.id for one in population] == list(range(22, 28))
    assert len({id(one.read_tails()) for one in population}) == 1
    assert (len(seen), [len(one.words) for one in hall]) == (5, [40, 40])


def test_a_candidate_travels_as_its_genes():
    toolbox, engine = dw.make_toolbox(preset="symmetric", start_words="all", games=4), PicklingMap()
    toolbox.register("map", engine)
    strategy = dw.make_search("es", toolbox, 16, 3)
    dw.ea_curriculum(toolbox.population(n=1), toolbox, 3, verbose=False, strategy=strategy)
    assert max(engine.sent) > 300_000  # the tails, once
    assert sum(engine.sent[-2:]) / 32 < 2 * 8 * toolbox.encoding.size


def test_what_cannot_be_searched_is_named(some_words):
    toolbox = dw.make_toolbox(some_words, preset="classic")
    with pytest.raises(dw.InputError, match="cma takes at most 2,000 genes"):
        dw.make_search("cma", toolbox, 8, 1)
    for options, cause in [
        ({"strategy": "es"}, "needs generate"),
        ({"strategy": Walk(3), "islands": 2}, "islands"),
        ({"strategy": cma.Strategy([0.0] * 5, 1)}, r"genes of shape \(150272,\), not \(5,\)"),
    ]:
        with pytest.raises(dw.InputError, match=cause):
            dw.ea_curriculum(toolbox.population(n=4), toolbox, 1, **options)
