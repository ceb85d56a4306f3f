import numpy as np
import pytest

import deap_wordle as dw
from deap_wordle.policy.model import Traits


def filled(value, words=("cigar", "rebut", "sissy")):
    return dw.Model(np.full(150_272, value), np.full((len(words), 38), value), words)


def test_blended_children_lie_on_the_line_between_the_parents():
    first, second = dw.mate_blend(filled(1), filled(5), share=(0.25, 0.25))
    assert (first, second) == (filled(2), filled(4))


def test_what_the_parents_share_stays_exact(trained_genome):
    children = dw.mate_blend(trained_genome.copy(), trained_genome.copy())
    assert children == (trained_genome, trained_genome)


def taken(seed, **rates):
    rates = {"large_pb": 0, "medium_pb": 0, "small_pb": 0} | rates
    first, second = dw.mate_published(
        filled(0), filled(1), rng=np.random.default_rng(seed), **rates
    )
    assert (first.weights + second.weights == 1).all()
    assert (first.tails + second.tails == 1).all()
    return first


def test_large_blocks_are_the_encoder_the_trunk_and_the_tails():
    assert taken(0, large_pb=1) == filled(1)
    children = [taken(seed, large_pb=0.5) for seed in range(30)]
    assert {child.weights.sum() for child in children} == {0, 26_944, 123_328, 150_272}
    assert {child.tails.mean() for child in children} == {0, 1}


@pytest.mark.parametrize(
    ("mate", "options"),
    [
        (dw.mate_blend, {"share": (1, 1)}),
        (dw.mate_published, {"large_pb": 1, "medium_pb": 0, "small_pb": 0}),
    ],
)
def test_tails_cross_word_by_word_and_gradients_are_inherited(mate, options):
    first, second = filled(0), filled(1, ["sissy", "crane"])
    second.traits = Traits(gradients=True)
    mate(first, second, **options)
    assert (first.tails[:, 0].tolist(), second.tails[:, 0].tolist()) == ([0, 0, 1], [0, 1])
    assert first.traits.gradients


def test_the_published_crossover_gives_every_block_its_own_chance():
    def child(**rates):
        rates = {"large_pb": 0, "medium_pb": 0, "small_pb": 0} | rates
        return dw.mate_published(filled(0), filled(1), rng=np.random.default_rng(0), **rates)[0]

    assert child(large_pb=1) == filled(1)
    medium, small = child(medium_pb=1), child(small_pb=1)
    assert (medium.weights.all(), medium.tails.sum()) == (True, 38)
    assert [bias.sum() for _, bias in small.layers.values()] == [1] * 5
    assert all((weight == bias).all() for weight, bias in small.layers.values())
    assert (small.tails[:, 0].sum(), small.tails[:, -1].sum()) == (0, 1)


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
