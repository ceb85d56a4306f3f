"""Targets, further lists, sweeps and a user's own measures, on real runs."""

import shutil
from functools import partial
from math import inf
from pathlib import Path

import numpy as np
import pytest
from matplotlib.figure import Figure

import deap_wordle as dw
from deap_wordle import reports
from deap_wordle.cli.main import main
from tests.own_networks import Tiles
from tests.reports.test_page import text
from tests.studies.test_running import TINY, WORDS, evolve, noting

OTHER = dw.bundled_words()[3::90]
SWEEP = """\
preset = "symmetric"
words = "words.txt"
generations = 4
games = 16
injection = "median"
seeds = 2
holdout = 0.2
test_words = ["other.txt"]
target = 0.9
test_every = 2
measures = ["games_to_target", "holdout_win_rate"]

[sweep]
sigma = [1.0, 0.5, 2]
population = [8, 4]
"""


@pytest.fixture(scope="module")
def swept(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sweep")
    for name, lines in ("words.txt", WORDS), ("other.txt", OTHER), ("study.toml", [SWEEP]):
        (folder / name).write_text("\n".join(lines))
    assert main(["study", str(folder / "study.toml"), "--out", str(folder / "out")]) == 0
    return dw.load_study(folder / "out")


def test_a_sweep_makes_an_arm_of_each_combination(swept):
    assert swept.arms[:3] == [
        f"sigma={s}, population={p}" for s, p in [(1.0, 8), (1.0, 4), (0.5, 8)]
    ]
    assert swept.results["sigma"].tolist() == [1] * 4 + [0.5] * 4 + [2] * 4
    for row in swept.results.itertuples():
        settings = swept.runs[row.arm, row.seed].settings
        assert (settings["sigma"], settings["population"]) == (row.sigma, row.population)
    ax = reports.plot_sweep(swept, "win_rate", ax=Figure().subplots())
    assert [label.get_text() for label in ax.get_xticklabels()] == ["0.5", "1.0", "2.0"]
    medians = swept.results.groupby(["population", "sigma"])["win_rate"].median()
    assert [list(line.get_ydata()) for line in ax.lines] == [list(medians[n]) for n in (8, 4)]


def test_the_way_to_the_target_is_read_off_the_fixed_test(swept):
    for row in swept.results.itertuples():
        run = swept.runs[row.arm, row.seed]
        assert run.tests["generation"].tolist() == [0, 2, 4]
        reached = [test.generation for test in run.tests.itertuples() if test.win_rate >= 0.9]
        if not reached:
            assert row.games_to_target == row.seconds_to_target == inf
            continue
        assert row.games_to_target == (reached[0] + 1) * row.population * 16
        spent = run.generations["cpu_seconds"][: reached[0] + 1].sum()
        assert row.seconds_to_target == pytest.approx(spent)
    never = np.isinf(swept.results["games_to_target"])
    assert 0 < never.sum() == swept.comparisons["censored"].sum() < len(never)


def test_held_out_words_are_unseen_in_training_and_scored_after_injection(swept):
    assert len({frozenset(run.champion.words) for run in swept.runs.values()}) == 1
    for row in swept.results.head(2).to_dict("records"):
        champion = swept.runs[row["arm"], row["seed"]].champion
        held = sorted(set(WORDS) - set(champion.words))
        assert len(held) == round(0.2 * len(WORDS))
        for column, words in ("holdout_win_rate", held), ("win_rate.other", OTHER):
            assert (
                row[column]
                == dw.evaluate_model(dw.teach(champion, words), words).own_opener.win_rate
            )


def test_all_of_it_reaches_the_page_and_the_summary(swept):
    page = text(swept.report)
    for words in "Games to the target, by sigma", "by population", "Against processor time":
        assert words in page
    for words in "list holdout", "list other", "to win 90% of the test", "on held-out words":
        assert words in page
        assert words in str(swept)
    assert {"holdout_win_rate", "win_rate.other", "games_to_target"} < set(swept.summary)


def test_the_table_suits_a_paper(swept):
    table = swept.table()
    assert list(table) == [
        "measure",
        "median",
        "random opener",
        "difference",
        "interval",
        "verdict",
    ]
    first = swept.results.head(2)[["holdout_win_rate", "holdout_random_opener_win_rate"]].median()
    assert table.iloc[6, 1:3].tolist() == [f"{100 * rate:.1f}" for rate in first]
    assert "of 2 reached)" in table.to_markdown()
    assert not set("%_") & set(table.to_latex())


@pytest.mark.parametrize("x", ["games", "cpu_seconds", "generation"])
def test_curves_against_games_or_time(swept, x):
    runs = [run for (arm, _), run in swept.runs.items() if arm == swept.arms[0]]
    places = {place for run in runs for place in run.effort.reset_index(drop=True)[x][::2]}
    line = reports.plot_curves(swept, x=x, ax=Figure().subplots()).lines[0]
    assert set(line.get_xdata()) == places


def test_a_new_list_or_target_needs_no_training(tmp_path):
    before = dw.run_study({"a": TINY, "b": evolve}, tmp_path, 1)
    written = [path.stat().st_mtime_ns for path in sorted(tmp_path.glob("*/*/*.csv"))]
    for words in OTHER[:9], OTHER[9:]:
        study = dw.run_study({"a": TINY, "b": evolve}, tmp_path, 1, test_words={"new": words})
        cards = [dw.evaluate_model(dw.teach(r.champion, words), words) for r in study.runs.values()]
        assert study.results["mean_guesses.new"].tolist() == [
            c.own_opener.mean_guesses for c in cards
        ]
    assert study.results[before.results.columns].equals(before.results)
    study = dw.run_study({"a": TINY}, tmp_path, 1, target=0.01, map=noting(done := []))
    assert (study.results["games_to_target"][0], done) == (32, [])
    assert written == [path.stat().st_mtime_ns for path in sorted(tmp_path.glob("*/*/*.csv"))]


def test_held_out_words_are_no_guesses_either_and_no_starting_model_knows_them(tmp_path):
    arm = TINY | {"guesses": WORDS + OTHER, "order": WORDS[::-1]}
    run = dw.run_study({"a": arm}, tmp_path / "a", 1, holdout=0.5).runs["a", 1]
    assert len(set(WORDS) - set(run.champion.words)) == round(len(WORDS) / 2)
    with pytest.raises(dw.InputError, match="starting model knows"):
        dw.run_study({"b": TINY | {"from": run.path}}, tmp_path / "b", 1, holdout=0.9)


def test_further_words_come_by_the_arms_own_injection(tmp_path):
    def copies(individual, words):
        """Each new word is a copy of the first, which wins every tie with it."""
        (individual,) = dw.inject_raw(individual, words)
        individual.tails[-len(words) :] = -1e3 * np.sign(individual.tails[:3].mean(0))
        return (individual,)

    def arm(inject, seed, recorder):
        toolbox = dw.make_toolbox(WORDS, seed=seed, games=8, start_words="all")
        toolbox.register("inject", inject)
        dw.ea_curriculum(toolbox.population(n=4), toolbox, 1, verbose=False, recorder=recorder)

    arms = {"stock": partial(arm, dw.inject_calibrated), "bad": partial(arm, copies)}
    stock, bad = dw.run_study(arms, tmp_path, 1, test_words={"new": OTHER}).results.to_dict(
        "records"
    )
    assert stock["win_rate"] == bad["win_rate"]
    assert stock["win_rate.new"] > bad["win_rate.new"] + 0.2


def test_an_arm_whose_gate_never_opens_takes_the_same_test(tmp_path):
    shared = TINY | {"words": dw.bundled_words()[::2], "start_words": 10, "injection": "raw"}
    arms = {"open": shared | {"shards": {1: 2000}}, "shut": shared | {"shards": {9: 400}}}
    study = dw.run_study(arms, tmp_path, 4, measures=["win_rate", "fitness"])
    assert study.comparisons["verdict"][1] == "cannot tell"
    assert abs(study.comparisons["difference"][1]) < 0.2
    assert set(study.results["words"]) == {len(shared["words"])}
    assert "tested on different words" in study.comparisons["reason"][3]
    assert f"shut ended knowing as few as 10 of its {len(shared['words']):,}" in study.warnings[0]


def test_arms_on_different_lists_compare_only_on_a_common_one(tmp_path):
    arms = {"a": TINY, "b": TINY | {"words": OTHER[:5]}}
    measures = "win_rate", "win_rate.common"
    study = dw.run_study(arms, tmp_path, 2, measures=measures, test_words={"common": WORDS})
    assert study.comparisons["difference"].notna().tolist() == [False, False, False, True]
    assert "they were tested on different words" in " ".join(str(study).split())


LONG = "a mutation whose steps are far wider than those of the control"


def best_fitness(run):
    return run.generations["fitness_max"].max()


def test_a_users_measures_reach_the_tables_every_plot_and_a_later_page(tmp_path):
    measures = [best_fitness, lambda run: inf, lambda run: None, "win_rate"]
    study = dw.run_study({"a": TINY, LONG: evolve}, tmp_path / "a", 2, measures=measures)
    best = [best_fitness(run) for run in study.runs.values()]
    assert study.measures == ["best_fitness", "<lambda>", "<lambda> 2", "win_rate"]
    again = dw.load_study(shutil.copytree(study.path, tmp_path / "b"))
    assert again.results["best_fitness"].tolist() == best
    assert again.comparisons["median"].fillna(-1).tolist()[2:6] == [inf, inf, -1, -1]
    assert "Best fitness" in text(dw.write_report(again.path))
    for measure in best_fitness, "best_fitness":
        ax = reports.plot_seeds(study, measure, ax=Figure().subplots())
        assert ax.collections[0].get_offsets()[:, 0].tolist() == best[:2]
        assert ax.get_yticklabels()[1].get_text().replace("\n", " ") == LONG
        ax = reports.plot_curves(study, measure, ax=Figure().subplots())
        assert ax.collections[0].get_offsets().tolist() == [[96, one] for one in best[:2]]
    for curve in "fitness_max", lambda run: run.generations["fitness_max"]:
        line = reports.plot_curves(study, curve, x="generation", ax=Figure().subplots()).lines[0]
        seeds = [study.runs["a", seed].generations["fitness_max"] for seed in (1, 2)]
        assert line.get_ydata() == pytest.approx(np.mean(seeds, axis=0))
    with pytest.raises(dw.InputError, match="must give one number or None, not a DataFrame"):
        study.compare(lambda run: run.tests)


def test_long_names_stay_inside_a_figure_of_pyplots(swept):
    import matplotlib.pyplot as plt

    ax = reports.plot_seeds(swept)
    ax.figure.canvas.draw()
    plt.close(ax.figure)
    assert min(label.get_window_extent().x0 for label in ax.get_yticklabels()) >= 0


class Backwards(dw.Curriculum):
    def shard(self, progress):
        return sorted(progress.waiting)[-4:]


def test_a_sweep_of_a_function_with_its_own_network_curriculum_and_rules(tmp_path):
    words, rules = dw.bundled_words(4)[::60], dw.Rules(length=4, turns=4)

    def arm(seed, recorder, games):
        toolbox = dw.make_toolbox(
            words, seed=seed, network=Tiles, rules=rules, games=games, start_words=9
        )
        population = toolbox.population(n=4)
        dw.ea_curriculum(
            population, toolbox, 2, verbose=False, curriculum=Backwards(), recorder=recorder
        )

    def known_wins(run):
        return dw.evaluate_model(run.champion).own_opener.win_rate

    (other := tmp_path / "other.txt").write_text("\n".join(dw.bundled_words(4)[1::99]))
    options = {"sweep": {"games": [4, 8]}, "test_words": other, "network": Tiles, "target": 0.5}
    dw.run_study(arm, tmp_path / "out", 1, **options)
    study = dw.run_study(arm, tmp_path / "out", 2, measures=known_wins, **options)
    shown = study.results[["setting.games", "games", "words", "known_words"]].to_numpy().tolist()
    assert shown[1:3] == [[4, 48, len(words), 17], [8, 96, len(words), 17]]
    assert study.results[["known_wins", "win_rate.other"]].gt(0).any().all()
    assert "Known wins, by games" in text(dw.write_report(study.path))


def test_an_arm_of_settings_under_other_rules(tmp_path):
    words = ["añil", "baño", "caña", "daño", "leña", "moño", "niña", "paño", "puño", "seña"]
    arm = {"preset": "attention", "words": words, "generations": 1, "population": 4, "games": 4}
    lists = {"english": WORDS}
    study = dw.run_study({"a": arm | {"turns": 3}}, tmp_path, 1, holdout=0.2, test_words=lists)
    champion = study.runs["a", 1].champion
    assert (champion.rules.length, champion.rules.turns, len(champion.words)) == (4, 3, 8)
    card = dw.evaluate_model(dw.adapt(champion, WORDS))
    assert study.results["win_rate.english"][0] == card.own_opener.win_rate


def test_a_name_in_japanese_is_drawn_without_a_warning(tmp_path, recwarn):
    study = dw.run_study({"対照群": TINY}, tmp_path, 1, measures={"適応度": best_fitness})
    assert "対照群" in text(dw.write_report(study.path))
    for plot in reports.plot_seeds, reports.plot_curves:
        plot(study, ax=Figure().subplots()).figure.savefig(Path(tmp_path, "plot.png"))
    assert [str(one.message) for one in recwarn if "Glyph" in str(one.message)] == []
