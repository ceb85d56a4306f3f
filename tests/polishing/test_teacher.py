from collections import Counter

import numpy as np
import pytest

import deap_wordle as dw
from deap_wordle.game.words import Vocabulary
from deap_wordle.policy.games import opened_games
from deap_wordle.policy.play import play
from deap_wordle.polishing import teacher as teaching
from deap_wordle.polishing.lessons import play_lessons
from deap_wordle.polishing.teacher import Fits, Teacher, cost_to_finish


def plain_cost(guess, fitting, turn):
    groups = Counter(dw.feedback(guess, word) for word in fitting if word != guess)
    sizes = np.array(list(groups.values()), float)
    return sizes @ cost_to_finish(sizes, 5 - turn) / len(fitting)


@pytest.mark.parametrize("table_words", [4096, 10])
def test_lessons_match_real_play_and_a_plain_teacher(any_genome, monkeypatch, table_words):
    monkeypatch.setattr(teaching, "_TABLE_WORDS", table_words)
    model = dw.Model(any_genome.weights, any_genome.tails[:45], any_genome.words[:45])
    words, rng = model.words, np.random.default_rng(0)
    games = opened_games(np.arange(8), len(words), rng, turns=2)
    games.openers[:4, 1] = -1
    teacher, outcome = Teacher(model.vocabulary), play(model, games)
    (grids, guesses, costs), taken = play_lessons(model, teacher, games, rng.permutation(45))

    assert taken.tolist() == outcome.turns.tolist()
    assert len(costs) == 1 + (taken.clip(max=6) - 1).sum()
    assert guesses[0, costs[0].argmin()] == teacher.opener
    for row in range(1, len(costs)):
        game, turn = grids.games[row], grids.turns[row]
        played = [words[number] for number in outcome.guesses[game, :turn]]
        fitting = [
            word
            for word in words
            if all(dw.feedback(old, word) == dw.feedback(old, words[game]) for old in played)
        ]
        offered = [words[number] for number in guesses[row]]
        expected = [
            np.inf if word in played + offered[:place] else plain_cost(word, fitting, turn)
            for place, word in enumerate(offered)
        ]
        assert costs[row] == pytest.approx(expected, rel=1e-5)
        assert set(offered) & set(fitting)


@pytest.mark.parametrize(("turn", "probes"), [(3, True), (4, True), (5, False)])
def test_a_family_is_probed_until_the_last_turn(turn, probes):
    teacher = Teacher(Vocabulary.of(["batch", "hatch", "latch", "match", "patch", "blimp"]))
    family = Fits(np.zeros(5, int), np.arange(5))
    assert (teacher.costs(family, np.arange(6)[None], turn).argmin() == 5) == probes


def test_a_sample_of_the_fitting_words_gives_nearly_the_same_costs(some_words):
    teacher, order = Teacher(Vocabulary.of(some_words)), np.random.default_rng(0).permutation(200)
    fits, guesses = Fits(np.zeros(200, int), order), order[None, :40]
    whole, sampled = (teacher.costs(fits, guesses, 1, sample=size) for size in (200, 48))
    assert sampled.mean() == pytest.approx(whole.mean(), rel=0.1)
    assert np.corrcoef(whole, sampled)[0, 1] > 0.7


def test_the_opener_splits_the_list_best(some_words):
    words = some_words[::5]
    opener = words[Teacher(Vocabulary.of(words)).opener]
    least = min(plain_cost(word, words, 0) for word in words)
    assert plain_cost(opener, words, 0) == pytest.approx(least)
