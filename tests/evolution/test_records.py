import numpy as np
import pytest

import deap_wordle as dw
from deap_wordle.evolution.evaluation import measure_shocks
from deap_wordle.evolution.records import diversity, reproduction, shock_summary
from deap_wordle.policy.games import fresh_games


def test_reproduction_counts_mates_and_survivors():
    # 0 survives and has two children, one with 1; 2 mates with itself; 3 leaves nothing.
    measured = reproduction([0, 1, 2, 3], [(0, None), (0, 1), (0, None), (2, 2)])
    assert measured == pytest.approx(
        {
            "childless_share": 0.25,
            "offspring_sd": np.std([3, 1, 1, 0]),
            "offspring_max": 3,
            "effective_parents": 25 / 11,
        }
    )


@pytest.mark.parametrize("preset", ["tuned", "classic"])
def test_diversity_is_near_the_true_distance(some_words, preset):
    population = dw.make_toolbox(some_words, preset=preset).population(n=8)
    squares = [
        ((a.weights - b.weights) ** 2).sum() for a in population for b in population if a is not b
    ]
    assert diversity([one.sketch() for one in population]) == pytest.approx(
        np.mean(squares) ** 0.5, rel=0.15
    )
    assert diversity([population[0].sketch()] * 3) == 0


def test_shock_on_a_known_case(some_words):
    # Two long new tails take the first two guesses, so only four of six old words are reached.
    old = dw.Model(np.zeros(150_272), np.eye(38)[[0] * 6], some_words[:6])
    old.layers["head"].bias[26] = 1
    new = old.copy()
    new.add_words(some_words[6:8], 3 * np.eye(38)[[0, 0]])
    summary = shock_summary(measure_shocks([old], [new], fresh_games(np.arange(6))))
    assert summary == pytest.approx(
        {"wins_kept": 4 / 6, "new_word_share": 12 / 30, "old_tail_length": 1, "new_tail_length": 3}
    )
