import copy
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import deap_wordle as dw
from tests import reference


def test_the_published_grids():
    assert dw.published_hints("crane") == [
        ["ranec", "anecr", "necra", "ecran"],
        ["rcane"],
        ["arcne"],
    ]
    assert dw.published_hints("eerie") == [["eriee"], ["reeie"], ["ieree"]]


@given(st.text("abcde", min_size=5, max_size=5).filter(lambda word: max(map(word.count, word)) < 3))
def test_the_published_grids_have_the_published_colours(word):
    rotations, *swaps = [[dw.feedback(g, word) for g in grid] for grid in dw.published_hints(word)]
    assert set(rotations) == {"YYYYY"} or len(rotations) == 1
    assert [sorted(colours) for (colours,) in swaps] == [list("GGGYY")] * 2


@pytest.mark.parametrize("hints", [dw.green_hint, dw.published_hints])
def test_hint_latents_match_the_plain_network(any_genome, hints):
    words = ["qajaq", "crane", "aaaaa", "crane"]
    for word, latent in zip(words, dw.hint_latents(any_genome, words, hints=hints), strict=True):
        grids = [[(guess, reference.feedback(guess, word)) for guess in g] for g in hints(word)]
        expected = np.mean([reference.latent(any_genome, grid) for grid in grids], 0)
        assert latent == pytest.approx(expected, abs=1e-3)
    assert dw.hint_latents(any_genome, []).shape == (0, 64)


@pytest.mark.parametrize("inject", [dw.inject_raw, dw.inject_calibrated])
def test_random_hints_give_the_same_tails_whatever_came_before(dense_genome, inject):
    def shuffled(word):
        return [["".join(random.sample(word, 5))]]

    def tails(seed):
        random.seed(seed)
        return inject(dense_genome.copy(), ["quick", "fjord"], hints=shuffled)[
            0
        ].tails, random.random()

    first, other, again = tails(1), tails(2), tails(1)
    assert np.array_equal(first[0], again[0]) and first[1] == again[1]
    assert not np.array_equal(first[0], other[0])


METHODS = [dw.inject_raw, dw.inject_median, dw.inject_calibrated]
NEW = ["salet", "geese", "qqqqa", "fjord"]
new_words = st.lists(st.text("aeqxz", min_size=5, max_size=5), min_size=1, max_size=6, unique=True)


def lengths(tails):
    return np.linalg.norm(tails, axis=1)


def ragged_hints(word):
    return [[word[::-1]] * (1 + word.count("e")), [word, "salet"]]


@pytest.mark.parametrize("inject", METHODS)
def test_nothing_old_changes_and_known_words_are_passed_over(any_genome, inject):
    individual = copy.deepcopy(any_genome)
    assert inject(individual, [any_genome.words[3], "QAJAQ", "xylyl", "qajaq"])[0] is individual
    assert individual.words == (*any_genome.words, "qajaq", "xylyl")
    assert np.array_equal(individual.weights, any_genome.weights)
    assert np.array_equal(individual.embeddings()[:, :200], any_genome.embeddings())
    assert np.array_equal(individual.embeddings().T, reference.embeddings(individual))
    assert not individual.fitness.valid
    assert inject(any_genome.copy(), any_genome.words[:2])[0] == any_genome


@pytest.mark.parametrize(
    "hints", [dw.green_hint, dw.rotation_hints, dw.anagram_hints, ragged_hints]
)
def test_a_raw_tail_is_the_mean_latents(dense_genome, hints):
    (model,) = dw.inject_raw(dense_genome.copy(), NEW, hints=hints)
    for word in NEW:
        grids = [
            [(guess, reference.feedback(guess, word)) for guess in grid] for grid in hints(word)
        ]
        expected = np.mean([reference.latent(model, grid)[26:] for grid in grids], 0)
        assert model.tails[model.words.index(word)] == pytest.approx(expected, abs=1e-5)


@given(new_words, st.integers(0, 99), st.sampled_from(["tuned", "classic"]), st.integers(1, 60))
def test_a_median_tail_has_the_median_length_and_the_raw_direction(
    some_words, words, seed, preset, known
):
    old = dw.make_toolbox(some_words, seed=seed, preset=preset, start_words=known).individual()
    old.tails *= np.random.default_rng(seed).uniform(0.1, 9, (known, 1))
    raw, median = (inject(old.copy(), words)[0].tails[known:] for inject in METHODS[:2])
    assert lengths(median) == pytest.approx(np.median(lengths(old.tails)), rel=1e-5)
    assert np.allclose(median / lengths(median)[:, None], raw / lengths(raw)[:, None], atol=1e-5)


@given(new_words, st.integers(1, 60))
def test_a_calibrated_shard_has_the_median_length(some_words, words, known):
    old = dw.make_toolbox(some_words, preset="classic", start_words=known).individual()
    new = dw.inject_calibrated(old.copy(), words)[0].tails[known:]
    assert np.median(lengths(new)) == pytest.approx(np.median(lengths(old.tails)), rel=1e-5)


def test_calibration_recovers_tails_that_scaling_cannot(trained_genome):
    whole = trained_genome.copy()
    whole.tails = np.roll(whole.tails, 3, axis=1)  # no longer aligned with the latents
    part = dw.Model(whole.weights, whole.tails[:100], whole.words[:100])
    median, calibrated = (
        inject(part.copy(), whole.words)[0].tails - whole.tails for inject in METHODS[1:]
    )
    assert lengths(calibrated).max() < 0.2 < 2 < lengths(median[100:]).mean()


def test_further_grids_help_where_the_first_says_nothing(trained_genome):
    part = dw.Model(trained_genome.weights, trained_genome.tails[:150], trained_genome.words[:150])
    (model,) = dw.inject_calibrated(
        part, trained_genome.words, hints=lambda word: [["qqqqq"], [word]]
    )
    assert lengths(model.tails - trained_genome.tails).mean() < 0.1


def test_raw_tails_shock_and_normalised_ones_do_not(trained_genome):
    shard = dw.bundled_words()[5::10]
    raw, median, calibrated = (
        (dw.play_games(inject(trained_genome.copy(), shard)[0], trained_genome.words) < 7).mean()
        for inject in METHODS
    )
    assert raw < 0.8 < 0.95 < min(median, calibrated)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("inject", METHODS)
@pytest.mark.parametrize("weight", [np.nan, np.inf, 1e30])
def test_a_latent_that_is_not_finite_gives_a_zero_tail(dense_genome, inject, weight):
    model = dense_genome.copy()
    model.weights[:] = weight
    assert not inject(model, ["qajaq", "xylyl"])[0].tails[200:].any()


@pytest.mark.filterwarnings("error")
def test_a_zero_latent_gives_a_zero_tail_or_the_mean_direction(dense_genome):
    model = dense_genome.copy()
    model.weights[:] = 0
    raw, median, calibrated = (inject(model.copy(), ["qajaq"])[0].tails[-1] for inject in METHODS)
    assert not raw.any()
    assert not median.any()
    mean = model.tails.mean(0)
    assert calibrated / np.linalg.norm(calibrated) == pytest.approx(
        mean / np.linalg.norm(mean), abs=1e-5
    )


@pytest.mark.parametrize(
    ("hints", "cause"),
    [
        (lambda word: [], "same number"),
        (lambda word: [[word]] * word.count("a"), "same number"),
        (lambda word: [[word] * 6], "1 to 5"),
        (lambda word: [word], "a list of 1"),
    ],
)
def test_impossible_hints(dense_genome, hints, cause):
    with pytest.raises(dw.InputError, match=cause):
        dw.inject_raw(dense_genome.copy(), NEW, hints=hints)


def test_the_built_in_hints_are_anagrams():
    assert dw.rotation_hints("crane") == [["crane"], ["ranec"], ["anecr"], ["necra"], ["ecran"]]
    colours = [
        [dw.feedback(guess, "crane") for guess in grid] for grid in dw.anagram_hints("crane")
    ]
    assert colours == [["YYYYY"] * 3, ["YYGGG", "GGYYG", "GYGGY"], ["YYYYY", "YGYGG", "GGGYY"]]
