import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import deap_wordle as dw
from tests import reference


def test_the_published_grids():
    assert dw.published_hints("crane") == [
        ["ranec", "anecr", "necra", "ecran"],
        ["rcane"],
        ["arcne"],
    ]
    assert dw.published_hints("eerie") == [["eriee"], ["reeie"], ["ieree"]]


@given(st.text("abcde", min_size=5, max_size=5).filter(lambda word: max(map(word.count, word)) < 3))
def test_the_published_grids_have_the_published_colours(word):
    rotations, *swaps = [[dw.feedback(g, word) for g in grid] for grid in dw.published_hints(word)]
    assert set(rotations) == {"YYYYY"} or len(rotations) == 1
    assert [sorted(colours) for (colours,) in swaps] == [list("GGGYY")] * 2


@pytest.mark.parametrize("hints", [dw.green_hint, dw.published_hints])
def test_hint_latents_match_the_plain_network(any_genome, hints):
    words = ["qajaq", "crane", "aaaaa", "crane"]
    for word, latent in zip(words, dw.hint_latents(any_genome, words, hints=hints), strict=True):
        grids = [[(guess, reference.feedback(guess, word)) for guess in g] for g in hints(word)]
        expected = np.mean([reference.latent(any_genome, grid) for grid in grids], 0)
        assert latent == pytest.approx(expected, abs=1e-3)
    assert dw.hint_latents(any_genome, []).shape == (0, 64)


@pytest.mark.parametrize("inject", [dw.inject_raw, dw.inject_calibrated])
def test_random_hints_give_the_same_tails_whatever_came_before(dense_genome, inject):
    def shuffled(word):
        return [["".join(random.sample(word, 5))]]

    def tails(seed):
        random.seed(seed)
        return inject(dense_genome.copy(), ["quick", "fjord"], hints=shuffled)[
            0
        ].tails, random.random()

    first, other, again = tails(1), tails(2), tails(1)
    assert np.array_equal(first[0], again[0]) and first[1] == again[1]
    assert not np.array_equal(first[0], other[0])
