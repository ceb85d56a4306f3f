"""The genome as a DEAP individual."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple, SupportsIndex

from deap import base, creator

from deap_wordle.policy.model import Model


class Origin(NamedTuple):
    """The ids of a newborn's parents, and the operators that made it."""

    parent: int | None
    mate: int | None
    operator: str


class Genome(Model):
    """A model that can evolve: the base of the individual classes made with `creator`.

    It has a model's `weights`, `tails`, `words` and `layers`, a DEAP `fitness`, and an `id` that
    `ea_curriculum` gives it. Two genomes are equal when their words and numbers are.
    """

    fitness: Any
    id: int | None = None
    origin: Origin | None = None  # held only from breeding until the birth is recorded

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        # DEAP would send our classes along, and build them anew for every individual.
        weights = getattr(self, "fitness_weights", None)
        if weights is None or type(self) is not _created(weights)[0]:
            return super().__reduce_ex__(protocol)
        state = self.__getstate__()
        return _blank, (weights, vars(state.pop("fitness"))), state


def individual_class(weights: Sequence[float] = (1.0,)) -> type[Genome]:
    """The `creator` class of genomes with these fitness weights, made once in a process."""
    return _created(tuple(map(float, weights)))[0]


@cache
def _created(weights: tuple[float, ...]) -> tuple[type[Genome], Any]:
    suffix = "_".join(map(repr, weights)).replace("-", "m").replace(".", "p")
    fitness, individual = f"WordleFitness_{suffix}", f"WordleIndividual_{suffix}"
    creator.create(fitness, base.Fitness, weights=weights)
    creator.create(individual, Genome, fitness=getattr(creator, fitness), fitness_weights=weights)
    return getattr(creator, individual), getattr(creator, fitness)


def _blank(weights: tuple[float, ...], fitness_state: dict[str, Any]) -> Genome:
    individual_type, fitness_type = _created(weights)
    individual = object.__new__(individual_type)
    individual.fitness = fitness_type()
    vars(individual.fitness).update(fitness_state)
    return individual


def forget_fitness(model: Model) -> None:
    """Mark an individual as unscored. A plain model has no fitness to forget."""
    if isinstance(model, Genome):
        del model.fitness.values


def share_provenance(first: Model, second: Model) -> None:
    """After a crossover, gradients had a part in both children if they had in either parent."""
    if first.traits.gradients != second.traits.gradients:
        for child in first, second:
            child.traits = replace(child.traits, gradients=True)
