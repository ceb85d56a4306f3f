"""A user's network, under any rules, against plain references."""

import copy
import pickle
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import deap_wordle as dw
from deap_wordle.policy.files import read_model
from tests.game import plain
from tests.own_genes import Formula, tree_toolbox
from tests.own_networks import Common, Tiles

FOUR = dw.Rules(length=4)
WORDS = dw.bundled_words(4)[::40]


def toolbox_for(network=Tiles, words=WORDS, **options):
    options = {"rules": FOUR, "seed": 1, "games": 12, "start_words": "all"} | options
    return dw.make_toolbox(words, network=network, **options)


@pytest.mark.parametrize("hints", ["rotations", "anagrams", "published"])
@pytest.mark.parametrize("rules", [dw.Rules(3, "a-f", 2), dw.Rules(12, "0-9", 7)], ids=str)
def test_every_injection_under_any_rules(rules, hints):
    words = plain.random_words(rules, np.random.default_rng(0))
    for injection in "raw", "median", "calibrated", "spelled":
        options = {"injection": injection, "hints": hints, "start_words": 9}
        toolbox = toolbox_for(words=words, rules=rules, **options)
        (one,) = toolbox.inject(toolbox.individual(), toolbox.words)
        lengths = np.linalg.norm(one.tails, axis=1)
        assert one.words == toolbox.words and lengths.all()
        if injection != "raw":
            assert np.median(lengths[9:]) == pytest.approx(rules.length**0.5, rel=1e-5)


def test_a_raw_tail_is_the_latent_of_the_green_board():
    model = toolbox_for().individual()
    dw.inject_raw(model, ["quiz"])
    assert model.tails[-1] == pytest.approx(plain.latent(model, [("quiz", "GGGG")])[26:])


def test_scores_pick_the_guess_and_the_played_words_stay_masked():
    class Stubborn(Tiles):
        def scores(self, weights, boards, embeddings, played):
            return np.where(played, np.inf, -np.inf)

    model = toolbox_for(Stubborn).individual()
    assert [guess for guess, _ in dw.play_game(model, model.words[4])] == list(model.words[:5])


@pytest.mark.parametrize("network", [Tiles, Common])
def test_guess_only_words_are_flagged_only_if_the_network_asks(network):
    model = toolbox_for(network, guesses=["quiz", "jazz"]).individual()
    taught = dw.teach(model, ["jazz"], guesses=["fizz"], injection="spelled")
    assert taught.guess_only == {"quiz", "fizz"}
    flagged = {"quiz", "fizz"} if network is Common else {"quiz", "fizz", "jazz"}  # a last z
    assert {w for w, tail in zip(taught.words, taught.tails, strict=True) if tail[-1]} == flagged
    assert np.array_equal(taught.weights, model.weights) and len(model) == model.network.size


def test_statistics_are_the_whole_lists_and_outlast_copies_and_files(tmp_path):
    one = toolbox_for(Common(width=5), start_words=3, rules=replace(FOUR, turns=9)).individual()
    dw.save_model(one, path := tmp_path / "model.npz")
    loaded = dw.load_model(path, network=Common)
    assert loaded == one == pickle.loads(pickle.dumps(one)) == copy.deepcopy(one) == one.copy()
    assert (loaded.network.width, loaded.rules.turns, len(loaded.words)) == (5, 9, 3)
    for model in loaded, loaded.with_turns(3):
        assert model.network.statistics["shares"][0] == np.mean(["a" in word for word in WORDS])
    assert model.network.rules.turns == 3
    assert one != toolbox_for(Common(width=5), one.words, order="file").from_genes(one.genes)


def test_a_file_plays_only_with_its_own_class(tmp_path):
    dw.save_model(one := toolbox_for(Common(5)).individual(), path := tmp_path / "model.npz")
    with pytest.raises(dw.InputError, match=r"'Common', is not one of deap-wordle's.*network="):
        dw.load_model(path)
    for other in Tiles, Common(6), "published":
        with pytest.raises(dw.InputError, match=r"is 'Common' with the arguments \{'width': 5\}"):
            dw.load_model(path, network=other)
    read = read_model(path)
    assert (read.network.can_play, read, read.genes.tolist()) == (False, one, list(one))
    with pytest.raises(dw.InputError, match="load it in Python with its class"):
        dw.evaluate_model(read)
    assert dw.load_model(path, network=Common(5)) == one


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"network": "tests.own_networks:Common"}, "its network is 'tests.own_networks:Common'"),
        ({"network_arguments": '{"depth": 2}'}, "cannot make the network Common"),
        ({"network_arguments": "[]"}, "not a mapping"),
        ({"statistic_shares": np.zeros(3)}, "shares has shape"),
        ({"network_arguments": '{"width": 2}'}, "Common now has .*: give the class as it was"),
        ({"length": 5}, "is not five letters"),
        ({"turns": 99}, "turns must be"),
    ],
)
def test_a_changed_file_gets_one_line(tmp_path, changes, cause):
    dw.save_model(toolbox_for(Common).individual(), path := tmp_path / "model.npz")
    with np.load(path) as arrays:
        np.savez(tmp_path / "changed.npz", **dict(arrays) | changes)
    with pytest.raises(dw.InputError, match=cause):
        dw.load_model(tmp_path / "changed.npz", network=Common)


def test_a_default_may_be_set_as_a_plain_attribute(tmp_path):
    class Blank(dw.Network):
        def __init__(self, tail_size=4):
            self.size, self.tail_size, self.name, self.names = 1, tail_size, "blank", ["bias"]

        def latents(self, weights, boards):
            return np.full((len(boards), self.latent_size), weights[0])

    toolbox = toolbox_for(Blank(tail_size=np.int64(3)))
    dw.save_model(toolbox.individual(), tmp_path / "model.npz")
    model = dw.load_model(tmp_path / "model.npz", network=Blank)
    assert (model.network.name, toolbox.encoding.names) == ("blank", ["bias"])
    assert dw.board_latents(model, [[]]).shape == (1, 29) and (model.tails.sum(1) == 4).all()


def test_a_faulty_network_is_named():
    class Narrow(Tiles):
        tail_size = 3

    class Forgetful(Tiles):
        def __init__(self, depth=2):
            pass

    class Empty(Tiles):
        size = 0

    class Shapeless(Tiles):
        size = None

    for network, cause in [
        (Narrow, r"Narrow\.latents must return shape \(1, 29\)"),
        (Forgetful, "must keep each argument"),
        (Empty, r"Empty\.size must be a whole number"),
        (Shapeless, "size is None, so it needs to_plain and from_plain"),
        (dw.Network, "needs a size, and latents"),
        (object(), "or a subclass of Network"),
    ]:
        with pytest.raises(dw.InputError, match=cause):
            dw.evaluate_model(toolbox_for(network).individual())


def test_what_is_the_published_networks_alone_says_what_to_use(trained_genome):
    one = toolbox_for().individual()
    for call, remedy in [
        (lambda: dw.make_toolbox(WORDS, rules=FOUR), "use the preset attention"),
        (lambda: trained_genome.with_turns(7), "up to six turns"),
        (lambda: dw.make_toolbox(rules=dw.Rules(boards=4)), "plays one board, and quordle has 4"),
        (lambda: toolbox_for(rules=replace(FOUR, boards=2)), "several_boards = True"),
        (lambda: dw.polish(one), "train --from"),
        (lambda: dw.mutate_tied(one), "use mutate_genes"),
        (lambda: dw.mate_published(one, one), "use mate_blend"),
        (lambda: toolbox_for(encoding="tied"), "must be one of direct"),
        (lambda: toolbox_for().from_model(trained_genome), "network that bred it"),
        (lambda: toolbox_for(words=["crane"], rules=dw.Rules()).from_model(one), "model's length"),
    ]:
        with pytest.raises(dw.InputError, match=remedy):
            call()


def test_the_published_network_in_fewer_turns_plays_the_same_guesses(trained_genome):
    short, words = trained_genome.with_turns(3), trained_genome.words
    assert np.array_equal(
        dw.play_games(short, words), dw.play_games(trained_genome, words).clip(max=4)
    )
    assert dw.polish(short, steps=2, seed=0)[0].rules.turns == 3


@pytest.mark.parametrize("network", [Tiles, Common])
def test_a_sketch_keeps_distances(network):
    first, second = toolbox_for(network).population(n=2)
    distance = np.linalg.norm(first.weights - second.weights)
    assert np.linalg.norm(first.sketch() - second.sketch()) == pytest.approx(distance, rel=0.15)


def test_the_manual_shows_its_example_as_it_is():
    docs = Path(__file__).parents[2] / "docs"
    (shown,) = re.findall(r"```python\n(.*?)```", (docs / "networks.md").read_text(), re.DOTALL)
    assert "class Tiles" in shown and shown in (docs / "examples" / "own_network.py").read_text()


def test_a_tree_plays_and_comes_back_from_a_file(tmp_path):
    toolbox = tree_toolbox(dw.bundled_words()[::40], games=12)
    bred, _ = dw.ea_curriculum(toolbox.population(n=9), toolbox, 2, verbose=False)
    one, path = dw.choose_champion(bred), tmp_path / "model.npz"
    dw.save_model(one, path)
    loaded = dw.load_model(path, network=Formula)
    assert loaded == one and str(loaded.weights) == str(one.weights)
    assert dw.evaluate_model(loaded) == dw.evaluate_model(one)
    assert read_model(path).weights == " ".join(node.name for node in one.weights)
