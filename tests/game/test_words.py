import pickle
from itertools import islice, product

import pytest

import deap_wordle as dw
from deap_wordle.game.rules import Rules
from deap_wordle.game.words import MAX_WORDS, Vocabulary, name_some


def test_a_vocabulary_is_clean_ordered_and_distinct():
    vocabulary = Vocabulary.of(["Sissy", " cigar", "SISSY"])
    assert vocabulary.words == ("sissy", "cigar")
    assert vocabulary.plus(["REBUT", "cigar"]).words == ("sissy", "cigar", "rebut")
    assert vocabulary.first(1).words == ("sissy",)
    assert vocabulary.counts[0, ord("s") - ord("a")] == 3


def test_a_vocabulary_travels_as_its_letters_alone():
    vocabulary = Vocabulary.of(dw.bundled_words())
    assert vocabulary.places.shape == (len(vocabulary), 26)  # fills the cached arrays
    sent = pickle.dumps(vocabulary)
    assert len(sent) < 5 * len(vocabulary) + 250
    assert pickle.loads(sent) == vocabulary


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "empty"),
        ("crane", "list of words"),
        (["crane", "cat"], "'cat'"),
        (map("".join, islice(product("abcdefghij", repeat=5), MAX_WORDS + 1)), "limit of 50,000"),
    ],
)
def test_impossible_vocabularies(words, cause):
    with pytest.raises(dw.InputError, match=cause):
        Vocabulary.of(words)


def test_a_long_list_is_named_in_part():
    assert name_some(["a", "b", "c"], 2) == "a, b and 1 more"


def test_guess_only_words_need_no_capitals():
    rules = Rules(3, "0-9", 4)
    words = [f"{number:03}" for number in range(20)]
    vocabulary = Vocabulary.of(words, ["001", "010"], rules)
    assert vocabulary.guess_only == {"001", "010"}
    assert (
        vocabulary != Vocabulary.of(words, (), rules) != Vocabulary.of(words, (), Rules(3, "0-9"))
    )
    assert vocabulary.first(9) == Vocabulary.of(words[:9], ["001"], rules)
    assert vocabulary.plus(["999"], guess_only=True).guess_only == {"001", "010", "999"}
    assert pickle.loads(pickle.dumps(vocabulary)) == vocabulary
    assert Vocabulary.from_json(vocabulary.as_json()) == vocabulary
