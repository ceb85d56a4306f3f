"""Genes that are no array, and loops, as a user would write them."""

import operator

import numpy as np
from deap import algorithms, gp, tools

import deap_wordle as dw
from tests.own_networks import Tiles

PSET = gp.PrimitiveSet("worth", 3)
for function in operator.add, operator.sub:
    PSET.addPrimitive(function, 2)


class Formula(dw.Network):
    """A tree turns a tile's counts of green, yellow and grey into its worth."""

    size = None

    def draw(self, rng):
        return gp.PrimitiveTree(gp.genFull(PSET, 1, 2))

    def latents(self, weights, boards):
        tiles = gp.compile(weights, PSET)(*boards.tiles.swapaxes(0, 1))
        return np.hstack([tiles.sum(1), tiles.reshape(len(boards), -1)])

    def to_plain(self, weights):
        return " ".join(node.name for node in weights)

    def from_plain(self, value):
        return gp.PrimitiveTree(PSET.mapping[name] for name in value.split())


class Votes(dw.Encoding):
    """Each gene adds 1 to the weight that it names."""

    def draw(self, rng):
        return rng.integers(7, size=rng.integers(2, 6)).tolist()

    def decode(self, genes):
        return np.bincount(genes, minlength=7)


def branch(pset, type_):
    return gp.genFull(pset, 0, 1, type_)


def tree_toolbox(words, **options):
    toolbox = dw.make_toolbox(words, network=Formula, injection="median", **options)
    toolbox.register("mate", gp.cxOnePoint)
    toolbox.register("mutate", gp.mutUniform, expr=branch, pset=PSET)
    toolbox.decorate("mutate", gp.staticLimit(operator.attrgetter("height"), 5))
    return toolbox


def list_toolbox(words, **options):
    toolbox = dw.make_toolbox(words, network=Tiles, encoding=Votes, injection="median", **options)
    toolbox.register("mate", tools.cxMessyOnePoint)
    toolbox.register("mutate", tools.mutUniformInt, low=0, up=6, indpb=0.3)
    return toolbox


def mu_plus_lambda(generation, population, toolbox):
    offspring = algorithms.varOr(population, toolbox, 5, cxpb=0.5, mutpb=0.4)
    generation.evaluate(population + offspring)
    population[:] = tools.selBest(population + offspring, 4)


def simple(generation, population, toolbox):
    """As `eaSimple` does it: only the changed are evaluated."""
    parents = tools.selTournament(population, len(population), 2)
    population[:] = algorithms.varAnd(parents, toolbox, 0.5, 0.3)
    generation.evaluate([one for one in population if not one.fitness.valid])


def restless(generation, population, toolbox):
    """Several batches, newcomers, repeats, a size that changes, and a state of its own."""
    size = generation.state["size"] = generation.state.get("size", 3) % 5 + 2
    children = [toolbox.mutate(toolbox.clone(one))[0] for one in population]
    generation.evaluate(children)
    later = [toolbox.mutate(toolbox.clone(children[0]))[0], toolbox.individual()]
    generation.evaluate(later + population)
    population[:] = tools.selTournament(population + children + later, size, 2)


BODIES = mu_plus_lambda, simple, restless
