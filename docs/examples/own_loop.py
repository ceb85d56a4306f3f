"""Your own DEAP loop, with shards and a pedigree. If it is killed, running it again resumes.

deap-wordle launch -n 2 own_loop.py
"""

from deap import algorithms, tools
from scoop import futures

import deap_wordle as dw

if __name__ == "__main__":  # every worker imports this file
    toolbox = dw.make_toolbox(dw.bundled_words()[::6], preset="attention", seed=1, games=32)
    toolbox.register("map", futures.map)
    population, recorder = toolbox.population(n=16), dw.Recorder("runs/mine")
    for generation in dw.iter_generations(population, toolbox, 20, recorder=recorder):
        offspring = algorithms.varOr(population, toolbox, 32, cxpb=0.5, mutpb=0.4)
        generation.evaluate(population + offspring)
        population[:] = tools.selBest(population + offspring, 16)

    card = dw.evaluate_model(dw.load_model("runs/mine/champion.npz"))
    print(f"wins: {card.own_opener.win_rate:.0%}, random opener {card.random_opener.win_rate:.0%}")
