import numpy as np
import pytest

import deap_wordle as dw
from deap_wordle.networks.attention.network import Attention
from tests.networks.attention import reference

VERSIONS = "attention", "attention-no-covariance", "attention-no-variance", "attention-one-pass"
WORDS = [a + b for a in "bcdfmpaei" for b in ("all", "ell", "ill", "ale", "ime", "eep", "ebb")]


def ranked_scores(model, rows):
    found = dict(dw.rank_guesses(model, rows, top=None))
    return np.array([found.get(word, -np.inf) for word in model.words])


def board_of(answer, rules, guesses=("llll", "peep", "ball")):
    return [(guess, dw.feedback(guess, answer, rules)) for guess in guesses]


@pytest.mark.parametrize(
    ("network", "soft"), [(VERSIONS[0], False), *((v, True) for v in VERSIONS)]
)
def test_scores_are_the_plain_definitions(near_general, network, soft):
    rules = dw.Rules(4, "abcdefilmp", 5)
    (model,) = near_general(WORDS[:-9], 1, 0.7, network, guesses=WORDS, rules=rules)
    if soft:  # attention is uneven, tiles count too, and the embeddings are not zeros and ones
        model.layers["gain"][:] = -3.9, -3, 0
        model.tails = model.tails + np.random.default_rng(0).normal(0, 0.2, model.tails.shape)
    board = board_of("dill", rules)
    for turn in range(4):
        # Under uneven attention a float32 variance of 0 may be 1e-7, and its root counts.
        expected, found = reference.scores(model, board[:turn]), ranked_scores(model, board[:turn])
        np.testing.assert_allclose(found, expected, 1e-4, 0.03 if soft else 0.004)


def test_the_unsolved_boards_scores_are_added(near_general):
    rules = dw.Rules(4, "abcdefilmp", 7, boards=3)
    (model,) = near_general(WORDS, 1, 0.5, rules=rules)
    boards = [board_of(answer, rules, ["peep"]) for answer in ("dill", "peep", "mime")]
    row = "peep", tuple(board[0][1] for board in boards)
    expected = reference.scores(model, boards[0], boards[2])
    np.testing.assert_allclose(ranked_scores(model, [row]), expected, 1e-4, 0.01)
    assert "mime" in dw.attention_over_words(model, [row], board=2)
    with pytest.raises(dw.InputError, match="board 1 is solved"):
        dw.attention_over_words(model, [row, ("ball", ("----", None, "----"))], board=1)


def test_attention_over_words_is_the_plain_definitions(near_general):
    (model,) = near_general(WORDS, 1, 0.5)
    model.layers["gain"][:2] = -3.9, -3  # so that the attention is uneven
    board = board_of("dill", model.rules, ["peep"])
    plain, found = reference.Attended(model, board), dw.attention_over_words(model, board)
    shares = zip(model.words, plain.attention / plain.total, strict=True)
    assert found == pytest.approx({word: share for word, share in shares if share})
    assert list(found.values()) == sorted(found.values(), reverse=True) != [*found.values()][::-1]
    with pytest.raises(dw.InputError, match="published has no attention"):
        dw.attention_over_words(dw.load_model())


@pytest.mark.parametrize("size", [2, 3, 7, 11])
def test_every_word_of_a_very_short_list_has_a_score(general, size):
    model = dw.adapt(general, WORDS[:size])
    for rows in [], [(WORDS[1], "----")]:
        scores = [guess.score for guess in dw.rank_guesses(model, rows, top=None)]
        assert np.isfinite(scores).sum() == size - len(rows)


def test_a_typed_letter_that_no_word_has_is_in_no_word(general):
    model = dw.adapt(general, WORDS, rules=dw.Rules(4, "abcdefilmp"))
    wider, rows = dw.adapt(general, WORDS), [("zizl", "-G-G")]
    assert dw.attention_over_words(model, rows) == dw.attention_over_words(wider, rows)


def test_every_weight_is_a_named_gene_with_a_meaning():
    toolbox = dw.make_toolbox(WORDS, preset="attention")
    founder, names = toolbox.individual(), toolbox.encoding.names
    assert len(set(names)) == len(founder.weights) == sum(x.size for x in founder.layers.values())
    assert {name.split("_")[0] for name in names} == set(founder.network.meanings)


def test_letters_are_alike_and_so_are_positions(near_general):
    def disguise(word):
        return word[::-1].translate(str.maketrans("abcdefilmp", "9081726354"))

    (model,) = near_general(WORDS, 1, 0.5)
    other, board = dw.adapt(model, map(disguise, WORDS)), [("dime", "---Y"), ("pale", "--GY")]
    disguised = [(disguise(guess), colours[::-1]) for guess, colours in board]
    np.testing.assert_allclose(
        ranked_scores(other, disguised), ranked_scores(model, board), 0, 0.01
    )


def test_median_injection_only_gives_back_the_spelling(general):
    model, spelled = dw.adapt(general, WORDS[:20]), dw.adapt(general, WORDS)
    np.testing.assert_allclose(dw.teach(model, WORDS, injection="median").tails, spelled.tails)
    raw = dw.teach(model, WORDS, injection="raw").tails[20:]
    assert raw.max() > 3
    np.testing.assert_allclose(raw / raw.max(), spelled.tails[20:])


def test_a_subclass_plays_by_its_own_scores(general):
    class Backwards(Attention):
        def scores(self, weights, boards, embeddings, played):
            return np.tile(np.arange(played.shape[1], dtype=np.float32), (len(boards), 1))

    model = dw.adapt(general, WORDS)
    own = dw.Model(model.weights, model.tails, model.vocabulary, network=Backwards)
    assert [guess for guess, _ in dw.play_game(own, WORDS[-3])] == WORDS[:-4:-1]
