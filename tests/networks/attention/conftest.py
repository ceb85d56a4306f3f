import numpy as np
import pytest

import deap_wordle as dw


@pytest.fixture(scope="session")
def general():
    return dw.load_model("general")


@pytest.fixture(scope="session")
def four_letters():
    return dw.bundled_words(4)[::8]


@pytest.fixture(scope="session")
def near_general(general):
    """Makes models whose weights are `general`'s plus noise, and which share their tails."""

    def make(words, count, noise, network="attention", **arguments):
        first, rng = dw.adapt(general, words, **arguments), np.random.default_rng(len(words))
        tails = first.network.shared_tails(first.vocabulary)
        weights = first.weights + noise * rng.standard_normal((count, len(first.weights)))
        return [dw.Model(one, tails, first.vocabulary, network=network) for one in weights]

    return make
