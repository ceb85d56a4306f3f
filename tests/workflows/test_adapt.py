from dataclasses import replace

import numpy as np
import pytest

import deap_wordle as dw
from deap_wordle.cli.main import main

PRIMES = [str(n) for n in range(1001, 10_000, 2) if all(n % d for d in range(3, 100, 2))]
CYRILLIC = str.maketrans("abcdefghijklmnopqrstuvwxyz", "абвгдежзийклмнопрстуфхцчшщ")


def test_general_was_evolved_and_knows_the_bundled_words():
    general = dw.load_model("general")
    assert (general.network.name, general.traits.gradients) == ("attention", False)
    assert list(general.words) == dw.bundled_words()


@pytest.mark.parametrize(
    "words", [PRIMES, [word.translate(CYRILLIC) for word in dw.bundled_words(7)[::8]]]
)
def test_general_plays_other_lists_with_the_same_weights(words):
    model = dw.adapt("general", words)
    assert model.rules == dw.Rules.of(words)
    np.testing.assert_array_equal(model.weights, dw.load_model("general").weights)
    assert np.mean(dw.play_games(model, words) <= 6) > 0.98


def test_it_keeps_a_models_game_and_general_follows_the_marking():
    fibble = dw.adapt("general", PRIMES, rules=dw.Rules(4, "0-9", 9, "fibble", 2))
    np.testing.assert_array_equal(fibble.weights, dw.load_model("general-fibble").weights)
    assert dw.adapt(fibble, ["sol", "sal"]).rules == dw.Rules(3, "a-z", 9, "fibble", 2)


def test_the_result_is_a_model_of_its_own(tmp_path):
    source = dw.load_model("general").with_turns(8)
    source.traits = replace(source.traits, hard=True)
    before = source.copy()
    model = dw.adapt(source, iter(["Sol", "sal", "SOL"]), guesses=["sal", "año"])
    assert (model.words, model.guess_only) == (("sol", "sal", "año"), {"año"})
    assert (model.rules, model.traits) == (dw.Rules(3, "alosñ", 8), source.traits)
    dw.save_model(model, tmp_path / "model.npz")
    assert dw.load_model(tmp_path / "model.npz") == model
    model.weights[:] = 0
    assert source == before


@pytest.mark.parametrize(
    ("words", "message"), [("crane", "a list of words"), (["sol", "sal", "luna"], "'luna' is not")]
)
def test_bad_words_are_refused(words, message):
    with pytest.raises(dw.InputError, match=message):
        dw.adapt("general", words)


def test_the_command(tmp_path, capsys):
    (tmp_path / "words.txt").write_text("\n".join(PRIMES[:50]))
    (tmp_path / "guesses.txt").write_text("1234\n5678")
    flags = [f"--{name}={tmp_path / name}.txt" for name in ("words", "guesses")]
    flags += ["--turns=4", f"--out={tmp_path / 'model.npz'}"]
    assert main(["adapt", "bundled", *flags]) == 2
    assert "only an attention model" in capsys.readouterr().err
    assert not main(["adapt", "general", *flags])
    assert "random opener" in capsys.readouterr().out
    expected = dw.adapt("general", PRIMES[:50], guesses=["1234", "5678"]).with_turns(4)
    assert dw.load_model(tmp_path / "model.npz") == expected
    assert main(["adapt", "general", *flags]) == 2
    assert "already exists" in capsys.readouterr().err
