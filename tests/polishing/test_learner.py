import numpy as np
import pytest

from deap_wordle.polishing.gradients import Trace
from deap_wordle.polishing.learner import lesson_loss, wake_idle_units
from deap_wordle.polishing.lessons import Course
from deap_wordle.polishing.natural import NaturalGradient


def test_the_slopes_of_the_loss_match_finite_differences():
    rng = np.random.default_rng(0)
    scores, costs = rng.standard_normal((4, 6)), rng.random((4, 6))
    costs[0, 2] = costs[3, 0] = np.inf
    loss, slopes = lesson_loss(scores, costs)
    nudges = 1e-7 * np.eye(scores.size).reshape(-1, *scores.shape)
    found = [(lesson_loss(scores + nudge, costs)[0] - loss) / 1e-7 for nudge in nudges]
    assert slopes.ravel() == pytest.approx(found, abs=1e-5)


def test_waking_idle_units_changes_no_score(trained_genome):
    model, rng = trained_genome.copy(), np.random.default_rng(0)
    grids, guesses, _ = Course(model.vocabulary, rng).lessons(model)
    before = Trace(model, grids, guesses)
    wake_idle_units(model, before, rng)
    after = Trace(model, grids, guesses)
    assert after.scores == pytest.approx(before.scores, abs=1e-2)
    for name in "trunk_first", "trunk_second":
        assert not before.sums[name].std(0).all()
        assert after.sums[name][:, ~before.sums[name].any(0)].std(0).max() > 0.5


def test_a_natural_step_does_not_depend_on_the_scale_or_offset_of_the_inputs():
    inputs, sums, slopes = np.random.default_rng(0).standard_normal((3, 100, 4), np.float32)

    def change(rows):
        weight, bias, _ = NaturalGradient(4, 4).direction(rows, sums, slopes, len(rows))
        return rows @ weight + bias

    assert change(inputs * 64 + 64) == pytest.approx(change(inputs), abs=1e-4)
