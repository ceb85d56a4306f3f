"""Features crossed with each other: a run that was stopped is the run that was not.

Set CROSSINGS to draw more than one design of each kind.
"""

import os
import random
import re
import runpy
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

import psutil
import pytest
from deap import cma, tools

import deap_wordle as dw
from tests.engines import PicklingMap
from tests.evolution.conftest import cheap_records  # noqa: F401
from tests.own_genes import BODIES, list_toolbox, tree_toolbox
from tests.runs.ways import interrupted_at, outcome

WORDS = dw.bundled_words()[::60][:32]
GENERATIONS = 5
EXAMPLES = Path(__file__).parents[1] / "docs" / "examples"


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


TOOLBOXES = {
    **{name: partial(dw.make_toolbox, preset=name) for name in ("tuned", "symmetric", "classic")},
    "attention": partial(dw.make_toolbox, preset="attention"),
    "tree": tree_toolbox,
    "list": list_toolbox,
}


def draw_design(rng, genes, own_loop):
    searches = ["grid", "grid", "mu plus lambda", "random"]
    searches += ["es", "uneven"] * (genes not in ("tree", "list"))
    searches += ["cma", "stock"] * (genes in ("tuned", "symmetric", "attention"))
    search = rng.choice(BODIES if own_loop else searches)
    games = {"attention": ["fibble", "dordle", "counts"], "tree": ["fibble"], "list": ["counts"]}
    game = rng.choice([*games.get(genes, ()), "wordle"])
    return {
        "genes": genes,
        "search": search,
        "batch": rng.randint(3, 7),
        "curriculum": rng.choice(list(CURRICULA)),
        "islands": rng.randint(1, 2) if search in searches[:3] else 1,
        "game": game,
        "hard": game == "wordle" and rng.choice([False, True]),
    }


def evolve(folder, ngen, engine, *, genes, search, batch, curriculum, islands, game, hard):
    options = {"game": game, "hard": hard, "guesses": ["aahed", "zymic"] * hard}
    toolbox = TOOLBOXES[genes](WORDS, seed=batch, games=6, start_words=12, **options)
    toolbox.register("map", engine)
    population, hall = toolbox.population(n=4), tools.HallOfFame(2)
    options = {"curriculum": CURRICULA[curriculum](), "recorder": dw.Recorder(folder, notify=str)}
    if search in BODIES:
        for generation in dw.iter_generations(population, toolbox, ngen, None, hall, **options):
            search(generation, population, toolbox)
    else:
        options |= {"strategy": strategy_for(search, toolbox, batch), "islands": islands}
        dw.ea_curriculum(
            population, toolbox, ngen, None, hall, False, migration_interval=3, **options
        )
    return population, [one.id for one in population], hall[0] if islands == 1 else None


@pytest.mark.parametrize("own_loop", [False, True])
@pytest.mark.parametrize("genes", TOOLBOXES)
@pytest.mark.parametrize("draw", range(int(os.environ.get("CROSSINGS", "1"))))
def test_a_stopped_run_loads_whole_and_equals_the_unbroken_one(tmp_path, genes, own_loop, draw):
    rng = random.Random(f"{genes} {own_loop} {draw}")
    design, stop, kill = draw_design(rng, genes, own_loop), rng.randrange(5), rng.randrange(2)
    whole, broken = tmp_path / "whole", tmp_path / "broken"
    with ThreadPoolExecutor(2) as pool:
        engine = rng.choice([map, PicklingMap(), PicklingMap(), pool.map])
        expected = evolve(whole, GENERATIONS, map, **design)
        if kill:
            with interrupted_at(stop), pytest.raises(SystemExit):
                evolve(broken, GENERATIONS, engine, **design)
        else:
            evolve(broken, stop, engine, **design)
        assert len(dw.load_run(broken).generations) > stop
        assert evolve(broken, GENERATIONS, engine, **design) == expected
        assert outcome(broken) == outcome(whole)
        run = dw.load_run(broken)
        assert (
            run.scores.groupby("generation").size().cumsum().tolist()
            == run.generations.evaluations.tolist()
        )
        assert set(run.scores.id) == set(run.individuals.id)
        assert tuple(run.shards.word) == expected[0][0].words


def smaller(example, folder):
    """A copy of an example, with fewer words, games and individuals."""
    text = (EXAMPLES / example).read_text().replace("[::6]", "[::24]")
    text = re.sub(r"games=\d+", "games=12", text)
    (folder / example).write_text(re.sub(r"\b(16|32)\b", "8", text))
    return folder / example


def run_alone(script, monkeypatch):
    """Its toolbox, once it has run in this process and in a folder of its own."""
    (script.parent / "alone").mkdir()
    monkeypatch.chdir(script.parent / "alone")
    monkeypatch.setattr("scoop.futures.map", map)
    return runpy.run_path(str(script), run_name="__main__")["toolbox"]


def test_the_example_of_a_curriculum_orders_the_words(tmp_path, monkeypatch):
    toolbox = run_alone(smaller("hardest_first.py", tmp_path), monkeypatch)
    taught = tuple(dw.load_run("runs/hardest").shards.word)
    assert taught != toolbox.words and sorted(taught) == sorted(toolbox.words)


def test_the_example_of_a_loop_killed_and_resumed_on_two_workers(tmp_path, monkeypatch):
    monkeypatch.undo()  # the launched runs measure shocks in full
    script, folder = smaller("own_loop.py", tmp_path), Path("runs", "mine")
    launch = [sys.executable, "-m", "deap_wordle", "launch", "-n", "2", script]
    table, deadline = tmp_path / folder / "generations.csv", time.monotonic() + 120
    with subprocess.Popen(launch, cwd=tmp_path, stdout=subprocess.DEVNULL) as first:
        while not table.exists() or table.read_text().count("\n") < 5:
            assert first.poll() is None and time.monotonic() < deadline
            time.sleep(0.005)
        started = psutil.Process(first.pid).children(recursive=True)
        for process in first, *started:
            with suppress(psutil.NoSuchProcess):  # it may have seen its parent die
                process.kill()
    assert not dw.load_run(tmp_path / folder).finished
    subprocess.run(launch, cwd=tmp_path, check=True, capture_output=True, timeout=300)

    toolbox = run_alone(script, monkeypatch)
    assert outcome(tmp_path / folder) == outcome(folder)
    run = dw.load_run(folder)
    assert tuple(run.shards.word) == toolbox.words
    assert run.generations.win_rate_median.iloc[-1] > run.generations.win_rate_median[0] + 0.2
