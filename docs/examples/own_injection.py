"""Write an injection method: the network's own tail for a word, at the old tails' mean length."""

import numpy as np

import deap_wordle as dw


def inject_mean(individual, words):
    tails = dw.hint_latents(individual, words)[:, -38:]
    lengths = np.linalg.norm(tails, axis=1, keepdims=True).clip(1e-9)
    individual.add_words(words, tails / lengths * np.linalg.norm(individual.tails, axis=1).mean())
    return (individual,)


for name, inject in ("mean", inject_mean), ("raw", dw.inject_raw):
    toolbox = dw.make_toolbox(dw.bundled_words()[::30], seed=1)
    toolbox.register("inject", inject)
    population = toolbox.population(n=9)
    _, logbook = dw.ea_curriculum(population, toolbox, 8, verbose=False, schedule={8: 60})
    print(f"{name}: {logbook[8]['wins_kept']:.0%} of the wins on old words are kept")
