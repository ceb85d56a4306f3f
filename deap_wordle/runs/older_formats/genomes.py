"""The genomes in checkpoints of format 1."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from deap_wordle.operators.encoding import Direct, Encoding


def upgrade_genomes(
    saved: dict[str, Any], arrays: Mapping[str, Any], encoding: Encoding
) -> tuple[dict[str, Any], Mapping[str, Any]]:
    """The values and the arrays in today's layout. It had no genes, so they start at zero."""
    if "vocabularies" not in saved:
        return saved, arrays
    entries, upgraded = [entry | {"encoding": 0} for entry in saved["genomes"]], {}
    for number, entry in enumerate(entries):
        if (weights := arrays[f"weights_{number}"]).ndim == 2:  # places, then bits
            entry["pattern"], upgraded[f"pattern_{number}"] = number, weights[0]
            weights = weights[1].view(np.float32)
        upgraded |= {f"weights_{number}": weights, f"tails_{number}": arrays[f"tails_{number}"]}
        if not isinstance(encoding, Direct):
            upgraded[f"genes_{number}"] = np.zeros(encoding.size)
    texts = ["".join(text.split()) for text in saved["vocabularies"]]
    encodings = [(encoding.name, encoding.arguments)]
    return {"genomes": entries, "texts": texts, "encodings": encodings}, upgraded
