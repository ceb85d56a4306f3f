"""Checkpoints: the loop's state as arrays and JSON in one `.npz`, with no pickle."""

import json
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from deap_wordle.atomic import atomic_write
from deap_wordle.errors import InputError
from deap_wordle.evolution.curriculum import Schedule
from deap_wordle.evolution.state import State
from deap_wordle.game.words import Vocabulary
from deap_wordle.operators.individual import Genome
from deap_wordle.policy.archives import NewerFormatError, open_archive
from deap_wordle.policy.model import Traits, pack_weights, unpack_weights
from deap_wordle.runs.folder import RunFolder
from deap_wordle.runs.plain import from_plain, to_plain
from deap_wordle.runs.tables import Rows

FORMAT_VERSION = 1
_OWN = {"_weights", "_tails", "vocabulary", "traits", "fitness"}  # the rest are `attributes`


class Checkpoint(NamedTuple):
    """A state, and the rows that the tables had at that moment."""

    state: State
    rows: Rows


def save_checkpoint(folder: RunFolder, checkpoint: Checkpoint) -> None:
    """Write a checkpoint atomically, and keep the one before it as a spare."""
    state = checkpoint.state
    arrays: dict[str, Any] = {}
    vocabularies: dict[Vocabulary, int] = {}
    genomes = []
    for number, genome in enumerate([*state.population, *state.hall_of_fame]):
        arrays[f"weights_{number}"] = pack_weights(genome.weights)
        arrays[f"tails_{number}"] = genome.tails
        genomes.append(
            {
                "vocabulary": vocabularies.setdefault(genome.vocabulary, len(vocabularies)),
                "traits": asdict(genome.traits),
                "fitness": vars(genome.fitness),
                "attributes": {k: v for k, v in vars(genome).items() if k not in _OWN},
            }
        )
    described = {
        "generation": state.generation,
        "shards": state.schedule.shards,
        "shard_win_rate": state.schedule.win_rate,
        "history": state.history,
        "islands": state.islands,
        "migration_interval": state.migration_interval,
        "records": state.records,
        "population": len(state.population),
        "genomes": genomes,
        "vocabularies": [" ".join(vocabulary.words) for vocabulary in vocabularies],
        "rows": checkpoint.rows,
    }
    text = np.frombuffer(json.dumps(to_plain(described)).encode(), np.uint8)
    with atomic_write(folder.checkpoint, keep_old_as=folder.spare_checkpoint) as file:
        np.savez(file, format_version=FORMAT_VERSION, state=text, **arrays)


def load_checkpoint(
    folder: RunFolder, container: type[Genome], notify: Callable[[str], None]
) -> Checkpoint:
    """The newest checkpoint that is whole, with individuals of class `container`."""
    try:
        return _load(folder.checkpoint, container)
    except NewerFormatError:
        raise
    except InputError as error:
        try:
            spare = _load(folder.spare_checkpoint, container)
        except InputError:
            raise InputError(f"{error}, and there is no earlier checkpoint to use") from error
        notify(f"{error}; going on from the checkpoint before it")
        if folder.checkpoint.exists():  # set aside, so that it never replaces the spare
            folder.checkpoint.replace(folder.damaged_checkpoint)
        return spare


def _load(path: Path, container: type[Genome]) -> Checkpoint:
    with open_archive(path, "checkpoint", FORMAT_VERSION) as arrays:
        saved = from_plain(json.loads(arrays["state"].tobytes()))
        vocabularies = [Vocabulary.of(text.split()) for text in saved["vocabularies"]]
        genomes = []
        for number, entry in enumerate(saved["genomes"]):
            genome = container(
                unpack_weights(arrays[f"weights_{number}"]),
                arrays[f"tails_{number}"],
                vocabularies[entry["vocabulary"]],
                Traits(**entry["traits"]),
            )
            vars(genome.fitness).update(entry["fitness"])
            vars(genome).update(entry["attributes"])
            genomes.append(genome)
        state = State(
            generation=saved["generation"],
            population=genomes[: saved["population"]],
            schedule=Schedule(shards=saved["shards"], win_rate=saved["shard_win_rate"]),
            history=saved["history"],
            islands=saved["islands"],
            migration_interval=saved["migration_interval"],
            hall_of_fame=genomes[saved["population"] :],
            records=saved["records"],
        )
        return Checkpoint(state, saved["rows"])
