from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import deap_wordle as dw
from deap_wordle import reports

TESTS = pd.DataFrame(
    {
        "generation": [0, 1, 3, 4],
        "win_rate": [0.1, 0.2, 0.6, 0.9],
        "random_opener_win_rate": [0.0, 0.1, 0.5, 0.8],
        "keeps_greens": [0.95, 0.5, 0.9, 1.0],
        "avoids_greys": [0.1, 0.95, 0.95, 0.8],
        "reuses_yellows": [np.nan, 0.9, np.nan, 0.92],
        "moves_yellows": [np.nan] * 4,
    }
)
GENES = pd.DataFrame({"generation": [0, 4], "still": [5, 5], "$down$": [1, -2], "up": [0, 1]})


@pytest.fixture
def run(known):
    return replace(known, tests=TESTS, genes=GENES)


def drawn(plot, *args):
    return plot(*args, ax=Figure().subplots())


def test_a_habit_begins_once_it_holds_for_good(run):
    onsets = reports.habit_onsets(run).set_index("habit")["generation"].fillna(-1)
    assert onsets.to_dict() == {"keeps_greens": 3, "avoids_greys": -1, "reuses_yellows": 1}


def test_the_curves_show_the_fixed_test(run):
    for plot, columns in (reports.plot_learning, [1, 2]), (reports.plot_habits, [3, 4, 5]):
        shown = [line.get_ydata().tolist() for line in drawn(plot, run).lines]
        assert shown == [TESTS.iloc[:, column].dropna().tolist() for column in columns]


def test_probes_are_drawn_beside_wins(run):
    lines = drawn(reports.plot_learning, replace(run, tests=TESTS.assign(probes=0.3))).lines
    assert [line.get_ydata()[-1] for line in lines] == [0.9, 0.8, 0.3]


def test_seeds_tested_at_other_generations_share_one_band(run, tmp_path):
    other = replace(run, path=tmp_path, tests=pd.DataFrame({"generation": [0, 2], "win_rate": 0.5}))
    (line,) = drawn(reports.plot_learning, [run, other]).lines
    assert line.get_ydata() == pytest.approx([0.3, 0.35, 0.45, 0.6, 0.9])


def test_genes_are_drawn_by_name(run, known):
    ax = drawn(reports.plot_genes, run, 2)
    assert [label.get_text() for label in ax.get_yticklabels()] == ["$down$", "up"]
    assert ax.collections[0].get_array().tolist() == [[1, -2], [0, 1]]
    assert drawn(reports.plot_genes, run, ["still"]).collections[0].get_array().tolist() == [[5, 5]]
    with pytest.raises(dw.InputError, match="did you mean 'still'"):
        drawn(reports.plot_genes, run, ["stil"])
    with pytest.raises(dw.InputError, match="no genes"):
        drawn(reports.plot_genes, known)
