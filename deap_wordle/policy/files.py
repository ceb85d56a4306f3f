"""Model files, and the versioned `.npz` archives that hold them and checkpoints."""

import io
import json
import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib import format as npy

from deap_wordle.disk import StrPath, atomic_write
from deap_wordle.errors import InputError, UnusableFileError, is_users_fault
from deap_wordle.game.rules import OwnMarking, Rules
from deap_wordle.game.words import Vocabulary, clean_words
from deap_wordle.older_formats import upgrade_model
from deap_wordle.policy.model import Genotype, Model, Traits
from deap_wordle.policy.network import (
    NETWORKS,
    AbsentNetwork,
    Network,
    NetworkChoice,
    choose_network,
    new_network,
)
from deap_wordle.typing import Values

FORMAT_VERSION = 4
GENERAL = "general"
#: The names of the bundled attention models, by marking. Each plays any number of boards.
GENERAL_MODELS = {"wordle": GENERAL, "fibble": "general-fibble", "counts": "general-counts"}
_MAX_BYTES = 400_000_000  # the longest list, with the longest tails that we make, takes 310 MB
_STATISTIC = "statistic_"


def save_model(model: Model, path: StrPath, *, replace: bool = True) -> None:
    """Write a model or an individual to an `.npz` file, atomically and at exactly this path.

    Without `replace`, a file that is already there is an error.
    """
    model.check_shapes()
    weights, network, genotype = model.read_weights(), model.network, model.genotype
    arrays: Values = {"tails": model.read_tails()}
    arrays |= {_STATISTIC + name: array for name, array in network.statistics.items()}
    texts = {"network_arguments": network.arguments}
    if network.size is None:
        texts["plain_weights"] = network.to_plain(weights)
    else:
        arrays |= network.arrays(np.asarray(weights))
    if genotype:
        texts["arguments"] = genotype.arguments
        if not isinstance(genotype.genes, np.ndarray):
            texts["plain_genes"] = genotype.genes
        elif not np.array_equal(genotype.genes, weights):  # else they go without saying
            arrays["genes"] = genotype.genes
    _check_finite(arrays, f"cannot save {path}: ")
    try:
        arrays |= {k: json.dumps(value, default=np.generic.item) for k, value in texts.items()}
    except TypeError as error:
        raise InputError(f"cannot save {path}: to_plain must give JSON values") from error
    arrays |= vars(model.traits) | model.rules.as_json()
    arrays.update(game=model.rules.game, network=network.name, words=model.words)
    if genotype:
        arrays["encoding"] = genotype.encoding
    if model.guess_only:
        arrays["is_answer"] = model.vocabulary.is_answer
    size = sum(np.asarray(array).nbytes for array in arrays.values())
    if size > _MAX_BYTES - 10**7:
        raise InputError(f"cannot save {path}: {size:,} bytes are too many for a model file")
    with atomic_write(path, replace=replace) as file:
        np.savez_compressed(file, format_version=FORMAT_VERSION, **arrays)


def load_model(
    path: StrPath | None = None, *, network: NetworkChoice | None = None, marking: Any = None
) -> Model:
    """Read a model file or, with no path, the bundled champion.

    The names `general`, `general-fibble` and `general-counts` give the bundled attention models,
    unless a file has that name. For a network of your own, give its class or an instance as
    `network`, and for a marking of your own, its function as `marking`. Nothing is ever imported
    or unpickled because a file says so.
    """
    if path is None or (os.fspath(path) in GENERAL_MODELS.values() and not os.path.isfile(path)):
        path = Path(__file__).with_name("data") / f"{path or 'champion'}.npz"
    model = read_model(path, network, marking)
    own = model.network
    rules = model.rules
    if network is not None and not _given_network(path, network, own.name, own.arguments):
        raise InputError(
            f"{path}: its network is {own.name!r} with the arguments {own.arguments}, and not the "
            "one that was given: give that one" + ", or none" * own.can_play
        )
    if marking is not None and str(replace(rules, marking=marking).marking) != str(rules.marking):
        raise InputError(
            f"{path}: its marking is '{rules.marking}', and not the one that was given"
        )
    if isinstance(own, AbsentNetwork):
        own.refuse()
    if isinstance(rules.marking, OwnMarking) and not rules.can_mark:
        rules.marking.refuse(path)
    return model


def read_model(path: StrPath, network: NetworkChoice | None = None, marking: Any = None) -> Model:
    """The same. A model whose network or marking is not at hand is read too. It cannot play."""
    with open_archive(path, "model", FORMAT_VERSION, max_bytes=_MAX_BYTES) as arrays:
        arrays = upgrade_model(arrays)
        _check_finite(arrays)
        values = {name: array.item() for name, array in arrays.items() if not array.shape}
        rules = Rules.from_json(values, marking)
        words = arrays["words"].tolist()
        guess_only = compress(words, np.logical_not(arrays.get("is_answer", [])))
        vocabulary = Vocabulary.of(words, clean_words(guess_only, rules), rules)
        if len(vocabulary) < len(words):
            raise ValueError("words holds a word twice")
        found = _network(path, arrays, network, vocabulary)
        if found.size is None:
            weights = found.from_plain(json.loads(values["plain_weights"]))
        else:
            weights = np.empty(found.size, np.float32)
            views = found.arrays(weights)
            _check_shapes(views, arrays)
            for name, view in views.items():
                view[:] = arrays[name]
        genotype = None
        if "encoding" in values:
            plain = values.get("plain_genes")
            genes = json.loads(plain) if plain else arrays.get("genes", weights).astype(float)
            genotype = Genotype(values["encoding"], {**json.loads(values["arguments"])}, genes)
        traits = {k: type(usual)(values.get(k, usual)) for k, usual in vars(Traits()).items()}
        return Model(weights, arrays["tails"], vocabulary, Traits(**traits), genotype, found)


def _network(
    path: StrPath, arrays: Values, given: NetworkChoice | None, words: Vocabulary
) -> Network:
    name = str(arrays["network"])
    arguments = {**json.loads(str(arrays["network_arguments"]))}
    own = _given_network(path, given, name, arguments)
    if name in NETWORKS:
        return choose_network(own or new_network(name, arguments), words)
    saved = {k.removeprefix(_STATISTIC): arrays[k] for k in arrays if k.startswith(_STATISTIC)}
    sizes = None if "plain_weights" in arrays else len(arrays["weights"]), arrays["tails"].shape[1]
    network = (own or AbsentNetwork(path, name, arguments, *sizes)).for_words(words)
    now = network.size, network.tail_size
    if sizes != now:
        raise UnusableFileError(
            f"{path} has the size and tail_size {sizes}, and {name} now has {now}: give the class "
            "as it was when the model was saved"
        )
    _check_shapes(network.statistics, saved)
    return network.bound(words.rules, saved)


def _given_network(
    path: StrPath, given: NetworkChoice | None, name: str, arguments: Values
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


def _check_shapes(expected: Values, arrays: Values) -> None:
    for name, array in expected.items():
        if arrays[name].shape != array.shape:
            raise ValueError(f"{name} has shape {arrays[name].shape}, not {array.shape}")


def _check_finite(arrays: Values, start: str = "") -> None:
    """Refuse a NaN, or a number too large for float32, in a message with this `start`."""
    for name, array in arrays.items():
        if array.dtype.kind == "f" and not (abs(array) <= np.finfo(np.float32).max).all():
            raise InputError(f"{start}{name} holds values that are not finite")


def check_version(path: StrPath, found: Any, newest: int) -> None:
    """Raise an error unless this release reads the format version `found`."""
    if type(found) is not int or found < 1:
        raise InputError(f"{path}: {found!r} is not a format version")
    if found > newest:
        raise UnusableFileError(
            f"{path}: format version {found} is newer than this release reads ({newest}): "
            "upgrade deap-wordle"
        )


@contextmanager
def open_archive(path: StrPath, kind: str, newest: int, *, max_bytes: int = 0) -> Iterator[Values]:
    """An archive's arrays, by name. Any damage met while they are used becomes a one-line error.

    Running out of memory, or any other fault of the system, is not damage and comes through.
    """
    try:
        with open(path, "rb") as file:
            packed = io.BytesIO(file.read(max_bytes or None))
    except OSError as error:
        if not is_users_fault(error):
            raise
        raise InputError(f"{path}: {error.strerror}") from error
    try:
        with zipfile.ZipFile(packed) as archive:
            entries = archive.infolist()
            if 0 < max_bytes < sum(entry.file_size for entry in entries):
                raise ValueError(f"it unpacks to more than {max_bytes:,} bytes")
            arrays = {e.filename.removesuffix(".npy"): _array(archive.read(e)) for e in entries}
        check_version(path, arrays["format_version"].item(), newest)
        yield arrays
    except (UnusableFileError, MemoryError):
        raise
    except Exception as error:  # zipfile and NumPy raise over a dozen kinds for damaged bytes
        if str(error).startswith("Error -4 "):  # zlib's Z_MEM_ERROR
            raise MemoryError from error
        cause = " ".join(str(error).split()).removeprefix(f"{path}: ")
        cause = f"it has no {cause}" if isinstance(error, KeyError) else cause
        raise InputError(f"{path}: damaged, or not a deap-wordle {kind} ({cause})") from error


def _array(data: bytes) -> Any:
    """The array in an `.npy` file's bytes. `numpy.load` would allocate whatever a header claims."""
    stream = io.BytesIO(data)
    npy.read_magic(stream)
    # A longer header can overflow Python's parser, which is a MemoryError.
    shape, fortran, dtype = npy.read_array_header_1_0(stream, max_header_size=1024)
    flat = np.frombuffer(data, dtype, offset=stream.tell())
    return flat.reshape(shape, order="F" if fortran else "C").copy()
