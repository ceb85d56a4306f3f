import numpy as np
import pytest

from deap_wordle.networks.published.forward import Forward
from deap_wordle.networks.published.layers import LAYERS, split_layers, turn_inputs
from deap_wordle.networks.published.polishing.gradients import Moments, Trace


@pytest.fixture
def case(dense_genome):
    rng = np.random.default_rng(0)
    games, turns = np.array([0, 0, 1, 2, 0, 2, 1, 2]), np.array([0, 1, 1, 2, 2, 3, 4, 5])
    boards = Moments(rng.integers(26, size=(3, 5, 5)), rng.integers(243, size=(3, 5)), games, turns)
    return dense_genome, boards, rng.integers(12, size=(8, 6)), rng


def plain_scores(weights, embeddings, boards, words):
    """One board at a time, in the precision of the arguments."""
    layers = split_layers(weights)

    def layer(name, rows):
        return rows @ layers[name].weight + layers[name].bias

    scores = []
    for game, turns, some in zip(boards.games, boards.turns, words, strict=True):
        rows = turn_inputs(boards.letters[game], boards.codes[game])
        rows = layer("encoder_output", layer("encoder_hidden", rows).clip(0))
        rows[turns:] = 0
        rows = layer("trunk_second", layer("trunk_first", rows.ravel()).clip(0)).clip(0)
        scores.append(layer("head", rows) @ embeddings[:, some])
    return np.array(scores)


def test_the_scores_are_those_of_play(case):
    model, boards, words, _ = case
    network, scores = Forward(model.weights), Trace(model, boards, words).scores()
    for row, (game, turns) in enumerate(zip(boards.games, boards.turns, strict=True)):
        latent = network.board_latents(boards.letters[[game], :turns], boards.codes[[game], :turns])
        assert scores[row] == pytest.approx(latent[0] @ model.embeddings()[:, words[row]], abs=1e-4)


@pytest.mark.parametrize("name", [*LAYERS, "tails"])
def test_the_gradients_match_finite_differences(case, name):
    model, boards, words, rng = case
    by_score = rng.standard_normal(words.shape, np.float32)
    trace = Trace(model, boards, words)
    slopes = trace.backward(by_score)[name]
    weights, embeddings = model.weights.astype(float), model.embeddings().astype(float)
    if name == "tails":
        pairs = [(embeddings[26:].T, slopes)]
    else:
        weight, bias = split_layers(weights)[name]
        pairs = [(weight, trace.inputs[name].T @ slopes), (bias, slopes.sum(0))]
    for values, gradient in pairs * 3:
        nudge = rng.standard_normal(values.shape) * 1e-8
        before = np.vdot(plain_scores(weights, embeddings, boards, words), by_score)
        values += nudge
        after = np.vdot(plain_scores(weights, embeddings, boards, words), by_score)
        assert np.vdot(gradient, nudge) == pytest.approx(after - before, rel=1e-3, abs=1e-12)
