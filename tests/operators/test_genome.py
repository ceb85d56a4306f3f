import copy
import pickle
import random
import subprocess
import sys
import warnings
from collections.abc import MutableSequence

import numpy as np
import pytest
from deap import algorithms, base, creator, tools

import deap_wordle as dw
from tests.own_genes import Votes
from tests.own_networks import Tiles


def test_a_clone_is_equal_and_shares_nothing_that_changes(trained_genome):
    clone = copy.deepcopy(trained_genome)
    assert clone == trained_genome
    assert clone.fitness == trained_genome.fitness
    assert clone.fitness is not trained_genome.fitness
    assert not np.shares_memory(clone.weights, trained_genome.weights)
    assert not np.shares_memory(clone.tails, trained_genome.tails)
    assert clone.vocabulary is trained_genome.vocabulary


def test_pickling_keeps_the_class_the_fitness_and_a_users_attributes(trained_genome):
    individual = copy.deepcopy(trained_genome)
    individual.sigma = 0.3
    arrived = pickle.loads(pickle.dumps(individual))
    assert type(arrived) is type(individual) is getattr(creator, type(individual).__name__)
    assert (arrived.fitness, arrived.id, arrived.sigma) == (individual.fitness, individual.id, 0.3)


def test_a_process_with_no_toolbox_can_unpickle(trained_genome):
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer).fitness.values)"
    done = subprocess.run(
        [sys.executable, "-c", code],
        input=pickle.dumps(trained_genome),
        capture_output=True,
        check=True,
    )
    assert done.stdout.decode().strip() == str(trained_genome.fitness.values)


def test_the_hall_of_fame_tells_twins_from_equals(trained_genome):
    twin, other = copy.deepcopy(trained_genome), copy.deepcopy(trained_genome)
    other.tails[0, 0] += 1
    hall = tools.HallOfFame(3)
    hall.update([trained_genome, twin, other])
    assert len(hall) == 2


def test_classes_are_made_once_for_each_weights():
    with warnings.catch_warnings(action="error"):
        assert dw.individual_class([1]) is dw.individual_class((1.0,))
        assert dw.individual_class((1, -1)) is not dw.individual_class((1, 1))


def test_a_users_own_creator_class_works(some_words):
    creator.create("OwnFitness", base.Fitness, weights=(2.0,))
    creator.create("OwnIndividual", dw.Genome, fitness=creator.OwnFitness, notes=list)
    toolbox = dw.make_toolbox(some_words, games=8)
    toolbox.register("individual", toolbox.individual, creator.OwnIndividual)
    population, _ = dw.ea_curriculum(toolbox.population(n=4), toolbox, 1, verbose=False)
    arrived = pickle.loads(pickle.dumps(population[0]))
    assert (arrived, arrived.notes, arrived.fitness.weights) == (population[0], [], (2.0,))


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
    assert np.array_equal([first, second], np.float32(plain))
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


@pytest.mark.parametrize("preset", ["tuned", "symmetric", "attention", "classic"])
def test_reading_an_individual_changes_no_bit_of_it_or_of_its_children(some_words, preset):
    results = []
    for reads in False, True:
        toolbox = toolbox_for(some_words, None, preset=preset)
        first, second = toolbox.population(n=2)
        for _ in range(3):
            version = first.version()
            if reads:
                assert first.tails.any() and first.weights.any() and first.layers
            assert first.version() == version
            first, second = toolbox.mate(toolbox.mutate(first)[0], second)
        results.append(first)
    assert results[0] == results[1]


@pytest.mark.parametrize("preset", ["tuned", "symmetric", "attention", "classic"])
def test_stock_operators_need_no_encoding(some_words, preset):
    first, second = toolbox_for(some_words, None, preset=preset).population(n=2)
    before, total = first.copy(), first.genes + second.genes
    random.seed(1)
    tools.cxTwoPoint(first, second)
    assert first != before and np.array_equal(first.genes + second.genes, total)


def test_tied_genes_travel_without_their_weights_and_share_their_tails():
    toolbox = dw.make_toolbox(start_words="all")
    population = algorithms.varAnd(toolbox.population(n=6), toolbox, 1, 1)
    assert len({one.read_tails().tobytes() for one in population}) > 1
    assert len(pickle.dumps(population)) - len(pickle.dumps(population[:1])) < 5 * 3000


def test_a_list_of_any_length_has_a_lists_methods(some_words):
    one = toolbox_for(some_words, Votes, network=Tiles).individual()
    one[:], plain = [0, 1, 2], [0, 1, 2]
    for each in one, plain:
        each.append(3), each.insert(0, 4), each.extend([5, 5]), each.reverse(), each.pop(1)
        del each[-1]
    assert one.genes == list(one) == plain
    assert one.weights.tolist() == np.bincount(plain, minlength=7).tolist()
    with pytest.raises(dw.InputError, match="register operators that suit"):
        dw.mutate_genes(one)
