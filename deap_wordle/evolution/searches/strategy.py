"""The search that samples from a strategy, and our strategies by name.

A strategy is any object with DEAP's `generate` and `update`. Its candidates are the *centre* with
other genes. So they share its tails, and any edits to it.
"""

import warnings
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np
from deap import cma

from deap_wordle.errors import InputError, check_choice, check_number
from deap_wordle.evolution.generation import Generation, distinct
from deap_wordle.evolution.searches.es import EvolutionStrategy
from deap_wordle.evolution.state import playing
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.operators.context import random_stream
from deap_wordle.operators.encoding import Encoding
from deap_wordle.operators.genome import Genome, Individuals, Parents, Population, not_finite_error
from deap_wordle.operators.select import best_first
from deap_wordle.typing import Function, Values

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
        individual.id = None
        individual.genes = genes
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


def strategy_state(strategy: Any) -> Values | None:
    """A strategy's state, or None if it has not opted in to being resumed."""
    if hasattr(strategy, "get_state") and hasattr(strategy, "set_state"):
        return dict(strategy.get_state())
    # A subclass that changes either method may keep state of its own.
    methods = [getattr(type(strategy), name, None) for name in ("generate", "update")]
    if methods == [cma.Strategy.generate, cma.Strategy.update]:
        return {name: getattr(strategy, name) for name in _CMA_STATE}
    return None


def restore_strategy(strategy: Any, saved: Values | None) -> None:
    """Set a saved state, or raise an error: a search is never silently begun again."""
    if saved is None or strategy_state(strategy) is None:
        raise InputError(
            f"this run cannot resume: its strategy, {type(strategy).__name__}, saved no state. "
            "Give it get_state() and set_state(state), and start a run in another folder"
        )
    set_state = strategy.set_state if hasattr(strategy, "set_state") else vars(strategy).update
    set_state(deepcopy(saved))


SEARCHES = "grid", "es", "cma", "random"

_CMA_GENES = 2_000  # each generation decomposes a matrix of genes by genes


class CovarianceStrategy(cma.Strategy):  # type: ignore[misc]
    """DEAP's CMA-ES, with a start among the founders."""

    def start(self, founders: Individuals) -> None:
        """Begin where the scored founders recombine to, as a generation would."""
        genes = [founder.genes for founder in best_first(founders)[: self.mu]]
        self.centroid = np.average(genes, 0, self.weights[: len(genes)])


@dataclass(eq=False)
class RandomSearch:
    """The control for any claim that a search learns: it draws candidates as founders are drawn.

    The fittest quarter stay, and are scored again, so that one lucky sample decides nothing.
    """

    encoding: Encoding
    lambda_: int
    kept: Any = ()

    def generate(self, ind_init: Function) -> Population:
        """Those that were kept, then new draws."""
        drawn = [self.encoding.draw(random_stream()) for _ in range(self.lambda_ - len(self.kept))]
        return [ind_init(getattr(one, "genes", one)) for one in [*self.kept, *drawn]]

    def update(self, population: Individuals) -> None:
        """Keep the fittest."""
        self.kept = best_first(population)[: max(self.lambda_ // 4, 1)]

    start = update

    def get_state(self) -> Values:
        """All that a resumed run needs."""
        return {"kept": self.kept, "lambda_": self.lambda_}

    def set_state(self, state: Values) -> None:
        """The inverse of `get_state`."""
        vars(self).update(state)


def make_search(name: str, toolbox: Toolbox, n: int, ngen: int, **arguments: float) -> Any:
    """The `strategy` of `ea_curriculum` for `es`, `cma` or `random`, and None for `grid`.

    It samples `n` candidates a generation, for a run of `ngen` generations. `arguments` are the
    search's own: `sigma` for `es` and `cma`, and those of `EvolutionStrategy` for `es`.
    The toolbox's preset gives their defaults.
    """
    encoding = toolbox.encoding
    check_choice("search", name, SEARCHES)
    if name in ("es", "cma") and not encoding.size:
        raise InputError(f"{name} needs a fixed number of real genes: use grid or random")
    if name == "cma" and encoding.size > _CMA_GENES:
        raise InputError(
            f"cma takes at most {_CMA_GENES:,} genes, and this encoding has {encoding.size:,}: "
            "use the search es, or a smaller encoding"
        )
    check_number("the population", n, 2)
    for note in toolbox.settings.notes(name):
        warnings.warn(note, stacklevel=2)
    given = {"sigma": encoding.scale} | toolbox.settings.search_arguments(name) | arguments
    if name == "es":
        scales = getattr(encoding.network, "sample_scales", 1) if encoding.name == "direct" else 1
        given = {"rate": 0.2 * encoding.scale, "scales": scales} | given
        return EvolutionStrategy(encoding.size, n, ngen, **given)
    if name == "cma":
        return CovarianceStrategy(np.zeros(encoding.size), lambda_=n, **given)
    return RandomSearch(encoding, n, **arguments) if name == "random" else None
