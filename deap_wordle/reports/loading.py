"""A run folder as DataFrames."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from deap_wordle.atomic import StrPath
from deap_wordle.errors import InputError
from deap_wordle.policy.files import load_model
from deap_wordle.policy.model import Model
from deap_wordle.reports.tables import damaged, read_table
from deap_wordle.runs.folder import RunFolder
from deap_wordle.runs.tables import GENERATION_COLUMNS, INDIVIDUAL_COLUMNS, SCORE_COLUMNS


@dataclass(frozen=True, eq=False, kw_only=True)
class Run:
    """What a run had recorded when `load_run` read it."""

    #: The folder's name.
    name: str
    path: Path
    #: What defines the run: `seed`, `population`, `weights` and more.
    settings: dict[str, Any] = field(repr=False)
    #: A row for each generation.
    generations: pd.DataFrame = field(repr=False)
    #: A row for each birth, in order of id.
    individuals: pd.DataFrame = field(repr=False)
    #: A row for each cell in each generation, in that order.
    scores: pd.DataFrame = field(repr=False)
    #: None until a generation has been saved.
    champion_id: int | None
    finished: bool

    @property
    def population(self) -> int:
        """The number of cells, over all islands."""
        return int(self.settings["population"])

    @property
    def direction(self) -> int:
        """1 if the first objective is maximised, and -1 if it is minimised."""
        return -1 if self.settings["weights"][0] < 0 else 1

    @cached_property
    def champion(self) -> Model | None:
        """The model in the folder, read on first use, or None if there is none."""
        path = RunFolder(self.path).champion
        return load_model(path) if path.exists() else None


def load_run(folder: StrPath) -> Run:
    """Read a run folder, up to its last whole generation. The run may still be going on."""
    files = RunFolder(folder)
    settings = _read_settings(files)
    # In the reverse of the order of writing, so that each file covers the one before.
    progress = files.read_progress()
    generations = read_table(files.generations, GENERATION_COLUMNS)
    count, size = len(generations), settings["population"]
    _expect(files.generations, generations["generation"], np.arange(count))

    scores = read_table(files.scores, SCORE_COLUMNS).iloc[: count * size]
    places = np.arange(len(scores))
    _expect(files.scores, scores["generation"], places // size)
    _expect(files.scores, scores["cell"], places % size)
    if len(scores) < count * size:
        raise damaged(files.scores, len(scores), f"it ends before generation {count - 1} does")
    # A cell holds a newborn, whose id is its place in this table, or else its last occupant.
    born = (scores["id"].to_numpy() == places) | (places < size)
    occupants = np.maximum.accumulate((places * born).reshape(count, size))
    _expect(files.scores, scores["id"], occupants.ravel())

    ids = places[born]
    individuals = read_table(files.individuals, INDIVIDUAL_COLUMNS).iloc[: len(ids)]
    for name, values in ("id", ids), ("generation", ids // size), ("cell", ids % size):
        _expect(files.individuals, individuals[name], values[: len(individuals)])
    if len(individuals) < len(ids):
        raise damaged(files.individuals, len(individuals), f"it lacks id {ids[len(individuals)]}")
    individuals = individuals.assign(
        operator=individuals["operator"].astype(str),
        death=individuals.groupby("cell")["generation"].shift(-1).astype("Int64"),
    )

    # A run that fell back on an older checkpoint has not yet caught up with its progress file.
    current = progress if progress and progress.champion_id in ids else None
    path = files.path.resolve()
    return Run(
        name=path.name,
        path=path,
        settings=settings,
        generations=generations,
        individuals=individuals,
        scores=scores,
        champion_id=current.champion_id if current else None,
        finished=bool(current and current.finished and current.generation == count - 1),
    )


def _read_settings(files: RunFolder) -> dict[str, Any]:
    settings: dict[str, Any] = files.read_about()["run"]
    match settings:
        case {"seed": int(), "population": int(size), "weights": [int() | float(), *_]} if size > 0:
            return settings
    raise InputError(f"{files.about}: damaged (it needs a seed, a population and weights)")


def _expect(path: Path, column: "pd.Series[Any]", values: ArrayLike) -> None:
    expected = np.asarray(values)
    if len(wrong := np.flatnonzero(column.to_numpy() != expected)):
        row = int(wrong[0])
        raise damaged(path, row, f"{column.name} is {column.iloc[row]}, not {expected[row]}")
