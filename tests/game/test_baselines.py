from collections import Counter
from math import log2

import numpy as np
import pytest

from deap_wordle.game import baselines
from deap_wordle.game.baselines import Consistent, GreedyEntropy
from deap_wordle.game.rules import Rules
from deap_wordle.game.words import Vocabulary
from tests import reference


def plain_entropy_game(answers, guesses, answer, opener, turns, hard):
    board, fitting = [], list(answers)

    def left(guess):
        sizes = Counter(reference.feedback(guess, word) for word in fitting).values()
        return round(sum(size * log2(size) for size in sizes), 6), guess not in fitting

    for turn in range(1, turns + 1):
        legal = [word for word in guesses if not hard or reference.is_legal(word, board)]
        if (guess := opener if opener and not board else min(legal, key=left)) == answer:
            return turn
        board.append((guess, colours := reference.feedback(guess, answer)))
        fitting = [word for word in fitting if reference.feedback(guess, word) == colours]
    return turns + 1


@pytest.mark.parametrize("hard", [False, True])
@pytest.mark.parametrize(
    "rules", [Rules(3, "a-h", 3), Rules(5, "a-f"), Rules(6, "0-9", 2), Rules(12, "abñ", 4)]
)
def test_greedy_entropy_matches_a_plain_one(rules, hard, monkeypatch):
    monkeypatch.setattr(baselines, "_TILES", 1000)  # so that it works in parts
    monkeypatch.setattr(baselines, "_BLOCK", 100)
    rng = np.random.default_rng(rules.length)
    drawn = rng.choice(list(rules.alphabet), (50, rules.length))
    drawn[:20, 2:] = drawn[0, 2:]  # a family, which only a probe tells apart
    vocabulary = Vocabulary.of(map("".join, drawn), rules=rules)
    words, (answers, guess_only) = vocabulary.words, np.split(np.arange(len(vocabulary)), [32])
    openers = np.where(answers % 2, rng.choice(guess_only, 32), -1)
    turns = GreedyEntropy(vocabulary, answers, guess_only, rng).play(
        answers, openers[:, None], hard=hard
    )
    assert turns.tolist() == [
        plain_entropy_game(
            words[:32], words, words[answer], opener >= 0 and words[opener], rules.turns, hard
        )
        for answer, opener in zip(answers, openers, strict=True)
    ]


def test_a_random_fitting_word_is_drawn_evenly_and_never_probes():
    family = [f"{letter}atch" for letter in "bchlmpw"]
    vocabulary = Vocabulary.of([*family, "blimp"], ["blimp"], Rules(turns=4))
    arguments = vocabulary, np.arange(7), np.array([7]), np.random.default_rng(0)
    games = np.zeros(2100, int), np.empty((2100, 0), int)
    shares = np.bincount(Consistent(*arguments).play(*games))[1:] / 2100
    assert shares == pytest.approx(np.array([1, 1, 1, 1, 3]) / 7, abs=0.03)
    assert GreedyEntropy(*arguments).play(np.arange(7), games[1][:7]).max() <= 4
