from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deap_wordle.networks.published import scoring

# Around the ends of a cache line, a strip and a block.
SIZES = [7, 15, 16, 17, 63, 64, 65, 128, 255, 256, 257, 600]


def scorer(embeddings):
    return scoring.Scorer(embeddings[:26], embeddings[26:].T)


@pytest.mark.parametrize("strips", [False, True])
@given(st.sampled_from(SIZES), st.integers(1, 40), st.integers(0, 5), st.integers(0, 1000))
def test_the_first_best_word_not_yet_played_wins(strips, words, nodes, turns, seed):
    rng = np.random.default_rng(seed)
    # Small whole numbers add up exactly, and often tie. Each score is below the padding's zero.
    embeddings = rng.integers(1, 3, (64, words)).astype(np.float32)
    latents = rng.integers(-2, 0, (nodes, 64)).astype(np.float32)
    scores = (latents @ embeddings).tolist()
    ranked = np.array([sorted(range(words), key=lambda word: -row[word]) for row in scores])
    played = np.where(rng.random((nodes, turns)) < 0.7, ranked[:, :turns], words + turns)
    expected = [
        next(word for word in order if word not in gone)
        for order, gone in zip(ranked, played, strict=True)
    ]

    with mock.patch.multiple(scoring, favours_small_products=lambda: strips, _NODES=1, _WORDS=256):
        assert scorer(embeddings).best_words(latents, played).tolist() == expected


@pytest.mark.parametrize("used", [[], [0], [0, 5, 60], [2, 63]])
def test_unused_dimensions_change_no_choice(used):
    rng = np.random.default_rng(1)
    embeddings = np.zeros((64, 100), np.float32)
    embeddings[used] = rng.integers(-9, 10, (len(used), 100))
    latents = rng.integers(-9, 10, (30, 64)).astype(np.float32)
    chosen = scorer(embeddings).best_words(latents, np.empty((30, 0), np.intp))
    assert chosen.tolist() == (latents @ embeddings).argmax(1).tolist()
