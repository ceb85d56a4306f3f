"""Evolve islands on several cores, recorded so that running it again resumes.

deap-wordle launch -n 2 with_scoop.py
"""

from scoop import futures

import deap_wordle as dw

if __name__ == "__main__":  # every worker imports this file
    toolbox = dw.make_toolbox(dw.bundled_words()[::10], seed=1)
    toolbox.register("map", futures.map)
    population = toolbox.population(n=16)
    dw.ea_curriculum(population, toolbox, 10, islands=2, recorder=dw.Recorder("runs/scoop"))

    card = dw.evaluate_model(dw.load_model("runs/scoop/champion.npz"))
    print(f"wins: {card.own_opener.win_rate:.0%}, random opener {card.random_opener.win_rate:.0%}")
