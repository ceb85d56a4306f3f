"""CMA-ES: DEAP's own, with a start among the founders and a state for checkpoints."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from deap import cma

MAX_GENES = 2_000  # each generation decomposes a matrix of genes by genes

# All that `Strategy.update` changes. The rest follows from its arguments.
_STATE = ("centroid", "sigma", "pc", "ps", "C", "B", "BD", "diagD", "cond", "update_count")


class CovarianceStrategy(cma.Strategy):  # type: ignore[misc]
    """`lambda_` candidates of `size` genes. `sigma` suits founders that are standard normal."""

    def __init__(self, size: int, lambda_: int, *, sigma: float = 1.0) -> None:
        super().__init__(np.zeros(size), sigma, lambda_=lambda_)

    def start(self, founders: Sequence[Any]) -> None:
        """Begin where the scored founders recombine to, as a generation would."""
        ranked = sorted(founders, key=lambda one: one.fitness.wvalues, reverse=True)[: self.mu]
        genes = [founder.genes for founder in ranked]
        self.centroid = np.average(genes, 0, self.weights[: len(genes)])


def get_cma_state(strategy: cma.Strategy) -> dict[str, Any]:
    """What a resumed `cma.Strategy` needs."""
    return {name: getattr(strategy, name) for name in _STATE}


def set_cma_state(strategy: cma.Strategy, state: dict[str, Any]) -> None:
    """The inverse of `get_cma_state`."""
    for name in "centroid", "pc", "ps", "C", "B", "BD", "diagD":
        if np.shape(state[name]) != np.shape(getattr(strategy, name)):
            raise ValueError(f"the strategy's {name} has the shape {np.shape(state[name])}")
    vars(strategy).update({name: state[name] for name in _STATE})
