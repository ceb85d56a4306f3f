"""Whom the living descend from."""

import numpy as np
import pandas as pd

from deap_wordle.errors import check_number
from deap_wordle.game.words import Ints
from deap_wordle.reports.loading import Run
from deap_wordle.reports.pedigree import NOBODY, Pedigree


def ancestry(run: Run) -> pd.DataFrame:
    """For each generation, the founders that survive and the most recent common ancestor.

    `founders` counts descent through either parent. `founder_lines`, `mrca` (an id) and
    `generations_to_mrca` follow first parents. The last two are NA while several lines remain.
    """
    pedigree = Pedigree(run)
    generations, founders = np.arange(len(run.generations)), pedigree.born == 0
    by_line = pedigree.reach(pedigree.parent)
    table = pd.DataFrame({"generation": generations})
    for name, reach in (
        ("founders", pedigree.reach(pedigree.parent, pedigree.mate)),
        ("founder_lines", by_line),
    ):
        table[name] = founders.sum() - np.sort(reach[founders]).searchsorted(generations)
    ancestors = _common_ancestors(pedigree, by_line)
    for name, values in (
        ("mrca", pedigree.ids[ancestors]),
        ("generations_to_mrca", generations - pedigree.born[ancestors]),
    ):
        table[name] = pd.Series(values, dtype="Int64").mask(ancestors == NOBODY)
    return table


def _common_ancestors(pedigree: Pedigree, reach: Ints) -> Ints:
    """A line's common ancestor only ever moves down, to the child whose line lasts longest."""
    children = np.flatnonzero(pedigree.parent != NOBODY)
    children = children[np.lexsort((-reach[children], pedigree.parent[children]))]
    parents = pedigree.parent[children]
    is_heir = np.diff(parents, prepend=NOBODY) != 0
    heir = np.full(len(reach), NOBODY)
    heir[parents[is_heir]] = children[is_heir]
    needed_until = pedigree.last_alive.copy()
    np.maximum.at(needed_until, parents[~is_heir], reach[children[~is_heir]])

    ancestors, lines = np.full(len(pedigree.cohorts), NOBODY), np.empty(0, np.intp)
    for generation, cohort in enumerate(pedigree.cohorts):
        newcomers = cohort.start + np.flatnonzero(pedigree.parent[cohort] == NOBODY)
        lines = np.append(lines[reach[lines] >= generation], newcomers)
        if len(lines) == 1:
            while needed_until[lines[0]] < generation:
                lines[0] = heir[lines[0]]
            ancestors[generation] = lines[0]
    return ancestors


def lineage_shares(run: Run, *, every: int | None = None) -> pd.DataFrame:
    """The `share` of each generation that descends from each `ancestor`, by first parents.

    The ancestors are the founders. With `every`, the count starts afresh from the living once in
    that many generations. A line that has died out has no row.
    """
    if every is not None:
        check_number("every", every, 1, whole=True)
    pedigree = Pedigree(run)
    line, lines = np.arange(len(pedigree.ids)), np.empty_like(pedigree.scored)
    for generation, rows in enumerate(pedigree.populations):
        cohort, living = pedigree.cohorts[generation], pedigree.scored[rows]
        parents = pedigree.parent[cohort]
        start = generation // every * every if every else 0
        inherited = np.where(pedigree.born[parents] <= start, parents, line[parents])
        line[cohort] = np.where(parents == NOBODY, line[cohort], inherited)
        lines[rows] = np.where(pedigree.born[living] <= start, living, line[living])
    table = run.scores[["generation"]].assign(ancestor=pedigree.ids[lines])
    counts = table.groupby(["generation", "ancestor"]).size()
    return (counts / counts.groupby("generation").transform("sum")).reset_index(name="share")
