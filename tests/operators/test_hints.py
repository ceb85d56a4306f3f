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
