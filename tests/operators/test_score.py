import numpy as np
import pytest

import deap_wordle as dw
from tests import reference


def test_a_sample_is_a_third_fresh_and_covers_the_words_evenly():
    answers, openers, _ = dw.sample_games(50, np.random.default_rng(0), count=120)
    assert set(np.bincount(answers)) == {2, 3}
    assert (openers[:, 0] < 0).sum() == 40
    assert (openers[:, 0] != answers).all()


def test_the_published_games():
    answers, openers, _ = dw.three_games_per_word(10)
    assert openers[answers == 7].tolist() == [[-1, -1], [8, 9], [0, 1]]
    answers, openers, _ = dw.three_games_per_word(2)
    assert (openers != answers[:, None]).all()


def test_the_fitness_matches_a_plain_count(dense_genome):
    model = dw.Model(dense_genome.weights, dense_genome.tails[:12], dense_genome.words[:12])
    words, points, colours = model.words * 2, [], []
    for i, answer in enumerate(model.words):
        for forced in (), words[i + 1 : i + 3], words[i + 3 : i + 5]:
            guesses, _ = reference.play(model, answer, forced)
            points.append((16 - len(guesses)) / 15 * (answer in guesses))
            tiles = "".join(reference.feedback(guess, answer) for guess in guesses).ljust(30, "G")
            colours.append((tiles.count("G") + tiles.count("Y") / 2) / 30)
    (fitness,) = dw.evaluate_games(model, games=dw.three_games_per_word, colour_credit=0.25)
    assert fitness == pytest.approx(np.mean(points) + 0.25 * np.mean(colours))


def test_outside_the_loop_the_sample_is_fixed_by_the_seed(trained_genome):
    first, again, other = (dw.evaluate_games(trained_genome, seed=seed) for seed in (1, 1, 2))
    assert first == again != other


def test_the_values_match_the_weights(some_words, trained_genome):
    outcome = dw.play_generation(trained_genome, games=128)
    toolbox = dw.make_toolbox(some_words, weights=(1, -1))
    values = toolbox.evaluate(toolbox.from_model(trained_genome))
    assert values == (outcome.win_rate, outcome.turns.mean())
    toolbox = dw.make_toolbox(some_words, weights=(1, 1, 1, 1))
    with pytest.raises(dw.InputError, match="own evaluate"):
        toolbox.evaluate(toolbox.individual())


@pytest.mark.parametrize(("preset", "games", "played"), [("tuned", 48, 48), ("classic", None, 60)])
def test_outside_a_loop_the_sample_has_the_size_that_was_asked_for(
    some_words, preset, games, played
):
    one = dw.make_toolbox(some_words[:20], preset=preset, games=games).individual()
    assert len(dw.play_generation(one).turns) == len(dw.play_generation(one.copy()).turns) == played
    assert len(dw.play_generation(one, games=7).turns) == 7
    with pytest.raises(dw.InputError, match="games must be"):
        dw.play_generation(one, games=0)
