import copy
import pickle
import random
from collections.abc import MutableSequence

import numpy as np
import pandas as pd
import pytest
from deap import algorithms, cma, tools

import deap_wordle as dw

BOUNDS = {"eta": 10, "low": -9, "up": 9}
CROSSOVERS = {
    tools.cxOnePoint: {},
    tools.cxTwoPoint: {},
    tools.cxUniform: {"indpb": 0.5},
    tools.cxBlend: {"alpha": 0.5},
    tools.cxSimulatedBinary: {"eta": 10},
    tools.cxSimulatedBinaryBounded: BOUNDS,
    tools.cxESBlend: {"alpha": 0.5},
    tools.cxESTwoPoint: {},
}
MUTATIONS = {
    tools.mutGaussian: {"mu": 0, "sigma": 1, "indpb": 0.3},
    tools.mutPolynomialBounded: BOUNDS | {"indpb": 0.3},
    tools.mutShuffleIndexes: {"indpb": 0.3},
    tools.mutInversion: {},
    tools.mutESLogNormal: {"c": 1, "indpb": 0.3},
}
ENCODINGS = [None, "tied", "symmetric", "direct"]


class Plain(list):
    pass


def toolbox_for(some_words, encoding, **options):
    return dw.make_toolbox(some_words[:20], seed=1, encoding=encoding, games=8, **options)


@pytest.mark.parametrize("encoding", ["tied", "symmetric"])
@pytest.mark.parametrize("operator", CROSSOVERS | MUTATIONS, ids=lambda one: one.__name__)
def test_a_stock_operator_gives_the_genes_that_a_list_gets(some_words, operator, encoding):
    toolbox = toolbox_for(some_words, encoding)
    parents = toolbox.population(n=2 if operator in CROSSOVERS else 1)
    before, results = [list(one) for one in parents], []
    for group in parents, [Plain(genes) for genes in before]:
        for one in group:
            one.strategy = [0.5] * len(one)
        random.seed(3)
        results.append(operator(*group, **(CROSSOVERS | MUTATIONS)[operator]))
    for child, plain, old in zip(*results, before, strict=True):
        assert list(child) == child.genes.tolist() == plain != old
        made = toolbox.from_genes(plain)
        assert np.array_equal(child.weights, made.weights)
        assert child.tails == pytest.approx(made.tails, abs=1e-5)


def test_every_weight_is_a_gene_under_direct(some_words):
    first, second = toolbox_for(some_words, "direct", preset="classic").population(n=2)
    plain = [first.weights.tolist(), second.weights.tolist()]
    for pair in (first, second), plain:
        random.seed(1)
        tools.mutGaussian(tools.cxTwoPoint(*pair)[0], 0, 1, 0.01)
    assert [list(first), list(second)] == plain
    assert np.array_equal(first.weights, np.float32(plain[0]))
    first.layers["head"].bias[-1] = 7
    assert first[-1] == first.genes[-1] == copy.deepcopy(first)[-1] == 7


def test_it_is_a_list_of_fixed_length_whose_slices_are_copies(some_words):
    one = toolbox_for(some_words, "tied").individual()
    part = one[:3]
    one[:3] = [1, 2, 3]
    assert isinstance(one, MutableSequence)
    assert (len(one), one[1], one.index(3), type(part)) == (97, 2, 2, list)
    assert part != one[:3]
    assert np.array([one, one]).shape == (2, 97)
    for change in lambda: one.append(1), lambda: one.__setitem__(slice(3), [1]):
        with pytest.raises(dw.InputError, match="always has its encoding's 97 genes"):
            change()
    with pytest.raises(dw.InputError, match=r"genes of shape \(97,\)"):
        one.genes = [1.0]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_genes_decide_the_play_and_edits_outlast_them(some_words, encoding):
    toolbox = toolbox_for(some_words, encoding)
    one, other = toolbox.population(n=2)
    one.layers["trunk_second"].weight[-1, -1] += 5
    one.weights[-1] = 3
    one = pickle.loads(pickle.dumps(toolbox.clone(one)))
    step = np.where(np.arange(len(one.genes)) < 148_000, other.genes - one.genes, 0)
    step[one.genes == 5] = 0
    one.genes = one.genes + step
    assert (one.layers["trunk_second"].weight[-1, -1], one.weights[-1]) == (5, 3)
    assert np.abs(one.weights - other.weights)[:141_000].max() < 1e-4
    before = one.weights.copy()
    one.genes[5] += 1  # in place, too
    assert not np.array_equal(one.weights, before)


@pytest.mark.parametrize("encoding", [None, "tied", "symmetric"])
def test_our_operators_keep_the_genes_true_to_the_weights(some_words, encoding):
    toolbox = toolbox_for(some_words, encoding)
    first, second = toolbox.population(n=2)
    for _ in range(5):
        first, second = toolbox.mate(toolbox.clone(first), toolbox.mutate(second)[0])
    made = toolbox.from_genes(first.genes)
    assert np.abs(first.weights - made.weights).max() < 1e-3
    assert first.tails == pytest.approx(made.tails, abs=1e-5)


def test_clones_share_tails_until_one_changes_them(some_words):
    one = toolbox_for(some_words, "symmetric").individual()
    twin = copy.deepcopy(one)
    assert twin.read_tails() is one.read_tails()
    twin.tails[0, 0] += 1
    assert twin != one == toolbox_for(some_words, "symmetric").individual()


@pytest.mark.parametrize("preset", ["tuned", "classic"])
def test_without_an_encoding_numpy_and_pandas_see_single_objects(some_words, preset):
    population = toolbox_for(some_words, None, preset=preset).population(n=3)
    assert np.random.default_rng(0).choice(population) is population[2]
    assert pd.Series(population)[1] is pd.DataFrame({"one": population}).one[1] is population[1]
    assert all(population)


@pytest.mark.parametrize("operator", CROSSOVERS | MUTATIONS, ids=lambda one: one.__name__)
def test_without_an_encoding_a_stock_operator_says_what_to_do(some_words, operator):
    parents = toolbox_for(some_words, None).population(n=2 if operator in CROSSOVERS else 1)
    for one in parents:
        one.strategy = [0.5] * 97
    with pytest.raises(dw.InputError, match="encoding="):
        operator(*parents, **(CROSSOVERS | MUTATIONS)[operator])


def test_so_does_cma(some_words):
    toolbox, strategy = toolbox_for(some_words, None), cma.Strategy([0.0] * 97, 1.0, lambda_=4)
    toolbox.register("generate", strategy.generate, toolbox.from_genes)
    toolbox.register("update", strategy.update)
    with pytest.raises(dw.InputError, match="encoding="):
        algorithms.eaGenerateUpdate(toolbox, 1, verbose=False)
