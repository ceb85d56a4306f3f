# ruff: noqa: RUF001
import json
import re
import unicodedata

import pytest

from deap_wordle.errors import InputError
from deap_wordle.game.bundled import bundled_words
from deap_wordle.game.rules import Rules
from deap_wordle.wordfiles.forms import Reading
from deap_wordle.wordfiles.loading import load_other_words, load_with_guesses, load_words
from deap_wordle.wordfiles.wordlists import read_word_list, read_words

AUTO = Reading(length="auto", alphabet="auto")
LISTS = {
    "señor árbol niños güero": Rules(5, "a-zñáü"),
    "größe äpfel masse stühl": Rules(5, "a-zäöüß"),
    "чайка ёршик книга объём": Rules(5, "а-яё"),
    "ılık kişi ışık iğne": Rules(4, "a-zığş"),
    "λογος κοσμο φιλος ημερα": Rules(5, "α-ω"),
    "किताब कहानी बिजली मिठाई": Rules(5, "किताबहनीजलमठई"),
    "cat dog owl elk": Rules(3),
    "neighbourhoo abbreviation breakthrough championship": Rules(12),
    " ".join(map(str, range(10007, 10207, 7))): Rules(5, "0-9"),
}
WRITERS = [
    "\n".join,
    ", ".join,
    json.dumps,
    lambda words: f"const WORDS = {words!r};",
    lambda words: "".join(f"{word}\t{count}\n" for count, word in enumerate(words)),
    lambda words: "id;word\n" + "".join(f"{i};{word}\n" for i, word in enumerate(words)),
    lambda words: "My own list of words\n\n" + "\n".join(words),
]


@pytest.mark.parametrize("listed", LISTS, ids=lambda listed: ascii(listed[:5]))
@pytest.mark.parametrize("write", WRITERS)
def test_a_list_reads_whole_in_any_case_form_and_layout(save, listed, write):
    words, rules = listed.split(), LISTS[listed]
    capitals = [rules.upper(word) for word in words]
    for typed in words, capitals, [unicodedata.normalize("NFD", word) for word in capitals]:
        path = save(write(typed))
        assert read_words(path, rules=rules) == words
        assert read_word_list(path, AUTO) == (words, Rules.of(words))


def test_ss_in_capitals_is_a_sharp_s_only_if_nothing_else_is_too_long(save):
    notes = []
    assert read_word_list(save("GRÖSSE\nMASSE\nÄPFEL"), AUTO, notes.append).words[0] == "größe"
    assert "read SS as ß in größe" in notes[0]
    for text in "WASSER\nMASSE\nÄPFEL\nGARTEN", "wasser\nmasse\näpfel":
        assert read_words(save(text), rules=Rules(5, "a-zäß"), skip_invalid=True) == [
            "masse",
            "äpfel",
        ]
    with pytest.raises(InputError, match="'LESSON' is not five letters"):
        read_words(save("CIGAR\nLESSON\nREBUT"), rules="auto")


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        (None, "eleve senor coeur lodka"),
        ("auto", "eleve senor coeur lodka"),
        (Rules(5, "a-zñè"), "elève señor coeur lodka"),
    ],
)
def test_folding_maps_only_letters_outside_the_alphabet(save, rules, words):
    path = save(
        "ÉLÈVE\nsen\u0303or\ncœur\nłódka\neleve" if rules is None else "ÉLÈVE\nseñor\ncœur\nłódka"
    )
    assert read_words(path, rules=rules, fold_accents=True) == words.split()


@pytest.mark.parametrize(
    ("text", "reading", "message"),
    [
        ("cigar\nseñor", Reading(), "--alphabet auto reads it; --fold-accents reads it as 'senor'"),
        ("cigar\nsen\u0303or", Reading(), "--alphabet auto reads it"),
        (
            "книга\nчайка",
            Reading(),
            "line 1: 'книга' is not five letters from a to z; --alphabet auto",
        ),
        ("книга\nчайка", Reading(skip_invalid=True), "no five-letter words found; --alphabet auto"),
        ("10007\n10009", Reading(), "--alphabet auto reads it"),
        ("cake\nfish", Reading(), "--length 4 reads it"),
        ("niño\ncaña", Reading(), "--length 4 --alphabet auto reads it"),
        ("книга\nчaйка\nшкола", AUTO, "line 2: 'чaйка' is not five letters from"),
        ("señor\n12345\nárbol", AUTO, "line 2: '12345' is not"),
        ("señor\nit's!\nárbol", AUTO, 'line 2: "it\'s!" is not'),
        ("cat\ncake\ncigar\nrebut\nbanana", AUTO, "many lengths; choose one, as with --length 5"),
        ("word\ncake\nfish", AUTO, "'word' could be a heading or a word"),
        ("слово\nкнига", AUTO, "'слово' could be a heading or a word"),
        ("книга\nшкола".encode("cp1251").decode("cp1252"), AUTO, "save it in UTF-8"),
        ("\n".join(chr(0x4E00 + n) * 3 for n in range(65)), AUTO, "2 to 64 letters, not 65"),
    ],
)
def test_a_refusal_names_the_cause_or_the_flag(save, text, reading, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read_word_list(save(text), reading)


def test_a_length_picks_its_words_out_of_a_dictionary(save):
    path = save("5\nniño/S\ncañón\ncasa/S\nI'll\nправда")
    found = read_word_list(path, Reading(None, True, 4, "auto"))
    assert found == (["niño", "casa"], Rules(4, "niñocas"))


def test_numbers_and_signs_can_be_letters(save):
    assert read_words(save("[10007, 10009]"), rules=Rules(5, "0-9")) == ["10007", "10009"]
    sums = ["12+35=47", "10-2*3=4"]
    assert read_words(save("\n".join(sums)), rules=Rules(8, "0-9+*/=-")) == sums


def test_a_job_reads_its_lists_under_one_set_of_rules(save, tmp_path):
    (guesses := tmp_path / "guesses.txt").write_text("whisk\nseñor", "utf-8")
    answers, allowed = load_with_guesses(save("árbol\nseñor"), guesses, AUTO, print)
    assert answers.rules == Rules(5, "árbolseñwhik") and allowed == ["whisk", "señor"]
    with pytest.raises(InputError, match=r"'señor' is not five letters from a to z; other rules"):
        load_other_words(guesses, AUTO, Rules(), print)
    assert load_words(None, Reading(length=4), print) == (bundled_words(4), Rules(4))
    with pytest.raises(InputError, match="give --words FILE"):
        load_words(None, Reading(alphabet="0-9"), print)
