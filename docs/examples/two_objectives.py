"""Two objectives with NSGA-II: more wins, and fewer guesses."""

import random

from deap import algorithms, tools

import deap_wordle as dw

random.seed(1)
# With two weights, evaluate gives the win rate and the mean guesses, a loss counting 7.
toolbox = dw.make_toolbox(dw.bundled_words()[::5], seed=1, start_words="all", weights=(1, -1))
toolbox.register("select", tools.selNSGA2)

front = tools.ParetoFront()
population = toolbox.population(n=16)
algorithms.eaMuPlusLambda(population, toolbox, 16, 16, 0.4, 0.6, 8, None, front, verbose=False)
for individual in front:
    print("wins {:.1%} in {:.2f} guesses".format(*individual.fitness.values))
