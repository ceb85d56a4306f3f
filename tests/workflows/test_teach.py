from dataclasses import replace

import numpy as np
import pytest

import deap_wordle as dw
from deap_wordle.cli.main import main
from deap_wordle.networks.published.penalty import free_flag


@pytest.fixture(scope="module")
def guesses(some_words):
    return sorted(set(dw.bundled_words()) - set(some_words))


@pytest.fixture(scope="module")
def marked(trained_genome, guesses):
    return dw.teach(trained_genome, guesses=guesses)


def wins(model, answers):
    card = dw.evaluate_model(model, answers)
    return card.own_opener.win_rate + card.random_opener.win_rate


def test_marked_guesses_cost_fewer_games_than_as_many_answers(trained_genome, marked, guesses):
    answers = trained_genome.words
    assert marked.guess_only == set(guesses)
    assert marked.tails[:, -1].tolist() == [0] * 200 + [1] * len(guesses)
    assert wins(marked, answers) > wins(trained_genome, answers) - 0.03
    assert wins(marked, answers) > wins(dw.teach(trained_genome, guesses), answers) + 0.03


def test_the_network_and_no_filter_holds_them_back(marked):
    free = marked.copy()
    free.layers["head"].bias[-1] *= -10
    assert dw.rank_guesses(free)[0].word in marked.guess_only


def test_later_words_keep_the_price_and_get_their_own_marks(marked, guesses):
    taught = dw.teach(marked, ["quoth", guesses[0]], guesses=["xyzzy", "quoth", marked.words[0]])
    assert taught.words == (*marked.words, "quoth", "xyzzy")
    assert taught.guess_only == {*guesses[1:], "xyzzy"}
    assert taught.tails[:, -1].tolist() == [word in taught.guess_only for word in taught.words]
    assert np.array_equal(taught.weights, marked.weights)
    assert dw.play_games(taught, ["quoth", guesses[0]]).max() < 7


def test_a_last_value_in_use_is_handed_to_the_others(dense_genome):
    model = dense_genome.copy()
    model.tails[:, -1] = 3 * model.tails[:, 0] - model.tails[:, 5] + 1
    before = dict(dw.rank_guesses(model, [("crane", "-Y--G")], top=None))
    free_flag(model)
    after = dict(dw.rank_guesses(model, [("crane", "-Y--G")], top=None))
    assert not model.tails[:, -1].any()
    assert np.ptp([after[word] - before[word] for word in before]) < 1e-3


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
