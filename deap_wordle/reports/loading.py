"""A run folder as DataFrames."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from deap_wordle.atomic import StrPath
from deap_wordle.errors import InputError
from deap_wordle.evolution.presets import PRESETS
from deap_wordle.policy.model import Model
from deap_wordle.policy.network import Network, NetworkChoice
from deap_wordle.reports.tables import damaged, read_table, spread_names
from deap_wordle.runs.cells import read_name
from deap_wordle.runs.description import Description
from deap_wordle.runs.folder import Progress, RunFolder
from deap_wordle.runs.older_formats.frames import shards_of, with_totals
from deap_wordle.runs.older_formats.tables import written_rows
from deap_wordle.runs.tables import (
    TEST_COLUMNS,
    check_belongs,
    foreign,
    main_columns,
    side_columns,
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
    #: A row for each individual scored in each generation, in the order of their cells.
    scores: pd.DataFrame = field(repr=False)
    #: A row for each generation at which the fittest took the fixed test of the whole list.
    tests: pd.DataFrame = field(default_factory=pd.DataFrame, repr=False)
    #: The fittest's genes at those generations, by name. Of over 512, it holds 64.
    genes: pd.DataFrame = field(default_factory=pd.DataFrame, repr=False)
    #: None until a generation has been saved, and if the champion is a search's centroid.
    champion_id: int | None
    finished: bool
    _network: NetworkChoice | None = field(default=None, repr=False)
    _shards: pd.DataFrame = field(default_factory=pd.DataFrame, repr=False)

    @property
    def population(self) -> int:
        """The number of founders, over all islands. A later generation may have another size."""
        return int(self.settings["population"])

    @property
    def direction(self) -> int:
        """1 if the first objective is maximised, and -1 if it is minimised."""
        return -1 if self.settings["weights"][0] < 0 else 1

    @property
    def search(self) -> str:
        """How each generation was made: `grid`, or the name of a strategy."""
        return str(self.settings.get("search", "grid"))

    @property
    def prior(self) -> str:
        """A sentence on what is designed rather than evolved; empty if unknown."""
        if network := other_network(self):
            return network.prior if network.can_play else ""
        return PRESETS[self.preset].prior if self.preset in PRESETS else ""

    @property
    def statistics(self) -> pd.DataFrame:
        """The user's statistics by generation, under their own names, as in `chapter.name`."""
        own = self.generations.set_index("generation").filter(regex=r"^stats\.").dropna(how="all")
        # Even here, one that is called "generation" must not take the place of ours.
        names = {k: k.removeprefix("stats.") for k in own.columns if k != "stats.generation"}
        return own.rename(columns=names).reset_index()

    @property
    def effort(self) -> pd.DataFrame:
        """By generation, the totals so far of evaluations, games, seconds and cpu_seconds."""
        table = self.generations[["generation", "evaluations", "games"]]
        return table.join(self.generations[["seconds", "cpu_seconds"]].cumsum(skipna=False))

    @cached_property
    def shards(self) -> pd.DataFrame:
        """A row for each `word` in the order taught, with the `generation` that brought it."""
        table = self._shards
        if table.empty:
            table = shards_of(self.champion.words if self.champion else [], self.generations)
        return table[table["generation"] < len(self.generations)]

    @cached_property
    def champion(self) -> Model | None:
        """The model in the folder, read on first use, or None if there is none."""
        files = RunFolder(self.path)
        return files.read_champion(self._network) if files.champion.exists() else None


def other_network(run: Run) -> Network | None:
    """The champion's network, if it is not that of the run's preset."""
    preset = PRESETS.get(run.preset or "")
    if run.champion is None or run.champion.network.name == (preset or PRESETS["tuned"]).network:
        return None
    return run.champion.network


def load_run(folder: StrPath, *, network: NetworkChoice | None = None) -> Run:
    """Read a run folder, up to its last whole generation. The run may still be going on.

    The champion of a network of your own can play only if you give its class as `network`.
    """
    files = RunFolder(folder)
    described = Description.read(files)
    progress = files.read_progress()
    try:
        run = _load(files, described, progress)
    except InputError:
        if (again := files.read_progress()) == progress:
            raise
        run = _load(files, described, again)  # a resume has just rewound the tables
    return replace(run, _network=network)


def _load(files: RunFolder, described: Description, progress: Progress | None) -> Run:
    settings = described.settings
    written = written_rows(files, progress, settings["population"]) if progress else {}
    main = main_columns(files, len(settings["weights"]))

    def read(path: Path) -> pd.DataFrame:
        columns = (main | side_columns(files))[path]
        if path not in main and path.name not in written:
            if not path.exists():
                return pd.DataFrame(columns=list(columns), dtype=float).astype({columns[0]: int})
            if progress and progress.finished:
                raise foreign(path)
        return read_table(path, columns, written.get(path.name, 0))

    # In the reverse of the order of writing, so that each file covers the one before.
    generations = with_totals(read(files.generations), settings)
    count = len(generations)
    _expect(files.generations, generations["generation"], np.arange(count))
    scores = _whole_scores(files, read(files.scores), generations)
    individuals = _whole_individuals(files, read(files.individuals), scores)
    side = {path: read(path) for path in side_columns(files)}
    for path in *main, *side:
        check_belongs(files, path, written)

    statistics, attributes, genes = (
        spread_names(path, side[path][list(side_columns(files)[path])])
        for path in (files.statistics, files.attributes, files.genes)
    )
    ids, shards = individuals["id"].to_numpy(), side[files.shards]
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
        preset=described.preset,
        design=described.design,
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
        _shards=shards.assign(word=shards["word"].map(read_name).astype(str)),
    )


def _whole_scores(
    files: RunFolder, scores: pd.DataFrame, generations: pd.DataFrame
) -> pd.DataFrame:
    """The scores of these generations, each of which may have any size."""
    ends = generations["evaluations"].to_numpy()
    starts = np.append(0, ends)
    if len(empty := np.flatnonzero(~(np.diff(starts) > 0))):
        raise damaged(files.generations, int(empty[0]), "evaluations does not grow")
    scores = scores.iloc[: starts[-1]]
    places = np.arange(len(scores))
    generation = ends.searchsorted(places, "right")
    _expect(files.scores, scores["generation"], generation)
    _expect(files.scores, scores["cell"], places - starts[generation])
    if len(scores) < starts[-1]:
        raise damaged(files.scores, len(scores), f"it ends before generation {len(ends) - 1} does")
    # An id is the row of this table at which its individual was born.
    ids = scores["id"].to_numpy()
    birth = ids.clip(0, places)
    if len(wrong := np.flatnonzero((birth != ids) | (ids[birth] != ids))):
        raise damaged(files.scores, int(wrong[0]), f"no id {ids[wrong[0]]} has been born")
    return scores


def _whole_individuals(files: RunFolder, table: pd.DataFrame, scores: pd.DataFrame) -> pd.DataFrame:
    """The births among these scores, with their deaths."""
    births = scores[scores["id"] == scores.index]
    table = table.iloc[: len(births)]
    for name in "id", "generation", "cell":
        _expect(files.individuals, table[name], births[name].iloc[: len(table)])
    if len(table) < len(births):
        raise damaged(files.individuals, len(table), f"it lacks id {births.index[len(table)]}")
    last = scores.groupby("id")["generation"].max().reset_index(drop=True).astype("Int64")
    return table.assign(
        operator=table["operator"].map(read_name).astype(str),
        functions=table["functions"].map(read_name).astype(str),
        death=(last + 1).mask(last == scores["generation"].max()),
    )


def _expect(path: Path, column: "pd.Series[Any]", values: ArrayLike) -> None:
    expected = np.asarray(values)
    if len(wrong := np.flatnonzero(column.to_numpy() != expected)):
        row = int(wrong[0])
        raise damaged(path, row, f"{column.name} is {column.iloc[row]}, not {expected[row]}")
