"""The scripts that recorded the samples. Running one again resumes its folder."""

import numpy as np
from deap import algorithms, cma, tools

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


def small_toolbox(seed, **options):
    return dw.make_toolbox(WORDS, seed=seed, start_words=10, games=16, encoding="tied", **options)


def record(population, toolbox, folder, generations, **options):
    recorder = dw.Recorder(folder)
    return dw.ea_curriculum(
        population,
        toolbox,
        generations,
        verbose=False,
        schedule=SHARDS,
        recorder=recorder,
        **options,
    )


def plain_cma(folder, generations):
    """Eight founders, and then CMA-ES's own batch of 17."""
    toolbox, strategy = small_toolbox(1), cma.Strategy([0.0] * 97, 1.0)
    return record(toolbox.population(n=8), toolbox, folder, generations, strategy=strategy)


class Doubling:
    """Random genes, in batches of 8 and then of 16."""

    calls = 0

    def generate(self, ind_init):
        self.calls += 1
        genes = np.random.default_rng(self.calls).normal(size=(8 if self.calls < 2 else 16, 97))
        return [ind_init(row) for row in genes]

    def update(self, population):
        pass

    def get_state(self):
        return {"calls": self.calls}

    def set_state(self, state):
        self.calls = state["calls"]


def batches(folder, generations):
    toolbox = small_toolbox(2)
    return record(toolbox.population(n=8), toolbox, folder, generations, strategy=Doubling())


def mu_plus_lambda(population, toolbox):
    offspring = algorithms.varOr(population, toolbox, 2, 0.4, 0.6)
    return offspring + tools.selNSGA2(population, len(population) - 2)


def plus(folder, generations):
    """Two objectives, and survivors that change cells."""
    toolbox = small_toolbox(3, weights=(1, -1))
    toolbox.register("vary", mu_plus_lambda)
    return record(toolbox.population(n=4), toolbox, folder, generations)


def bold(seed, recorder):
    toolbox = dw.make_toolbox(WORDS, seed=seed, games=16)
    toolbox.register("mutate", dw.mutate_tied, sigma=(1.0, 2.0))
    dw.ea_curriculum(toolbox.population(n=2), toolbox, 2, verbose=False, recorder=recorder)


def study(folder, seeds):
    """An arm of settings, and an arm that is a function."""
    settings = {"words": WORDS, "games": 16, "population": 2, "generations": 2}
    return dw.run_study({"default": settings, "bold": bold}, folder, seeds=seeds, verbose=False)
