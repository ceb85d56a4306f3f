"""DEAP's own CMA-ES, in DEAP's own loop. It takes a word list, or none."""

import sys

import numpy as np
from deap import algorithms, cma

import deap_wordle as dw

np.random.seed(1)  # noqa: NPY002  (deap.cma draws from the global generator)
words = dw.read_words(sys.argv[1]) if sys.argv[1:] else dw.bundled_words()
toolbox = dw.make_toolbox(words, seed=1, start_words="all")
strategy = cma.Strategy([0.0] * toolbox.encoding.size, sigma=1.0, lambda_=32)
toolbox.register("generate", strategy.generate, toolbox.from_genes)
toolbox.register("update", strategy.update)
algorithms.eaGenerateUpdate(toolbox, ngen=20)

card = dw.evaluate_model(toolbox.from_genes(strategy.centroid))
print(f"wins: {card.own_opener.win_rate:.1%}, random opener {card.random_opener.win_rate:.1%}")
