from collections import defaultdict

import numpy as np
import pytest

import deap_wordle as dw
from deap_wordle.game.words import Vocabulary
from deap_wordle.networks.published.oracle import Oracle, Sample, cost_to_finish, leaders
from deap_wordle.networks.published.polish import draw_batch
from tests import reference

FAMILY = ["batch", "hatch", "latch", "match", "patch"]


def uniform(words, **options):
    return Oracle(Vocabulary.of(words), np.ones(len(words)), **options)


def one_board(words, turn):
    return Sample(
        np.zeros(len(words), int), np.array(words), np.array([len(words)]), None, np.array([turn])
    )


def plain_cost(guess, odds, turn):
    groups = defaultdict(list)
    for word in odds.keys() - {guess}:
        groups[reference.feedback(guess, word)].append(odds[word])
    total = 0
    for shares in groups.values():
        size = sum(shares) ** 2 / sum(share**2 for share in shares)
        total += sum(shares) * cost_to_finish(np.array([size]), 5 - turn)[0]
    return total / sum(odds.values())


@pytest.mark.parametrize(("weighted", "hard"), [(False, False), (True, False), (True, True)])
def test_a_batch_has_the_models_scores_and_a_plain_oracles_costs(trained_genome, weighted, hard):
    words, rng = [*trained_genome.words[:27], *FAMILY], np.random.default_rng(0)
    model = dw.Model(trained_genome.weights, trained_genome.tails[:32], words)
    odds = rng.random(32) * (np.arange(32) >= 4) if weighted else np.ones(32)
    oracle = Oracle(model.vocabulary, odds, hard)
    batch = draw_batch(model, oracle, np.ones(32), rng)

    assert batch.guesses[0, batch.costs[0].argmin()] == oracle.opener
    assert batch.visits.sum() > len(batch.visits) > 100
    inputs = iter(batch.trace.inputs["encoder_hidden"].reshape(-1, 5, 29))
    turns = batch.trace.inputs["trunk_first"].reshape(-1, 5, 64).any(2).sum(1)
    boards = [[row_of(next(inputs)) for _ in range(count)] for count in turns]
    assert len(set(map(tuple, boards))) == len(boards)
    for row, board in list(enumerate(boards))[1::5]:
        fitting = {
            word: share
            for word, share in zip(words, odds, strict=True)
            if share and all(reference.feedback(old, word) == colours for old, colours in board)
        }
        offered = [words[number] for number in batch.guesses[row]]
        allowed = {word for word in offered if not hard or reference.is_legal(word, board)}
        valued = [pair for pair in zip(offered, batch.costs[row], strict=True) if pair[1] < np.inf]
        assert sorted(word for word, _ in valued) == sorted(allowed - dict(board).keys())
        expected = {word: plain_cost(word, fitting, len(board)) for word, _ in valued}
        assert dict(valued) == pytest.approx(expected, rel=0.005, abs=0.02)
        assert expected.keys() & fitting.keys()
        scores = reference.embeddings(model) @ reference.latent(model, board)
        assert batch.scores[row] == pytest.approx(scores[batch.guesses[row]], abs=0.01)


def row_of(inputs):
    """The guess and the colours that a turn's inputs (5, 29) stand for."""
    guess = "".join(chr(97 + tile[:26].argmax()) for tile in inputs)
    return guess, "".join("GY-"[tile[26:].argmax()] for tile in inputs)


def test_candidates_with_repeated_letters():
    words = ["geese", "eerie", "level", "belle", "emcee", "tepee", "melee", "lever", "eeeee"]
    guesses, answers = np.divmod(np.arange(81), 9)
    found = uniform(words).fitting(guesses[:, None], answers, np.ones(81, int), 9)
    for board, (guess, answer) in enumerate(zip(guesses, answers, strict=True)):
        colours = [reference.feedback(words[guess], word) for word in words]
        expected = {number for number in range(9) if colours[number] == colours[answer]}
        assert set(found.words[found.boards == board]) == expected


@pytest.mark.parametrize(("turn", "probes"), [(3, True), (4, True), (5, False)])
def test_a_family_is_probed_until_the_last_turn(turn, probes):
    costs = uniform([*FAMILY, "blimp"]).costs(one_board(range(5), turn), np.arange(6)[None])
    assert (costs.argmin() == 5) == probes


def test_the_likelier_of_two_words_is_guessed_first():
    oracle = Oracle(Vocabulary.of(FAMILY[:2]), np.array([0.25, 1]))
    assert oracle.costs(one_board([0, 1], 2), np.array([[0, 1]]))[0] == pytest.approx([0.8, 0.2])


def test_a_sample_of_the_candidates_gives_nearly_the_same_costs(some_words):
    oracle, order = uniform(some_words), np.random.default_rng(0).permutation(200)
    whole, sampled = (
        oracle.costs(
            one_board(order[:most], 1)._replace(sizes=np.array([200])),
            order[None, -40:],
        )
        for most in (200, 48)
    )
    assert sampled.mean() == pytest.approx(whole.mean(), rel=0.1)
    assert np.corrcoef(whole, sampled)[0, 1] > 0.7


@pytest.mark.parametrize("hard", [False, True])
def test_the_opener_is_the_best_two_guesses_deep(some_words, hard):
    words = some_words[::10]

    def cost(opener):
        groups = defaultdict(dict)
        for word in set(words) - {opener}:
            groups[reference.feedback(opener, word)][word] = 1
        total = 0
        for colours, group in groups.items():
            legal = [w for w in words if not hard or reference.is_legal(w, [(opener, colours)])]
            total += len(group) * (1 + min(plain_cost(word, group, 1) for word in legal))
        return total

    assert cost(words[uniform(words, hard=hard).opener]) == pytest.approx(
        min(map(cost, words)), rel=0.002
    )


@pytest.mark.parametrize("words", [1, 5, 12, 13])
def test_the_leaders_hold_the_best_word(words):
    scores = np.random.default_rng(0).random((20, words), np.float32)
    found = leaders(scores, 6)
    assert found.max() < words
    assert (found == scores.argmax(1)[:, None]).any(1).all()


def test_answers_that_are_lost_are_drawn_more_often(dense_genome, trained_genome):
    oracle, rng = uniform(trained_genome.words), np.random.default_rng(0)
    winning, losing = np.ones((2, 200))
    draw_batch(trained_genome.copy(), oracle, winning, rng)
    draw_batch(
        dw.Model(dense_genome.weights, dense_genome.tails, oracle.vocabulary), oracle, losing, rng
    )
    assert winning.mean() < 2 and losing.mean() > 8 and losing.min() == 1
