"""The statistics against plain loops, on pedigrees of every kind."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deap_wordle.reports import ancestry, lineage_shares, offspring_counts, operator_success
from tests.reports.pedigrees import histories, write_run


@settings(max_examples=25)
@given(histories(), st.integers(1, 4))
def test_against_plain_loops(tmp_path_factory, cells, every):
    run = write_run(tmp_path_factory.mktemp("run"), cells)
    check_descent(run)
    check_lineages(run, every)


def check_descent(run):
    births, scores = list(run.individuals.fillna(-1).itertuples()), list(run.scores.itertuples())
    for _, generation, one, children in offspring_counts(run).itertuples():
        bred = sum(b.generation == generation + 1 and one in (b.parent, b.mate) for b in births)
        assert children == bred + sum(
            s.generation == generation + 1 and s.id == one for s in scores
        )
    gains = {}
    for birth in births:
        seen = [
            s.fitness for s in scores if s.id == birth.parent and s.generation <= birth.generation
        ]
        if seen:
            gains.setdefault(birth.operator, []).append(birth.fitness - seen[-1])
    found = operator_success(run).dropna().set_index("operator")
    assert found["beats_parent"].to_dict() == pytest.approx(
        {name: (pd.Series(values) > 0).mean() for name, values in gains.items()}
    )
    assert found["mean_gain"].to_dict() == pytest.approx({k: np.mean(v) for k, v in gains.items()})


def check_lineages(run, every):
    lines, forebears, size = {}, {}, run.population
    for one in run.individuals.itertuples():
        parents = [parent for parent in (one.parent, one.mate) if pd.notna(parent)]
        lines[one.id] = [*(lines[parents[0]] if parents else []), one.id]
        forebears[one.id] = {one.id}.union(*(forebears[parent] for parent in parents))
    living = run.scores.groupby("generation")["id"].agg(list)
    born = run.individuals.set_index("id")["generation"]
    # One that is scored again or has a child later is still alive, though it is not scored now.
    last = run.scores.groupby("id")["generation"].max().to_dict()
    for one in run.individuals.itertuples():
        for parent in filter(pd.notna, (one.parent, one.mate)):
            last[parent] = max(last[parent], one.generation - 1)
    table, shares = ancestry(run).fillna(-1), lineage_shares(run, every=every)
    for generation, scored in living.items():
        ids = [one for one in last if born[one] <= generation <= last[one]]
        mrca = max(set.intersection(*(set(lines[one]) for one in ids)), default=-1)
        assert table.loc[generation].tolist() == [
            generation,
            len({old for one in ids for old in forebears[one] if old < size}),
            len({lines[one][0] for one in ids if lines[one][0] < size}),
            mrca,
            generation - born[mrca] if mrca >= 0 else -1,
        ]
        start = set(born.index[born <= generation // every * every])
        counts = Counter(max(start & set(lines[one]), default=lines[one][0]) for one in scored)
        found = shares[shares["generation"] == generation].set_index("ancestor")["share"]
        assert found.to_dict() == {line: count / len(scored) for line, count in counts.items()}
