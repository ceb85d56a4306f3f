import numpy as np
import pytest

from deap_wordle.networks.published.gradients import (
    Batch,
    NaturalGradient,
    Optimiser,
    Trace,
    imitation_loss,
)
from deap_wordle.networks.published.layers import LAYERS, split_layers
from deap_wordle.networks.published.oracle import Oracle
from deap_wordle.networks.published.polish import draw_batch

RNG = np.random.default_rng(0)
BOARDS = (
    RNG.integers(26, size=(6, 5, 5)),
    RNG.integers(243, size=(6, 5)),
    np.arange(5) < np.arange(6)[:, None],
)


def plain_scores(weights, embeddings, inputs):
    """One board at a time, in the precision of the arguments, from its rows' inputs."""
    layers = split_layers(weights)

    def layer(name, rows):
        return rows @ layers[name].weight + layers[name].bias

    scores = []
    for rows in np.split(inputs, np.arange(5).cumsum()):
        rows = layer("encoder_output", layer("encoder_hidden", rows).clip(0))
        rows = np.pad(rows.ravel(), (0, 320 - rows.size))
        rows = layer("trunk_second", layer("trunk_first", rows).clip(0)).clip(0)
        scores.append(layer("head", rows) @ embeddings)
    return np.array(scores)


@pytest.mark.parametrize("name", [*LAYERS, "tails"])
def test_the_gradients_match_finite_differences(dense_genome, name):
    model, rng = dense_genome.copy(), np.random.default_rng(1)
    trace, by_score = Trace(model, *BOARDS), rng.standard_normal((6, 200), np.float32)
    slopes = trace.backward(by_score)[name]
    weights, embeddings = model.weights.astype(float), model.embeddings().astype(float)
    if name == "tails":
        pairs = [(embeddings[26:].T, slopes)]
    else:
        weight, bias = split_layers(weights)[name]
        pairs = [(weight, trace.inputs[name].T @ slopes), (bias, slopes.sum(0))]

    def loss():
        return np.vdot(plain_scores(weights, embeddings, trace.inputs["encoder_hidden"]), by_score)

    for values, gradient in pairs * 2:
        nudge, before = rng.standard_normal(values.shape) * 1e-8, loss()
        values += nudge
        assert np.vdot(gradient, nudge) == pytest.approx(loss() - before, rel=1e-3, abs=1e-12)


def test_the_slopes_of_the_loss_match_finite_differences():
    rng = np.random.default_rng(0)
    scores, costs = rng.standard_normal((4, 6)), rng.random((4, 6))
    costs[0, 2] = costs[3, 0] = np.inf
    batch = Batch(None, None, scores, costs, np.arange(1, 5))
    loss, slopes = imitation_loss(scores, batch)
    nudges = 1e-7 * np.eye(scores.size).reshape(-1, *scores.shape)
    found = [(imitation_loss(scores + nudge, batch)[0] - loss) / 1e-7 for nudge in nudges]
    assert slopes.ravel() == pytest.approx(found, abs=1e-5)


def test_waking_idle_units_changes_no_score(trained_genome):
    model, rng = trained_genome.copy(), np.random.default_rng(0)
    odds, before = rng.random(len(model.words)), Trace(model, *BOARDS)
    Optimiser(model, draw_batch(model, Oracle(model.vocabulary, odds), odds, rng), rng)
    after = Trace(model, *BOARDS)
    assert after.scores == pytest.approx(before.scores, abs=1e-2)
    for name in "trunk_first", "trunk_second":
        assert after.sums[name][:, ~before.sums[name].any(0)].std(0).max() > 0.5


def test_a_natural_step_does_not_depend_on_the_scale_or_offset_of_the_inputs():
    inputs, sums, slopes = np.random.default_rng(0).standard_normal((3, 100, 4), np.float32)

    def change(rows):
        weight, bias, _ = NaturalGradient().direction(rows, sums, slopes, len(rows))
        return rows @ weight + bias

    assert change(inputs * 64 + 64) == pytest.approx(change(inputs), abs=1e-4)
