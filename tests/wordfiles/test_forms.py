# ruff: noqa: RUF001
import json
import re
import shlex
import unicodedata
from dataclasses import replace

import pytest

from deap_wordle.errors import InputError
from deap_wordle.evolution.settings import Settings
from deap_wordle.game.rules import Rules
from deap_wordle.game.words import bundled_words
from deap_wordle.wordfiles.forms import Reading
from deap_wordle.wordfiles.wordlists import (
    load_other_words,
    load_words,
    read_words,
)
from deap_wordle.workflows.inputs import read_lists

AUTO = Reading(length="auto", alphabet="auto")
LISTS = {
    "señor árbol niños güero": Rules(5, "a-zñáü"),
    "größe äpfel masse stühl": Rules(5, "a-zäöüß"),
    "чайка ёршик книга объём": Rules(5, "а-яё"),
    "ılık kişi ışık iğne": Rules(4, "a-zığş"),
    "λογοσ κοσμο φιλοσ ημερα": Rules(5, "Α-Ω"),
    "שלומי ספרימ גשמימ תפוחי": Rules(5, "א-ת"),
    unicodedata.normalize("NFD", "나물 다음 고향 소금"): Rules(5, "ᄀ-ᄒ ᅡ-ᅵ ᆨ-ᇂ"),
    "14*9=126 48-32=16 -3+11=+8 98/7-5=9": Rules(8, "0-9+*/=-"),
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
        assert load_words(path, AUTO, print) == (words, Rules.of(words))


def test_ss_in_capitals_is_a_sharp_s_only_if_nothing_else_is_too_long(save):
    notes = []
    assert load_words(save("GRÖSSE\nMASSE\nÄPFEL"), AUTO, notes.append).words[0] == "größe"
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
            Reading(skip_invalid=True),
            "line 1: 'книга' is not five letters from a to z; --alphabet auto",
        ),
        ("книга\nчaйка\nшкола", AUTO, "line 2: 'чaйка' is not five letters from"),
        ("señor\n12345\nárbol", AUTO, "line 2: '12345' is not"),
        ("señor\nit's!\nárbol", AUTO, 'line 2: "it\'s!" is not'),
        ("cat\ncake\ncigar\nrebut\nbanana", AUTO, "many lengths; choose one, as with --length 5"),
        ("\n".join(chr(0x4E00 + n) * 3 for n in range(129)), AUTO, "2 to 128 letters, not 129"),
        ("international\nunderstanding", AUTO, "has 13 letters, and a game has from 3 to 12"),
        ("international\nunderstanding", Reading(), "has 13 letters"),
        ("14*9=126\n15*8=120", Reading(length=3, alphabet="0-9"), "--length 8 --alphabet auto"),
        ("word\ncake\nfish", AUTO, "'word' could be a heading or a word"),
        ("слово\nкнига", AUTO, "'слово' could be a heading or a word"),
    ],
)
def test_a_refusal_names_the_cause_or_the_flag(save, text, reading, message):
    with pytest.raises(InputError, match=re.escape(message)):
        load_words(save(text), reading, print)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("cake\nfish", "cake fish"),
        ("niño\ncaña", "niño caña"),
        ("id,pin\n1,400017\n2,400023", "400017 400023"),
        ("14*9=126\n15*8=120", "14*9=126 15*8=120"),
        ("il·lús\ncarrer\nforçar", "il·lús carrer forçar"),
        ("ΛΙΜΝΗ\nΚΗΠΟΣ", "λιμνη κηποσ"),
    ],
)
def test_the_flags_that_a_refusal_names_lead_to_the_words(save, text, words):
    reading, found = Reading(), None
    for _ in range(4):
        try:
            found = load_words(save(text), reading, print).words
        except InputError as error:
            clause = re.search(r"--(?:length|alphabet)[^;]*?(?= reads it|$)", str(error))[0]
            for flag, value in zip(*[iter(shlex.split(clause))] * 2, strict=True):
                reading = replace(reading, **{flag[2:]: int(value) if value.isdigit() else value})
    assert found == words.split()


def test_catalan_can_be_read_without_its_dot(save):
    path = save("taula\ncol·le\nforça")
    with pytest.raises(InputError, match=r"line 2: .* --fold-accents reads it as 'colle'"):
        read_words(path, rules="auto")
    assert read_words(path, rules=Rules(5, "a-zç"), fold_accents=True)[1:] == ["colle", "força"]


def test_folding_says_how_many_words_it_merged(save):
    notes, reading = [], replace(AUTO, fold_accents=True)
    found = load_words(save("bàn\nbán\nbạn\nBẠN\nđèn"), reading, notes.append)
    assert found.words == ["ban", "den"]
    assert "merged 2 of its words with others, leaving 2" in notes[0]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("ΚΗΠΟΣ\nσταση\nηχους", "κηποσ σταση ηχουσ"),
        ("ספרים\nמלכות\nשולחן", "ספרימ מלכות שולחנ"),
        ("나물\n고향", unicodedata.normalize("NFD", "나물 고향")),
        ("IDEAL\nINDEX\nWORLD\nyıldı", "ideal index world yıldı"),
        ("IRMAK\nŞEHİR\nKİTAP", "ırmak şehir kitap"),
        ("14 * 9 = 126\n15 * 8 = 120", "14*9=126 15*8=120"),
        ("date,equation\n2022-01-20,14*9=126\n2022-01-21,52-34=18", "14*9=126 52-34=18"),
        ("((2))*4=8\n(1+2)*3=9", "((2))*4=8 (1+2)*3=9"),
        ("12+3*4\n96/8+1\n20-9-8", "12+3*4 96/8+1 20-9-8"),
        ("n,pin\n1,40001\n2,40002\n3,40003", "40001 40002 40003"),
    ],
)
def test_auto_reads_a_list_as_its_game_does(save, text, words):
    found, rules = load_words(save(text), AUTO, print)
    assert found == words.split()
    assert [rules.lower(rules.upper(word)) for word in found[:3]] == found[:3]


@pytest.mark.parametrize("row", ["//3", "#12", "---", "1)2", "==="])
@pytest.mark.parametrize("layout", ["{}\n", "{},7\n"])
def test_a_row_that_could_be_an_entry_is_never_passed_over(save, row, layout):
    rows = [row, "1/3", row[::-1], "123"]
    path = save("// about these\n" + "".join(map(layout.format, rows)))
    assert read_words(path, rules=Rules(3, "0-9/#)=-")) == list(dict.fromkeys(rows))


@pytest.mark.parametrize("layout", ["{}\n", "{};1\n", '{{"word": "{}"}}\n'])
@pytest.mark.parametrize("rules", [None, "auto", Rules(5, "a-zčž")])
def test_an_entry_in_another_charset_is_an_error_that_cannot_be_skipped(save, layout, rules):
    words = ["vodar", "ječar", "požar"]
    path = save("".join(map(layout.format, words)), "iso-8859-2")
    with pytest.raises(InputError, match=r"line 2: .* --charset cp1252 for Excel on Windows"):
        read_words(path, rules=rules, skip_invalid=True)
    assert read_words(path, rules="auto", charset="iso-8859-2") == words


@pytest.mark.parametrize(
    "text",
    [
        "# d'été\ncigar\nrebut",
        "Liste d'été\n\nWörter;Größe\ncigar;1\nrebut;2",
        "word,note\ncigar,café\nrebut,naïve",
        "WORDS = ['cigar', 'rebut']  # © Zoë",
    ],
)
def test_undecodable_bytes_outside_the_words_do_no_harm(save, text):
    assert read_words(save(text, "cp1252")) == ["cigar", "rebut"]


@pytest.mark.parametrize(
    ("named", "charset"), [("KOI8-R", "koi8-r"), ("microsoft-cp1251", "cp1251"), ("UTF-8", "utf-8")]
)
def test_a_hunspell_dictionary_is_in_the_charset_of_its_affix_file(tmp_path, named, charset):
    (tmp_path / "ru.aff").write_bytes(f"# словарь\r\nSET {named}\r\nTRY оеа".encode(charset))
    (tmp_path / "ru.dic").write_bytes("2\nкнига/AB\nшкола/K\n".encode(charset))
    assert read_words(tmp_path / "ru.dic", rules="auto") == ["книга", "школа"]


def test_a_length_picks_its_words_out_of_a_dictionary(save):
    path = save("5\nniño/S\ncañón\ncasa/S\nI'll\nправда")
    found = load_words(path, Reading(None, True, 4, "auto"), print)
    assert found == (["niño", "casa"], Rules(4, "niñocas"))


def test_numbers_and_signs_can_be_letters(save):
    assert read_words(save("[10007, 10009]"), rules=Rules(5, "0-9")) == ["10007", "10009"]
    sums = ["12+35=47", "10-2*3=4"]
    assert read_words(save("\n".join(sums)), rules=Rules(8, "0-9+*/=-")) == sums


def test_a_job_reads_its_lists_under_one_set_of_rules(save, tmp_path):
    (guesses := tmp_path / "guesses.txt").write_text("whisk\nseñor", "utf-8")
    settings = Settings(words=save("árbol\nseñor"), guesses=guesses, length="auto", alphabet="auto")
    inputs = read_lists(settings, print)
    assert inputs.rules == Rules(5, "árbolseñwhik") and inputs.guesses == ["whisk", "señor"]
    with pytest.raises(InputError, match=r"'señor' is not five letters from a to z; other rules"):
        load_other_words(guesses, AUTO.under(Rules()), print)
    assert load_words(None, Reading(length=4), print) == (bundled_words(4), Rules(4))
    with pytest.raises(InputError, match="give --words FILE"):
        load_words(None, Reading(alphabet="0-9"), print)
