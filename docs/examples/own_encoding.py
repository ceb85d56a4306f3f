"""Write an encoding: one gene for each letter, which says what it is worth once it was grey."""

from string import ascii_lowercase

import numpy as np
from deap import tools

import deap_wordle as dw


class Greys(dw.Encoding):
    names = tuple(f"grey_{letter}" for letter in ascii_lowercase)

    def decode(self, genes):
        weights = np.zeros(150_272, np.float32)
        hidden, encoded, first, second, head = dw.split_layers(weights).values()
        # A position has 26 inputs for letters, then green, yellow and grey. A unit fires when its
        # letter is grey at its position, and the next three layers count that for each letter.
        units = np.arange(128)
        position, letter = np.divmod(units, 26)
        hidden.weight[29 * position + letter, units] = hidden.weight[29 * position + 28, units] = 1
        hidden.bias[:] = -1
        encoded.weight[units, letter] = 1
        first.weight[:] = np.tile(np.eye(64, 256), (5, 1))
        second.weight[:] = np.eye(256, 128)
        head.weight[:26, :26] = np.diag(genes)
        return weights


toolbox = dw.make_toolbox(dw.bundled_words()[::45], seed=1, encoding=Greys(), games=48)
toolbox.register("mutate", tools.mutGaussian, mu=0, sigma=1, indpb=0.2)
population, logbook = dw.ea_curriculum(toolbox.population(n=16), toolbox, ngen=30)
print(f"{np.mean(dw.choose_champion(population).genes < 0):.0%} of the letters are avoided if grey")
