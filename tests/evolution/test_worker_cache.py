import pickle
from collections import OrderedDict

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from deap_wordle.evolution import worker_cache

SHARED = np.arange(20_000.0)
SHARED.flags.writeable = False


def pick(task):
    array, place = task
    return array[place], array.flags.writeable


@given(st.integers(1, 5), st.integers(1, 9), st.floats(0, 0.9), st.integers(0, 99))
def test_workers_that_come_and_go_catch_up_by_themselves(count, tasks, turnover, seed):
    rng, own = np.random.default_rng(seed), worker_cache._kept
    workers, heavy = [OrderedDict() for _ in range(count)], []

    def engine(function, items):
        for item in items:
            worker = rng.integers(count)
            if rng.random() < turnover:
                workers[worker] = OrderedDict()
            heavy.append(len(data := pickle.dumps(item)) > SHARED.nbytes)
            worker_cache._kept = workers[worker]
            try:
                yield function(pickle.loads(data))
            finally:
                worker_cache._kept = own

    for _ in range(2):
        heavy.clear()
        results = worker_cache.map_with_cache(engine, pick, [(SHARED, i) for i in range(tasks)])
        assert results == [(i, False) for i in range(tasks)]
    assert count > 1 or turnover or not any(heavy)
