"""A user's script, with operators of its own: `own_operators.py FOLDER MAP [ISLANDS]`."""

import multiprocessing
import os
import random
import sys

import numpy as np
from deap import tools

import deap_wordle as dw

GENERATIONS = 8


def jiggle(individual, sigma):
    if "FAULTY_OPERATOR" in os.environ:
        raise ZeroDivisionError("no luck")
    individual.tails[random.randrange(len(individual.tails))] += random.gauss(0, sigma)
    individual.jiggles = getattr(individual, "jiggles", 0) + 1
    return dw.mutate_tied(individual)


def wins_and_calm(individual):
    return (dw.evaluate_games(individual)[0] - getattr(individual, "jiggles", 0) / 1000,)


def make_toolbox(seed=1, sigma=0.1):
    toolbox = dw.make_toolbox(dw.bundled_words()[::17][:16], seed=seed, games=4, start_words=8)
    toolbox.register("mutate", jiggle, sigma=sigma)
    toolbox.register("evaluate", wins_and_calm)
    toolbox.register("select", tools.selTournament, tournsize=2)
    return toolbox


def evolve(folder, generations=GENERATIONS, *, toolbox=None, population=6, **options):
    """The last population, the logbook and the hall of fame."""
    toolbox = toolbox or make_toolbox()
    stats, best = tools.Statistics(lambda one: one.fitness.values), tools.HallOfFame(2)
    stats.register("mean", np.mean, axis=0)
    options = {"schedule": {2: 12, 5: 16}, "migration_interval": 3, "verbose": False} | options
    founders, recorder = toolbox.population(n=population), dw.Recorder(folder)
    done = dw.ea_curriculum(
        founders, toolbox, generations, stats, best, recorder=recorder, **options
    )
    return *done, best


def main(folder, mapper, islands=1):
    toolbox, islands = make_toolbox(), int(islands)
    if mapper in ("fork", "spawn"):
        with multiprocessing.get_context(mapper).Pool(2) as pool:
            toolbox.register("map", pool.map)
            evolve(folder, toolbox=toolbox, islands=islands)
        return
    if mapper == "scoop":
        import scoop
        from scoop import futures

        assert scoop.IS_RUNNING
        toolbox.register("map", futures.map)
    evolve(folder, toolbox=toolbox, islands=islands)


if __name__ == "__main__":
    main(*sys.argv[1:])
