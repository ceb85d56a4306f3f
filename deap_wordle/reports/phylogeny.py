"""The pedigree in the ALife phylogeny standard."""

import re
from typing import Any

import pandas as pd

from deap_wordle.atomic import StrPath, atomic_write
from deap_wordle.reports.loading import Run
from deap_wordle.reports.pedigree import NOBODY, Pedigree

# Some spreadsheets also start a cell at a semicolon, a tab or a line end.
_FORMULA = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[-=+@\t\r])")


def export_phylogeny(run: Run, path: StrPath, *, tree: bool = False, replace: bool = True) -> None:
    """Write a CSV file of `id`, `ancestor_list`, `origin_time`, `destruction_time` and the scores.

    With `tree`, mates are left out, so that each founder is the root of one tree. Without
    `replace`, a file that is already there stays.
    """
    pedigree = Pedigree(run)
    links = [pedigree.parent] if tree else [pedigree.parent, pedigree.mate]
    ancestors = [
        f"[{','.join(str(pedigree.ids[row]) for row in rows if row != NOBODY)}]"
        for rows in zip(*links, strict=True)
    ]
    individuals = run.individuals
    standard = pd.DataFrame(
        {
            "id": individuals["id"],
            "ancestor_list": ancestors,
            "origin_time": individuals["generation"],
            "destruction_time": individuals["death"],
            "operator": individuals["operator"],
        }
    )
    rest = individuals.drop(columns=["id", "generation", "death", "parent", "mate", "operator"])
    table = standard.join(rest).rename(columns=_as_text)
    for name in table.select_dtypes(exclude=["number", "bool"]).columns:
        table[name] = table[name].map(_as_text)
    with atomic_write(path, replace=replace) as file:
        table.to_csv(file, index=False, lineterminator="\n", errors="backslashreplace")


def _as_text(value: Any) -> Any:
    """A script names its own operators and attributes, and a spreadsheet would run a formula."""
    return _FORMULA.sub("'", value) if isinstance(value, str) else value
