import numpy as np
import pytest

import deap_wordle as dw


@pytest.fixture(scope="session")
def general():
    return dw.load_model("general")


@pytest.fixture(scope="session")
def four_letters():
    return dw.bundled_words(4)[::5]


@pytest.fixture(scope="session")
def near_general(general):
    """Makes models whose weights are `general`'s plus noise, and which share their tails."""

    def make(words, count, noise, network="attention", **arguments):
        first, rng = dw.adapt(general, words, **arguments), np.random.default_rng(len(words))
        first.share_tails()
        models = []
        for _ in range(count):
            weights = first.weights + noise * rng.standard_normal(len(first.weights))
            models.append(dw.Model(weights, first.read_tails(), first.vocabulary, network=network))
            models[-1].share_tails(first.read_tails())
        return models

    return make
