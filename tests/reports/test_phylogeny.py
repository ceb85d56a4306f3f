import ast

import alifedata_phyloinformatics_convert as alife
import pandas as pd
import pytest

from deap_wordle.reports import export_phylogeny, line_of_descent
from tests.reports.pedigrees import FOUNDER, write_run


def exported(run, tmp_path, **options):
    export_phylogeny(run, tmp_path / "out.csv", **options)
    return pd.read_csv(tmp_path / "out.csv")


def test_the_standard_columns(known, tmp_path):
    table = exported(known, tmp_path).fillna(-1).set_index("id")
    assert table.loc[[3, 4, 10, 16]].iloc[:, :3].to_dict("list") == {
        "ancestor_list": ["[]", "[3,1]", "[4]", "[13]"],
        "origin_time": [0, 1, 2, 4],
        "destruction_time": [2, 3, 3, -1],
    }


def test_a_public_reader_opens_the_whole_pedigree(real, tmp_path):
    graph = alife.alife_dataframe_to_networkx_digraph(exported(real, tmp_path))
    links = real.individuals.melt("id", ["parent", "mate"]).dropna()
    assert set(graph.edges) == set(zip(links["id"], links["value"], strict=True))


def test_a_public_reader_opens_the_tree(real, tmp_path):
    trees = alife.alife_dataframe_to_dendropy_trees(exported(real, tmp_path, tree=True))
    assert len(trees) == real.population
    (champion,) = (node for tree in trees for node in tree if node.id == real.champion_id)
    line = [node.id for node in champion.ancestor_iter(inclusive=True)]
    assert line[::-1] == line_of_descent(real)["id"].tolist()


def test_the_standards_own_reader_opens_the_whole_pedigree(real, tmp_path):
    phylogeny = pytest.importorskip("ALifeStdDev.phylogeny")
    export_phylogeny(real, tmp_path / "out.csv")
    # Its own loader does just this, but in a way that pandas 3 refuses.
    table = pd.read_csv(tmp_path / "out.csv", index_col="id", converters={1: ast.literal_eval})
    graph = phylogeny.pandas_df_to_networkx(table[["ancestor_list"]])
    links = real.individuals.melt("id", ["parent", "mate"]).dropna()
    assert set(graph.edges) == set(zip(links["value"], links["id"], strict=True))
    assert sorted(phylogeny.get_root_ids(graph)) == list(range(real.population))


def test_a_formula_stays_text(tmp_path):
    cells = [[(FOUNDER, 1)], [((0, None, "=1+1"), 1)], [((1, None, "<b>x</b>"), 1)]]
    table = exported(write_run(tmp_path / "=1+1", cells), tmp_path)
    assert table["operator"].tolist() == ["founder", "'=1+1", "<b>x</b>"]
