import numpy as np
import pytest

from deap_wordle.game.words import Vocabulary
from deap_wordle.policy.games import OWN, fresh_games, random_starts
from deap_wordle.policy.scorecard import play_random_legal
from tests import reference


def test_a_forced_second_guess_is_any_legal_word_but_the_answer(some_words):
    words, rng = some_words[:12], np.random.default_rng(0)
    games = random_starts(Vocabulary.of(words), np.zeros(3000, int), 2, rng, hard=True)
    for first in range(1, 12):
        board = [(words[first], reference.feedback(words[first], words[0]))]
        legal = {n for n in range(1, 12) if n != first and reference.is_legal(words[n], board)}
        assert set(games.openers[games.openers[:, 0] == first, 1]) == (legal or {OWN})


def test_the_control_takes_as_long_as_a_plain_one(some_words):
    words, rng = some_words[:15], np.random.default_rng(0)

    def plain(answer):
        board = []
        for turn in range(1, 7):
            legal = [w for w in words if w not in dict(board) and reference.is_legal(w, board)]
            if (guess := legal[rng.integers(len(legal))]) == answer:
                return turn
            board.append((guess, reference.feedback(guess, answer)))
        return 7

    turns = play_random_legal(Vocabulary.of(words), fresh_games(np.arange(9000) % 15), rng)
    assert turns.mean() == pytest.approx(np.mean([plain(word) for word in words * 100]), abs=0.1)
