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
from deap_wordle.evolution.limits import MAX_GAMES
from deap_wordle.evolution.presets import PRESETS
from deap_wordle.policy.model import Model
from deap_wordle.reports.tables import damaged, read_table, spread_names
from deap_wordle.runs.cells import read_name
from deap_wordle.runs.description import read_description, read_preset
from deap_wordle.runs.folder import Progress, RunFolder
from deap_wordle.runs.likeness import read_design
from deap_wordle.runs.tables import (
    GENERATION_COLUMNS,
    INDIVIDUAL_COLUMNS,
    SCORE_COLUMNS,
    TEST_COLUMNS,
    side_columns,
    written_rows,
)


@dataclass(frozen=True, eq=False, kw_only=True)
class Run:
    """What a run had recorded when `load_run` read it."""

    #: The folder's name.
    name: str
    path: Path
    #: What defines the run: `seed`, `population`, `weights` and more.
    settings: dict[str, Any] = field(repr=False)
    label: str | None = None
    #: The preset that the run began from, if that is known.
    preset: str | None = None
    #: Equal for runs that are shown to differ only in seed and label. None if nothing can be shown.
    design: str | None = field(default=None, repr=False)
    #: A row for each generation. The user's statistics are the columns `stats.NAME`.
    generations: pd.DataFrame = field(repr=False)
    #: A row for each birth, in order of id. The user's attributes are the columns `attribute.NAME`.
    individuals: pd.DataFrame = field(repr=False)
    #: A row for each cell in each generation, in that order.
    scores: pd.DataFrame = field(repr=False)
    #: A row for each generation at which the fittest took the fixed test of the whole list.
    tests: pd.DataFrame = field(default_factory=pd.DataFrame, repr=False)
    #: The fittest's genes at those generations, by name. Of over 512, it holds 64.
    genes: pd.DataFrame = field(default_factory=pd.DataFrame, repr=False)
    #: None until a generation has been saved, and if the champion is a search's centroid.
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

    @property
    def search(self) -> str:
        """How each generation was made. Only `grid` has a pedigree."""
        return str(self.settings.get("search", "grid"))

    @property
    def prior(self) -> str:
        """A sentence on what the preset designs rather than evolves; empty if unknown."""
        return PRESETS[self.preset].prior if self.preset in PRESETS else ""

    @property
    def statistics(self) -> pd.DataFrame:
        """The user's statistics by generation, under their own names, as in `chapter.name`."""
        own = self.generations.set_index("generation").filter(regex=r"^stats\.").dropna(how="all")
        # Even here, one that is called "generation" must not take the place of ours.
        names = {k: k.removeprefix("stats.") for k in own.columns if k != "stats.generation"}
        return own.rename(columns=names).reset_index()

    @cached_property
    def champion(self) -> Model | None:
        """The model in the folder, read on first use, or None if there is none."""
        files = RunFolder(self.path)
        return files.read_champion() if files.champion.exists() else None


def load_run(folder: StrPath) -> Run:
    """Read a run folder, up to its last whole generation. The run may still be going on."""
    files = RunFolder(folder)
    settings = _read_settings(files)
    progress = files.read_progress()
    try:
        return _load(files, settings, progress)
    except InputError:
        if (again := files.read_progress()) == progress:
            raise
        return _load(files, settings, again)  # a resume has just rewound the tables


def _load(files: RunFolder, settings: dict[str, Any], progress: Progress | None) -> Run:
    size = settings["population"]
    written = written_rows(files, progress, size) if progress else {}

    def read(path: Path, columns: tuple[str, ...]) -> pd.DataFrame:
        if path in side_columns(files) and path.name not in written and not path.exists():
            return pd.DataFrame(columns=list(columns), dtype=float).astype({columns[0]: int})
        return read_table(path, columns, written.get(path.name, 0))

    # In the reverse of the order of writing, so that each file covers the one before.
    generations = read(files.generations, GENERATION_COLUMNS)
    count = len(generations)
    _expect(files.generations, generations["generation"], np.arange(count))

    scores = read(files.scores, SCORE_COLUMNS).iloc[: count * size]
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
    individuals = read(files.individuals, INDIVIDUAL_COLUMNS).iloc[: len(ids)]
    for name, values in ("id", ids), ("generation", ids // size), ("cell", ids % size):
        _expect(files.individuals, individuals[name], values[: len(individuals)])
    if len(individuals) < len(ids):
        raise damaged(files.individuals, len(individuals), f"it lacks id {ids[len(individuals)]}")
    individuals = individuals.assign(
        operator=individuals["operator"].map(read_name).astype(str),
        functions=individuals["functions"].map(read_name).astype(str)
        if "functions" in individuals
        else "",
        death=individuals.groupby("cell")["generation"].shift(-1).astype("Int64"),
    )

    side = {path: read(path, columns) for path, columns in side_columns(files).items()}
    statistics, attributes, genes = (
        spread_names(path, side[path][list(side_columns(files)[path])])
        for path in (files.statistics, files.attributes, files.genes)
    )
    generations = _with_effort(generations, settings)
    effort = generations[["generation", "evaluations", "games"]]
    current = (
        progress
        if progress and (progress.champion_id is None or progress.champion_id in ids)
        else None
    )
    path = files.path.resolve()
    return Run(
        name=path.name,
        path=path,
        settings=settings,
        label=str(label) if (label := files.read_about().get("label")) else None,
        preset=read_preset(files),
        design=read_design(files, progress.generations if progress else None),
        generations=generations.join(statistics.add_prefix("stats."), on="generation"),
        individuals=individuals.join(attributes.add_prefix("attribute."), on="id"),
        tests=effort.merge(side[files.tests][list(TEST_COLUMNS)], on="generation"),
        genes=genes[genes.index < count]
        .rename(columns={"generation": "gene.generation"})
        .rename_axis("generation")
        .reset_index(),
        scores=scores,
        champion_id=current.champion_id if current else None,
        finished=bool(current and current.finished and current.generation == count - 1),
    )


def _with_effort(generations: pd.DataFrame, settings: dict[str, Any]) -> pd.DataFrame:
    """Format 1 did not count evaluations and games, but they follow from its settings."""
    if {"evaluations", "games"} <= set(generations):
        return generations
    each = settings.get("games.count", settings.get("games"))
    if each in (None, "three_games_per_word"):
        each = 3 * generations["exposure_mean"]
    elif not (isinstance(each, int) and 0 < each <= MAX_GAMES):
        each = np.nan
    evaluations = pd.Series(settings["population"], generations.index, int)
    games = (evaluations * each).cumsum().round()
    return generations.assign(
        evaluations=evaluations.cumsum(),
        games=games.astype(int) if (games < 2**53).all() else np.nan,
    )


def _read_settings(files: RunFolder) -> dict[str, Any]:
    settings: dict[str, Any] = read_description(files)
    match settings:
        case {"seed": int(), "population": int(size), "weights": [int() | float(), *_]} if (
            0 < size < 2**31
        ):
            return settings
    raise InputError(f"{files.about}: damaged (it needs a seed, a population and weights)")


def _expect(path: Path, column: "pd.Series[Any]", values: ArrayLike) -> None:
    expected = np.asarray(values)
    if len(wrong := np.flatnonzero(column.to_numpy() != expected)):
        row = int(wrong[0])
        raise damaged(path, row, f"{column.name} is {column.iloc[row]}, not {expected[row]}")
