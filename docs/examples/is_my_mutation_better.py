"""Is my mutation better? Five paired seeds give a verdict and a plot."""

from functools import partial

import deap_wordle as dw


def evolve(mutate, seed, recorder):
    toolbox = dw.make_toolbox(dw.bundled_words()[::10], seed=seed, games=32)
    toolbox.register("mutate", mutate)
    dw.ea_curriculum(toolbox.population(n=6), toolbox, 8, verbose=False, recorder=recorder)


def mutate_boldly(individual):
    return dw.mutate_tied(individual, sigma=(1.0, 2.0))


arms = {"stock": partial(evolve, dw.mutate_tied), "mine": partial(evolve, mutate_boldly)}
print(study := dw.run_study(arms, "my-study", seeds=5))  # also writes my-study/report.html
dw.reports.plot_seeds(study).figure.savefig("seeds.png")
