import numpy as np
import pytest

from deap_wordle.networks.published.polishing.gradients import Trace
from deap_wordle.networks.published.polishing.kfac import NaturalGradient
from deap_wordle.networks.published.polishing.loss import imitation_loss
from deap_wordle.networks.published.polishing.optimiser import show_odds, wake_idle_units
from deap_wordle.networks.published.polishing.oracle import Oracle
from deap_wordle.networks.published.polishing.rollouts import Batch, Sampler


def test_the_slopes_of_the_loss_match_finite_differences():
    rng = np.random.default_rng(0)
    scores, costs = rng.standard_normal((4, 6)), rng.random((4, 6))
    costs[0, 2] = costs[3, 0] = np.inf
    batch = Batch(None, None, scores, costs, np.arange(1, 5), np.arange(4) < 2)
    loss, slopes = imitation_loss(scores, batch)
    nudges = 1e-7 * np.eye(scores.size).reshape(-1, *scores.shape)
    found = [(imitation_loss(scores + nudge, batch)[0] - loss) / 1e-7 for nudge in nudges]
    assert slopes.ravel() == pytest.approx(found, abs=1e-5)


def test_between_equal_guesses_a_recurring_board_holds_to_its_choice():
    scores = np.array([[0.1, 0], [0.1, 0]])
    batch = Batch(None, None, scores, np.ones((2, 2)), np.ones(2, int), np.array([True, False]))
    recurring, passing = imitation_loss(scores, batch)[1][:, 0]
    assert recurring < 0 < passing


def test_waking_idle_units_and_showing_the_odds_change_no_score(trained_genome):
    model, rng = trained_genome.copy(), np.random.default_rng(0)
    odds = rng.random(len(model.words))
    boards, guesses, *_ = Sampler(Oracle(model.vocabulary, odds), rng).batch(model)
    before = Trace(model, boards, guesses)
    wake_idle_units(model, before, rng)
    show_odds(model, odds)
    after = Trace(model, boards, guesses)
    assert after.scores() == pytest.approx(before.scores(), abs=1e-2)
    assert model.tails[:, 36].argmax() == odds.argmin()
    for name in "trunk_first", "trunk_second":
        assert not before.sums[name].std(0).all()
        assert after.sums[name][:, ~before.sums[name].any(0)].std(0).max() > 0.5


def test_a_natural_step_does_not_depend_on_the_scale_or_offset_of_the_inputs():
    inputs, sums, slopes = np.random.default_rng(0).standard_normal((3, 100, 4), np.float32)

    def change(rows):
        weight, bias, _ = NaturalGradient(4, 4).direction(rows, sums, slopes, len(rows))
        return rows @ weight + bias

    assert change(inputs * 64 + 64) == pytest.approx(change(inputs), abs=1e-4)
