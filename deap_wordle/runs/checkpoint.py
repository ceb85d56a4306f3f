"""Checkpoints: the loop's state as arrays and JSON in one `.npz`, with no pickle."""

import json
from array import array
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from deap_wordle.disk import atomic_write
from deap_wordle.errors import InputError, UnusableFileError
from deap_wordle.evolution.searches.strategy import restore_strategy
from deap_wordle.evolution.state import State
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.game.words import Vocabulary
from deap_wordle.older_formats import upgrade_checkpoint
from deap_wordle.operators.encoding import rebuild_encoding
from deap_wordle.operators.genome import Genome
from deap_wordle.policy.files import open_archive
from deap_wordle.policy.model import Traits
from deap_wordle.runs import folder as files
from deap_wordle.runs.tables import Rows
from deap_wordle.typing import Function, Notify, Values

_COMPRESSED_BYTES = 4_000_000  # more would delay the run, and trained floats hardly compress


class Checkpoint(NamedTuple):
    """A state, and how far the tables had come at that moment."""

    state: State
    rows: Rows
    #: By generation, the fittest that have yet to take the fixed test.
    untested: dict[int, Genome]


def save_checkpoint(folder: Path, checkpoint: Checkpoint, run: str) -> None:
    """Write a checkpoint of the run with this id, and keep the one before it as a spare."""
    # The script or the settings give the curriculum and the strategy again.
    state = dict(vars(checkpoint.state), curriculum=None, strategy=None)
    stored: dict[int, Any] = {}
    text = json.dumps(to_plain(dict(checkpoint._asdict(), state=state, run=run), stored))
    arrays: Values = dict(stored.values(), state=np.frombuffer(text.encode(), np.uint8))
    is_small = sum(one.nbytes for one in arrays.values()) <= _COMPRESSED_BYTES
    save = np.savez_compressed if is_small else np.savez
    spare = folder / files.SPARE_CHECKPOINT
    with atomic_write(folder / files.CHECKPOINT, keep_old_as=spare) as file:
        save(file, format_version=files.FORMAT_VERSION, **arrays)


def load_checkpoint(folder: Path, fresh: State, toolbox: Toolbox, notify: Notify) -> Checkpoint:
    """The newest checkpoint that is whole, with the curriculum and the strategy of `fresh`."""
    path = folder / files.CHECKPOINT
    faults = []
    for file in path, folder / files.SPARE_CHECKPOINT:
        try:
            checkpoint = _load(file, fresh, toolbox)
        except UnusableFileError:
            raise
        except InputError as error:
            faults.append(error)
            continue
        if faults:
            notify(f"{faults[0]}; going on from the checkpoint before it")
        if faults and path.exists():  # set aside, so that it never replaces the spare
            path.replace(folder / "checkpoint.damaged.npz")
        return checkpoint
    raise InputError(f"{faults[0]}, and there is no earlier checkpoint to use")


def _load(path: Path, fresh: State, toolbox: Toolbox) -> Checkpoint:
    about = files.read_about(path.parent)
    make_genome = partial(_genome, type(fresh.population[0]), toolbox)
    with open_archive(path, "checkpoint", files.FORMAT_VERSION) as arrays:
        text = arrays["state"].tobytes()
        # Before its genomes are made, since another run's may not fit this toolbox.
        files.check_id(path, from_json(text, arrays, bool).get("run"), about)
        saved = from_json(text, arrays, make_genome)
        saved = upgrade_checkpoint(saved, arrays, about["run"], toolbox.encoding, make_genome, path)
        state = replace(fresh, **{k: v for k, v in saved["state"].items() if v is not None})
        if state.centre is not None and state.strategy_state:  # here, so that a spare is tried
            restore_strategy(state.strategy, state.strategy_state)
        return Checkpoint(state, saved["rows"], saved["untested"])


def _genome_values(genome: Genome) -> Values:
    """Its genes stand for its weights, unless those were edited."""
    encoding = genome.encoding
    stored = genome.stored
    genes = [genome.genes, stored.genes]
    if not encoding.size:
        genes = [None if one is None else encoding.to_plain(one) for one in genes]
        back = encoding.from_plain(genes[0])
        if type(back) is not type(genome.genes) or back != genome.genes:
            raise InputError(
                "from_plain(to_plain(genes)) must give the same genes back, of the same type, or "
                f"the run could not resume, and it did not for {genes[0]!r:.200}"
            )
    return {
        "genes": genes,  # as they are now, and as they were when the weights and tails were stored
        "weights": None if stored.weights is None else np.asarray(stored.weights),
        "tails": stored.tails,
        "vocabulary": _as_text(genome.vocabulary),
        "encoding": (encoding.name, encoding.arguments),
        "own_network": genome.network.key != encoding.network.key,
        "traits": vars(genome.traits),
        "fitness": vars(genome.fitness),
        "attributes": genome.attributes | {"id": genome.id},
    }


@lru_cache(maxsize=8)
def _as_text(vocabulary: Vocabulary) -> Any:
    """One array for all the genomes that know these words."""
    return np.array(json.dumps(vocabulary.as_json()))


_from_text = lru_cache(maxsize=8)(
    lambda text, marking: Vocabulary.from_json(json.loads(text), marking)
)


def _genome(container: type[Genome], toolbox: Toolbox, values: Values) -> Genome:
    name, arguments = values["encoding"]
    encoding = rebuild_encoding(name, arguments, toolbox.encoding)
    if encoding is None:
        raise UnusableFileError(
            f"this run began with the encoding {name}, whose name or arguments are not those of "
            "the toolbox's: put that back, or start a run in another folder"
        )
    if values.get("own_network"):
        raise UnusableFileError(
            "this run cannot resume: the network of an individual was set to another than the "
            "toolbox's, and checkpoints hold no code. Keep what differs in genes or attributes"
        )
    genes, then = (
        one if encoding.size or one is None else encoding.from_plain(one) for one in values["genes"]
    )
    values["tails"].flags.writeable = False  # so that those who shared them still do
    genome = container(
        values["weights"],
        values["tails"],
        _from_text(str(values["vocabulary"]), toolbox.rules.marking),
        Traits(**values["traits"]),
        network=toolbox.network,
        encoding=encoding,
        genes=genes if then is None else then,
    )
    genome.genes = genes
    vars(genome.fitness).update(values["fitness"])
    vars(genome).update(values["attributes"])
    return genome


def to_plain(value: Any, stored: dict[int, Any]) -> Any:
    """What `json` can write. Anything that it would change on the way is tagged with its type.

    Each of NumPy's arrays goes to `stored` once, as a name and the array under its `id`.
    """
    # Types must match exactly: a subclass, such as a named tuple, would come back as its base.
    kind = type(value)
    if value is None or kind in (bool, int, float, str):
        return value
    if kind in (list, tuple):
        items = [to_plain(item, stored) for item in value]
        return items if kind is list else {"tuple": items}
    if kind is dict:
        return {"dict": [to_plain(list(pair), stored) for pair in value.items()]}
    if isinstance(value, Genome):
        return {"genome": to_plain(_genome_values(value), stored)}
    if kind is array:  # as in DEAP's example of an evolution strategy
        return {"typecode": value.typecode, "items": value.tolist()}
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "biufU":
        if isinstance(value, np.generic):
            return {"scalar": [value.item()], "dtype": value.dtype.str}
        return {"stored": stored.setdefault(id(value), (f"array_{len(stored)}", value))[0]}
    raise InputError(
        f"a checkpoint cannot hold a {kind.__name__}: keep statistics, attributes and "
        "generation.state to numbers, text, arrays, individuals, and plain lists, tuples and dicts"
    )


def from_json(text: bytes, arrays: Values, make_genome: Function) -> Any:
    """The value that `to_plain` was given, from the JSON of its result."""

    def untagged(value: Values) -> Any:
        match value:
            case {"tuple": items}:
                return tuple(items)
            case {"dict": pairs}:
                return dict(pairs)
            case {"genome": values}:
                return make_genome(values)
            case {"stored": name}:
                return arrays[name]
            case {"typecode": code, "items": items}:
                return array(code, items)
            case {"array": items, "dtype": dtype, "shape": shape}:
                return np.array(items, dtype).reshape(shape)
            case {"scalar": items, "dtype": dtype}:
                return np.array(items, dtype)[0]
        return value

    return json.loads(text, object_hook=untagged)
