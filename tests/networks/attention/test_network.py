from itertools import permutations

import numpy as np
import pytest

import deap_wordle as dw
from deap_wordle.networks.attention.network import Attention
from tests.networks.attention import reference

VERSIONS = "attention", "attention-no-covariance", "attention-no-variance", "attention-one-pass"
WORDS = [a + b for a in "bcdfmp" for b in ("all", "ell", "ill", "ale", "ime", "eep", "ebb")]


def ranked_scores(model, board):
    found = dict(dw.rank_guesses(model, board, top=None))
    return np.array([found.get(word, -np.inf) for word in model.words])


@pytest.mark.parametrize("network", VERSIONS)
@pytest.mark.parametrize("soft", [False, True])
def test_scores_are_the_plain_definitions(near_general, network, soft):
    rules = dw.Rules(4, "abcdefilmp", 5)
    for model in near_general(WORDS[:-9], 2, 0.7, network, guesses=WORDS, rules=rules):
        if soft:  # attention is uneven, and the embeddings are not zeros and ones
            model.weights[:7] /= 30
            model.tails += np.random.default_rng(0).normal(0, 0.2, model.tails.shape)
        board = [(guess, dw.feedback(guess, "dill", rules)) for guess in ("llll", "peep", "ball")]
        for turn in range(4):
            expected = reference.scores(model, board[:turn])
            # Under uneven attention a float32 variance of 0 may be 1e-7, and its root counts.
            found = ranked_scores(model, board[:turn])
            np.testing.assert_allclose(found, expected, 1e-4, 0.02 if soft else 0.004)


@pytest.mark.parametrize("order", list(permutations(range(3)))[1:])
def test_renaming_the_colours_leaves_the_founders_distribution_unchanged(order):
    """A renaming only swaps genes, and all genes are drawn independently from one normal."""
    toolbox = dw.make_toolbox(WORDS, preset="attention")
    names, swap = list(toolbox.encoding.names), np.arange(toolbox.encoding.size)
    for layer in "tile", "letter":
        places = [names.index(f"{layer}_{colour}") for colour in ("green", "yellow", "grey")]
        swap[np.take(places, order)] = places
    rename = str.maketrans("GY-", "".join("GY-"[colour] for colour in order))
    board = [("bell", "-YG-"), ("peep", "GY--")]
    renamed = [(guess, colours.translate(rename)) for guess, colours in board]
    founders = toolbox.population(n=6)
    assert not all(
        np.allclose(ranked_scores(f, renamed), ranked_scores(f, board)) for f in founders
    )
    for founder in founders:
        twin = toolbox.clone(founder)
        twin.genes = founder.genes[swap]
        np.testing.assert_allclose(ranked_scores(twin, renamed), ranked_scores(founder, board))
    drawn = toolbox.encoding.draw(np.random.default_rng(1))
    np.testing.assert_array_equal(drawn, np.random.default_rng(1).standard_normal(len(names)))


def test_every_weight_is_a_named_gene():
    founder = dw.make_toolbox(WORDS, preset="attention").individual()
    np.testing.assert_array_equal(founder.weights, founder.genes.astype(np.float32))
    assert len(set(founder.encoding.names)) == len(founder.weights)
    assert sum(layer.size for layer in founder.layers.values()) == len(founder.weights)


def test_letters_are_alike_and_so_are_positions(near_general):
    def disguise(word):
        return word[::-1].translate(str.maketrans("abcdefilmp", "9081726354"))

    (model,) = near_general(WORDS, 1, 0.5)
    other, board = dw.adapt(model, map(disguise, WORDS)), [("dime", "---Y"), ("pale", "--GY")]
    disguised = [(disguise(guess), colours[::-1]) for guess, colours in board]
    np.testing.assert_allclose(
        ranked_scores(other, disguised), ranked_scores(model, board), 0, 0.01
    )


def test_normalised_injection_spells_new_words_and_raw_injection_does_not(general):
    model = dw.adapt(general, WORDS[:20])
    spelled = dw.adapt(general, WORDS)
    assert dw.teach(model, WORDS, injection="median") == spelled
    raw = dw.teach(model, WORDS, injection="raw")
    assert np.linalg.norm(raw.tails[20:], axis=1).min() > 20
    model.layers["tile"][0] *= -1  # so it is the network that makes them
    np.testing.assert_array_equal(dw.teach(model, WORDS).tails[20:], -spelled.tails[20:])


def test_a_subclass_plays_by_its_own_scores(general):
    class Backwards(Attention):
        def scores(self, weights, boards, embeddings, played):
            return np.tile(np.arange(played.shape[1], dtype=np.float32), (len(boards), 1))

    model = dw.adapt(general, WORDS)
    own = dw.Model(model.weights, model.tails, model.vocabulary, network=Backwards)
    assert [guess for guess, _ in dw.play_game(own, WORDS[-3])] == WORDS[:-4:-1]
