"""Model files."""

import json
from dataclasses import asdict, fields
from importlib import resources
from typing import Any

import numpy as np
from numpy.lib.npyio import NpzFile

from deap_wordle.atomic import StrPath, atomic_write
from deap_wordle.errors import InputError
from deap_wordle.game.words import Vocabulary, clean_words
from deap_wordle.policy.archives import open_archive
from deap_wordle.policy.model import Genotype, Model, Traits
from deap_wordle.policy.network import TAIL, WEIGHTS, Floats, split_layers
from deap_wordle.policy.sparse import to_dense

FORMAT_VERSION = 2
_MAX_BYTES = 64_000_000  # several times the largest model
_TRAIT_KINDS = {float: "fiu", str: "U", bool: "b"}


def save_model(model: Model, path: StrPath, *, replace: bool = True) -> None:
    """Write a model or an individual to an `.npz` file, atomically and at exactly this path.

    Without `replace`, a file that is already there is an error.
    """
    model.check_shapes()
    weights = to_dense(model.read_weights())
    arrays: dict[str, Any] = {"tails": model.read_tails(), **_named_arrays(weights)}
    genotype = model.genotype
    if genotype and not np.array_equal(genotype.genes, weights):  # else they go without saying
        arrays["genes"] = genotype.genes
    if broken := [name for name, array in arrays.items() if not np.isfinite(array).all()]:
        raise InputError(f"cannot save {path}: {broken[0]} holds values that are not finite")
    arrays |= asdict(model.traits) | {"absent_letter": np.float32(model.traits.absent_letter)}
    if genotype:
        arrays |= {"encoding": genotype.encoding, "arguments": json.dumps(genotype.arguments)}
    if model.guess_only:
        arrays["is_answer"] = model.vocabulary.is_answer
    with atomic_write(path, replace=replace) as file:
        np.savez_compressed(
            file, format_version=FORMAT_VERSION, words=np.array(model.words), **arrays
        )


def load_model(path: StrPath | None = None) -> Model:
    """Read a model file or, with no path, the bundled champion. Nothing is ever unpickled."""
    if path is None:
        with resources.as_file(resources.files(__package__) / "data" / "champion.npz") as bundled:
            return load_model(bundled)
    with open_archive(path, "model", FORMAT_VERSION, max_bytes=_MAX_BYTES) as arrays:
        words = arrays["words"]
        if words.ndim != 1 or words.dtype.kind != "U":
            raise ValueError("words is not a list of Unicode text")
        vocabulary = Vocabulary.of(words.tolist(), _guess_only(arrays, words))
        if len(vocabulary) < len(words):
            raise ValueError("words holds a word twice")
        weights = np.empty(WEIGHTS, np.float32)
        for name, view in _named_arrays(weights).items():
            view[:] = _numbers(arrays, name, view.shape)
        tails = _numbers(arrays, "tails", (len(words), TAIL))
        return Model(weights, tails, vocabulary, _traits(arrays), _genotype(arrays, weights))


def _guess_only(arrays: NpzFile, words: Any) -> list[str]:
    if "is_answer" not in arrays:
        return []
    is_answer = arrays["is_answer"]
    if is_answer.shape != words.shape or is_answer.dtype != bool:
        raise ValueError("is_answer is not one truth value for each word")
    return clean_words(words[~is_answer].tolist())


def _genotype(arrays: NpzFile, weights: Floats) -> Genotype | None:
    if "encoding" not in arrays:
        return None
    name, arguments = arrays["encoding"].item(), json.loads(arrays["arguments"].item())
    genes = arrays.get("genes", weights)
    if not isinstance(name, str) or not isinstance(arguments, dict):
        raise ValueError("encoding and arguments do not name an encoding")
    if genes.ndim != 1 or genes.dtype.kind not in "fiu" or not np.isfinite(genes).all():
        raise ValueError("genes is not a list of finite numbers")
    return Genotype(name, arguments, genes.astype(np.float64))


def _named_arrays(weights: Floats) -> dict[str, Floats]:
    return {
        f"{name}_{part}": view
        for name, layer in split_layers(weights).items()
        for part, view in layer._asdict().items()
    }


def _numbers(arrays: NpzFile, name: str, shape: tuple[int, ...]) -> Floats:
    array = arrays[name]
    if array.shape != shape or array.dtype.kind not in "fiu":
        raise ValueError(f"{name} is {array.dtype} of shape {array.shape}, not float32 of {shape}")
    with np.errstate(over="ignore"):
        numbers: Floats = array.astype(np.float32)
    if not np.isfinite(numbers).all():
        raise ValueError(f"{name} holds values that are not finite")
    return numbers


def _traits(arrays: NpzFile) -> Traits:
    found = {}
    for field in fields(Traits):
        if field.name in arrays:
            kind: Any = field.type
            array = arrays[field.name]
            if array.shape or array.dtype.kind not in _TRAIT_KINDS[kind]:
                raise ValueError(f"{field.name} is not a single {kind.__name__}")
            found[field.name] = kind(_numbers(arrays, field.name, ()) if kind is float else array)
    return Traits(**found)
