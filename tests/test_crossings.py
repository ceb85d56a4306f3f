"""Features crossed with each other: a run that was stopped is the run that was not."""

import runpy
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import pytest
from deap import cma, tools
from hypothesis import given, settings
from hypothesis import strategies as st

import deap_wordle as dw
from tests.engines import PicklingMap
from tests.runs.ways import interrupted_at, outcome

WORDS = dw.bundled_words()[::60][:32]
GENERATIONS = 5
EXAMPLE = Path(__file__).parents[1] / "docs" / "examples" / "hardest_first.py"


class Curious(dw.Curriculum):
    """Keeps state, draws at random, and reads all that it is shown."""

    def __init__(self):
        self.asked = 0

    def shard(self, progress):
        self.asked += 1
        turn = self.asked + int(100 * progress.logbook[-1]["fitness_mean"])
        words = dw.random_stream().permutation(progress.waiting)
        return words[: (turn + len(dw.play_game(progress.best, progress.answers[0]))) % 5]

    def weights(self, progress):
        return [self.asked + 20 * share for share in progress.losses.values()]

    def get_state(self):
        return {"asked": self.asked}

    def set_state(self, state):
        self.asked = state["asked"]


class Uneven(dw.EvolutionStrategy):
    def generate(self, ind_init):
        return super().generate(ind_init)[self.updates % 3 :]


def mu_plus_lambda(population, toolbox):
    parents = tools.selBest(population, len(population) // 2)
    children = [toolbox.mutate(toolbox.clone(one))[0] for one in population[len(parents) :]]
    return children + parents


CURRICULA = {
    "table": lambda: dw.Schedule(shards={2: 20, 4: 32}),
    "gate": lambda: dw.Schedule(every=1, size=7, win_rate=0.1),
    "replay": lambda: dw.Replay(30, {1: 20, 3: 32}),
    "own": Curious,
    "own with replay": lambda: dw.Replay(30, Curious()),
}


def strategy_for(search, toolbox, batch):
    if search == "stock":
        return cma.Strategy([0.0] * toolbox.encoding.size, 1.0, lambda_=batch)
    if search == "uneven":
        return Uneven(toolbox.encoding.size, batch, GENERATIONS, sigma=toolbox.encoding.scale)
    if search == "mu plus lambda":
        return toolbox.register("vary", mu_plus_lambda)
    return dw.make_search(search, toolbox, batch, GENERATIONS)


@st.composite
def designs(draw):
    preset = draw(st.sampled_from(["tuned", "symmetric", "classic"]))
    searches = ["grid", "grid", "mu plus lambda", "es", "random", "uneven"]
    search = draw(st.sampled_from(searches + ["cma", "stock"] * (preset != "classic")))
    return {
        "preset": preset,
        "search": search,
        "batch": draw(st.integers(3, 7)),
        "curriculum": draw(st.sampled_from(list(CURRICULA))),
        "islands": draw(st.integers(1, 2)) if search in searches[:3] else 1,
        "hard": draw(st.booleans()),
    }


def evolve(folder, ngen, engine, *, preset, search, batch, curriculum, islands, hard):
    options = {"preset": preset, "hard": hard, "guesses": ["aahed", "zymic"] * hard}
    toolbox = dw.make_toolbox(WORDS, seed=batch, games=6, start_words=12, **options)
    toolbox.register("map", engine)
    return dw.ea_curriculum(
        toolbox.population(n=4),
        toolbox,
        ngen,
        verbose=False,
        strategy=strategy_for(search, toolbox, batch),
        curriculum=CURRICULA[curriculum](),
        islands=islands,
        migration_interval=3,
        recorder=dw.Recorder(folder, notify=str),
    )


@settings(max_examples=16)
@given(
    designs(),
    st.sampled_from(["builtin", "pickling", "threads"]),
    st.integers(0, GENERATIONS - 1),
    st.booleans(),
)
def test_a_stopped_run_loads_whole_and_equals_the_unbroken_one(design, engine, stop, by_signal):
    with TemporaryDirectory() as name, ThreadPoolExecutor(2) as pool:
        whole, broken = Path(name, "whole"), Path(name, "broken")
        engine = {"builtin": map, "pickling": PicklingMap(), "threads": pool.map}[engine]
        expected = evolve(whole, GENERATIONS, map, **design)
        if by_signal:
            with interrupted_at(stop), pytest.raises(SystemExit):
                evolve(broken, GENERATIONS, engine, **design)
        else:
            evolve(broken, stop, engine, **design)
        assert len(dw.load_run(broken).generations) > stop
        population, logbook = evolve(broken, GENERATIONS, engine, **design)
        assert (population, logbook) == expected
        assert outcome(broken) == outcome(whole)
        run = dw.load_run(broken)
        assert run.scores.groupby("generation").size().tolist() == logbook.select("nevals")
        assert set(run.scores.id) == set(run.individuals.id)
        assert tuple(run.shards.word) == population[0].words


def test_the_hardest_words_first_killed_and_resumed_on_two_workers(tmp_path, monkeypatch):
    assert len(EXAMPLE.read_text().splitlines()) <= 25
    launch = [sys.executable, "-m", "deap_wordle", "launch", "-n", "2", EXAMPLE]
    folder, deadline = tmp_path / "runs" / "hardest", time.monotonic() + 120
    table = folder / "generations.csv"
    with subprocess.Popen(launch, cwd=tmp_path, stdout=subprocess.DEVNULL) as first:
        while not table.exists() or table.read_text().count("\n") < 8:
            assert first.poll() is None and time.monotonic() < deadline
            time.sleep(0.01)
        started = psutil.Process(first.pid).children(recursive=True)
        for process in first, *started:
            with suppress(psutil.NoSuchProcess):  # it may have seen its parent die
                process.kill()
    assert not dw.load_run(folder).finished
    subprocess.run(launch, cwd=tmp_path, check=True, capture_output=True, timeout=300)

    (unbroken := tmp_path / "unbroken").mkdir()
    monkeypatch.chdir(unbroken)
    monkeypatch.setattr("scoop.futures.map", map)
    toolbox = runpy.run_path(str(EXAMPLE), run_name="__main__")["toolbox"]
    assert outcome(folder) == outcome(unbroken / "runs" / "hardest")
    run = dw.load_run(folder)
    assert sorted(run.shards.word) == sorted(toolbox.words) != list(toolbox.words)
    assert set(run.shards.query("generation == 5").word) != set(toolbox.words[50:150])
    assert run.generations.win_rate_median.iloc[-1] > run.generations.win_rate_median[0] + 0.2
