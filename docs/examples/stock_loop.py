"""Use one of DEAP's own loops. They have no curriculum, so start with all the words."""

import random

from deap import algorithms, tools

import deap_wordle as dw

random.seed(1)  # DEAP's loops and selectors draw from the global generator
toolbox = dw.make_toolbox(dw.bundled_words()[::10], seed=1, start_words="all")
toolbox.register("select", tools.selTournament, tournsize=3)

stats = tools.Statistics(lambda individual: individual.fitness.values[0])
stats.register("max", max)
best = tools.HallOfFame(1)
algorithms.eaMuPlusLambda(toolbox.population(n=16), toolbox, 16, 16, 0.4, 0.6, 8, stats, best)

card = dw.evaluate_model(best[0])
print(f"wins: {card.own_opener.win_rate:.0%}, random opener {card.random_opener.win_rate:.0%}")
