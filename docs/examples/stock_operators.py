"""DEAP's own crossover and mutation, in the curriculum loop. It takes a word list, or none."""

import sys

from deap import tools

import deap_wordle as dw

words = dw.read_words(sys.argv[1]) if sys.argv[1:] else dw.bundled_words()
toolbox = dw.make_toolbox(words, seed=1, games=64)
toolbox.register("mate", tools.cxTwoPoint)
toolbox.register("mutate", tools.mutGaussian, mu=0, sigma=0.5, indpb=0.2)
population, logbook = dw.ea_curriculum(toolbox.population(n=32), toolbox, ngen=20)

card = dw.evaluate_model(dw.choose_champion(population, finalists=4))
print(f"wins: {card.own_opener.win_rate:.1%}, random opener {card.random_opener.win_rate:.1%}")
