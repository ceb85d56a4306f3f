import numpy as np
import pytest

import deap_wordle as dw


def test_the_published_start(some_words):
    individual = dw.init_he_normal(dw.individual_class(), some_words, rng=np.random.default_rng(0))
    for weight, bias in individual.layers.values():
        assert weight.std() == pytest.approx((2 / len(weight)) ** 0.5, rel=0.03)
        assert not bias.any()
    assert individual.tails.std() == pytest.approx(0.05, rel=0.03)


def test_tied_founders_differ_and_most_play_badly(some_words):
    population = dw.make_toolbox(some_words, start_words="all").population(n=15)
    assert len({one.weights.tobytes() for one in population}) == 15
    assert np.median([(dw.play_games(one, some_words) < 7).mean() for one in population]) < 0.5
    assert not any(one.fitness.valid for one in population)
