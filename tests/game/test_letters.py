# ruff: noqa: RUF001
import unicodedata

import pytest

import deap_wordle as dw
from deap_wordle.game.rules import Rules
from deap_wordle.game.words import Vocabulary, clean_word

TURKISH = "abcçdefgğhıijklmnoöprsştuüvyz"
JAMO = "ᄀ-ᄒ ᅡ-ᅵ ᆨ-ᇂ"


def decomposed(text):
    return unicodedata.normalize("NFD", text)


def test_an_alphabet_is_a_set_of_letters():
    assert Rules(alphabet=decomposed("Ñ Z a-y")) == Rules(5, "abcdefghijklmnñopqrstuvwxyz")
    assert Rules(alphabet="ABCÇDEFGĞHIİJKLMNOÖPRSŞTUÜVYZ") == Rules(alphabet=TURKISH)
    assert Rules(8, "0-9+*/=-").is_word("12-4=8*1")


@pytest.mark.parametrize(
    ("typed", "letters"),
    [("Α-Ω", 24), ("α-ω", 24), ("α-ως", 25), ("א-ת", 22), ("A-z", 26), ("à-ÿ", 31), (JAMO, 67)],
)
def test_a_range_passes_over_final_forms_and_what_is_no_letter(typed, letters):
    alphabet = Rules(alphabet=typed).alphabet
    assert len(alphabet) == letters
    assert Rules(alphabet=alphabet).alphabet == alphabet


@pytest.mark.parametrize(
    ("alphabet", "cause"),
    [
        ("一-亀", "2 to 128 letters, not 129"),
        ("aA", "2 to 128 letters, not 1"),
        ("z-a", "not a range"),
        ("ab\0", "cannot be a letter"),
        ("ab\ufffd", "cannot be a letter"),
        (None, "an instance of str"),
    ],
)
def test_impossible_alphabets(alphabet, cause):
    with pytest.raises(dw.InputError, match=cause):
        Rules(alphabet=alphabet)


@pytest.mark.parametrize(
    ("alphabet", "typed", "word", "capitals"),
    [
        ("a-zñ", "SEN\u0303OR", "señor", "SEÑOR"),
        ("a-zöß", "GRÖẞE", "größe", "GRÖßE"),
        (TURKISH, "ILIKİ", "ılıki", "ILIKİ"),
        (TURKISH, "I\u0307KLI\u0307M", "iklim", "İKLİM"),
        ("a-zı", "Ideal", "ideal", "IDEAL"),
        ("a-zåşı", "Ideal", "ideal", "IDEAL"),
        ("а-я", "ЧАИ\u0306КА", "чайка", "ЧАЙКА"),
        ("α-ω", "λογος", "λογοσ", "ΛΟΓΟΣ"),
        ("א-ת", "ספרים", "ספרימ", "ספרימ"),
        (JAMO, "나물", decomposed("나물"), decomposed("나물")),
        ("ㄱ-ㅣ", "나물", "ㄴㅏㅁㅜㄹ", "ㄴㅏㅁㅜㄹ"),
        # Alphabets as stored models have them.
        ("γλοςσ", "λογος", "λογος", "ΛΟΓΟΣ"),
        ("γλος", "λογοσ", "λογος", "ΛΟΓΟΣ"),
        ("יםמספר", "ספרים", "ספרים", "ספרים"),
        ("가나다라마", decomposed("가나다라마"), "가나다라마", "가나다라마"),
    ],
)
def test_cases_and_forms_of_a_letter_are_one_letter(alphabet, typed, word, capitals):
    rules = Rules(alphabet=alphabet)
    assert clean_word(typed, rules) == word == clean_word(capitals, rules)
    assert rules.upper(word) == capitals


def test_a_final_sigma_is_a_misplaced_sigma():
    rules = Rules.of(["ΚΗΠΟΣ", "σταση"])
    letters = Vocabulary.of(["ΚΗΠΟΣ", "σταση"], rules=rules).letters
    assert letters[0, -1] == letters[1, 0]


def test_equations_imply_digits_and_signs():
    assert Rules.of(["14*9=126"]) == Rules(8, "0-9+*/=-")
    assert Rules.of(["it's", "well"]) == Rules(4)
