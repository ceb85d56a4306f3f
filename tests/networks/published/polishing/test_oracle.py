from collections import defaultdict

import numpy as np
import pytest

import deap_wordle as dw
from deap_wordle.game.words import Vocabulary
from deap_wordle.networks.published.polishing import oracle as oracles
from deap_wordle.networks.published.polishing.candidates import Candidates
from deap_wordle.networks.published.polishing.oracle import Oracle, cost_to_finish
from deap_wordle.networks.published.polishing.rollouts import Sampler
from deap_wordle.networks.published.polishing.shortlists import leaders
from deap_wordle.policy.games import join_games, random_starts
from deap_wordle.policy.play import play
from tests import reference

FAMILY = ["batch", "hatch", "latch", "match", "patch"]


def uniform(words, **options):
    return Oracle(Vocabulary.of(words), np.ones(len(words)), **options)


def one_board(words):
    return Candidates(np.zeros(len(words), int), np.array(words)), np.array([len(words)])


def plain_cost(guess, odds, turn, hard):
    groups = defaultdict(list)
    for word in odds.keys() - {guess}:
        groups[reference.feedback(guess, word)].append(odds[word])
    total = 0
    for colours, shares in groups.items():
        size = round(8 * sum(shares) ** 2 / sum(share**2 for share in shares)) / 8
        splits = {3: 2.5, 4: 1.0}.get(colours.count("G")) if hard else None
        total += sum(shares) * cost_to_finish(np.array([size]), 5 - turn, splits)[0]
    return total / sum(odds.values())


@pytest.mark.parametrize(
    ("table_cells", "weighted", "hard"), [(10_000, False, False), (0, True, False), (0, True, True)]
)
def test_rollouts_match_real_play_and_a_plain_oracle(
    any_genome, monkeypatch, table_cells, weighted, hard
):
    monkeypatch.setattr(oracles, "_TABLE_CELLS", table_cells)
    words, rng = [*any_genome.words[:27], *FAMILY], np.random.default_rng(0)
    model = dw.Model(any_genome.weights, any_genome.tails[:32], words)
    odds = rng.random(32) * (np.arange(32) >= 4) if weighted else np.ones(32)
    oracle, answers = Oracle(model.vocabulary, odds, hard=hard), np.arange(22, 32)
    games = join_games(
        dw.Games(answers, np.full((10, 1), oracle.opener)),
        *(random_starts(model.vocabulary, answers[::3], n, rng, hard=hard) for n in (1, 2)),
    )
    outcome = play(model, games, hard=hard)
    batch, turns, _ = Sampler(oracle, rng).play(model, games)

    assert turns.tolist() == outcome.turns.tolist()
    assert batch.visits.sum() == 1 + (turns.clip(max=6) - 1).sum() > len(batch.visits)
    assert batch.guesses[0, batch.costs[0].argmin()] == oracle.opener
    for row in range(1, len(batch.costs)):
        game, turn = batch.boards.games[row], batch.boards.turns[row]
        played = [words[number] for number in outcome.guesses[game, :turn]]
        board = [(old, reference.feedback(old, words[games.answers[game]])) for old in played]
        fitting = {
            word: share
            for word, share in zip(words, odds, strict=True)
            if share and all(reference.feedback(old, word) == colours for old, colours in board)
        }
        offered = [words[number] for number in batch.guesses[row]]
        allowed = {word for word in offered if not hard or reference.is_legal(word, board)}
        valued = [pair for pair in zip(offered, batch.costs[row], strict=True) if pair[1] < np.inf]
        assert len(valued) == len(dict(valued))
        assert dict(valued).keys() >= allowed - {*played, offered[19]}  # the last may be padding
        assert dict(valued).keys() <= allowed - {*played}
        expected = {word: plain_cost(word, fitting, turn, hard) for word, _ in valued}
        assert dict(valued) == pytest.approx(expected, rel=1e-5)
        assert expected.keys() & fitting.keys()


def test_candidates_with_repeated_letters():
    words = ["geese", "eerie", "level", "belle", "emcee", "tepee", "melee", "lever", "eeeee"]
    guesses, answers = np.divmod(np.arange(81), 9)
    found = uniform(words).candidates(guesses, answers)
    for board, (guess, answer) in enumerate(zip(guesses, answers, strict=True)):
        colours = [reference.feedback(words[guess], word) for word in words]
        expected = {number for number in range(9) if colours[number] == colours[answer]}
        assert set(found.words[found.boards == board]) == expected


@pytest.mark.parametrize(("turn", "probes"), [(3, True), (4, True), (5, False)])
def test_a_family_is_probed_until_the_last_turn(turn, probes):
    costs = uniform([*FAMILY, "blimp"]).costs(*one_board(range(5)), np.arange(6)[None], turn)
    assert (costs.argmin() == 5) == probes


def test_in_hard_mode_a_family_takes_a_guess_for_each_word():
    five = np.array([5.0])
    assert cost_to_finish(five, 5, 1.0) == pytest.approx(3, abs=0.01)
    assert cost_to_finish(five, 3, 1.0) == pytest.approx(2.8 + oracles.LOSS_COST * 2 / 5)


def test_the_likelier_of_two_words_is_guessed_first():
    oracle = Oracle(Vocabulary.of(FAMILY[:2]), np.array([0.25, 1]))
    assert oracle.costs(*one_board([0, 1]), np.array([[0, 1]]), 2)[0] == pytest.approx([0.8, 0.2])


def test_a_sample_of_the_candidates_gives_nearly_the_same_costs(some_words):
    oracle, order = uniform(some_words), np.random.default_rng(0).permutation(200)
    every, sizes = one_board(order)
    whole, sampled = (
        oracle.costs(every.sample(most, 7), sizes, order[None, :40], 1) for most in (200, 48)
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
            total += len(group) * (1 + min(plain_cost(word, group, 1, hard) for word in legal))
        return total

    assert cost(words[uniform(words, hard=hard).opener]) == pytest.approx(min(map(cost, words)))


@pytest.mark.parametrize("words", [1, 5, 12, 13])
def test_the_leaders_hold_the_best_word(words):
    scores = np.random.default_rng(0).random((20, words), np.float32)
    found = leaders(scores, 6)
    assert found.max() < words
    assert (found == scores.argmax(1)[:, None]).any(1).all()
