import numpy as np
import pytest

import deap_wordle as dw


def test_a_tied_step_always_moves_and_treats_letters_alike(trained_genome):
    rng = np.random.default_rng(0)
    for indpb in 0.0, 1.0:
        child = trained_genome.copy()
        assert dw.mutate_tied(child, indpb=indpb, rng=rng)[0] is child
        assert child != trained_genome
    moved = child.layers["head"].bias[:26] - trained_genome.layers["head"].bias[:26]
    assert moved == pytest.approx([moved[0]] * 26, abs=1e-5)
    assert abs(moved[0]) > 1e-3


def test_the_published_mutation_has_its_rate_and_size(dense_genome):
    rng = np.random.default_rng(0)
    steps = np.array(
        [
            dw.mutate_sparse(dense_genome.copy(), rng=rng)[0].weights - dense_genome.weights
            for _ in range(60)
        ]
    )
    assert (steps != 0).mean() == pytest.approx(0.0001, rel=0.1)
    assert steps[steps != 0].std() == pytest.approx(0.02, rel=0.1)
    (child,) = dw.mutate_sparse(dense_genome.copy(), indpb=0.5, rng=rng)
    assert (child.tails != dense_genome.tails).mean() == pytest.approx(0.5, abs=0.03)


def test_whole_tails_scale_on_request(dense_genome):
    rng = np.random.default_rng(0)
    (child,) = dw.mutate_sparse(dense_genome.copy(), indpb=0, scale_tail_pb=1, rng=rng)
    ratios = (child.tails / dense_genome.tails).astype(float).round(4)
    assert set(ratios.ravel()) == {0.98, 1.02}
    assert (ratios == ratios[:, :1]).all()
