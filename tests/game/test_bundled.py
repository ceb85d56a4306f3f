import re
from importlib import resources

import pytest

from deap_wordle import InputError, load_model, play_games
from deap_wordle.game.data import derive_words
from deap_wordle.game.words import bundled_words, wide_words, word_commonness


@pytest.mark.parametrize(
    ("length", "kept", "dropped"),
    [
        (4, "bias need news this", "cats used feet went slut"),
        (
            5,
            "chess bless abyss speed breed focus found",
            "cakes boxes menus geese freed wrote gypsy",
        ),
        (6, "circus hatred famous", "knives cities robbed taught midget"),
        (7, "hundred serious species", "tickets carried written cripple"),
        (8, "analysis enormous", "children panicked withdrew bullshit"),
    ],
)
def test_holds_sorted_distinct_words_without_inflections_or_slurs(length, kept, dropped):
    words = bundled_words(length)
    assert 1400 <= len(words) <= 4400 and len(bundled_words()) == 2117
    assert words == sorted(set(words))
    assert all(re.fullmatch(f"[a-z]{{{length}}}", word) for word in words)
    assert set(kept.split()) <= set(words) and set(dropped.split()).isdisjoint(words)


@pytest.mark.parametrize("length", [3, 9, "5"])
def test_other_lengths_need_a_list_of_their_own(length):
    with pytest.raises(InputError, match="without a word list of your own, length must"):
        bundled_words(length)


def test_the_wide_list_adds_rare_words_and_irregular_forms():
    words = wide_words()
    assert len(words) == len(set(words)) > 2 * len(bundled_words())
    assert all(re.fullmatch("[a-z]{5}", word) for word in words)
    assert {*bundled_words(), "women", "wrote", "taken", "fibre", "eclat", "nexus"} <= set(words)
    assert {"cakes", "boxes", "baked", "xviii", "gypsy"}.isdisjoint(words)


def test_common_words_come_first_and_weigh_more():
    weights = word_commonness()
    assert list(weights.values()) == sorted(weights.values(), reverse=True)
    assert 1 == weights["house"] > weights["sepal"] > weights["zooid"] > 0


def test_a_caller_may_change_its_copy():
    bundled_words().clear()
    assert bundled_words()


def test_ships_the_notice():
    notice = resources.files("deap_wordle.game") / "data" / "SCOWL-COPYRIGHT"
    assert "Kevin Atkinson" in notice.read_text(encoding="utf-8")


@pytest.mark.skipif(not derive_words.SCOWL.is_dir(), reason="needs Debian's scowl package")
def test_is_what_the_script_derives():
    assert all(bundled_words(n) == derive_words.derive_words(n) for n in derive_words.LENGTHS)
    assert wide_words() == list(derive_words.derive_wide_words())


def test_the_champion_knows_the_wide_list_and_wins_real_puzzles():
    champion = load_model()
    assert sorted(champion.words) == sorted(wide_words()) and not champion.guess_only
    puzzles = "guano balsa kazoo laser pious beaut atlas women wrote taken"
    assert play_games(champion, puzzles.split()).max() <= 6
    assert (play_games(champion, bundled_words()) <= 6).mean() >= 0.998
