from dataclasses import replace
from io import StringIO

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import deap_wordle as dw
from deap_wordle import reports
from tests.reports.pedigrees import KNOWN, write_run


@pytest.fixture
def ax():
    return Figure().subplots()


@pytest.mark.parametrize(
    ("name", "column"),
    [
        ("plot_fitness", "fitness_median"),
        ("plot_win_rate", "win_rate_median"),
        ("plot_childless", "childless_share"),
        ("plot_diversity", "diversity"),
        ("plot_exposure", "exposure_mean"),
        ("plot_tail_lengths", "tail_length"),
    ],
)
def test_a_curve_shows_its_column_and_the_shards(real, ax, name, column):
    assert getattr(reports, name)(real, ax=ax) is ax
    assert ax.lines[0].get_ydata().tolist() == real.generations[column].dropna().tolist()
    (marks,) = (one for one in ax.collections if one.get_gid() == "shards")
    shards = reports.shard_effects(real)["generation"].tolist()
    assert [segment[0, 0] for segment in marks.get_segments()] == shards != []
    assert ax.get_title("left") == "wordle"
    assert not plt.get_fignums()


@pytest.mark.parametrize("x", ["games", "cpu_seconds"])
def test_a_curve_can_be_drawn_against_effort(real, ax, x):
    spent = real.effort[x]
    assert reports.plot_fitness(real, x=x, ax=ax).lines[0].get_xdata().tolist() == spent.tolist()
    marks = [segment[0, 0] for segment in ax.collections[0].get_segments()]
    assert marks == spent[reports.shard_effects(real)["generation"]].tolist()
    line = reports.plot_learning(real, "probes", x=x, ax=ax).lines[-1]
    assert line.get_xydata().T.tolist() == [
        spent[real.tests["generation"]].tolist(),
        real.tests["probes"].tolist(),
    ]


def test_an_effort_that_was_not_recorded_is_refused(known, ax):
    with pytest.raises(dw.InputError, match="has not recorded its cpu_seconds"):
        reports.plot_fitness(known, x="cpu_seconds", ax=ax)
    with pytest.raises(dw.InputError, match="x must be one of"):
        reports.plot_fitness(known, x="time", ax=ax)


def test_without_ax_it_draws_on_the_current_axes(known):
    assert reports.plot_fitness(known) is plt.gca()
    plt.close()


def test_the_best_of_a_minimised_fitness_is_the_least(tmp_path, ax):
    reports.plot_fitness(write_run(tmp_path, KNOWN, weights=[-1.0]), ax=ax)
    assert ax.lines[1].get_ydata().tolist() == [1, 2, 6, 1, 3]


def test_seeds_give_a_median_in_a_band(tmp_path, ax):
    runs = [
        write_run(tmp_path / str(seed), [[(o, seed) for o, _ in row] for row in KNOWN], seed=seed)
        for seed in (1, 2, 6)
    ]
    reports.plot_fitness(runs, ax=ax)
    assert [set(line.get_ydata()) for line in ax.lines] == [{2}]
    assert set(ax.collections[0].get_paths()[0].vertices[:, 1]) == {1, 6}


def test_names_stay_text(tmp_path, ax):
    names = [r"$\oops$", "_hidden", "=1+1", "<b>x"]
    runs = [write_run(tmp_path / name, KNOWN, games=name) for name in names]
    reports.plot_fitness(runs, ax=ax)
    with plt.rc_context({"svg.fonttype": "none"}):
        ax.figure.savefig(image := StringIO(), format="svg")
    assert all(
        f">{name.replace('<', '&lt;').replace('>', '&gt;')}<" in image.getvalue() for name in names
    )


def test_the_muller_plot_gives_each_line_its_share(known, ax):
    reports.plot_lineages(known, ax=ax)
    heights = np.linspace(0.005, 0.995, 100)
    points = np.column_stack([np.ones(100), heights])
    bands = [one.get_paths()[0] for one in ax.collections if one.get_gid() != "shards"]
    assert sorted(filter(None, (band.contains_points(points).sum() for band in bands))) == [25, 75]


def test_the_grid_shows_each_cell_and_parts_the_islands(real, ax):
    cells = reports.plot_grid(real, generation=2, ax=ax).images[0].get_array()
    fitness = real.scores.query("generation == 2")["fitness"].tolist()
    assert cells[:, :3].compressed().tolist() == fitness[:5]
    assert cells[:, 4:].compressed().tolist() == fitness[5:]
    with pytest.raises(dw.InputError, match="generation must be"):
        reports.plot_grid(real, generation=7, ax=ax)


def test_guesses_show_both_openers(real, known, ax):
    card = dw.evaluate_model(real.champion)
    bars = reports.plot_guesses(real, ax=ax).containers
    for shown, tally in zip(bars, (card.own_opener, card.random_opener), strict=True):
        assert shown.datavalues * card.words == pytest.approx(list(tally.distribution.values()))
    with pytest.raises(dw.InputError, match="no champion"):
        reports.plot_guesses(known, ax=ax)


def test_a_seed_that_has_ended_keeps_its_last_value(known, tmp_path, ax):
    def tested(name, generations, wins):
        tests = pd.DataFrame({"generation": generations, "win_rate": wins})
        return replace(known, name=name, path=tmp_path / name, tests=tests)

    runs = [tested("quick", [0, 2], [0.5, 0.9]), tested("slow", [0, 1, 4], [0.1, 0.2, 0.5])]
    (line,) = reports.plot_learning(runs, ax=ax).lines
    assert line.get_ydata() == pytest.approx([0.3, 0.45, 0.6, 0.7])


@pytest.mark.parametrize(
    ("plot", "columns"),
    [
        ("plot_learning", ["win_rate", "random_opener_win_rate"]),
        ("plot_habits", ["keeps_greens", "avoids_greys", "reuses_yellows", "moves_yellows"]),
    ],
)
def test_the_fixed_test_is_drawn_without_what_means_nothing(real, ax, plot, columns):
    run = replace(real, tests=real.tests.assign(probes=np.nan))
    shown = [line.get_ydata().tolist() for line in getattr(reports, plot)(run, ax=ax).lines]
    assert shown == [real.tests[column].tolist() for column in columns]
    assert len(ax.get_legend().get_texts()) == len(columns)


def test_genes_are_drawn_by_name(known, ax):
    genes = pd.DataFrame({"generation": [0, 4], "still": [5, 5], "$down$": [1, -2], "up": [0, 1]})
    run = replace(known, genes=genes)
    reports.plot_genes(run, 2, ax=ax)
    assert [label.get_text() for label in ax.get_yticklabels()] == ["$down$", "up"]
    assert ax.collections[0].get_array()[:2].tolist() == [[1, -2], [0, 1]]
    assert reports.plot_genes(run, ["still"], ax=ax).collections[1].get_array()[0].tolist() == [
        5,
        5,
    ]
    with pytest.raises(dw.InputError, match="did you mean 'still'"):
        reports.plot_genes(run, ["stil"], ax=ax)
    with pytest.raises(dw.InputError, match="no genes"):
        reports.plot_genes(known, ax=ax)
