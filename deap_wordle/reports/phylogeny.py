"""The pedigree in the ALife phylogeny standard."""

import pandas as pd

from deap_wordle.atomic import StrPath, atomic_write
from deap_wordle.reports.loading import Run
from deap_wordle.reports.pedigree import NOBODY, Pedigree


def export_phylogeny(run: Run, path: StrPath, *, tree: bool = False) -> None:
    """Write a CSV file of `id`, `ancestor_list`, `origin_time`, `destruction_time` and the scores.

    With `tree`, mates are left out, so that each founder is the root of one tree.
    """
    pedigree = Pedigree(run)
    links = [pedigree.parent] if tree else [pedigree.parent, pedigree.mate]
    ancestors = [
        f"[{','.join(str(pedigree.ids[row]) for row in rows if row != NOBODY) or 'none'}]"
        for rows in zip(*links, strict=True)
    ]
    individuals = run.individuals
    standard = pd.DataFrame(
        {
            "id": individuals["id"],
            "ancestor_list": ancestors,
            "origin_time": individuals["generation"],
            "destruction_time": individuals["death"],
            # A script can name its own operators, and a spreadsheet would run such a name.
            "operator": individuals["operator"].str.replace(r"^(?=[-=+@\t\r])", "'", regex=True),
        }
    )
    rest = individuals.drop(columns=["id", "generation", "death", "parent", "mate", "operator"])
    with atomic_write(path) as file:
        standard.join(rest).to_csv(file, index=False, lineterminator="\n")
