# ruff: noqa: RUF001
import unicodedata

import numpy as np
import pytest

import deap_wordle as dw
from deap_wordle.game.feedback import code_of, colours_of, feedback_codes, tile_colours
from deap_wordle.game.hard import demands, legal_words, obeys
from deap_wordle.game.rules import Rules
from deap_wordle.game.words import Vocabulary, clean_word
from tests import reference

TURKISH = "abcçdefgğhıijklmnoöprsştuüvyz"
LARGEST = Rules(alphabet="0-9a-zа-ы").alphabet


@pytest.mark.parametrize("size", [2, 26, 32, 33, 64])
@pytest.mark.parametrize("length", range(3, 13))
def test_feedback_and_hard_mode_match_the_reference_under_any_rules(length, size):
    rng, rules = np.random.default_rng([length, size]), Rules(length, LARGEST[:size])
    few = [rules.alphabet[place] for place in (0, -1, size // 2, -2)]  # so that letters repeat
    drawn = rng.choice(few, (40, length))
    drawn[20:, 2:] = drawn[:20, 2:]  # so that some long words are legal
    vocabulary = Vocabulary.of(map("".join, drawn), rules=rules)
    words, numbers = vocabulary.words, np.arange(len(vocabulary))
    codes = feedback_codes(vocabulary, numbers[:, None], numbers)
    expected = [[reference.feedback(guess, answer) for answer in words] for guess in words]
    assert [[colours_of(code, length) for code in row] for row in codes] == expected
    assert [code_of(colours, length) for colours in expected[0]] == codes[0].tolist()
    assert ["".join("GY-"[c] for c in row) for row in tile_colours(codes[0], length)] == expected[0]
    for turns in range(3):
        played = rng.integers(len(words), size=(len(words), turns))
        demanded = demands(vocabulary.letters[played], codes[played, numbers[:, None]], rules)
        boards = [[(words[g], expected[g][a]) for g in row] for a, row in enumerate(played)]
        legal = np.array([[reference.is_legal(word, board) for word in words] for board in boards])
        assert np.array_equal(legal_words(vocabulary, demanded), legal)
        assert np.array_equal(
            obeys(vocabulary, numbers[::-1], demanded), legal[numbers, numbers[::-1]]
        )


def test_an_alphabet_is_a_set_of_letters():
    decomposed = unicodedata.normalize("NFD", "Ñ Z a-y")
    assert Rules(alphabet=decomposed) == Rules(5, "abcdefghijklmnñopqrstuvwxyz", 6)
    assert Rules(alphabet="ABCÇDEFGĞHIİJKLMNOÖPRSŞTUÜVYZ") == Rules(alphabet=TURKISH)
    sums = Rules(8, "0-9+*/=-")
    assert Rules(8, sums.alphabet) == sums and sums.is_word("12-4=8*1")
    assert len(LARGEST) == 64 and Rules(turns=12).loss == 13


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"length": 2}, "from 3 to 12"),
        ({"length": 13}, "from 3 to 12"),
        ({"length": "5"}, "whole number"),
        ({"turns": 1}, "from 2 to 20"),
        ({"turns": 21}, "from 2 to 20"),
        ({"alphabet": LARGEST + "я"}, "2 to 64 letters, not 65"),
        ({"alphabet": "aA"}, "2 to 64 letters, not 1"),
        ({"alphabet": "z-a"}, "not a range"),
        ({"alphabet": "ab\0"}, "cannot be a letter"),
        ({"alphabet": None}, "must be text"),
    ],
)
def test_impossible_rules(values, cause):
    with pytest.raises(dw.InputError, match=cause):
        Rules(**values)


@pytest.mark.parametrize(
    ("alphabet", "typed", "word", "capitals"),
    [
        ("a-zñ", "SEN\u0303OR", "señor", "SEÑOR"),
        ("a-zöß", "GRÖẞE", "größe", "GRÖßE"),
        (TURKISH, "ILIKİ", "ılıki", "ILIKİ"),
        (TURKISH, "I\u0307KLI\u0307M", "iklim", "İKLİM"),
        ("а-я", "ЧАИ\u0306КА", "чайка", "ЧАЙКА"),
        ("α-ω", "ΛΟΓΟΣ", "λογος", "ΛΟΓΟΣ"),
        ("ΛΟΓΣ", "λογος", "λογοσ", "ΛΟΓΟΣ"),
    ],
)
def test_cases_and_forms_of_a_letter_are_one_letter(alphabet, typed, word, capitals):
    rules = Rules(alphabet=alphabet)
    assert clean_word(typed, rules) == word == clean_word(capitals, rules)
    assert rules.upper(word) == capitals


@pytest.mark.parametrize("word", ["señor", "\u212anock", "İklim", "12345"])
def test_the_standard_rules_take_only_a_to_z(word):
    with pytest.raises(dw.InputError, match="not five letters from a to z"):
        dw.feedback(word, "crane", Rules())


def test_a_list_implies_its_rules():
    assert Rules.of(["Cat", "DOG"]) == Rules(3)
    assert Rules.of(["1009", "1013"], turns=4) == Rules(4, "0123456789", 4)
    assert Rules.of(["KIŞ", "İKİ"]) == Rules(3, "ıikş")
    assert dw.feedback("NIÑOS", "sen\u0303or") == "--GGY"
