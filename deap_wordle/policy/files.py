"""Model files."""

import json
import os
from dataclasses import asdict, fields
from importlib import resources
from typing import Any

import numpy as np
from numpy.lib.npyio import NpzFile

from deap_wordle.atomic import StrPath, atomic_write
from deap_wordle.errors import InputError, UnusableFileError
from deap_wordle.game.markings import OwnMarking
from deap_wordle.game.rules import STANDARD, Rules
from deap_wordle.game.words import Vocabulary, clean_words
from deap_wordle.policy.archives import open_archive
from deap_wordle.policy.model import Genotype, Model, Traits
from deap_wordle.policy.network import NETWORKS, Floats, Network
from deap_wordle.policy.registry import AbsentNetwork, NetworkChoice, default_network, new_network

FORMAT_VERSION = 4
GENERAL = "general"
_MAX_BYTES = 400_000_000  # the longest list, with the longest tails that we make, takes 160 MB
_STATISTIC = "statistic_"
_TRAIT_KINDS = {float: "fiu", str: "U", bool: "b"}


def save_model(model: Model, path: StrPath, *, replace: bool = True) -> None:
    """Write a model or an individual to an `.npz` file, atomically and at exactly this path.

    Without `replace`, a file that is already there is an error.
    """
    model.check_shapes()
    weights, network = model.read_weights(), model.network
    arrays: dict[str, Any] = {"tails": model.read_tails()}
    if network.size is not None:
        weights = np.asarray(weights)
        arrays |= network.arrays(weights)
    arrays |= {_STATISTIC + name: array for name, array in network.statistics.items()}
    genotype = None if network.size is None else model.genotype
    if genotype and not np.array_equal(genotype.genes, weights):  # else they go without saying
        arrays["genes"] = genotype.genes
    if broken := [name for name, array in arrays.items() if not np.isfinite(array).all()]:
        raise InputError(f"cannot save {path}: {broken[0]} holds values that are not finite")
    arrays |= asdict(model.traits) | {"absent_letter": np.float32(model.traits.absent_letter)}
    arrays |= model.rules.as_json() | {"game": model.rules.game}
    if network.size is None:
        arrays["plain_weights"] = json.dumps(network.to_plain(weights))
    arrays |= {"network": network.name, "network_arguments": json.dumps(network.arguments)}
    if genotype:
        arrays |= {"encoding": genotype.encoding, "arguments": json.dumps(genotype.arguments)}
    if model.guess_only:
        arrays["is_answer"] = model.vocabulary.is_answer
    if (size := sum(np.asarray(array).nbytes for array in arrays.values())) > _MAX_BYTES - 10**7:
        raise InputError(f"cannot save {path}: {size:,} bytes are too many for a model file")
    with atomic_write(path, replace=replace) as file:
        np.savez_compressed(
            file, format_version=FORMAT_VERSION, words=np.array(model.words), **arrays
        )


def load_model(
    path: StrPath | None = None, *, network: NetworkChoice | None = None, marking: Any = None
) -> Model:
    """Read a model file or, with no path, the bundled champion.

    The name `general` gives the bundled attention model, unless a file has that name. For a
    network of your own, give its class or an instance as `network`. Nothing is ever imported or
    unpickled because a file says so.
    """
    if path is None or (os.fspath(path) == GENERAL and not os.path.isfile(path)):
        name = "champion.npz" if path is None else f"{GENERAL}.npz"
        with resources.as_file(resources.files(__package__) / "data" / name) as bundled:
            return load_model(bundled, network=network, marking=marking)
    model = read_model(path, network, marking)
    own = model.network
    if network is not None and not _given_network(path, network, own.name, own.arguments):
        raise InputError(
            f"{path}: its network is {own.name!r} with the arguments {own.arguments}, and not the "
            "one that was given: give that one" + ", or none" * own.can_play
        )
    if isinstance(own, AbsentNetwork):
        own.refuse()
    if isinstance(model.rules.marking, OwnMarking) and not model.rules.can_mark:
        model.rules.marking.refuse(path)
    return model


def read_model(path: StrPath, network: NetworkChoice | None = None, marking: Any = None) -> Model:
    """The same, but it also reads a model whose network is not at hand. That one cannot play."""
    with open_archive(path, "model", FORMAT_VERSION, max_bytes=_MAX_BYTES) as arrays:
        words = arrays["words"]
        if words.ndim != 1 or words.dtype.kind != "U":
            raise ValueError("words is not a list of Unicode text")
        rules = STANDARD
        if arrays["format_version"] >= 3:
            rules = Rules.from_json(
                {k: arrays[k].item() if k in arrays else v for k, v in rules.as_json().items()},
                marking,
            )
        vocabulary = Vocabulary.of(words.tolist(), _guess_only(arrays, words, rules), rules)
        if len(vocabulary) < len(words):
            raise ValueError("words holds a word twice")
        found = _network(path, arrays, network, vocabulary)
        if found.size is None:
            weights = found.from_plain(json.loads(arrays["plain_weights"].item()))
        else:
            weights = np.empty(found.size, np.float32)
            for name, view in found.arrays(weights).items():
                view[:] = _numbers(arrays, name, view.shape)
        tails = _numbers(arrays, "tails", (len(words), found.tail_size))
        return Model(weights, tails, vocabulary, _traits(arrays), _genotype(arrays, weights), found)


def _network(
    path: StrPath, arrays: NpzFile, given: NetworkChoice | None, words: Vocabulary
) -> Network:
    if arrays["format_version"] < 3 or (name := arrays["network"].item()) == "published":
        return default_network(words.rules)
    arguments = json.loads(arrays["network_arguments"].item())
    if not isinstance(name, str) or not isinstance(arguments, dict):
        raise ValueError("network and network_arguments do not name a network")
    saved = {k.removeprefix(_STATISTIC): arrays[k] for k in arrays if k.startswith(_STATISTIC)}
    sizes = None if "plain_weights" in arrays else len(arrays["weights"]), arrays["tails"].shape[1]
    if (network := _given_network(path, given, name, arguments)) is not None:
        network = network.for_words(words)
        if sizes != (now := (network.size, network.tail_size)):
            raise UnusableFileError(
                f"{path} has the size and tail_size {sizes}, and {name} now has {now}: give the "
                "class as it was when the model was saved"
            )
    elif name in NETWORKS:
        network = new_network(name, arguments).for_words(words)
    else:
        return AbsentNetwork(path, name, arguments, *sizes).bound(words.rules, saved)
    for key, measured in network.statistics.items():
        _numbers(arrays, _STATISTIC + key, measured.shape)
    return network.bound(words.rules, {key: saved[key] for key in network.statistics})


def _given_network(
    path: StrPath, given: NetworkChoice | None, name: str, arguments: dict[str, Any]
) -> Network | None:
    """The caller's network, if it is the one that a file names. A class takes its arguments."""
    if given is None:
        return None
    try:
        network = new_network(given, arguments)
    except InputError as error:
        if getattr(given, "__name__", given) != name:
            return None
        raise UnusableFileError(f"{path}: {error}") from error
    return network if (network.name, network.arguments) == (name, arguments) else None


def _guess_only(arrays: NpzFile, words: Any, rules: Rules) -> list[str]:
    if "is_answer" not in arrays:
        return []
    is_answer = arrays["is_answer"]
    if is_answer.shape != words.shape or is_answer.dtype != bool:
        raise ValueError("is_answer is not one truth value for each word")
    return clean_words(words[~is_answer].tolist(), rules)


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
