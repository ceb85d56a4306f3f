"""Random search: the control for any claim that a search learns."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

from deap_wordle.operators.context import random_stream
from deap_wordle.operators.encoding import Encoding, Genes

T = TypeVar("T")


class RandomSearch:
    """Draws candidates as founders are drawn, and varies none.

    The fittest quarter stay, and are scored again, so that one lucky sample decides nothing.
    """

    def __init__(self, encoding: Encoding, lambda_: int) -> None:
        self.encoding, self.lambda_ = encoding, lambda_
        self.kept: Genes = np.empty((0, encoding.size))

    def generate(self, ind_init: Callable[[Genes], T]) -> list[T]:
        """Those that were kept, then new draws."""
        rng = random_stream()
        drawn = [self.encoding.draw(rng) for _ in range(self.lambda_ - len(self.kept))]
        return [ind_init(genes) for genes in (*self.kept, *drawn)]

    def update(self, population: Sequence[Any]) -> None:
        """Keep the genes of the fittest."""
        ranked = sorted(population, key=lambda one: one.fitness.wvalues, reverse=True)
        self.kept = np.array([one.genes for one in ranked[: max(self.lambda_ // 4, 1)]])

    start = update

    def get_state(self) -> dict[str, Any]:
        """All that a resumed run needs."""
        return {"kept": self.kept}

    def set_state(self, state: dict[str, Any]) -> None:
        """The inverse of `get_state`."""
        self.kept = state["kept"].reshape(len(state["kept"]), self.encoding.size)
