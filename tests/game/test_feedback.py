from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import deap_wordle as dw
from deap_wordle.game.feedback import code_of, colours_of, feedback_codes
from deap_wordle.game.words import Vocabulary
from tests import reference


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
def test_any_pair_matches_the_reference(guess, answer):
    assert dw.feedback(guess, answer) == reference.feedback(guess, answer)


@pytest.mark.parametrize("word", ["cat", "it's!", "sixsix", "ab de", 12345, None])
def test_only_words_have_colours(word):
    with pytest.raises(dw.InputError, match="not five letters"):
        dw.feedback(word, "crane")


@pytest.mark.parametrize(
    "typed",
    ["GY--G", "gy--g", "gybbg", "21002", "g y . . g", "🟩🟨⬛⬜🟩", "🟧🟦⬛\ufe0f⬛\ufe0f🟧"],
)
def test_colours_as_people_type_them(typed):
    assert colours_of(code_of(typed)) == "GY--G"


@pytest.mark.parametrize("typed", ["", "gy-", "gy--gg", "gy-tg", "31002"])
def test_other_text_is_not_colours(typed):
    with pytest.raises(dw.InputError, match="not five colours"):
        code_of(typed)
