import numpy as np
import pytest

import deap_wordle as dw
from deap_wordle.game.words import Vocabulary
from deap_wordle.networks.published.layers import LETTER_CODES
from deap_wordle.networks.published.tied import GENES, Tied, move_ties
from tests import reference


@pytest.fixture
def wired():
    words = Vocabulary.of(dw.bundled_words())
    encoding = Tied.for_words(words)
    return dw.Model(np.asarray(encoding.decode(np.zeros(97))), encoding.tails(words), words)


def with_tie(model, tie):
    move_ties(model, np.eye(GENES)[tie])
    return model


def test_letter_codes_are_equiangular_unit_vectors():
    cosines = np.abs(LETTER_CODES @ LETTER_CODES.T)
    assert cosines == pytest.approx(np.where(np.eye(26), 1, 1 / 3), abs=1e-6)


def test_the_wiring_alone_prefers_no_word(wired):
    assert {guess.score for guess in dw.rank_guesses(wired, [("crane", "GY--G")], top=None)} == {0}


@pytest.mark.parametrize(("tie", "letters"), [(0, "aer"), (1, "clnst"), (2, "bdfghijkmopquvwxyz")])
def test_letters_are_sorted_into_found_ruled_out_and_untried(wired, tie, letters):
    latent = reference.latent(with_tie(wired, tie), [("crane", "-GY-Y"), ("steel", "--Y--")])
    assert "".join(chr(97 + i) for i in np.flatnonzero(latent[:26] > 0.5)) == letters
    assert latent[:26] == pytest.approx(latent[:26].round(), abs=1e-4)


def test_a_green_and_a_yellow_pull_opposite_ways(wired):
    latent = reference.latent(with_tie(wired, 5), [("crane", "GY---")])
    pulls = latent[26:61].reshape(5, 7) @ LETTER_CODES.T
    assert pulls[0].argmin() == ord("c") - 97
    assert pulls[1].argmax() == ord("r") - 97


def test_ties_are_independent_directions_and_steps_undo(wired):
    small = dw.Model(wired.weights, wired.tails[:9], wired.words[:9])
    moved = [with_tie(small.copy(), tie) for tie in range(GENES)]
    moves = {(model.weights.tobytes(), model.tails.tobytes()) for model in [small, *moved]}
    assert len(moves) == GENES + 1
    there, step = small.copy(), np.random.default_rng(0).normal(size=GENES)
    move_ties(there, step)
    move_ties(there, -step)
    assert np.allclose(there.weights, small.weights, atol=1e-4)
    assert np.allclose(there.tails, small.tails, atol=1e-6)


def test_genes_decode_to_a_step_along_the_ties(wired):
    encoding, genes = Tied.for_words(wired.vocabulary), np.random.default_rng(1).normal(size=97)
    tails = wired.tails + encoding.tail_step(genes, wired.vocabulary)
    move_ties(wired, genes)
    assert np.array_equal(encoding.decode(genes), wired.weights)
    assert np.array_equal(tails, wired.tails)
    assert encoding.size == GENES == encoding.with_price().size - 6
