from collections import Counter

import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from deap_wordle.reports import ancestry, lineage_shares
from tests.reports.pedigrees import FOUNDER, histories, write_run


def test_known_ancestry(known):
    assert ancestry(known).fillna(-1).to_dict("list") == {
        "generation": [0, 1, 2, 3, 4],
        "founders": [4, 3, 3, 3, 3],
        "founder_lines": [4, 2, 1, 1, 1],
        "mrca": [-1, -1, 3, 3, 9],
        "generations_to_mrca": [-1, -1, 2, 3, 2],
    }


def test_known_shares(known):
    def shares(generation, **options):
        table = lineage_shares(known, **options).query(f"generation == {generation}")
        return dict(zip(table["ancestor"], table["share"], strict=True))

    assert shares(1) == {2: 0.25, 3: 0.75}
    assert shares(4) == {3: 1.0}
    assert shares(3, every=2) == {9: 0.5, 10: 0.25, 11: 0.25}


def test_a_parent_from_another_run_is_no_parent(tmp_path):
    run = write_run(tmp_path, [[(FOUNDER, 1)], [((1, 99, "other"), 1)], [((1, None, "a"), 1)]])
    assert ancestry(run)["founders"].tolist() == [1, 0, 0]
    assert lineage_shares(run)["ancestor"].tolist() == [0, 1, 1]


@settings(derandomize=True, deadline=None, max_examples=25)
@given(histories(), st.integers(1, 4))
def test_against_walking_up_from_everyone(tmp_path_factory, cells, every):
    run = write_run(tmp_path_factory.mktemp("run"), cells)
    lines, forebears, size = {}, {}, len(cells[0])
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
        start = set(living[generation // every * every])
        counts = Counter(max(start & set(lines[one]), default=lines[one][0]) for one in scored)
        found = shares[shares["generation"] == generation].set_index("ancestor")["share"]
        assert found.to_dict() == {line: count / len(scored) for line, count in counts.items()}
