"""Parents and children: how many, and how much better."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from deap_wordle.errors import InputError, suggestion
from deap_wordle.reports.loading import Run
from deap_wordle.reports.pedigree import NOBODY, Pedigree


def offspring_counts(run: Run) -> pd.DataFrame:
    """The `children` that each `id` of each `generation` but the last has in the next one.

    A child counts once for its parent and once for a different mate. A survivor counts as one
    child of itself.
    """
    pedigree = Pedigree(run)
    scored, when = pedigree.scored, pedigree.when
    survivors = pedigree.ids[scored] != np.arange(len(scored))
    sources = [pedigree.key(link, pedigree.born) for link in (pedigree.parent, pedigree.mate)]
    keys = np.sort(np.concatenate([*sources, pedigree.key(scored, when)[survivors]]))
    wanted = pedigree.key(scored, when + 1)[when < len(run.generations) - 1]
    children = keys.searchsorted(wanted, "right") - keys.searchsorted(wanted)
    return run.scores.iloc[: len(wanted)][["generation", "id"]].assign(children=children)


def line_of_descent(run: Run, individual: int | None = None) -> pd.DataFrame:
    """The first parents from a founder to the id `individual`, by default the champion.

    The rows are those of `run.individuals`, with `parent_fitness` and `gain` added. A gain is
    positive if the child is the better, and NaN if a shard came between the two scores.
    """
    wanted = run.champion_id if individual is None else individual
    if wanted is None:
        if run.finished:
            raise InputError(f"the champion of {run.path} is its search's centroid: name an id")
        raise InputError(f"{run.path} has no champion yet")
    pedigree = Pedigree(run)
    line = np.flatnonzero(pedigree.ids == wanted).tolist()
    if not line:
        raise InputError(f"{run.path} has no individual {wanted!r}")
    while (parent := pedigree.parent[line[-1]]) != NOBODY:
        line.append(parent)
    line.reverse()
    return run.individuals.iloc[line].join(_gains(run, pedigree)).reset_index(drop=True)


def operator_success(run: Run, by: str | Sequence[str] = "operator") -> pd.DataFrame:
    """For each `operator`: its `births`, those `compared`, `beats_parent` and `mean_gain`.

    `beats_parent` is the share of the compared whose gain, as in `line_of_descent`, is positive.
    `by` groups the births by any other columns of `run.individuals`, such as `functions`.
    """
    table, names = run.individuals, [by] if isinstance(by, str) else list(dict.fromkeys(by))
    for name in names or [""]:
        if name not in table:
            raise InputError(
                f"individuals has no column {name!r}; {suggestion(name, table.columns)}"
            )
    gain = _gains(run, Pedigree(run))["gain"]
    births = table[names].assign(gain=gain, won=(gain > 0).where(gain.notna()))
    bred = births[table["generation"] > 0].astype({"won": float})
    return bred.groupby(names, as_index=False, dropna=False).agg(
        births=("gain", "size"),
        compared=("gain", "count"),
        beats_parent=("won", "mean"),
        mean_gain=("gain", "mean"),
    )


def _gains(run: Run, pedigree: Pedigree) -> pd.DataFrame:
    """Against the parent's latest score, which is on the child's own games if it survived."""
    parent, keys = pedigree.parent, pedigree.key(pedigree.scored, pedigree.when)
    order = np.argsort(keys, kind="stable")
    score = order[keys[order].searchsorted(pedigree.key(parent, pedigree.born), "right") - 1]
    when = pedigree.when[score]
    before = np.where(parent == NOBODY, np.nan, run.scores["fitness"].to_numpy()[score])
    vocabulary = run.generations["vocabulary"].to_numpy()
    alike = (vocabulary[when] == vocabulary[pedigree.born]) & (
        run.scores["exposure"].to_numpy()[score] == run.individuals["exposure"].to_numpy()
    )
    gain = (run.individuals["fitness"] - before) * run.direction
    return pd.DataFrame({"parent_fitness": before, "gain": gain.where(alike)})
