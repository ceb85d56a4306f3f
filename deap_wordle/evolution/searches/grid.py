"""The search that breeds with the toolbox's `vary`, by default on a grid."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from deap import tools

from deap_wordle.errors import InputError, check_choice
from deap_wordle.evolution.evaluation import Candidate
from deap_wordle.evolution.pedigree import parents_tracked, tracking_parents
from deap_wordle.evolution.registrations import function_name, innermost
from deap_wordle.evolution.searches.search import Search
from deap_wordle.evolution.spread import exposures
from deap_wordle.evolution.stage import Stage, calling_operators
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.evolution.torus import neighbourhood
from deap_wordle.operators.context import Purpose, random_stream
from deap_wordle.operators.individual import Genome, Parents


class Grid(Search):
    """Breeds each generation from the last."""

    immigrant: Genome | None = None  # from another island; it takes the cell of the worst

    def _propose(self, stage: Stage, toolbox: Toolbox) -> list[Candidate]:
        parents, generation = self.population, stage.generation
        stream = Purpose.BREEDING, generation, self.island
        with (
            calling_operators(toolbox, stage.previous, *stream),
            parents_tracked(toolbox, generation),
        ):
            offspring = list(toolbox.vary(list(parents), toolbox))
        if self.all_cells and len(offspring) != len(parents):
            raise InputError(
                f"on islands, vary must return {len(parents)} individuals, not {len(offspring)}"
            )
        if not offspring or not all(isinstance(child, Genome) for child in offspring):
            raise InputError("vary must return a list of one or more individuals")
        if (immigrant := self.immigrant) is not None:
            worst = min(range(len(parents)), key=lambda cell: parents[cell].fitness.wvalues)
            offspring[worst], self.immigrant = toolbox.clone(immigrant), None
            offspring[worst].origin = Parents(immigrant.id, None, "migration")
        reach = exposures(toolbox.spread(stage.history, generation, len(offspring)), stage.history)
        maker = f"vary ({function_name(toolbox.vary)})"
        return self._candidates(
            offspring, reach, Parents(None, None, "other"), maker, stage, toolbox
        )


def vary_on_grid(
    population: Sequence[Genome],
    toolbox: Any,
    *,
    radius: int = 1,
    elitism: bool = True,
    cxpb: float = 1.0,
    mutpb: float = 1.0,
    occupant: Literal["eligible", "excluded", "parent"] | None = None,
) -> list[Genome]:
    """The next generation: one individual for each cell, bred from the cells around it.

    `toolbox.select` picks two parents within `radius`. A clone of the first mates with the second
    with probability `cxpb`, then mutates with probability `mutpb`. With `elitism`, the best of
    its own neighbourhood survives. `occupant` says if a cell's own individual is `eligible` as a
    parent there, `excluded`, or always the first `parent`. By default, elitism makes it eligible.
    """
    role = occupant or ("eligible" if elitism else "excluded")
    check_choice("occupant", role, ("eligible", "excluded", "parent"))
    rng, size, offspring = random_stream(), len(population), []
    standing = [(one.fitness.wvalues, -cell) for cell, one in enumerate(population)]
    mate, mutate = tracking_parents(toolbox)
    for cell, current in enumerate(population):
        near = neighbourhood(size, cell, radius)
        if elitism and max(near, key=standing.__getitem__) == cell:
            offspring.append(current)
            continue
        candidates = [population[other] for other in near if role == "eligible" or other != cell]
        parents = _select(toolbox.select, candidates or [current], rng)
        first = current if role == "parent" else parents[0]
        mates, mutates = rng.random() < cxpb, rng.random() < mutpb
        child = toolbox.clone(first)
        child.origin = None if mates or mutates else Parents(first.id, None, "copy")
        if mates:
            child, _ = mate(child, toolbox.clone(parents[-1]))
        if mutates:
            (child,) = mutate(child)
        offspring.append(child)
    return offspring


def _select(select: Any, candidates: list[Genome], rng: np.random.Generator) -> Sequence[Genome]:
    """Two parents, from ours or any of DEAP's selectors."""
    function = innermost(select)
    if function is tools.selTournamentDCD:  # it reads distances, and draws four at a time
        tools.emo.assignCrowdingDist(candidates)
        candidates = candidates if len(candidates) >= 4 else candidates * 4
    elif function in (tools.selRoulette, tools.selStochasticUniversalSampling):
        shares = [one.fitness.values[0] for one in candidates]
        if min(shares) < 0 or candidates[0].fitness.weights[0] < 0:
            raise InputError(
                f"{function.__name__} needs a fitness that is maximised and never negative: "
                "use select_ranked or selTournament"
            )
        if not any(shares):  # equal shares of nothing
            return [candidates[i] for i in rng.integers(len(candidates), size=2)]
    if not len(parents := select(candidates, 2)):
        raise InputError(f"select ({function_name(select)}) returned no parents")
    return parents  # type: ignore[no-any-return]
