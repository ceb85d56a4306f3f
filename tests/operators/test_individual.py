import copy
import pickle
import subprocess
import sys
import warnings

import numpy as np
from deap import base, creator, tools

import deap_wordle as dw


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
    toolbox.register(
        "individual", dw.init_tied, creator.OwnIndividual, toolbox.words, start_words=9
    )
    population, _ = dw.ea_curriculum(toolbox.population(n=4), toolbox, 1, verbose=False)
    arrived = pickle.loads(pickle.dumps(population[0]))
    assert (arrived, arrived.notes, arrived.fitness.weights) == (population[0], [], (2.0,))
