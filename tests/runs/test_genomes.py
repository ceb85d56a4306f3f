import copy

import numpy as np
import pytest

import deap_wordle as dw
from deap_wordle.runs.genomes import read_genomes, write_genomes


@pytest.mark.parametrize("quick", [0, 10**9])
@pytest.mark.parametrize("encoding", [None, "tied", "symmetric", "direct"])
@pytest.mark.parametrize("preset", ["tuned", "classic"])
def test_every_bit_comes_back(some_words, preset, encoding, quick, monkeypatch):
    monkeypatch.setattr("deap_wordle.runs.genomes.QUICK_BYTES", quick)
    toolbox = dw.make_toolbox(
        some_words[:9], preset=preset, encoding=encoding, guesses=some_words[:12]
    )
    genomes = toolbox.population(n=4)
    genomes[1].weights[-3:] = -0.0, 1e-44, 7
    genomes[2].tails[0, :2] = np.inf, -0.0
    genomes[3].add_words(["qajaq"], np.ones((1, 38)))
    genomes = copy.deepcopy(genomes)
    found = read_genomes(*write_genomes(genomes), type(genomes[0]), toolbox.encoding)
    for old, new in zip(genomes, found, strict=True):
        assert (type(new), new.vocabulary, new.traits) == (type(old), old.vocabulary, old.traits)
        for name in "genes", "weights", "tails":
            assert getattr(new, name).tobytes() == getattr(old, name).tobytes()


def test_genes_and_one_set_of_tails_stand_for_a_population():
    population = dw.make_toolbox(preset="symmetric", start_words="all").population(n=20)
    _, arrays = write_genomes(population)
    assert set(arrays) == {"tails_0", *(f"genes_{number}" for number in range(20))}
