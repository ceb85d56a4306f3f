from collections import Counter
from math import log2

import numpy as np
import pytest

from deap_wordle.game import baselines
from deap_wordle.game.baselines import GreedyEntropy, Solver, solvers_for
from deap_wordle.game.feedback import colours_of, marked_rows
from deap_wordle.game.rules import Rules
from deap_wordle.game.words import Vocabulary
from deap_wordle.policy.games import deal_games, fresh_games
from tests import reference
from tests.game import plain


def plain_game(name, vocabulary, game, hard):
    words, rules, rows = vocabulary.words, vocabulary.rules, []
    hidden = game.answers.reshape(1, -1)
    fitting = {words[answer]: [words[i] for i in vocabulary.answers] for answer in hidden[0]}

    def cost(guess):
        total = 0
        for some in fitting.values():
            others = [word for word in some if word != guess]
            groups = Counter(c for word in others for c in plain.colourings(guess, word, rules))
            total -= 1000 * (len(groups) + (guess in some)) * (name == "parts")
            total += sum(size * log2(size) for size in groups.values()) / len(some)
        fits = any(guess in some for some in fitting.values())
        return not fits and rules.turns - turn <= len(fitting), round(total, 6), not fits

    for turn in range(rules.turns):
        fewest = min(fitting.values(), key=len)
        legal = [word for word in words if not hard or reference.is_legal(word, rows)]
        if not turn and game.openers[0, 0] >= 0:
            guess = words[game.openers[0, 0]]
        else:
            guess = fewest[0] if len(fewest) == 1 else min(legal, key=cost)
        codes = marked_rows(vocabulary, vocabulary.numbers([guess]), hidden, game.luck, turn)[0]
        shown = {
            words[a]: colours_of(c, rules.length) for a, c in zip(hidden[0], codes, strict=True)
        }
        rows.append((guess, *shown.values()))
        fitting = {
            answer: [
                word
                for word in some
                if word != guess and shown[answer] in plain.colourings(guess, word, rules)
            ]
            for answer, some in fitting.items()
            if answer != guess
        }
        if not fitting:
            return turn + 1
    return rules.loss


@pytest.mark.parametrize(
    ("name", "rules", "hard"),
    [
        ("entropy", Rules(3, "a-h", 3), False),
        ("entropy", Rules(5, "a-f"), True),
        ("entropy", Rules(12, "abñ", 4), False),
        ("parts", Rules(3, "a-h"), False),
        ("parts", Rules(6, "0-9", 3), True),
        ("entropy", Rules(3, "a-f", 5, "fibble"), False),
        ("entropy", Rules(4, "a-f", 5, "counts"), False),
        ("entropy", Rules(3, "a-h", 5, boards=3), False),
        ("entropy", Rules(3, "a-f", 7, plain.no_yellows, 2), False),
    ],
)
def test_a_greedy_solver_matches_a_plain_one(name, rules, hard, monkeypatch):
    monkeypatch.setattr(baselines, "_BLOCK", 100)  # so that it works in parts
    rng = np.random.default_rng(rules.length)
    drawn = rng.choice(list(rules.alphabet), (50, rules.length))
    drawn[:20, 2:] = drawn[0, 2:]  # a family, which only a probe tells apart
    words = list(dict.fromkeys(map("".join, drawn)))
    vocabulary = Vocabulary.of(words, words[28:], rules)
    games = deal_games(fresh_games(np.arange(0, 28, 2)), vocabulary, rng)
    games = games._replace(
        openers=np.where(np.arange(14) % 2, rng.integers(28, len(words), size=14), -1)[:, None]
    )
    turns = solvers_for(rules)[name](vocabulary, vocabulary.answers, rng).play(*games, hard)
    assert turns.tolist() == [
        plain_game(name, vocabulary, games.take([i]), hard) for i in range(14)
    ]


def test_a_random_fitting_word_is_drawn_evenly_and_never_probes():
    family = [f"{letter}atch" for letter in "bchlmpw"]
    vocabulary = Vocabulary.of([*family, "blimp"], ["blimp"], Rules(turns=4))
    arguments = vocabulary, np.arange(7), np.random.default_rng(0)
    shares = np.bincount(Solver(*arguments).play(*fresh_games(np.zeros(2100, int))))[1:] / 2100
    assert shares == pytest.approx(np.array([1, 1, 1, 1, 3]) / 7, abs=0.03)
    assert GreedyEntropy(*arguments).play(*fresh_games(np.arange(7))).max() <= 4


def test_past_its_memory_a_solver_judges_by_a_sample_and_still_wins(some_words, monkeypatch):
    monkeypatch.setattr(baselines, "_CELLS", 200 * 30)
    vocabulary = Vocabulary.of(some_words)
    solver = GreedyEntropy(vocabulary, vocabulary.answers, None)
    assert solver.play(*fresh_games(vocabulary.answers)).max() <= 5
