"""Parents and children: how many, and how much better."""

import numpy as np
import pandas as pd

from deap_wordle.errors import InputError
from deap_wordle.reports.loading import Run
from deap_wordle.reports.pedigree import NOBODY, Pedigree


def offspring_counts(run: Run) -> pd.DataFrame:
    """The `children` that each `id` of each `generation` but the last has in the next one.

    A child counts once for its parent and once for a different mate. A survivor counts as one
    child of itself.
    """
    pedigree, size = Pedigree(run), run.population
    counts = (pedigree.residents[1:] == pedigree.residents[:-1]).astype(np.int64)
    for link in pedigree.parent, pedigree.mate:
        bred = (link != NOBODY) & (pedigree.last_alive[link] >= pedigree.born - 1)
        np.add.at(counts, (pedigree.born[bred] - 1, pedigree.ids[link[bred]] % size), 1)
    return run.scores.iloc[: counts.size][["generation", "id"]].assign(children=counts.ravel())


def line_of_descent(run: Run, individual: int | None = None) -> pd.DataFrame:
    """The first parents from a founder to the id `individual`, by default the champion.

    The rows are those of `run.individuals`, with `parent_fitness` and `gain` added. A gain is
    positive if the child is the better, and NaN if a shard came between the two scores.
    """
    wanted = run.champion_id if individual is None else individual
    if wanted is None:
        raise InputError(f"{run.path} has no champion yet")
    pedigree = Pedigree(run)
    line = np.flatnonzero(pedigree.ids == wanted).tolist()
    if not line:
        raise InputError(f"{run.path} has no individual {wanted!r}")
    while (parent := pedigree.parent[line[-1]]) != NOBODY:
        line.append(parent)
    line.reverse()
    return run.individuals.iloc[line].join(_gains(run, pedigree)).reset_index(drop=True)


def operator_success(run: Run) -> pd.DataFrame:
    """For each `operator`: its `births`, those `compared`, `beats_parent` and `mean_gain`.

    `beats_parent` is the share of the compared whose gain, as in `line_of_descent`, is positive.
    """
    gain = _gains(run, Pedigree(run))["gain"]
    births = run.individuals[["operator"]].assign(gain=gain, won=(gain > 0).where(gain.notna()))
    bred = births[run.individuals["generation"] > 0].astype({"won": float})
    return bred.groupby("operator", as_index=False).agg(
        births=("gain", "size"),
        compared=("gain", "count"),
        beats_parent=("won", "mean"),
        mean_gain=("gain", "mean"),
    )


def _gains(run: Run, pedigree: Pedigree) -> pd.DataFrame:
    """Against the parent's latest score, which is on the child's own games if it survived."""
    parent, size = pedigree.parent, run.population
    when = np.minimum(pedigree.last_alive[parent], pedigree.born)
    score = when * size + pedigree.ids[parent] % size
    before = np.where(parent == NOBODY, np.nan, run.scores["fitness"].to_numpy()[score])
    vocabulary = run.generations["vocabulary"].to_numpy()
    alike = (vocabulary[when] == vocabulary[pedigree.born]) & (
        run.scores["exposure"].to_numpy()[score] == run.individuals["exposure"].to_numpy()
    )
    gain = (run.individuals["fitness"] - before) * run.direction
    return pd.DataFrame({"parent_fitness": before, "gain": gain.where(alike)})
