"""Our strategies, by the names that settings use."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from deap import cma

from deap_wordle.errors import InputError, check_choice, check_number
from deap_wordle.evolution.searches.es import EvolutionStrategy
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.operators.context import random_stream
from deap_wordle.operators.encoding import Encoding
from deap_wordle.operators.genome import Genome
from deap_wordle.operators.select import best_first

SEARCHES = "grid", "es", "cma", "random"

_CMA_GENES = 2_000  # each generation decomposes a matrix of genes by genes


class CovarianceStrategy(cma.Strategy):  # type: ignore[misc]
    """DEAP's CMA-ES, with a start among the founders."""

    def start(self, founders: Sequence[Genome]) -> None:
        """Begin where the scored founders recombine to, as a generation would."""
        genes = [founder.genes for founder in best_first(founders)[: self.mu]]
        self.centroid = np.average(genes, 0, self.weights[: len(genes)])


class RandomSearch:
    """The control for any claim that a search learns: it draws candidates as founders are drawn.

    The fittest quarter stay, and are scored again, so that one lucky sample decides nothing.
    """

    def __init__(self, encoding: Encoding, lambda_: int) -> None:
        self.encoding, self.lambda_ = encoding, lambda_
        self.kept: list[Any] = []

    def generate(self, ind_init: Callable[[Any], Genome]) -> list[Genome]:
        """Those that were kept, then new draws."""
        drawn = [self.encoding.draw(random_stream()) for _ in range(self.lambda_ - len(self.kept))]
        return [ind_init(genes) for genes in self.kept + drawn]

    def update(self, population: Sequence[Genome]) -> None:
        """Keep the genes of the fittest."""
        self.kept = [one.genes for one in best_first(population)[: max(self.lambda_ // 4, 1)]]

    start = update

    def get_state(self) -> dict[str, Any]:
        """All that a resumed run needs."""
        encoding = self.encoding
        kept = np.array(self.kept) if encoding.size else list(map(encoding.to_plain, self.kept))
        return {"kept": kept, "lambda_": self.lambda_}

    def set_state(self, state: dict[str, Any]) -> None:
        """The inverse of `get_state`."""
        self.kept = list(state["kept"])
        if not self.encoding.size:
            self.kept = list(map(self.encoding.from_plain, self.kept))
        self.lambda_ = state.get("lambda_", self.lambda_)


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
    check_number("the population", n, 2, whole=True)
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
