from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest

import deap_wordle as dw
from deap_wordle.policy.files import read_model
from deap_wordle.policy.model import Traits
from tests.game import plain

LAYERS = ["encoder_hidden", "encoder_output", "trunk_first", "trunk_second", "head"]


@pytest.fixture
def saved(trained_genome, tmp_path):
    dw.save_model(trained_genome, tmp_path / "model.npz")
    return tmp_path / "model.npz"


def rewrite(path, **changes):
    with np.load(path) as arrays:
        kept = {name: array for name, array in {**arrays, **changes}.items() if array is not None}
    np.savez(path, **kept)


def test_a_model_comes_back_whole_from_the_very_path_given(any_genome, tmp_path):
    model = any_genome.copy()
    model.traits = Traits(-0.5, "median", "anagrams", gradients=True, games=7)
    dw.save_model(model, tmp_path / "no-suffix")
    loaded = dw.load_model(tmp_path / "no-suffix")
    assert (loaded, loaded.traits) == (model, model.traits)


def test_the_file_has_the_documented_arrays(saved, trained_genome):
    with np.load(saved, allow_pickle=False) as arrays:
        assert (arrays["format_version"], arrays["absent_letter"]) == (4, -1)
        assert (arrays["injection"], arrays["hints"]) == ("calibrated", "rotations")
        assert arrays["words"].tolist() == list(trained_genome.words)
        assert arrays["tails"].shape == (200, 38)
        for name in LAYERS:
            assert np.array_equal(arrays[f"{name}_weight"], trained_genome.layers[name].weight)
            assert np.array_equal(arrays[f"{name}_bias"], trained_genome.layers[name].bias)


def test_a_file_without_the_optional_arrays_opens(saved):
    rewrite(saved, injection=None, hints=None, gradients=None, absent_letter=None, games=None)
    assert dw.load_model(saved).traits == Traits()


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"format_version": 5}, "version 5 is newer"),
        ({"format_version": "one"}, "not a format version"),
        ({"format_version": None}, "no 'format_version'"),
        ({"head_bias": None}, "head_bias"),
        ({"head_bias": np.zeros(3)}, r"head_bias has shape \(3,\)"),
        ({"tails": np.full((200, 38), np.nan)}, "tails holds values that are not finite"),
        ({"tails": np.full((200, 38), 1e300)}, "not finite"),
        ({"words": np.array(["crane"] * 200)}, "twice"),
        ({"words": np.array(["cat"])}, "'cat'"),
        ({"words": np.arange(200)}, "0 is not five letters"),
        ({"absent_letter": np.inf}, "absent_letter"),
        ({"tails": np.zeros((200, 3))}, r"tails must have shape \(200, 38\)"),
    ],
)
def test_a_wrong_file_gets_one_line_with_the_cause(saved, changes, cause):
    rewrite(saved, **changes)
    with pytest.raises(dw.InputError, match=cause) as caught:
        dw.load_model(saved)
    assert str(caught.value).startswith(str(saved))
    assert "\n" not in str(caught.value)


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_nothing_is_unpickled(saved, tmp_path):
    rewrite(saved, words=np.array([Trap(tmp_path / "sprung")], object))
    with pytest.raises(dw.InputError):
        dw.load_model(saved)
    assert not (tmp_path / "sprung").exists()


def test_damage_anywhere_is_an_error_or_harmless(some_words, tmp_path):
    model = plain.player(some_words[:9], dw.Rules())
    dw.save_model(model, saved := tmp_path / "model.npz")
    whole, rng, refused = saved.read_bytes(), np.random.default_rng(0), 0
    for place in [*rng.integers(len(whole), size=20), *range(len(whole) - 400, len(whole), 13)]:
        flipped = whole[:place] + bytes([whole[place] ^ 0xFF]) + whole[place + 1 :]
        for damaged in whole[:place], flipped:
            saved.write_bytes(damaged)
            try:
                assert dw.load_model(saved, network=plain.Summed) == model
            except dw.InputError:
                refused += 1
    assert refused > 60


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(dw.InputError, match=r"gone\.npz: No such file"):
        dw.load_model(tmp_path / "gone.npz")


def test_a_model_that_could_not_be_loaded_is_not_saved(saved, trained_genome):
    broken = trained_genome.copy()
    broken.weights[0] = np.nan
    with pytest.raises(dw.InputError, match="not finite"):
        dw.save_model(broken, saved)
    assert dw.load_model(saved) == trained_genome


def test_a_header_that_claims_too_much_is_damage(tmp_path):
    path = tmp_path / "model.npz"
    with ZipFile(path, "w") as archive, archive.open("format_version.npy", "w") as member:
        header = {"descr": "<i8", "fortran_order": False, "shape": (10**15,)}
        np.lib.format.write_array_header_1_0(member, header)
    with pytest.raises(dw.InputError, match="damaged"):
        dw.load_model(path)


@pytest.mark.parametrize("game", ["quordle", "fibble"])
def test_a_file_keeps_and_names_its_game(some_words, tmp_path, game):
    dw.save_model(plain.player(some_words, dw.Rules.named(game)), path := tmp_path / "model.npz")
    assert dw.load_model(path, network=plain.Summed).rules == dw.Rules.named(game)
    with np.load(path) as arrays:
        assert arrays["game"] == game


def test_a_users_marking_must_be_given_again(some_words, tmp_path, saved):
    model = plain.player(some_words, dw.Rules(marking=plain.no_yellows, boards=2))
    dw.save_model(model, path := tmp_path / "own.npz")
    assert dw.load_model(path, network=plain.Summed, marking=plain.no_yellows) == model
    assert read_model(path).rules.game == "no_yellows on 2 boards"
    with pytest.raises(dw.InputError, match=r"own.npz: its marking, 'no_yellows', is not one of"):
        dw.load_model(path, network=plain.Summed)
    for file, network in (path, plain.Summed), (saved, None):
        with pytest.raises(dw.InputError, match=r"its marking is .* not the one that was given"):
            dw.load_model(file, network=network, marking=plain.foggy)
