"""Recording a loop that the user wrote."""

import json
import subprocess
import sys
from array import array
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import pytest
from deap import algorithms, tools

import deap_wordle as dw
from tests.runs.ways import WORDS, interrupted_at, outcome, table


def loop(folder, stop=None, ngen=6, preset="tuned", **options):
    """Its population shrinks, and it changes individuals and its state before it may be stopped."""
    toolbox = dw.make_toolbox(WORDS[:20], seed=1, preset=preset, start_words=10, games=8)
    population, recorder = toolbox.population(n=8), dw.Recorder(folder, **options)
    for generation in dw.iter_generations(population, toolbox, ngen, recorder=recorder):
        generation.state.setdefault("sizes", []).append(len(population))
        generation.state["first"] = toolbox.clone(population[0])
        population[0][0] += 0.125
        offspring = algorithms.varOr(population, toolbox, 3, cxpb=0.5, mutpb=0.5)
        for child in offspring:
            child.short, child.long = np.arange(2), array("d", range(97))
            child.huge = np.zeros(2000)
        if generation.number == 4 and stop == "break":
            break
        if generation.number == 4 and stop == "error":
            raise ZeroDivisionError
        generation.evaluate(population + offspring)
        population[:] = tools.selBest(population + offspring, max(8 - generation.number, 2))
    return population, generation.state["sizes"]


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("loop")
    return folder, *loop(folder)


@pytest.mark.parametrize("stop", ["break", "error", "signal"])
def test_leaving_keeps_the_last_whole_generation(whole, tmp_path, stop):
    raised = {"error": ZeroDivisionError, "signal": SystemExit}.get(stop)
    stopping = interrupted_at(3) if stop == "signal" else nullcontext()
    with stopping, pytest.raises(raised) if raised else nullcontext():
        loop(tmp_path, stop)
    run = dw.load_run(tmp_path)
    assert (len(run.generations), run.finished, run.search) == (4, False, "own loop")
    assert loop(tmp_path) == whole[1:]
    assert outcome(tmp_path) == outcome(whole[0])


def test_everyone_evaluated_has_a_row_that_says_if_it_was_selected(whole):
    by_generation = dw.load_run(whole[0]).scores.groupby("generation")["selected"]
    assert by_generation.size().tolist() == [8, 11, 10, 9, 8, 7, 6]
    assert by_generation.sum().tolist() == [8, 7, 6, 5, 4, 3, 2]


def test_each_births_genes_are_exact(whole):
    folder, population, _ = whole
    genes = {int(row["id"]): json.loads(row["genes"]) for row in table(folder, "individuals.genes")}
    assert list(genes) == [int(row["id"]) for row in table(folder, "individuals")]
    assert [genes[one.id] for one in population] == [list(one) for one in population]
    names = json.loads((folder / "run.json").read_text())["gene_names"]
    assert names == list(population[0].encoding.names)


@pytest.mark.parametrize(
    ("preset", "genes", "kept"),
    [("tuned", False, False), ("symmetric", None, False), ("symmetric", True, True)],
)
def test_many_genes_are_recorded_only_if_asked_for(tmp_path, preset, genes, kept):
    loop(tmp_path, ngen=1, preset=preset, genes=genes)
    assert (tmp_path / "individuals.genes.csv").exists() == kept


def test_an_array_attribute_is_recorded_or_its_absence_is_noted(whole):
    last = dw.load_run(whole[0]).individuals.iloc[-1]
    assert last[["attribute.short.0", "attribute.short.1"]].tolist() == [0, 1]
    assert list(last["attribute.long"]) == list(range(97))
    assert last["attribute.huge"] == "not recorded: 2,000 values"


HELD = """
import sys, deap_wordle as dw
toolbox = dw.make_toolbox(dw.bundled_words()[:8], games=2)
population = toolbox.population(n=2)
generations = dw.iter_generations(population, toolbox, 9, recorder=dw.Recorder(sys.argv[1]))
for generation in generations:
    if generation.number == 4:
        raise ZeroDivisionError
    generation.evaluate(population)
"""


def test_a_generator_that_the_script_still_holds_is_saved_at_exit(tmp_path):
    line = [sys.executable, "-c", HELD, tmp_path]
    done = subprocess.run(line, capture_output=True, text=True, cwd=Path(dw.__file__).parents[1])
    assert "saved at generation 3" in done.stderr, done.stderr
    assert json.loads((tmp_path / "progress.json").read_text())["generation"] == 3
