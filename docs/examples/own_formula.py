"""Genetic programming: `deap.gp` evolves a formula that scores each word."""

import operator

import numpy as np
from deap import algorithms, gp, tools

import deap_wordle as dw

# Designed: for each colour, how many of its tiles a word repeats in place, and how many anywhere.
FEATURES = [f"{c}_{where}" for where in ("here", "anywhere") for c in ("green", "yellow", "grey")]
pset = gp.PrimitiveSet("score", len(FEATURES))
pset.renameArguments(**{f"ARG{i}": name for i, name in enumerate(FEATURES)})
for function in operator.add, operator.sub, operator.mul:
    pset.addPrimitive(function, 2)


class Formula(dw.Network):
    size = None  # its weights are a tree, and no array

    def draw(self, rng):
        return gp.PrimitiveTree(gp.genHalfAndHalf(pset, 1, 2))

    def to_plain(self, tree):
        return " ".join(getattr(node, "value", node.name) for node in tree)

    def from_plain(self, text):  # not `from_string`, which would run a file's text as code
        return gp.PrimitiveTree(pset.mapping[name] for name in text.split())

    def latents(self, tree, boards):  # only injection reads these: the greens spell a hinted word
        return np.hstack([np.zeros((len(boards), 26)), boards.tiles[:, 0].reshape(len(boards), -1)])

    def scores(self, tree, boards, embeddings, played):
        seen = boards.tiles.clip(max=1).swapaxes(0, 1)  # (colours, boards, positions, letters)
        here = seen.reshape(3, len(boards), -1) @ embeddings[26:]
        anywhere = seen.max(2) @ embeddings[:26].clip(0, 1)
        return gp.compile(tree, pset)(*here, *anywhere)


words = dw.bundled_words()[::8]
toolbox = dw.make_toolbox(words, network=Formula, injection="median", games=32, seed=1)
toolbox.register("mate", gp.cxOnePoint)
toolbox.register("branch", gp.genFull, min_=0, max_=1)
toolbox.register("mutate", gp.mutUniform, expr=toolbox.branch, pset=pset)
for alias in "mate", "mutate":
    toolbox.decorate(alias, gp.staticLimit(operator.attrgetter("height"), 4))

population = toolbox.population(n=16)
for generation in dw.iter_generations(population, toolbox, 12, recorder=dw.Recorder("runs/gp")):
    offspring = algorithms.varOr(population, toolbox, 24, cxpb=0.5, mutpb=0.5)
    generation.evaluate(population + offspring)
    population[:] = tools.selBest(population + offspring, 16)

champion = dw.load_model("runs/gp/champion.npz", network=Formula)
card = dw.evaluate_model(champion)
print(champion.weights)
print(f"wins: {card.own_opener.win_rate:.0%}, random opener {card.random_opener.win_rate:.0%}")
