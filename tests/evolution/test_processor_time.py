from concurrent.futures import ThreadPoolExecutor
from time import thread_time

import pytest
from deap_wordle.evolution.processor_time import timed_map

import deap_wordle as dw
from deap_wordle.evolution import processor_time
from deap_wordle.evolution.workers import processor_seconds
from tests.samples import scripts

HOUR = 3600


@pytest.fixture(autouse=True)
def work(monkeypatch):
    """A task that takes an hour by its own thread's clock."""
    hours = []

    def clock():
        return thread_time() + HOUR * hours.count(processor_time.get_ident())

    monkeypatch.setattr(processor_time, "thread_time", clock)
    return lambda value: hours.append(processor_time.get_ident()) or value


def test_a_task_counts_once_wherever_it_runs(work):
    with ThreadPoolExecutor(2) as pool:
        for engine in map, pool.map:
            started = processor_seconds()
            assert list(timed_map(engine, work, "abc")) == list("abc")
            assert round((processor_seconds() - started) / HOUR) == 3


@pytest.mark.parametrize("islands", [1, 2])
def test_a_run_records_its_workers_time(work, tmp_path, monkeypatch, islands):
    play = dw.play_population
    monkeypatch.setattr(
        "deap_wordle.evolution.evaluation.play_population",
        lambda models, *args, **options: play([*map(work, models)], *args, **options),
    )
    toolbox = scripts.small_toolbox(1)
    with ThreadPoolExecutor(2) as pool:
        toolbox.register("map", pool.map)
        scripts.record(toolbox.population(n=4), toolbox, tmp_path, 2, islands=islands)
    assert (dw.load_run(tmp_path).effort["cpu_seconds"] / HOUR).round().tolist() == [4, 8, 12]
