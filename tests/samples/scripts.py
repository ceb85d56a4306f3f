"""The scripts that recorded the samples. Running one again resumes its folder."""

import numpy as np
from deap import tools

import deap_wordle as dw

WORDS = dw.bundled_words()[::100][:20]
SHARDS = {2: 15, 5: 20}


def counted_mutation(individual, step):
    individual.mutations = getattr(individual, "mutations", 0) + step
    return dw.mutate_tied(individual)


def tuned_toolbox():
    toolbox = dw.make_toolbox(WORDS, seed=3, start_words=10, games=16)
    toolbox.register("mutate", counted_mutation, step=1)
    return toolbox


def tuned(folder, generations, toolbox=None):
    """An operator and an attribute of its own, statistics in chapters and a hall of fame."""
    toolbox, best = toolbox or tuned_toolbox(), tools.HallOfFame(1)
    stats = tools.MultiStatistics(
        fitness=tools.Statistics(lambda one: one.fitness.values[0]),
        mutations=tools.Statistics(lambda one: getattr(one, "mutations", 0)),
    )
    stats.register("max", np.max)
    options = {"verbose": False, "schedule": SHARDS, "recorder": dw.Recorder(folder)}
    return *dw.ea_curriculum(
        toolbox.population(n=3), toolbox, generations, stats, best, **options
    ), best


def classic(folder, generations):
    toolbox = dw.make_toolbox(WORDS, seed=2, preset="classic", start_words=10)
    options = {"verbose": False, "schedule": SHARDS, "recorder": dw.Recorder(folder)}
    return dw.ea_curriculum(toolbox.population(n=2), toolbox, generations, **options)


def stock(folder, generations):
    """Lists of genes under DEAP's own operators, one of them decorated, with a label."""
    toolbox = dw.make_toolbox(WORDS, seed=5, start_words=10, games=16, encoding="tied")
    toolbox.register("mate", tools.cxTwoPoint)
    toolbox.register("mutate", tools.mutGaussian, mu=0, sigma=0.5, indpb=0.2)
    toolbox.decorate("evaluate", tools.DeltaPenalty(bool, 0))
    stats = tools.Statistics(lambda one: one.fitness.values[0])
    stats.register("diversity", np.ptp)
    recorder = dw.Recorder(folder, label="Stock")
    options = {"verbose": False, "schedule": SHARDS, "recorder": recorder}
    return dw.ea_curriculum(toolbox.population(n=3), toolbox, generations, stats, **options)
