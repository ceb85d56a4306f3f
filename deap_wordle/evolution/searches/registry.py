"""Our searches, by the names that settings use."""

from collections.abc import Callable
from typing import Any

from deap_wordle.encodings.encoding import Encoding
from deap_wordle.errors import InputError, check_choice, check_number
from deap_wordle.evolution.searches.cma import MAX_GENES, CovarianceStrategy
from deap_wordle.evolution.searches.es import EvolutionStrategy
from deap_wordle.evolution.searches.random import RandomSearch
from deap_wordle.evolution.toolbox import Toolbox

#: Each takes the encoding, the candidates in a generation and the number of generations.
SEARCHES: dict[str, Callable[[Encoding, int, int], Any]] = {
    "grid": lambda encoding, size, ngen: None,
    "es": lambda encoding, size, ngen: EvolutionStrategy(
        encoding.size, size, ngen, sigma=encoding.scale, rate=0.2 * encoding.scale
    ),
    "cma": lambda encoding, size, ngen: CovarianceStrategy(
        encoding.size, size, sigma=encoding.scale
    ),
    "random": lambda encoding, size, ngen: RandomSearch(encoding, size),
}


def check_search(name: str, genes: int) -> None:
    """Raise an error unless the search exists, and can take so many genes."""
    check_choice("search", name, SEARCHES)
    if name == "cma" and genes > MAX_GENES:
        raise InputError(
            f"cma takes at most {MAX_GENES:,} genes, and this encoding has {genes:,}: "
            "use the search es, or a smaller encoding"
        )


def make_search(name: str, toolbox: Toolbox, n: int, ngen: int) -> Any:
    """The `strategy` of `ea_curriculum` for `es`, `cma` or `random`, and None for `grid`.

    It samples `n` candidates a generation, for a run of `ngen` generations.
    """
    check_search(name, toolbox.encoding.size)
    check_number("the population", n, 2, whole=True)
    return SEARCHES[name](toolbox.encoding, n, ngen)
