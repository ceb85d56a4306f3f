import numpy as np
import pytest

import deap_wordle as dw
from deap_wordle.networks.published.forward import Forward


@pytest.mark.parametrize("preset", ["tuned", "symmetric"])
@pytest.mark.parametrize("across_positions", [False, True])
def test_a_table_of_words_changes_no_bit(some_words, preset, across_positions):
    genome = dw.make_toolbox(some_words, preset=preset, seed=1, start_words="all").individual()
    rng, words = np.random.default_rng(0), genome.vocabulary
    if across_positions:
        genome.layers["encoder_hidden"].weight[:, :4] += rng.normal(size=(145, 4))
    guesses, codes = rng.integers(len(words), size=300), rng.integers(243, size=300)
    for _ in range(10):  # the table is made once a first layer has served several models
        forward = Forward(genome.network.pack(np.asarray(genome.read_weights())))
        expected = forward.turn_part(1, words.letters[guesses], codes)
        np.testing.assert_array_equal(forward.word_part(1, words, guesses, codes), expected)
    assert (forward._hidden._table[1] is None) == across_positions
