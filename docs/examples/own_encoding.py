"""Write an encoding: one gene for each letter, which says how much every guess wants it."""

from string import ascii_lowercase

import numpy as np
from deap import tools

import deap_wordle as dw


class Letters(dw.Encoding):
    names = tuple(f"wants_{letter}" for letter in ascii_lowercase)

    def decode(self, genes):
        weights = np.zeros(150_272, np.float32)
        dw.split_layers(weights)["head"].bias[:26] = genes  # the latent's first 26 values
        return weights


toolbox = dw.make_toolbox(dw.bundled_words()[::100], seed=1, encoding=Letters())
toolbox.register("mutate", tools.mutGaussian, mu=0, sigma=0.5, indpb=0.2)
population, logbook = dw.ea_curriculum(toolbox.population(n=16), toolbox, ngen=10)
print("most wanted:", Letters.names[np.argmax(dw.choose_champion(population).genes)])
