from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import deap_wordle as dw
from deap_wordle.game.feedback import (
    code_of,
    colours_of,
    demands,
    feedback_codes,
    legal_words,
    obeys,
)
from deap_wordle.game.rules import mixed
from deap_wordle.game.words import Vocabulary
from tests import reference
from tests.game import plain


@pytest.mark.parametrize(
    ("guess", "answer", "colours"),
    [
        ("GEESE", "THOSE", "---GG"),
        ("added", "dread", "YY-YG"),
        ("panda", "apple", "YY---"),
        ("aroma", "apple", "G----"),
        ("ender", "leave", "Y--Y-"),
        ("crane", "crane", "GGGGG"),
    ],
)
def test_known_colours(guess, answer, colours):
    assert dw.feedback(guess, answer) == colours


def test_every_pair_over_three_letters_matches_the_reference():
    words = ["".join(letters) for letters in product("abz", repeat=5)]
    numbers = np.arange(len(words))
    codes = feedback_codes(Vocabulary.of(words), numbers[:, None], numbers)
    names = np.array([colours_of(code) for code in range(243)])
    assert names[codes].tolist() == [[reference.feedback(g, a) for a in words] for g in words]


@given(*[st.text("abcdez", min_size=5, max_size=5)] * 2)
def test_any_pair_matches_the_reference_under_each_marking(guess, answer):
    assert dw.feedback(guess, answer) == reference.feedback(guess, answer)
    for marking in "counts", "fibble", plain.no_yellows:
        rules = dw.Rules(marking=marking)
        assert dw.feedback(guess, answer, rules) in plain.colourings(guess, answer, rules)


def test_fibble_tells_each_of_its_lies_as_often_and_may_show_all_green():
    rules = dw.Rules.named("fibble")
    words, luck = Vocabulary.of(["crane", "crate"], rules=rules), mixed(0, np.arange(5000))
    shown = Counter(map(colours_of, feedback_codes(words, np.array(0), np.array(1), luck)))
    assert shown.keys() == set(plain.colourings("crane", "crate", rules)) >= {"GGGGG"}
    assert min(shown.values()) > 430


def test_a_random_markings_row_depends_on_its_own_luck_alone(some_words):
    words = Vocabulary.of(some_words, rules=dw.Rules(marking=plain.foggy))
    guesses, answers, luck = np.random.default_rng(0).integers(3, size=(3, 60))
    codes = feedback_codes(words, guesses, answers, mixed(0, luck))
    alone = [
        feedback_codes(words, guesses[[i]], answers[[i]], mixed(0, luck[[i]])) for i in range(60)
    ]
    assert codes.tolist() == np.concatenate(alone).tolist()
    assert (codes != feedback_codes(words, guesses, answers, mixed(1, luck))).any()


@pytest.mark.parametrize("word", ["cat", "it's!", "sixsix", "ab de", 12345, None])
def test_only_words_have_colours(word):
    with pytest.raises(dw.InputError, match="not five letters"):
        dw.feedback(word, "crane")


@pytest.mark.parametrize(
    "typed",
    [
        "GY--G",
        "gy--g",
        "gybbg",
        "21002",
        "g y . . g",
        "🟩🟨⬛⬜🟩",
        "🟩🟪⬛⬛🟩",
        "🟧🟦⬛\ufe0f⬛\ufe0f🟧",
    ],
)
def test_colours_as_people_type_them(typed):
    assert colours_of(code_of(typed)) == "GY--G"


@pytest.mark.parametrize("typed", ["", "gy-", "gy--gg", "gy-tg", "31002"])
def test_other_text_is_not_colours(typed):
    with pytest.raises(dw.InputError, match="not five colours"):
        code_of(typed)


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
