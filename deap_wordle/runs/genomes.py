"""A checkpoint's genomes, as arrays and JSON values, to the last bit and in little space.

Genes stand for weights wherever they suffice. Other arrays are stored as their difference from the
previous genome's, which in a population is small, and so deflates well. That takes a second for
about 100 MB, so a large population is stored plainly unless there is time.
"""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from deap_wordle.errors import UnusableFileError
from deap_wordle.game.words import Vocabulary
from deap_wordle.operators.classes import individual_class
from deap_wordle.operators.encoding import Direct, Encoding, rebuild_encoding
from deap_wordle.operators.individual import OWN_STATE, Genome
from deap_wordle.operators.sequence import GeneSequence
from deap_wordle.policy.model import Traits
from deap_wordle.policy.network import Floats, Network, Weights
from deap_wordle.runs.older_formats.genomes import upgrade_genomes

Arrays = dict[str, Any]

QUICK_BYTES = 40_000_000  # of weights and tails, which deflate too soon to delay a stop


def write_genomes(
    genomes: Sequence[Genome], *, patient: bool = False
) -> tuple[dict[str, Any], Arrays]:
    """The values and the arrays that hold `genomes`. If `patient`, they are always deflated."""
    states = [genome.__getstate__() for genome in genomes]
    held = {id(state[name]): state[name] for state in states for name in ("_weights", "_tails")}
    plain = not patient and sum(getattr(one, "nbytes", 0) for one in held.values()) > QUICK_BYTES
    arrays: Arrays = {}
    vocabularies: dict[Vocabulary, int] = {}
    patterns: dict[bytes, int] = {}
    encodings: list[tuple[str, dict[str, Any]]] = []
    entries, weight_chain, tail_chain = [], _Chain(), _Chain()
    for number, (genome, state) in enumerate(zip(genomes, states, strict=True)):
        if (named := (genome.encoding.name, genome.encoding.arguments)) not in encodings:
            encodings.append(named)
        entry = {
            "vocabulary": vocabularies.setdefault(genome.vocabulary, len(vocabularies)),
            "encoding": encodings.index(named),
            "sequence": isinstance(genome, GeneSequence),
            "traits": asdict(genome.traits),
            "fitness": vars(genome.fitness),
            "attributes": {k: v for k, v in state.items() if k not in OWN_STATE},
        }
        if hasattr(weights := state["_weights"], "places"):  # packed by the network
            entry["pattern"] = patterns.setdefault(weights.places.tobytes(), len(patterns))
            arrays[f"pattern_{entry['pattern']}"] = weights.places.astype(np.uint32)
            weights = weights.values
        if weights is not None:
            arrays[f"weights_{number}"] = weights if plain else weight_chain.deflate(weights)
        if state.get("_genes") is not None:
            arrays[f"genes_{number}"] = state["_genes"]
        if not number or genome.read_tails() is not genomes[number - 1].read_tails():
            tails = genome.read_tails()
            arrays[f"tails_{number}"] = tails if plain else tail_chain.deflate(tails.T.ravel())
        entries.append(entry)
    texts = [vocabulary.as_json() for vocabulary in vocabularies]
    return {"genomes": entries, "texts": texts, "encodings": encodings}, arrays


def read_genomes(
    saved: dict[str, Any], arrays: Mapping[str, Any], container: type[Genome], own: Encoding | None
) -> list[Genome]:
    """The inverse of `write_genomes`. `container` and `own` are the toolbox's."""
    own = own or Direct()
    (saved, arrays), network = upgrade_genomes(saved, arrays, own), own.network
    vocabularies = [Vocabulary.from_json(text) for text in saved["texts"]]
    encodings = [rebuild_encoding(name, values, own) for name, values in saved["encodings"]]
    genomes: list[Genome] = []
    is_sequence = issubclass(container, GeneSequence)
    weight_chain, tail_chain = _Chain(), _Chain()
    for number, entry in enumerate(saved["genomes"]):
        vocabulary, encoding = vocabularies[entry["vocabulary"]], encodings[entry["encoding"]]
        if encoding is None:
            raise UnusableFileError(
                f"this run began with the encoding {saved['encodings'][entry['encoding']][0]}, "
                "whose name or arguments are not those of the toolbox's: put that back, or start "
                "a run in another folder"
            )
        weights: Weights = np.zeros(network.size, np.float32)
        if "pattern" in entry:
            places = arrays[f"pattern_{entry['pattern']}"]
            values = weight_chain.inflate(arrays[f"weights_{number}"], len(places))
            weights = _packed(network, places, values)
        elif f"weights_{number}" in arrays:
            weights = weight_chain.inflate(arrays[f"weights_{number}"], network.size)
        if shares := f"tails_{number}" not in arrays:
            genomes[-1].share_tails()
            tails = genomes[-1].read_tails()
        elif (tails := arrays[f"tails_{number}"]).ndim == 1:
            shape = network.tail_size, len(vocabulary)
            tails = tail_chain.inflate(tails, prod(shape)).reshape(shape).T
        kind = container
        if entry.get("sequence", is_sequence) != is_sequence:
            model = container(weights, tails, vocabulary, network=network)
            kind = individual_class(model.fitness.weights, sequence=entry["sequence"])
        genome = kind(weights, tails, vocabulary, Traits(**entry["traits"]), network=network)
        vars(genome.fitness).update(entry["fitness"])
        vars(genome).update(entry["attributes"])
        if shares:
            genome.share_tails(tails)
        if f"genes_{number}" in arrays:
            genome.record_genes(arrays[f"genes_{number}"], encoding)
        if f"weights_{number}" not in arrays:
            genome.drop_weights()  # type: ignore[attr-defined]
        genomes.append(genome)
    return genomes


def _packed(network: Network, places: NDArray[Any], values: Floats) -> Weights:
    """The weights that have `values` (n,) at `places` (n,), and zeros elsewhere."""
    if places.dtype.kind != "u" or (np.diff(places.astype(int), append=network.size) <= 0).any():
        raise ValueError("the places of its weights are out of order")
    weights = np.zeros(network.size, np.float32)
    weights[places] = values
    return network.pack(weights, places.astype(np.intp))


class _Chain:
    """Float32 arrays, each as the deflated bytes of its bits less those of the one before."""

    def __init__(self) -> None:
        self._last = np.empty(0, "<i4")

    def _before(self, size: int) -> NDArray[Any]:
        return self._last if len(self._last) == size else np.zeros(size, "<i4")

    def deflate(self, values: Floats) -> NDArray[np.uint8]:
        bits = values.astype("<f4").view("<i4")
        change, self._last = bits - self._before(len(bits)), bits
        planes = change.view(np.uint8).reshape(-1, 4).T  # the high bytes are nearly all alike
        packer = zlib.compressobj(1, strategy=zlib.Z_RLE)
        return np.frombuffer(packer.compress(planes.tobytes()) + packer.flush(), np.uint8)

    def inflate(self, data: NDArray[Any], size: int) -> Floats:
        if data.dtype == np.float32 and data.shape == (size,):  # stored plainly
            return data
        unpacker = zlib.decompressobj()
        planes = np.frombuffer(unpacker.decompress(data.tobytes(), 4 * size + 1), np.uint8)
        change = np.ascontiguousarray(planes.reshape(4, size).T).view("<i4").ravel()
        self._last = change + self._before(size)
        return np.array(self._last.view("<f4"), np.float32)
