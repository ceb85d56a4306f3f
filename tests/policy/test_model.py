import pickle

import numpy as np
import pytest

import deap_wordle as dw
from deap_wordle.networks.published.layers import to_sparse


def test_the_networks_shape(dense_genome):
    assert dense_genome.weights.shape == (150_272,)
    assert dense_genome.weights.dtype == dense_genome.tails.dtype == np.float32
    assert [layer.weight.shape for layer in dense_genome.layers.values()] == [
        (145, 128), (128, 64), (320, 256), (256, 128), (128, 64)
    ]  # fmt: skip


def test_layers_are_views_and_assigned_arrays_become_float32(dense_genome):
    model = dense_genome.copy()
    model.layers["head"].bias[-1] = 7
    assert model.weights[-1] == 7 != dense_genome.weights[-1]
    model.weights = model.weights + np.zeros(150_272)
    assert model.weights.dtype == np.float32


def test_packing_keeps_every_bit(any_genome):
    weights = any_genome.weights.copy()
    weights[:3] = -0.0, np.nan, 1e-44
    assert np.asarray(to_sparse(weights)).tobytes() == weights.tobytes()


def test_a_tuned_genome_travels_light_and_arrives_writable(trained_genome):
    sent = pickle.dumps(trained_genome, protocol=5)
    assert len(sent) < trained_genome.tails.nbytes + 50_000
    arrived = pickle.loads(sent)
    assert arrived == trained_genome
    arrived.tails += 1
    assert arrived != trained_genome


def test_arrays_must_fit():
    with pytest.raises(dw.InputError, match=r"tails must have shape \(1, 38\)"):
        dw.Model(np.zeros(150_272), np.zeros((2, 38)), ["crane"])
    model = dw.Model(np.zeros(150_272), np.zeros((1, 38)), ["crane"])
    with pytest.raises(dw.InputError, match=r"tails of shape \(1, 38\)"):
        model.add_words(["crane", "slate"], np.zeros((2, 38)))
    assert model.words == ("crane",)
