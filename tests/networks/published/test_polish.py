import random
from copy import deepcopy

import numpy as np
import pytest

import deap_wordle as dw
from deap_wordle.errors import InputError
from deap_wordle.networks.published.gradients import Optimiser


def cost(model):
    """The mean guesses over all three kinds of game, with 7 for a loss."""
    card = dw.evaluate_model(model, seed=5)
    tallies = card.own_opener, card.random_opener, card.two_random_guesses
    return np.mean([t.win_rate * (t.mean_guesses or 0) + (1 - t.win_rate) * 7 for t in tallies])


@pytest.fixture(scope="module")
def polished(trained_genome):
    return dw.polish(trained_genome.copy(), steps=50, seed=1)[0]


def test_a_champion_improves(trained_genome, polished):
    assert cost(polished) < cost(trained_genome) - 0.05


def test_an_untrained_dense_genome_improves(dense_genome):
    model = dw.Model(dense_genome.weights, dense_genome.tails[:40], dense_genome.words[:40])
    assert cost(dw.polish(model.copy(), steps=30, seed=1)[0]) < cost(model) - 0.5


def test_it_learns_to_spend_a_guess_on_a_family(trained_genome):
    family = [f"{letter}ight" for letter in "flmnrstw"]
    start = dw.Model(trained_genome.weights, trained_genome.tails[:60], trained_genome.words[:60])
    model = dw.teach(start, family, guesses=["forms", "lawns"])
    assert dw.play_games(model, family, ["eight"] * 8).max() == 7
    model = dw.teach(model, ["eight"])
    dw.polish(model, steps=60, seed=1, commonness=dict.fromkeys(family, 20) | {"eight": 1})
    boards = [dw.play_game(model, word) for word in family]
    assert [board[-1][0] for board in boards] == family
    assert model.guess_only & {guess for board in boards for guess, _ in board}
    assert model.tails[:, -1].tolist() == [word in model.guess_only for word in model.words]


def test_common_words_are_won_sooner(trained_genome):
    first, second = trained_genome.words[::2], trained_genome.words[1::2]
    weights = dict.fromkeys(first, 0.02) | dict.fromkeys(second, 1)
    (model,) = dw.polish(trained_genome.copy(), steps=30, seed=1, commonness=weights)

    def lead(player):
        rare, common = (dw.evaluate_model(player, half).random_opener for half in (first, second))
        return rare.mean_guesses - common.mean_guesses

    assert lead(model) > lead(trained_genome) + 0.15


def test_the_seed_and_the_mode_decide_the_result_and_hard_mode_is_kept(trained_genome):
    model = dw.Model(trained_genome.weights, trained_genome.tails[:30], trained_genome.words[:30])
    model.tails = model.tails[::-1]  # so that any step helps
    hard, easy, other = (
        dw.polish(model.copy(), steps=3, seed=seed, hard=mode)[0]
        for seed, mode in [(1, True), (1, False), (2, False)]
    )
    assert hard.traits.hard and not easy.traits.hard and hard != easy != other
    model.traits = hard.traits
    assert dw.polish(model, steps=3, seed=1)[0] == hard


def test_the_wired_detectors_are_left_alone(trained_genome, polished):
    before, after = trained_genome.layers, polished.layers
    assert np.array_equal(after["encoder_hidden"].weight, before["encoder_hidden"].weight)
    assert np.array_equal(
        after["trunk_first"].weight[:, :104], before["trunk_first"].weight[:, :104]
    )


def test_words_taught_afterwards_are_won(polished):
    new = dw.bundled_words()[5::40][:50]
    assert dw.evaluate_model(dw.teach(polished, new), new).random_opener.win_rate >= 0.95


def test_a_word_taught_afterwards_gets_the_tail_that_its_tiles_map_to(polished):
    model = polished.copy()
    wanted = dw.teach(model, ["stale"], injection="raw")
    tails = wanted.vocabulary.tiles() @ np.random.default_rng(0).standard_normal((130, 38))
    model.tails = tails[:-1]
    assert dw.teach(model, ["stale"]).tails == pytest.approx(tails, abs=0.01)
    assert wanted.tails[-1] == pytest.approx(
        dw.hint_latents(model, ["stale"], hints=dw.green_hint)[0, 26:]
    )


def test_it_works_in_place_and_records_the_gradients(trained_genome):
    genome, done = deepcopy(trained_genome), []
    genome.fitness.values = (1.0,)
    (result,) = dw.polish(genome, steps=2, seed=1, progress=done.append)
    assert result is genome
    assert genome.traits.gradients
    assert not genome.fitness.valid
    assert sum(done) == 2


@pytest.mark.parametrize("damage", [0.0, np.nan])
def test_steps_that_do_harm_are_not_kept(trained_genome, monkeypatch, damage):
    monkeypatch.setattr(Optimiser, "step", lambda self, *_: self._model.weights.fill(damage))
    done = []
    assert dw.polish(trained_genome.copy(), steps=3, progress=done.append)[0] == trained_genome
    assert sum(done) == 3


@pytest.mark.parametrize("count", [1, 2, 7])
def test_tiny_vocabularies(any_genome, count):
    model = dw.Model(any_genome.weights.copy(), any_genome.tails[:count], any_genome.words[:count])
    before = model.copy()
    dw.polish(model, steps=1, seed=1)
    assert np.isfinite(model.weights).all()
    assert (
        dw.evaluate_model(model).own_opener.win_rate
        >= dw.evaluate_model(before).own_opener.win_rate
    )


@pytest.mark.parametrize("value", [0.0, 1e30, np.nan])
def test_a_degenerate_model_does_not_crash(trained_genome, value):
    model = trained_genome.copy()
    model.weights.fill(value)
    assert dw.polish(model, steps=1, seed=1)[0].traits.gradients


@pytest.mark.parametrize(
    "options",
    [
        {"steps": 0},
        {"steps": 1.5},
        {"seed": -1},
        {"seed": "1"},
        {"seed": ""},
        {"seed": 0.0},
        {"hard": "yes"},
        *(
            {"commonness": bad}
            for bad in ({}, [1], {"cigar": 0}, {"cigar": np.nan}, {"cigar": "1"})
        ),
    ],
)
def test_bad_arguments_are_refused(trained_genome, options):
    with pytest.raises(InputError, match=next(iter(options))):
        dw.polish(trained_genome.copy(), **options)


def test_a_path_is_not_a_model():
    with pytest.raises(InputError, match="an instance of Model"):
        dw.polish("champion.npz")


def test_it_is_a_reproducible_operator_in_the_loop(some_words):
    def run(global_seed):
        random.seed(global_seed)
        toolbox = dw.make_toolbox(some_words[:12], seed=1, preset="classic", mutpb=1.0)
        toolbox.register("mutate", dw.polish, steps=2)
        start = toolbox.population(n=2)
        before = deepcopy(start)
        population, _ = dw.ea_curriculum(start, toolbox, 1, verbose=False)
        assert any(genome.traits.gradients and genome not in before for genome in population)
        return population

    assert run(1) == run(2)


def test_training_recovers_from_a_wild_step(trained_genome, monkeypatch):
    sums = []

    def wreck(self, *_):
        sums.append(np.abs(self._model.weights).sum())
        self._model.weights.fill(0)

    monkeypatch.setattr(Optimiser, "step", wreck)
    monkeypatch.setattr("deap_wordle.networks.published.polish._VALIDATE_EVERY", 1)
    dw.polish(trained_genome.copy(), steps=2, seed=1)
    assert sums[1] > 0
