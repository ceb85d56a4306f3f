"""A run folder, or a DEAP logbook, as DataFrames."""

import json
from bisect import bisect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_number

from deap_wordle.disk import StrPath
from deap_wordle.errors import InputError
from deap_wordle.evolution.presets import PRESETS
from deap_wordle.game.rules import MarkingFunction, Rules
from deap_wordle.older_formats import shards_of, upgrade_generations, upgrade_scores
from deap_wordle.policy.model import Model
from deap_wordle.policy.network import Network, NetworkChoice
from deap_wordle.runs import tables
from deap_wordle.runs.description import Description
from deap_wordle.runs.folder import CHAMPION, read_about, read_champion, read_progress
from deap_wordle.typing import Function, Values

#: How to read a cell of each column that holds text.
_TEXT: dict[str, Function] = {
    **dict.fromkeys(["operator", "functions", "name", "word"], tables.read_name),
    **dict.fromkeys(["value", "genes"], json.loads),
}
#: Every other column holds floats.
_TYPES: Values = {
    **dict.fromkeys(["generation", "id", "island", "cell", "row", "column"], int),
    **dict.fromkeys(["vocabulary", "exposure", "evaluations", "games"], int),
    **dict.fromkeys(["parent", "mate", "offspring_max"], "Int64"),
    **dict.fromkeys(_TEXT, str),
}
# From 3.1 on, pandas reads floats exactly and deprecates the option.
_OLD_PANDAS = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)
_EXACT_FLOATS: Any = {"float_precision": "round_trip"} if _OLD_PANDAS else {}


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Run:
    """What a run had recorded when `load_run` read it."""

    #: The folder's name.
    name: str
    path: Path
    #: What defines the run: `seed`, `population`, `weights` and more.
    settings: Values
    rules: Rules
    label: str | None
    #: The preset that the run began from, if that is known.
    preset: str | None
    #: Equal for runs that are shown to differ only in seed and label. None if nothing can be shown.
    design: str | None
    #: A row for each generation. The user's statistics are the columns `stats.NAME`.
    generations: pd.DataFrame
    #: A row for each birth, in order of id. The user's attributes are the columns `attribute.NAME`.
    individuals: pd.DataFrame
    #: A row for each individual scored in each generation, whether or not it was `selected`.
    scores: pd.DataFrame
    #: A row for each generation at which the fittest took the fixed test of the whole list.
    tests: pd.DataFrame
    #: The fittest's genes at those generations, by name. Of over 512, it holds 64.
    genes: pd.DataFrame
    #: None until a generation has been saved, and if the champion is a search's centroid.
    champion_id: int | None
    finished: bool
    _read: Callable[[str], pd.DataFrame]
    _read_champion: Callable[[], Model]

    def __repr__(self) -> str:
        return f"<Run {self.path}>"

    @property
    def game(self) -> str:
        """The name of the game that it played."""
        return self.rules.game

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
        """How each generation was made: `grid`, the name of a strategy, or `own loop`."""
        return str(self.settings.get("search", "grid"))

    @property
    def prior(self) -> str:
        """A sentence on what is designed rather than evolved; empty if unknown."""
        network = other_network(self)
        if network:
            return network.prior if network.can_play else ""
        return PRESETS[self.preset].prior if self.preset in PRESETS else ""

    @property
    def statistics(self) -> pd.DataFrame:
        """The user's statistics by generation, under their own names, as in `chapter.name`."""
        own = self.generations.set_index("generation").filter(regex=r"^stats\.").dropna(how="all")
        return _with_key(own.rename(columns=lambda name: name.removeprefix("stats.")), "stats")

    @cached_property
    def effort(self) -> pd.DataFrame:
        """By generation, the totals so far of evaluations, games, seconds and cpu_seconds."""
        table = self.generations[["generation", "evaluations", "games"]]
        return table.join(self.generations[["seconds", "cpu_seconds"]].cumsum(skipna=False))

    @cached_property
    def shards(self) -> pd.DataFrame:
        """A row for each `word` in the order taught, with the `generation` that brought it."""
        table = self._read(tables.SHARDS)
        if table.empty and self.champion:
            table = pd.DataFrame(shards_of(self.champion.words, self.generations["vocabulary"]))
        return table[table["generation"] < len(self.generations)]

    @cached_property
    def birth_genes(self) -> pd.DataFrame:
        """A row for each birth, with its `id` and a column for each gene.

        Genes that have no names, as in a tree or a list whose length varies, are one column,
        `genes`. By default, a run with many genes records none: see `Recorder`.
        """
        genes = self._read(tables.GENES).set_index("id")
        genes = genes[genes.index.isin(self.individuals["id"])]
        names = read_about(self.path).get("gene_names")
        if names:
            genes = pd.DataFrame(genes["genes"].tolist(), genes.index, names)
        return _with_key(genes, "gene")

    @cached_property
    def champion(self) -> Model | None:
        """The model in the folder, read on first use, or None if there is none."""
        return self._read_champion() if (self.path / CHAMPION).exists() else None


def other_network(run: Run) -> Network | None:
    """The champion's network, if it is not that of the run's preset."""
    preset = PRESETS.get(run.preset or "", PRESETS["tuned"])
    if run.champion is None or run.champion.network.name == preset.network:
        return None
    return run.champion.network


def load_run(
    folder: StrPath, *, network: NetworkChoice | None = None, marking: MarkingFunction | None = None
) -> Run:
    """Read a run folder, up to its last whole generation. The run may still be going on.

    With a network or a marking of your own, the champion can play only if you give the class as
    `network` and the function as `marking`. The tables need neither.
    """
    path = Path(folder)
    described = Description.read(path)
    progress = read_progress(path)
    path = path.resolve()
    objectives = len(described.settings["weights"])
    read = partial(_read_table, path, tables.table_columns(objectives))
    # A generation's summary is written last, so the other tables cover all that is read here.
    generations = upgrade_generations(read(tables.GENERATIONS), described.settings)
    count = len(generations)
    later = map(read, (tables.SCORES, tables.INDIVIDUALS, tables.TESTS, tables.FITTEST_GENES))
    scores, births, tests, genes = (table[table["generation"] < count] for table in later)
    statistics = _wide(read(tables.STATISTICS))
    attributes = _wide(read(tables.ATTRIBUTES))
    if progress:
        tables.check_tables(path, progress.rows, objectives, progress.finished)
    for name, table in ("generation", generations), ("id", births):
        if not np.array_equal(table[name], np.unique(scores[name])):
            raise InputError(f"{path}: its tables disagree on their {name}s; {tables.REMEDY}")

    scores = upgrade_scores(scores).astype({"selected": bool})
    last = births["id"].map(scores[scores["selected"]].groupby("id")["generation"].max())
    death = (last + 1).fillna(births["generation"]).astype("Int64").mask(last == count - 1)
    return Run(
        name=path.name,
        path=path,
        settings=described.settings,
        rules=described.rules,
        label=described.label,
        preset=described.preset,
        design=described.design,
        generations=generations.join(statistics.add_prefix("stats."), on="generation"),
        individuals=births.assign(death=death).join(attributes.add_prefix("attribute."), on="id"),
        scores=scores,
        tests=generations[["generation", "evaluations", "games"]].merge(tests),
        genes=_with_key(_wide(genes), "gene"),
        champion_id=progress.champion_id if progress else None,
        finished=bool(progress and progress.finished and progress.generation == count - 1),
        _read=read,
        _read_champion=partial(read_champion, path, network, marking),
    )


def logbook_frame(logbook: Any) -> pd.DataFrame:
    """A row for each record of a DEAP `Logbook`, with NaN where a record lacks a key.

    A chapter's columns are named `chapter.key`. A vector of numbers becomes `key.0`, `key.1` and
    so on, or plain `key` if it holds one number.
    """
    rows = []
    for record in _records(logbook):
        row: Values = {}
        for key, value in record.items():
            items = value.tolist() if isinstance(value, np.ndarray) else value
            if isinstance(items, list | tuple) and items and all(map(is_number, items)):
                row |= {f"{key}.{at}" if items[1:] else key: x for at, x in enumerate(items)}
            else:
                row[key] = value
        rows.append(row)
    return pd.DataFrame(rows)


def _records(logbook: Any) -> list[Values]:
    """Each record, with its chapters' values."""
    rows = list(map(dict, logbook))
    for name, chapter in logbook.chapters.items():
        records = zip(logbook, rows, strict=True)
        for entry in _records(chapter):
            for record, row in records:
                # DEAP copies a record's keys into its chapters, which shows whose each entry is.
                # They are compared as text, because a value may be NaN or an array.
                if all(repr(entry.get(key)) == repr(record[key]) for key in record):
                    row |= {f"{name}.{k}": value for k, value in entry.items() if k not in record}
                    break
    return rows


def _read_table(folder: Path, headers: dict[str, tuple[str, ...]], name: str) -> pd.DataFrame:
    """The whole lines of a table, which may be growing, or an error that names a damaged one."""
    path = folder / name
    columns = headers[name]
    if name in tables.MAIN_TABLES and not path.exists():
        raise InputError(f"{path}: missing; {tables.REMEDY}")
    data = path.read_bytes() if path.exists() else f"{','.join(columns)}\n".encode()
    lines = data.split(b"\n")[:-1]
    table = _parse(lines, columns)
    if table is None:
        ends = range(1, len(lines))
        line = 1 + bisect(ends, False, key=lambda end: _parse(lines[:end], columns) is None)
        raise InputError(f"{path}, line {line}: damaged; {tables.REMEDY}")
    return table


def _parse(lines: list[bytes], columns: tuple[str, ...]) -> pd.DataFrame | None:
    """A header and rows as a table, or None if any is wrong. Columns that it lacks are empty."""
    data = b"\n".join(lines)
    try:
        table: pd.DataFrame = pd.read_csv(
            BytesIO(data),
            dtype=dict.fromkeys(columns, float) | _TYPES,
            keep_default_na=False,
            na_values=dict.fromkeys({*columns} - {*_TEXT}, ("", "nan")),
            **_EXACT_FLOATS,
        )
        for name in _TEXT.keys() & table:
            table[name] = pd.Series(map(_TEXT[name], table[name].fillna("")), dtype=object)
    except (ValueError, TypeError, OverflowError, RecursionError):
        return None
    # pandas passes over the zeros that a power cut leaves, and takes a spare value for an index.
    is_whole = b"\0" not in data and isinstance(table.index, pd.RangeIndex)
    if is_whole and tuple(table) == columns[: table.shape[1]]:
        return table.reindex(columns=columns).copy()  # in one block, which pandas wants
    return None


def _wide(table: pd.DataFrame) -> pd.DataFrame:
    """Rows of a key, a name and a value, as a row for each key with a column for each name."""
    columns: dict[str, dict[int, Any]] = {}
    for key, name, value in table.itertuples(index=False):
        columns.setdefault(name, {})[key] = value
    return pd.DataFrame(columns, pd.Index(table.iloc[:, 0].drop_duplicates()))


def _with_key(table: pd.DataFrame, prefix: str) -> pd.DataFrame:
    """The index as a column. A user's column of the same name gives way, and takes a prefix."""
    return table.rename(columns={table.index.name: f"{prefix}.{table.index.name}"}).reset_index()
