import pickle
import sys
import threading
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
from deap import tools
from hypothesis import given
from hypothesis import strategies as st

import deap_wordle as dw
from deap_wordle.errors import InputError
from deap_wordle.evolution import workers
from deap_wordle.evolution.workers import map_batches, processor_seconds
from deap_wordle.game.words import Vocabulary


class Cluster:
    """Workers that take turns, each with its own memory. Results come back in reverse."""

    def __init__(self, count, turnover=0.0, seed=0):
        self.memories = [{} for _ in range(count)]
        self.turnover, self.rng = turnover, np.random.default_rng(seed)
        self.sent, self.returned, self.rounds = [], [], 0

    def __call__(self, function, tasks):
        self.rounds += 1
        replies = []
        for task in tasks:
            number = len(self.sent) % len(self.memories)
            if self.rng.random() < self.turnover:
                self.memories[number].clear()
            self.sent.append(len(data := pickle.dumps(task)))
            with pytest.MonkeyPatch.context() as patch:
                patch.setattr(workers, "_received", self.memories[number])
                patch.setattr(workers, "get_ident", partial(int, number))
                replies.append(pickle.dumps(function(pickle.loads(data))))
        self.returned += map(len, replies)
        return map(pickle.loads, replies[::-1])


@pytest.fixture
def four(monkeypatch):
    monkeypatch.setitem(sys.modules, "scoop", SimpleNamespace(SIZE=4))
    return Cluster(4)


def frozen(array):
    array = array.copy()
    array.flags.writeable = False
    return array


def sizes(batch):
    return [len(batch)] * len(batch)


def test_the_builtin_map_gets_the_items_themselves():
    items = [threading.Lock() for _ in range(5)]
    assert map_batches(partial(map), list, items) == items
    assert map_batches(map, sizes, items, most=2) == [2, 2, 2, 2, 1]


@given(st.integers(1, 5), st.integers(0, 12), st.floats(0, 0.9), st.integers(0, 99))
def test_results_keep_their_order_while_workers_come_and_go(count, items, turnover, seed):
    engine, table = Cluster(count, turnover, seed), np.random.default_rng(seed).random((400, 2))
    for rows in 100, 100, 250, 50, 400:
        tails = frozen(table[:rows])
        tasks = [(tails, -1 - item) for item in range(items)]
        found = map_batches(engine, lambda batch: [a[i, 0] for a, i in batch], tasks, most=3)
        assert found == [tails[-1 - item, 0] for item in range(items)]


def test_words_and_tails_travel_once_and_a_shard_as_a_shard(four):
    words = dw.bundled_words()
    whole = Vocabulary.of(words, words[1995:2005])
    table = np.random.default_rng(0).random((len(whole), 38), np.float32)

    def generation(vocabulary, tails):
        four.sent.clear()
        items = [(vocabulary, tails, number) for number in range(12)]
        seen = map_batches(four, lambda b: [(v.as_json(), t.sum()) for v, t, _ in b], items, most=1)
        assert seen == [(vocabulary.as_json(), tails.sum())] * 12
        for got in map_batches(four, list, items, most=1):
            assert got[0] is vocabulary and got[1] is tails
        assert max(four.returned[-12:]) < 500
        return four.sent

    sent = generation(whole.first(2000), frozen(table[:2000]))
    assert min(sent[:4]) > 300_000 and max(sent[4:]) < 2000
    assert max(generation(whole.first(2010), frozen(table[:2010]))) < 4000
    assert four.rounds == 4


def test_an_array_that_can_change_is_sent_each_time(four):
    array = np.zeros(1000)
    view = array[:]
    view.flags.writeable = False
    for value in 1, 2:
        array[:] = value
        assert map_batches(four, lambda batch: [a[0] for a in batch], [view] * 8) == [value] * 8


def test_batches_fit_the_workers_and_the_cost(four):
    def engine(function, tasks):
        replies = map(function, tasks)
        return [one._replace(seconds=seconds * len(one.results)) for one in replies]

    seconds = 1e-4
    first = map_batches(engine, sizes, range(40))  # The cost is not known yet.
    assert first == sorted(first, reverse=True) and first[0] == 5 and first[-4:] == [1] * 4
    assert map_batches(engine, sizes, range(40)) == [10] * 40
    assert map_batches(engine, sizes, range(40), most=8) == [8] * 40
    seconds = 0.022
    map_batches(engine, sizes, range(40))
    assert map_batches(engine, sizes, range(40)) == [5] * 40  # Two even rounds.
    seconds = 0.3
    map_batches(engine, sizes, range(40))
    assert map_batches(engine, sizes, range(40)) == first
    assert map_batches(engine, sizes, range(8)) == [1] * 8


def test_idle_workers_are_named_once(four):
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        for items, cure in (4, "none is idle"), (1, ""), (3, "add islands"), (2, "again"):
            map_batches(four, sizes, range(items), if_idle=cure)
    assert [str(one.message) for one in said] == [
        "1 of the 4 workers have nothing to do: add islands"
    ]


def test_a_decorated_function_travels(four):
    penalised = tools.DeltaPenalty(lambda one: one.good, 7)(lambda one: (1,))
    items = [SimpleNamespace(good=good, fitness=SimpleNamespace(weights=(1,))) for good in (1, 0)]
    assert map_batches(four, partial(map, penalised), items) == [(1,), (7,)]


def test_a_function_that_only_the_main_script_has_travels_as_code(four, monkeypatch):
    script = {"__name__": "__main__"}
    exec("def doubled(batch): return [2 * item for item in batch]", script)

    def engine(function, tasks):
        with monkeypatch.context() as patch:
            patch.setattr(sys.modules["__main__"], "doubled", script["doubled"], raising=False)
            sent = pickle.dumps(tasks)
        return four(function, pickle.loads(sent))

    assert map_batches(engine, script["doubled"], [1, 2]) == [2, 4]


def test_what_cannot_be_pickled_is_refused_but_by_threads(four):
    lock = threading.Lock()
    with pytest.raises(InputError, match=r"cannot be sent to workers.*lock"):
        map_batches(four, lambda batch: [lock.locked()], [1])
    with ThreadPoolExecutor(2) as pool:
        assert map_batches(pool.map, lambda batch: [lock.locked()], [1]) == [False]


def test_a_map_that_drops_a_result_is_refused(four):
    with pytest.raises(InputError, match="one result for each"):
        map_batches(lambda function, tasks: map(function, tasks[1:]), sizes, range(3))


def test_a_tasks_processor_time_counts_once_wherever_it_runs(monkeypatch):
    hours = []

    def clock():
        return time.thread_time() + 3600 * hours.count(threading.get_ident())

    def work(batch):
        hours.extend([threading.get_ident()] * len(batch))
        return batch

    monkeypatch.setattr(workers, "thread_time", clock)
    with ThreadPoolExecutor(2) as pool:
        for engine in map, pool.map, lambda *args: map(*args):
            started = processor_seconds()
            map_batches(engine, work, "abc")
            assert round((processor_seconds() - started) / 3600) == 3
