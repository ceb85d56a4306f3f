import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deap_wordle.game.feedback import code_of
from deap_wordle.game.hard import demands, legal_words, obeys
from deap_wordle.game.words import Vocabulary
from tests import reference

WORDS = st.text("abcz", min_size=5, max_size=5)  # few letters, so many repeats


def demanded(grid):
    codes = np.array([[code_of(colours) for _, colours in grid]], np.intp)
    return demands(
        Vocabulary("".join(guess for guess, _ in grid)), np.arange(len(grid))[None], codes
    )


@given(WORDS, st.lists(WORDS, max_size=3), st.lists(WORDS, min_size=20, max_size=60))
def test_the_rule_matches_the_plain_one(answer, guesses, words):
    grid = [(guess, reference.feedback(guess, answer)) for guess in guesses]
    vocabulary = Vocabulary.of([answer, *words])
    expected = [reference.is_legal(word, grid) for word in vocabulary.words]
    assert expected[0]
    assert legal_words(vocabulary, demanded(grid))[0].tolist() == expected
    assert obeys(vocabulary, np.arange(len(vocabulary)), demanded(grid)).tolist() == expected


@pytest.mark.parametrize(
    ("word", "legal"),
    [("speed", True), ("seedy", True), ("siege", True), ("spend", False), ("geese", False)],
)
def test_greens_stay_and_shown_letters_return_as_often(word, legal):
    rule = demanded([("speed", "G-YY-")])
    assert legal_words(Vocabulary.of([word]), rule).item() == legal
