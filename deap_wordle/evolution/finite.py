"""Stopping at the first number that is not a finite real, and naming what made it."""

from typing import Any

import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.operators.individual import Genome


def bad_number(maker: str, generation: int, part: str = "genes") -> InputError:
    """The error for an operator or a strategy."""
    return InputError(
        f"{maker} gave {part} that are not finite real numbers in generation {generation}: check "
        "its arguments. Genes are unbounded, so DEAP's bounded operators need bounds that hold them"
    )


def check_values(values: Any, maker: str, generation: int) -> None:
    """Raise an error if any of the numbers is NaN, infinite or complex."""
    array = np.asarray(values)
    if array.dtype.kind == "c" or (array.dtype.kind == "f" and not np.isfinite(array).all()):
        raise bad_number(maker, generation)


def check_genes(individual: Any, maker: str, generation: int) -> None:
    """The same for the genes that an individual holds, which is quick."""
    check_values(getattr(individual, "_genes", None), maker, generation)


def check_individual(individual: Genome, maker: str, generation: int) -> None:
    """The same for its genes, its weights and its tails."""
    if part := individual.not_finite():
        raise bad_number(maker, generation, part)
