"""An evolution strategy with mirrored samples and ranks."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from deap_wordle.errors import check_number
from deap_wordle.operators.context import random_stream
from deap_wordle.typing import Doubles, Function, Values

_LAST_RATE = 0.1  # the share of the rate that is left from generation `ngen` on
# A callback may have changed any of these. Format 3 holds only the first three.
_STATE = "centroid", "updates", "ngen", "lambda_", "sigma", "rate", "decay", "scales"


class EvolutionStrategy:
    """Samples `lambda_` candidates around a centroid of `size` genes, and moves it to the fitter.

    `sigma` is the samples' deviation, times `scales` (size,) if genes differ in that. `rate` scales
    a step, and falls over `ngen` generations. `decay` draws the genes to zero, so that one which
    nothing holds up does not drift. Only the order of the fitnesses counts. The defaults suit genes
    whose founders are standard normal.
    """

    def __init__(
        self,
        size: int,
        lambda_: int,
        ngen: int,
        *,
        sigma: float = 1.0,
        rate: float = 0.2,
        decay: float = 0.02,
        scales: ArrayLike = 1.0,
    ) -> None:
        check_number("the number of genes", size, 1)
        check_number("the population of an evolution strategy", lambda_, 2)
        check_number("the number of generations", ngen, 0)
        check_number("sigma", sigma, 1e-6, real=True)
        check_number("the rate", rate, 0, real=True)
        check_number("the decay", decay, 0, 1, real=True)
        self.lambda_ = lambda_
        self.ngen = ngen
        self.sigma, self.rate, self.decay, self.scales = sigma, rate, decay, np.full(size, scales)
        #: The search's best estimate: shape (size,).
        self.centroid: Doubles = np.zeros(size)
        self.updates = 0

    def start(self, founders: Sequence[Any]) -> None:
        """Begin at the mean of the fittest quarter of the scored founders."""
        ranks = _centred_ranks(founders)
        self.centroid = _genes(founders)[ranks >= np.quantile(ranks, 0.75)].mean(0)

    def generate(self, ind_init: Function) -> list[Any]:
        """Candidates in opposite pairs. An odd one out is the centroid itself."""
        pairs, odd = divmod(self.lambda_, 2)
        steps = random_stream().standard_normal((pairs, len(self.centroid)))
        steps *= self.sigma * self.scales
        steps = np.concatenate([steps, -steps, np.zeros((odd, len(self.centroid)))])
        return [ind_init(genes) for genes in self.centroid + steps]

    def update(self, population: Sequence[Any]) -> None:
        """Take a step from the scored candidates, which may come in any order."""
        steps = (_genes(population) - self.centroid) / (self.sigma * self.scales)
        # Scaled so that ranks which say nothing give each gene a slope of deviation about 1.
        slope = (_centred_ranks(population)[:, None] * steps).sum(0) * np.sqrt(3 / len(steps))
        progress = min(self.updates / max(self.ngen, 1), 1)
        rate = self.rate * (1 - (1 - _LAST_RATE) * progress)
        self.centroid = self.centroid + rate * (slope - self.decay * self.centroid)
        self.updates += 1

    def get_state(self) -> Values:
        """All that a resumed run needs. It holds `ngen`, so extending a run moves no step."""
        return {name: getattr(self, name) for name in _STATE}

    def set_state(self, state: Values) -> None:
        """The inverse of `get_state`."""
        if (shape := np.shape(state["centroid"])) != self.centroid.shape:
            raise ValueError(f"the centroid has shape {shape}, not {self.centroid.shape}")
        vars(self).update(state, centroid=np.array(state["centroid"], np.float64))


def _genes(population: Sequence[Any]) -> Doubles:
    """Shape (individuals, size)."""
    return np.array([individual.genes for individual in population], np.float64)


def _centred_ranks(population: Sequence[Any]) -> Doubles:
    """Each one's share of the others that it beats, less the share that beat it: (individuals,).

    Fitnesses compare value by value, as in DEAP, except that NaN is the worst.
    """
    values = np.array([individual.fitness.wvalues for individual in population], np.float64)
    values[np.isnan(values)] = -np.inf
    _, group, counts = np.unique(values, axis=0, return_inverse=True, return_counts=True)
    return (2 * counts.cumsum() - counts)[group.ravel()] / len(values) - 1  # type: ignore[no-any-return]
