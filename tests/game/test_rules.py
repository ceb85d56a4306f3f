# ruff: noqa: RUF001
import json
import pickle

import numpy as np
import pytest

import deap_wordle as dw
from deap_wordle.game.feedback import (
    code_of,
    colours_of,
    demands,
    feedback_codes,
    legal_words,
    obeys,
    tile_colours,
)
from deap_wordle.game.rules import NAMED_GAMES, Rules
from deap_wordle.game.words import Vocabulary
from tests import reference
from tests.game.plain import foggy, no_yellows

LARGEST = "".join(map(chr, range(0x4E00, 0x4E80)))


@pytest.mark.parametrize("size", [2, 32, 33, 128])
@pytest.mark.parametrize("length", [3, 5, 8, 9, 12])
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
        demanded = demands(vocabulary, played, codes[played, numbers[:, None]])
        boards = [[(words[g], expected[g][a]) for g in row] for a, row in enumerate(played)]
        legal = np.array([[reference.is_legal(word, board) for word in words] for board in boards])
        assert np.array_equal(legal_words(vocabulary, demanded), legal)
        assert np.array_equal(
            obeys(vocabulary, numbers[::-1], demanded), legal[numbers, numbers[::-1]]
        )


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"length": 2}, "from 3 to 12"),
        ({"length": 13}, "from 3 to 12"),
        ({"length": "5"}, "whole number"),
        ({"turns": 1}, "from 2 to 20"),
        ({"turns": 21}, "from 2 to 20"),
        ({"boards": 17, "turns": 20}, "from 1 to 16"),
        ({"boards": 8}, "8 boards cannot be solved in 6 turns"),
        ({"marking": "quordle"}, "must be one of wordle, fibble, counts"),
        ({"marking": lambda guesses, answers: guesses}, r"must take \(guesses, answers, rng\)"),
        ({"marking": lambda g, a, rng: (g == a).sum(1)}, r"must return shape \(200, 5\)"),
        ({"marking": lambda g, a, rng: g == a}, r"must return only 0 \(green\)"),
        ({"marking": lambda g, a, rng: 3 * (g != a)}, r"not \[0, 3\]"),
        ({"marking": lambda g, a, rng: np.sort(g, 0) % 3}, "must mark each row by itself"),
        ({"marking": lambda g, a, rng: np.random.default_rng().integers(3, size=g.shape)}, "rng"),
    ],
)
def test_impossible_rules(values, cause):
    with pytest.raises(dw.InputError, match=cause):
        Rules(**values)


@pytest.mark.parametrize("word", ["señor", "\u212anock", "İklim", "12345"])
def test_the_standard_rules_take_only_a_to_z(word):
    with pytest.raises(dw.InputError, match="not five letters from a to z"):
        dw.feedback(word, "crane", Rules())


def test_a_list_implies_its_rules():
    assert Rules.of(["Cat", "DOG"]) == Rules(3)
    assert Rules.of(["1009", "1013"], turns=4) == Rules(4, "0123456789", 4)
    assert Rules.of(["KIŞ", "İKİ"]) == Rules(3, "ıikş")
    assert dw.feedback("NIÑOS", "sen\u0303or") == "--GGY"


def test_every_game_has_a_name():
    assert all(rules.game == name for name, rules in NAMED_GAMES.items())
    assert Rules(turns=12, boards=4).game == "quordle"
    assert Rules(marking="fibble", boards=2).game == "fibble on 2 boards"
    assert Rules(marking=no_yellows, boards=3).game == "no_yellows on 3 boards"

    def wordle(guesses, answers, rng):
        return no_yellows(guesses, answers, rng)

    assert Rules(marking=wordle).game == "own wordle"


def test_a_users_marking_is_named_in_files_and_travels_whole():
    rules = Rules(marking=lambda guesses, answers, rng: foggy(guesses, answers, rng))
    sent = pickle.loads(pickle.dumps(rules))
    assert sent == rules and sent.is_random and not Rules(marking=no_yellows).is_random
    assert dw.feedback("crane", "crate", sent) == dw.feedback("crane", "crate", rules)
    named = Rules.from_json(json.loads(json.dumps(rules.as_json())))
    assert named.game == rules.game and not named.can_mark
    with pytest.raises(dw.InputError, match="marking=your_marking"):
        dw.feedback("crane", "crate", named)


def test_two_markings_of_one_name_are_not_mixed_up():
    def rarely(letter):
        return lambda guesses, answers, rng: (
            2 - (guesses == letter).all(1, keepdims=True) + 0 * guesses
        )

    first, second = (
        Vocabulary.of(["aaaaa", "crane"], rules=Rules(marking=rarely(n))) for n in (0, 1)
    )
    assert first.rules.marking.digest == second.rules.marking.digest and first is not second
