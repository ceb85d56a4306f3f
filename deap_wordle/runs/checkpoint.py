"""Checkpoints: the loop's state as arrays and JSON in one `.npz`, with no pickle."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from deap_wordle.atomic import atomic_write
from deap_wordle.encodings.encoding import Encoding
from deap_wordle.errors import InputError
from deap_wordle.evolution.curriculum import Schedule
from deap_wordle.evolution.state import State
from deap_wordle.operators.individual import Genome
from deap_wordle.policy.archives import NewerFormatError, open_archive
from deap_wordle.runs.folder import RunFolder
from deap_wordle.runs.genomes import read_genomes, write_genomes
from deap_wordle.runs.plain import from_plain, to_plain
from deap_wordle.runs.tables import Rows

FORMAT_VERSION = 2


class Checkpoint(NamedTuple):
    """A state, and the rows that the tables had at that moment."""

    state: State
    rows: Rows


def save_checkpoint(folder: RunFolder, checkpoint: Checkpoint, *, patient: bool = False) -> None:
    """Write a checkpoint atomically, and keep the one before it as a spare.

    If `patient`, it is deflated however long that takes.
    """
    state = checkpoint.state
    centre = [] if state.centre is None else [state.centre]
    genomes, arrays = write_genomes(
        [*state.population, *state.hall_of_fame, *centre], patient=patient
    )
    search = state.strategy_state
    if search is not None:  # as JSON, a covariance matrix would be slow and lose its layout
        large = [k for k, v in search.items() if type(v) is np.ndarray and v.dtype.kind in "biuf"]
        arrays |= {f"strategy_{name}": search[name] for name in large}
        search = {name: value for name, value in search.items() if name not in large}
    described = genomes | {
        "generation": state.generation,
        "shards": state.schedule.shards,
        "shard_win_rate": state.schedule.win_rate,
        "history": state.history,
        "islands": state.islands,
        "migration_interval": state.migration_interval,
        "records": state.records,
        "population": len(state.population),
        "centres": len(centre),
        "strategy": search,
        "rows": checkpoint.rows,
    }
    text = np.frombuffer(json.dumps(to_plain(described)).encode(), np.uint8)
    with atomic_write(folder.checkpoint, keep_old_as=folder.spare_checkpoint) as file:
        np.savez(file, format_version=FORMAT_VERSION, state=text, **arrays)


def load_checkpoint(
    folder: RunFolder,
    container: type[Genome],
    notify: Callable[[str], None],
    encoding: Encoding | None = None,
) -> Checkpoint:
    """The newest checkpoint that is whole, with individuals of class `container`.

    `encoding` is the toolbox's. A user's own cannot be rebuilt from its name.
    """
    try:
        return _load(folder.checkpoint, container, encoding)
    except NewerFormatError:
        raise
    except InputError as error:
        try:
            spare = _load(folder.spare_checkpoint, container, encoding)
        except InputError:
            raise InputError(f"{error}, and there is no earlier checkpoint to use") from error
        notify(f"{error}; going on from the checkpoint before it")
        if folder.checkpoint.exists():  # set aside, so that it never replaces the spare
            folder.checkpoint.replace(folder.damaged_checkpoint)
        return spare


def _load(path: Path, container: type[Genome], encoding: Encoding | None) -> Checkpoint:
    with open_archive(path, "checkpoint", FORMAT_VERSION) as arrays:
        saved = from_plain(json.loads(arrays["state"].tobytes()))
        genomes = read_genomes(saved, arrays, container, encoding)
        centre = genomes.pop() if saved.get("centres") else None
        if (search := saved.get("strategy")) is not None:
            names = [name for name in arrays if name.startswith("strategy_")]
            search |= {name.removeprefix("strategy_"): arrays[name] for name in names}
        state = State(
            generation=saved["generation"],
            population=genomes[: saved["population"]],
            schedule=Schedule(shards=saved["shards"], win_rate=saved["shard_win_rate"]),
            history=saved["history"],
            islands=saved["islands"],
            migration_interval=saved["migration_interval"],
            hall_of_fame=genomes[saved["population"] :],
            records=saved["records"],
            strategy_state=search,
            centre=centre,
        )
        return Checkpoint(state, saved["rows"])
