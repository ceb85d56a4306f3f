import random

import numpy as np

import deap_wordle as dw
from deap_wordle.operators.context import Purpose, derive_stream, seeded


def test_streams_differ_by_seed_purpose_and_place():
    keys = [
        (0, Purpose.GAMES, 1),
        (1, Purpose.GAMES, 1),
        (0, Purpose.SHOCK, 1),
        (0, Purpose.GAMES, 2),
    ]
    assert len({derive_stream(*key).random() for key in keys * 2}) == len(keys)


def test_the_loops_stream_comes_first_then_the_one_given_then_the_global_one():
    given = np.random.default_rng(2)
    with seeded(1, Purpose.BREEDING):
        assert dw.random_stream(given) is dw.random_stream() is not given
    assert dw.random_stream(given) is given
    random.seed(3)
    first = dw.random_stream().random()
    assert dw.random_stream().random() != first
    random.seed(3)
    assert dw.random_stream().random() == first
