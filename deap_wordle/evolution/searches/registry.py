"""Our searches, by the names that settings use."""

from collections.abc import Callable
from typing import Any

from deap_wordle.errors import InputError, check_choice, check_number
from deap_wordle.evolution.searches.cma import MAX_GENES, CovarianceStrategy
from deap_wordle.evolution.searches.es import EvolutionStrategy
from deap_wordle.evolution.searches.random import RandomSearch
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.operators.encoding import Encoding


def _es(encoding: Encoding, n: int, ngen: int, **arguments: float) -> EvolutionStrategy:
    scaled = {"sigma": encoding.scale, "rate": 0.2 * encoding.scale}
    return EvolutionStrategy(encoding.size, n, ngen, **scaled | arguments)


def _cma(encoding: Encoding, n: int, ngen: int, sigma: float | None = None) -> CovarianceStrategy:
    return CovarianceStrategy(encoding.size, n, sigma=encoding.scale if sigma is None else sigma)


#: Each takes the encoding, the candidates in a generation, the generations and its own arguments.
SEARCHES: dict[str, Callable[..., Any]] = {
    "grid": lambda encoding, n, ngen: None,
    "es": _es,
    "cma": _cma,
    "random": lambda encoding, n, ngen: RandomSearch(encoding, n),
}


def check_search(name: str, genes: int) -> None:
    """Raise an error unless the search exists, and can take so many genes."""
    check_choice("search", name, SEARCHES)
    if name == "cma" and genes > MAX_GENES:
        raise InputError(
            f"cma takes at most {MAX_GENES:,} genes, and this encoding has {genes:,}: "
            "use the search es, or a smaller encoding"
        )


def make_search(name: str, toolbox: Toolbox, n: int, ngen: int, **arguments: float) -> Any:
    """The `strategy` of `ea_curriculum` for `es`, `cma` or `random`, and None for `grid`.

    It samples `n` candidates a generation, for a run of `ngen` generations. `arguments` are the
    search's own: `sigma` for `es` and `cma`, and those of `EvolutionStrategy` for `es`.
    The toolbox's preset gives their defaults.
    """
    check_search(name, toolbox.encoding.size)
    check_number("the population", n, 2, whole=True)
    arguments = toolbox.settings.search_arguments(name) | arguments
    return SEARCHES[name](toolbox.encoding, n, ngen, **arguments)
