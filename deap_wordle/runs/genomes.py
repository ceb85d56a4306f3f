"""A checkpoint's genomes, as arrays and JSON values, to the last bit.

Genes stand for weights wherever they suffice, and tails that genomes share are stored once.
"""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from deap_wordle.errors import InputError, UnusableFileError
from deap_wordle.game.words import Vocabulary
from deap_wordle.operators.encoding import Direct, Encoding, rebuild_encoding
from deap_wordle.operators.genome import Genome
from deap_wordle.policy.model import Traits
from deap_wordle.policy.network import Floats
from deap_wordle.runs.older_formats.genomes import upgrade_genomes

Arrays = dict[str, Any]

QUICK_BYTES = 40_000_000  # FORWARD


def write_genomes(genomes: Sequence[Genome], **_: Any) -> tuple[dict[str, Any], Arrays]:
    """The values and the arrays that hold `genomes`."""
    arrays: Arrays = {}
    vocabularies: dict[Vocabulary, int] = {}
    tails: dict[int, int] = {}
    encodings: list[tuple[str, dict[str, Any]]] = []
    entries = []
    for number, genome in enumerate(genomes):
        encoding, stored = genome.encoding, genome.stored
        if (named := (encoding.name, encoding.arguments)) not in encodings:
            encodings.append(named)
        entry = {
            "vocabulary": vocabularies.setdefault(genome.vocabulary, len(vocabularies)),
            "encoding": encodings.index(named),
            "tails": tails.setdefault(id(stored.tails), number),
            "own_network": genome.network.key != encoding.network.key,
            "traits": asdict(genome.traits),
            "fitness": vars(genome.fitness),
            "attributes": genome.attributes | {"id": genome.id},
        }
        arrays[f"tails_{entry['tails']}"] = stored.tails
        for name, genes in ("genes", genome.genes), ("stored_genes", stored.genes):
            if genes is not None and encoding.size:
                arrays[f"{name}_{number}"] = genes
            elif genes is not None:
                entry[name] = _plain_genes(encoding, genes)
        weights = stored.weights
        if hasattr(weights, "places"):  # packed by the network
            entry["pattern"], arrays[f"pattern_{number}"] = number, weights.places.astype(np.uint32)
            weights = weights.values
        if weights is not None:
            arrays[f"weights_{number}"] = weights
        entries.append(entry)
    texts = [vocabulary.as_json() for vocabulary in vocabularies]
    return {"genomes": entries, "texts": texts, "encodings": encodings}, arrays


def _plain_genes(encoding: Encoding, genes: Any) -> Any:
    plain = encoding.to_plain(genes)
    back = encoding.from_plain(plain)
    if type(back) is not type(genes) or back != genes:
        raise InputError(
            f"from_plain(to_plain(genes)) must give the same {type(genes).__name__} back, or the "
            f"run could not resume, and it did not for {plain!r:.200}"
        )
    return plain


def read_genomes(
    saved: dict[str, Any], arrays: Mapping[str, Any], container: type[Genome], own: Encoding | None
) -> list[Genome]:
    """The inverse of `write_genomes`. `container` and `own` are the toolbox's."""
    own = own or Direct()
    (saved, arrays), network = upgrade_genomes(saved, arrays, own), own.network
    vocabularies = [Vocabulary.from_json(text, network.rules.marking) for text in saved["texts"]]
    encodings = [rebuild_encoding(name, values, own) for name, values in saved["encodings"]]
    genomes: list[Genome] = []
    weight_chain, tail_chain = _Chain(), _Chain()
    for number, entry in enumerate(saved["genomes"]):
        vocabulary, encoding = vocabularies[entry["vocabulary"]], encodings[entry["encoding"]]
        if encoding is None:
            raise UnusableFileError(
                f"this run began with the encoding {saved['encodings'][entry['encoding']][0]}, "
                "whose name or arguments are not those of the toolbox's: put that back, or start "
                "a run in another folder"
            )
        if entry.get("own_network"):
            raise UnusableFileError(
                "this run cannot resume: the network of an individual was set to another than the "
                "toolbox's, and checkpoints hold no code. Keep what differs in genes or attributes"
            )
        weights = None
        if "pattern" in entry:
            places, weights = (
                arrays[f"pattern_{entry['pattern']}"],
                np.zeros(network.size or 0, "f"),
            )
            weights[places] = weight_chain.inflate(arrays[f"weights_{number}"], len(places))
        elif f"weights_{number}" in arrays:
            weights = weight_chain.inflate(arrays[f"weights_{number}"], network.size or 0)
        if f"tails_{number}" not in arrays:
            tails = genomes[entry.get("tails", -1)].stored.tails
        elif (tails := arrays[f"tails_{number}"]).ndim == 1:
            shape = network.tail_size, len(vocabulary)
            tails = tail_chain.inflate(tails, prod(shape)).reshape(shape).T
        genes, stored_genes = (
            encoding.from_plain(entry[name]) if name in entry else arrays.get(f"{name}_{number}")
            for name in ("genes", "stored_genes")
        )
        if isinstance(encoding, Direct) and weights is not None:
            genes = weights
        genome = container(
            weights,
            tails,
            vocabulary,
            Traits(**entry["traits"]),
            network=network,
            encoding=encoding,
            genes=genes if stored_genes is None else stored_genes,
        )
        genome.genes = genes
        vars(genome.fitness).update(entry["fitness"])
        vars(genome).update(entry["attributes"])
        genomes.append(genome)
    return genomes


class _Chain:
    """Float32 arrays, each as the deflated bytes of its bits less those of the one before."""

    def __init__(self) -> None:
        self._last = np.empty(0, "<i4")

    def _before(self, size: int) -> NDArray[Any]:
        return self._last if len(self._last) == size else np.zeros(size, "<i4")

    def inflate(self, data: NDArray[Any], size: int) -> Floats:
        if data.dtype == np.float32 and data.shape == (size,):  # stored plainly
            return data
        unpacker = zlib.decompressobj()
        planes = np.frombuffer(unpacker.decompress(data.tobytes(), 4 * size + 1), np.uint8)
        change = np.ascontiguousarray(planes.reshape(4, size).T).view("<i4").ravel()
        self._last = change + self._before(size)
        return np.array(self._last.view("<f4"), np.float32)
