"""The classes of individuals, made with DEAP's `creator`."""

import copyreg
from collections.abc import Sequence
from functools import cache
from typing import Any

from deap import base, creator

from deap_wordle.operators.individual import Genome
from deap_wordle.operators.sequence import GeneSequence


def individual_class(weights: Sequence[float] = (1.0,), *, sequence: bool = False) -> type[Genome]:
    """The `creator` class of genomes with these fitness weights, made once in a process.

    With `sequence`, its individuals are also lists of their genes.
    """
    return _created(tuple(map(float, weights)), sequence)[0]


def new_individual(weights: tuple[float, ...], sequence: bool, *parts: Any, **named: Any) -> Genome:
    """An instance of that class. Unlike the class, it pickles without being built anew."""
    return individual_class(weights, sequence=sequence)(*parts, **named)


@cache
def _created(weights: tuple[float, ...], sequence: bool) -> tuple[type[Genome], Any]:
    suffix = "_".join(map(repr, weights)).replace("-", "m").replace(".", "p")
    if sequence:
        fitness = _created(weights, False)[1]
    else:
        creator.create(f"WordleFitness_{suffix}", base.Fitness, weights=weights)
        fitness = getattr(creator, f"WordleFitness_{suffix}")
    name = f"Wordle{'Sequence' if sequence else 'Individual'}_{suffix}"
    creator.create(
        name, GeneSequence if sequence else Genome, fitness=fitness, fitness_weights=weights
    )
    # DEAP would send the classes along, and build them anew for every individual.
    copyreg.pickle(getattr(creator, name), _reduce)
    return getattr(creator, name), fitness


def _reduce(individual: Genome) -> Any:
    state = individual.__getstate__()
    fitness = state.pop("fitness")
    return _blank, (fitness.weights, isinstance(individual, GeneSequence), vars(fitness)), state


def _blank(weights: tuple[float, ...], sequence: bool, fitness_state: dict[str, Any]) -> Genome:
    individual_type, fitness_type = _created(weights, sequence)
    individual = object.__new__(individual_type)
    individual.fitness = fitness_type()
    vars(individual.fitness).update(fitness_state)
    return individual
