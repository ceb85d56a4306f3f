"""Files of format 2 must keep opening. Never write these samples again.

Each run finished at generation 3, with a shard still to come.
"""

import shutil
from pathlib import Path

import numpy as np
import pytest

import deap_wordle as dw
from deap_wordle.operators.encoding import Direct, decoded, rebuild_encoding
from tests.runs.ways import command, table
from tests.samples import scripts

SAMPLES = Path(__file__).parent / "format-2"
# The label, the search, the population and the words.
RUNS = {
    "es": ("Hard", "es", 4, 22),
    "from": (None, "grid", 2, 20),
    "symmetric": (None, "grid", 4, 20),
    "stock-script": ("Stock", "grid", 3, 20),
}


@pytest.mark.parametrize("name", RUNS)
def test_a_run_loads_and_extends(tmp_path, name):
    label, search, size, words = RUNS[name]
    old = dw.load_run(run := shutil.copytree(SAMPLES / name, tmp_path / name))
    preset = name if name == "symmetric" else "tuned"
    assert (old.label, old.search, old.preset, old.finished) == (label, search, preset, True)
    assert old.design and old.tests["games"].iloc[-1] == 4 * size * 16
    assert old.genes.shape == (len(old.tests), 1 + len(old.champion.genes))
    if name.endswith("-script"):
        scripts.stock(run, 6)
    else:
        assert command("resume", run, "--generations", 6) == 0
    new = dw.load_run(run)
    assert table(run, "scores")[: 4 * size] == table(SAMPLES / name, "scores")
    assert (new.finished, len(new.generations), len(new.champion.words)) == (True, 7, words)


def test_saved_genes_still_decode_to_the_saved_weights():
    # A checkpoint may hold genes alone, so an encoding's meaning is part of the format.
    for name in "es", "symmetric":
        model = dw.load_run(SAMPLES / name).champion
        encoding = rebuild_encoding(*model.genotype[:2], Direct())
        assert np.allclose(np.asarray(decoded(encoding, model.genes)), model.weights, atol=1e-4)


def test_a_statistic_stays_apart_from_our_column():
    rows = dw.load_run(SAMPLES / "stock-script").generations
    np.testing.assert_allclose(rows["stats.diversity"], rows["fitness_max"] - rows["fitness_min"])
    assert (rows["diversity"] > 1).all()


def test_a_model_keeps_its_genes_and_its_guess_only_words():
    run = dw.load_run(SAMPLES / "es")
    model = run.champion
    assert (model.genotype.encoding, model.traits.hard) == ("tied", True)
    assert model.guess_only == {"aahed", "zymic"}
    assert dw.evaluate_model(model, hard=True).words == 13
