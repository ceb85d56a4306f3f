"""A sweep with a target and further lists: its tables, its plots, and its page in a browser."""

import re
from base64 import b64decode
from math import inf
from urllib.parse import unquote

import numpy as np
import pytest
from matplotlib.figure import Figure

import deap_wordle as dw
from deap_wordle import reports
from deap_wordle.cli.main import main
from deap_wordle.reports.figures import draw
from tests.studies.folders import OTHER, TINY, WORDS, evolve, prose, write_study

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")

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
measures = "games_to_target"

[sweep]
sigma = [2, 0.5]
population = [8, 4]
"""
LONG = "<b>a mutation</b> $a$ whose steps are far wider than those of the control"


@pytest.fixture(scope="module")
def swept(no_plots, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sweep")
    for name, lines in ("words.txt", WORDS), ("other.txt", OTHER), ("study.toml", [SWEEP]):
        (folder / name).write_text("\n".join(lines))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("deap_wordle.studies.page.draw", draw)
        assert main(["study", str(folder / "study.toml"), "--out", str(folder / "out")]) == 0
    return dw.load_study(folder / "out")


def plot(function, *args, **options):
    return function(*args, ax=Figure().subplots(), **options)


def labels(axis):
    return [label.get_text() for label in axis.get_ticklabels()]


def test_a_sweep_makes_an_arm_of_each_combination(swept):
    assert swept.arms == [f"sigma={s}, population={p}" for s in (2.0, 0.5) for p in (8, 4)]
    for row in swept.results.itertuples():
        settings = swept.runs[row.arm, row.seed].settings
        assert (settings["sigma"], settings["population"]) == (row.sigma, row.population)
    ax = plot(reports.plot_sweep, swept, "win_rate")
    assert labels(ax.xaxis) == ["0.5", "2.0"]
    medians = swept.results.groupby(["population", "sigma"])["win_rate"].median()
    assert [list(line.get_ydata()) for line in ax.lines] == [list(medians[n]) for n in (8, 4)]


def test_the_way_to_the_target_is_read_off_the_fixed_test(swept):
    for row in swept.results.itertuples():
        run = swept.runs[row.arm, row.seed]
        assert run.tests["generation"].tolist() == [0, 2, 4]
        first = min(run.tests.query("win_rate >= 0.9")["generation"], default=inf)
        assert row.games_to_target == (first + 1) * row.population * 16
        spent = run.generations["cpu_seconds"].cumsum().get(first, inf)
        assert row.seconds_to_target == pytest.approx(spent)
    assert swept.results["games_to_target"].nunique() > 1
    assert {"holdout_win_rate", "win_rate.other", "games_to_target"} < set(swept.summary)


def test_a_target_that_is_never_reached(copy):
    study = dw.run_study({"a": TINY | {"turns": 2}}, copy, 1, target=1)
    assert study.summary["games_to_target"][0] == inf
    assert "a 1 never never 0" in prose(study)


def test_a_curve_does_not_fall_when_its_best_seed_ends(tmp_path):
    def first_ends_early(seed, recorder):
        evolve(seed, recorder, callback=lambda generation: seed == generation.number == 1)

    def level(run):
        return 0 * run.generations["fitness_max"] + 1 / run.settings["seed"]

    study = dw.run_study({"a": first_ends_early}, tmp_path, 2)
    line = plot(reports.plot_curves, study, level).lines[0]
    assert line.get_xydata().tolist() == [[32, 0.75], [64, 0.75], [96, 0.75]]


def test_a_curve_is_the_median_of_a_column(unbroken):
    seeds = [unbroken.runs["settings", seed].generations["fitness_max"] for seed in (1, 2)]
    line = plot(reports.plot_curves, unbroken, "fitness_max", x="generation").lines[0]
    assert line.get_ydata() == pytest.approx(np.mean(seeds, axis=0))


def test_the_targets_line_has_a_label(swept):
    ax = plot(reports.plot_curves, swept)
    assert list(ax.lines[-1].get_ydata()) == [0.9, 0.9]
    assert [text.get_text().strip() for text in ax.texts] == ["target, 90%"]


@pytest.mark.parametrize("value", [inf, 0, 16])
def test_an_axis_shows_only_what_its_measure_could_be(swept, monkeypatch, value):
    monkeypatch.setattr(swept, "results", swept.results.assign(games_to_target=value, win_rate=1.0))
    ticks = [] if value == inf else [str(value)]
    assert labels(plot(reports.plot_seeds, swept).xaxis) == ticks
    assert labels(plot(reports.plot_sweep, swept).yaxis) == ticks
    assert labels(plot(reports.plot_seeds, swept, "win_rate").xaxis) == ["100.0%"]


def test_a_dot_for_each_run_and_a_cross_for_never(tmp_path, run):
    import matplotlib.pyplot as plt

    study = write_study(tmp_path, {"a": [0.2, 0.4], LONG: [None, 0.3]}, run)
    plt.close("all")
    ax = reports.plot_seeds(study)
    ax.figure.canvas.draw()
    plt.close(ax.figure)
    dots = ax.collections[0].get_offsets()
    assert [(x, round(y)) for x, y in dots] == [(0.2, 0), (0.4, 0), (0.3, 1)]
    assert labels(ax.yaxis)[1].replace("\n", " ") == LONG
    assert min(label.get_window_extent().x0 for label in ax.get_yticklabels()) >= 0
    assert ax.get_title("left") == "wordle"
    ax = plot(reports.plot_seeds, study, lambda run: [0, inf, 5][run.settings["seed"]])
    assert [len(marks.get_offsets()) for marks in ax.collections[:2]] == [2, 1]


def test_the_page_links_each_run(tmp_path, run):
    study = write_study(tmp_path / "a #1?", {"a": [0.5]}, run)
    page = dw.write_report(study.path, tmp_path / "page.html")
    (link,) = re.findall(r'<a href="([^"#?]*)"', page.read_text("utf-8"))
    assert (tmp_path / unquote(link)).samefile(study.results["path"][0])
    (study.runs["a", 1].path / "report.html").touch()
    assert 'href="arm-0/seed-1/report.html"' in dw.write_report(study.path).read_text("utf-8")


def test_the_page_reads_on_a_phone_and_a_desk(browser, swept):
    for width in 360, 1280:
        page = browser.new_page(viewport={"width": width, "height": 800})
        page.goto(swept.report.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        text = page.inner_text("body")
        for words in "on 2 seeds, in wordle", "Games to the target, by sigma", "list other":
            assert words in text
        for table in page.locator("table").all():
            headings = table.locator("th").all_inner_texts()
            assert len(set(headings)) == len(headings)
            assert "difference" not in headings or headings[1:3] == ["mean", "control's mean"]
        urls = page.evaluate("[...document.images].filter(i => i.naturalWidth).map(i => i.src)")
        page.close()
    drawn = [re.findall(">([^<]+)</text>", b64decode(url.split(",")[1]).decode()) for url in urls]
    assert len(drawn) == 8
    assert all("wordle" in texts for texts in drawn)
    assert sum("target, 90%" in "".join(texts) for texts in drawn) == 2
    assert not [text for texts in drawn for text in texts if re.match(r"[-\u2212]\d|\d+m$", text)]


def test_report_draws_the_page_of_each_run_that_lacks_one(copy, words_only, capsys):
    first, *others = dw.load_study(copy).runs.values()
    (first.path / "report.html").write_text("kept")
    assert main(["report", str(copy), "--runs"]) == 0
    assert (first.path / "report.html").read_text() == "kept"
    page = (copy / "report.html").read_text()
    for run in others:
        assert (link := run.path / "report.html").exists()
        assert link.relative_to(copy).as_posix() in page
    assert main(["report", str(copy), str(first.path)]) == 2
    assert "is a study: name it alone" in capsys.readouterr().err
