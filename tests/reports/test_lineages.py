from deap_wordle.reports import ancestry, lineage_shares
from tests.reports.pedigrees import FOUNDER, write_run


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
