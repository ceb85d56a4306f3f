"""Checkpoints: the loop's state as arrays and JSON in one `.npz`, with no pickle."""

import json
from collections.abc import Callable, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from deap_wordle.atomic import atomic_write
from deap_wordle.errors import InputError, UnusableFileError
from deap_wordle.evolution.state import State
from deap_wordle.operators.encoding import Encoding
from deap_wordle.operators.genome import Genome
from deap_wordle.policy.files import open_archive
from deap_wordle.runs.folder import RunFolder
from deap_wordle.runs.genomes import read_genomes, write_genomes
from deap_wordle.runs.older_formats.states import agrees_with_table, upgrade_checkpoint
from deap_wordle.runs.plain import from_plain, to_plain
from deap_wordle.runs.tables import Rows

FORMAT_VERSION = 3
# The fields of a state that go into the JSON as they are.
_PLAIN = ("generation", "ngen", "history", "islands", "migration_interval", "logbook")


class Checkpoint(NamedTuple):
    """A state, and the rows that the tables had at that moment."""

    state: State
    rows: Rows


def save_checkpoint(folder: RunFolder, checkpoint: Checkpoint, *, patient: bool = False) -> None:
    """Write a checkpoint atomically, and keep the one before it as a spare.

    If `patient`, it is deflated however long that takes.
    """
    state = checkpoint.state
    start_losses, start_leader = state.round_start or (None, None)
    groups = {
        "population": state.population,
        "hall_of_fame": state.hall_of_fame,
        "centre": [] if state.centre is None else [state.centre],
        "start_leader": [] if start_leader is None else [start_leader],
    }
    genomes, arrays = write_genomes(list(chain(*groups.values())), patient=patient)
    per_word = {"weights": state.weights, "losses": state.losses, "start_losses": start_losses}
    described = genomes | {name: getattr(state, name) for name in _PLAIN}
    described |= {
        "groups": {name: len(group) for name, group in groups.items()},
        "words": _split_arrays("words", per_word, arrays),
        "strategy": _split_arrays("strategy", state.strategy_state, arrays),
        "curriculum": _split_arrays("curriculum", state.curriculum_state, arrays),
        "rows": checkpoint.rows,
        "run": folder.read_id(),
    }
    text = np.frombuffer(json.dumps(to_plain(described)).encode(), np.uint8)
    with atomic_write(folder.checkpoint, keep_old_as=folder.spare_checkpoint) as file:
        np.savez(file, format_version=FORMAT_VERSION, state=text, **arrays)


def load_checkpoint(
    folder: RunFolder,
    container: type[Genome],
    notify: Callable[[str], None],
    encoding: Encoding | None = None,
    accept: Callable[[State], State] = lambda state: state,
) -> Checkpoint:
    """The newest checkpoint that is whole, with individuals of class `container`.

    `encoding` is the toolbox's. A user's own cannot be rebuilt from its name. `accept`
    gives the state the run's own objects. If they fail on it, the checkpoint counts as damaged.
    """
    try:
        return _load(folder, folder.checkpoint, container, encoding, accept)
    except UnusableFileError:
        raise
    except InputError as error:
        try:
            spare = _load(folder, folder.spare_checkpoint, container, encoding, accept)
        except UnusableFileError:
            raise
        except InputError:
            raise InputError(f"{error}, and there is no earlier checkpoint to use") from error
        notify(f"{error}; going on from the checkpoint before it")
        if folder.checkpoint.exists():  # set aside, so that it never replaces the spare
            folder.checkpoint.replace(folder.damaged_checkpoint)
        return spare


def _load(
    folder: RunFolder,
    path: Path,
    container: type[Genome],
    encoding: Encoding | None,
    accept: Callable[[State], State],
) -> Checkpoint:
    with open_archive(path, "checkpoint", FORMAT_VERSION) as arrays:
        saved = upgrade_checkpoint(from_plain(json.loads(arrays["state"].tobytes())), arrays)
        folder.check_id(path, saved.get("run"))
        if "run" not in saved and not agrees_with_table(saved["logbook"], folder.generations):
            raise folder.foreign(path)
        genomes = iter(read_genomes(saved, arrays, container, encoding))
        groups = {name: list(islice(genomes, size)) for name, size in saved["groups"].items()}
        words, start = _join_arrays("words", saved, arrays), groups["start_leader"]
        state = State(
            **{name: saved[name] for name in _PLAIN},
            population=groups["population"],
            hall_of_fame=groups["hall_of_fame"],
            centre=next(iter(groups["centre"]), None),
            weights=words["weights"],
            losses=words["losses"],
            round_start=(words["start_losses"], start[0]) if start else None,
            strategy_state=_join_arrays("strategy", saved, arrays),
            curriculum_state=_join_arrays("curriculum", saved, arrays),
        )
        return Checkpoint(accept(state), saved["rows"])


def _split_arrays(owner: str, values: dict[str, Any] | None, arrays: dict[str, Any]) -> Any:
    """Move the arrays among `values` to `arrays`; as JSON, a matrix would be slow to write."""
    if values is None:
        return None
    shapes = {
        name: value.shape
        for name, value in values.items()
        if type(value) is np.ndarray and value.dtype.kind in "biuf"
    }
    arrays |= {f"{owner}_{name}": values[name] for name in shapes}
    return {"shapes": shapes, "rest": {k: v for k, v in values.items() if k not in shapes}}


def _join_arrays(owner: str, saved: dict[str, Any], arrays: Mapping[str, Any]) -> Any:
    if saved[owner] is None:
        return None
    values = dict(saved[owner]["rest"])
    for name, shape in saved[owner]["shapes"].items():
        values[name] = arrays[f"{owner}_{name}"]
        if values[name].shape != shape:
            raise ValueError(f"{owner}_{name} has the shape {values[name].shape}, not {shape}")
    return values
