"""The search that samples from a strategy: any object with DEAP's `generate` and `update`.

Its candidates are the *centre* with other genes. So they share its tails, and any edits to it.
"""

from copy import deepcopy
from typing import Any

import numpy as np
from deap import cma

from deap_wordle.errors import InputError
from deap_wordle.evolution.generation import Generation, distinct
from deap_wordle.evolution.stage import playing
from deap_wordle.operators.genome import Genome, Parents, not_finite_error
from deap_wordle.operators.select import best_first

# All that `Strategy.update` changes, then what a callback may, through `computeParams`.
_CMA_STATE = (
    *("centroid", "sigma", "pc", "ps", "C", "B", "BD", "diagD", "cond", "update_count"),
    *("lambda_", "mu", "weights", "mueff", "cc", "cs", "ccov1", "ccovmu", "damps"),
)


def sample(generation: Generation, strategy: Any, centre: Genome | None) -> Genome:
    """Replace the population by the strategy's scored candidates, and return the new centre."""
    toolbox, population, name = generation.toolbox, generation.population, type(strategy).__name__

    def make(genes: Any, maker: str = f"{name}.generate") -> Genome:
        assert centre is not None
        if toolbox.encoding.size and np.iscomplexobj(genes):
            raise not_finite_error(maker)
        individual = deepcopy(centre)
        individual.id, individual.genes = None, genes
        individual.origin = Parents(None, None, "sample", name)
        individual.check_finite(maker)
        del individual.fitness.values
        return individual

    if generation.number:
        with playing(toolbox, generation.stage.previous):
            generated = list(strategy.generate(make))
        if not generated:
            raise InputError("the strategy generated no candidates")
        population[:] = distinct(
            [one if isinstance(one, Genome) else make(one) for one in generated]
        )
    generation.evaluate(population)
    method = "update" if generation.number else "start"
    if hasattr(strategy, method):
        getattr(strategy, method)(list(population))  # which DEAP's own sort
    fittest = best_first(population)[0]
    if centre is None:
        alike = fittest.encoding.size == toolbox.encoding.size
        centre = fittest = fittest if alike else toolbox.from_model(fittest)
    centre = make(getattr(strategy, "centroid", fittest.genes), f"{name}'s centroid")
    del centre.origin
    return centre


def check_strategy(strategy: Any, islands: int) -> None:
    """Raise an error unless the loop can run this strategy."""
    if not (hasattr(strategy, "generate") and hasattr(strategy, "update")):
        raise InputError(
            "a strategy needs generate(ind_init) and update(population), as cma.Strategy and "
            f"those of make_search have; {strategy!r} does not"
        )
    if islands > 1:
        raise InputError("a strategy has one population: leave islands at 1")


def strategy_state(strategy: Any) -> dict[str, Any] | None:
    """A strategy's state, or None if it has not opted in to being resumed."""
    if hasattr(strategy, "get_state") and hasattr(strategy, "set_state"):
        return dict(strategy.get_state())
    # A subclass that changes either method may keep state of its own.
    methods = [getattr(type(strategy), name, None) for name in ("generate", "update")]
    if methods == [cma.Strategy.generate, cma.Strategy.update]:
        return {name: getattr(strategy, name) for name in _CMA_STATE}
    return None


def restore_strategy(strategy: Any, saved: dict[str, Any] | None) -> None:
    """Set a saved state, or raise an error: a search is never silently begun again."""
    if saved is None or strategy_state(strategy) is None:
        raise InputError(
            f"this run cannot resume: its strategy, {type(strategy).__name__}, saved no state. "
            "Give it get_state() and set_state(state), and start a run in another folder"
        )
    set_state = strategy.set_state if hasattr(strategy, "set_state") else vars(strategy).update
    set_state(deepcopy(saved))
