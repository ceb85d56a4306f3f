"""The `direct` encoding: every weight is a gene."""

from functools import cache
from typing import Self

import numpy as np

from deap_wordle.encodings.encoding import Encoding, Genes
from deap_wordle.policy.network import LAYERS, WEIGHTS, Floats, split_layers


class Direct(Encoding):
    """150,272 genes, in the order of `weights`. An edit to a weight is an edit to its gene."""

    name = "direct"
    size = WEIGHTS
    scale = 0.02  # the published mutation's deviation

    @property
    def names(self) -> tuple[str, ...]:  # type: ignore[override]
        return _names()

    def decode(self, genes: Genes) -> Floats:
        return genes.astype(np.float32)

    def draw(self, rng: np.random.Generator) -> Genes:
        return he_normal(rng).astype(np.float64)

    def with_price(self) -> Self:
        return self


def he_normal(rng: np.random.Generator) -> Floats:
    """He-normal weights and zero biases: shape (150272,)."""
    weights = np.zeros(WEIGHTS, np.float32)
    for weight, _bias in split_layers(weights).values():
        weight[:] = rng.standard_normal(weight.shape, np.float32) * (2 / len(weight)) ** 0.5
    return weights


@cache
def _names() -> tuple[str, ...]:
    return tuple(
        f"{name}_weight_{row}_{unit}" if row < inputs else f"{name}_bias_{unit}"
        for name, (inputs, outputs) in LAYERS.items()
        for row in range(inputs + 1)
        for unit in range(outputs)
    )
