import json
import re
import shutil
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy import stats

import deap_wordle as dw
from deap_wordle import reports
from deap_wordle.cli.main import main
from tests.reports.test_page import text
from tests.studies.folders import write_study
from tests.studies.test_running import TINY

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")

# The seeds differ far more than the arms do, so only pairing can find the gain.
RATES = {
    "stock": [0.2, 0.9, 0.5, 0.7, 0.3],
    "better": [0.25, 0.94, 0.56, 0.75, 0.35],
    "noisy": [0.4, None, 0.3, 0.9, 0.2],
}


@pytest.fixture(scope="module")
def study(recorded, tmp_path_factory):
    return write_study(tmp_path_factory.mktemp("study"), RATES, recorded[0])


def test_the_summary_pairs_seeds_and_corrects_for_its_comparisons(study):
    stock, better, noisy = study.summary.to_dict("records")
    assert [stock[name] for name in ("median", "low", "high")] == [0.5, 0.2, 0.9]
    assert study.summary["verdict"].tolist() == ["control", "higher", "cannot tell"]
    assert study.summary["random_opener_win_rate"].tolist() == [0.25, 0.28, 0.175]
    test = stats.ttest_rel(RATES["better"], RATES["stock"])
    interval = better["difference_low"], better["difference_high"]
    assert interval == pytest.approx(tuple(test.confidence_interval(0.975 + 2 / 4**5)))
    assert better["p_value"] == pytest.approx(2 * (test.pvalue + 2 / 4**5))
    assert (noisy["pairs"], noisy["difference"]) == (4, pytest.approx(0.025))


def test_the_summary_in_words(study):
    words = " ".join(str(study).split())
    assert "better is higher than stock in wins with the own opener, by 5.0 points." in words
    assert re.search("cannot tell noisy from stock .* on 1 of 5 seeds, only one of them", words)
    level = replace(study, results=study.results.assign(win_rate=np.cos(study.results.index) ** 2))
    assert re.search(r"anywhere from -\d+\.\d to \+\d+\.\d points", " ".join(str(level).split()))
    assert "2 comparisons were made" in words
    assert study.warnings == ["1 of 15 runs have not finished, and are left out."]


def test_any_measure_against_any_control(study):
    table = study.compare(["win_rate", lambda run: run.settings["seed"]], control="better")
    assert table["verdict"].tolist()[:2] == ["lower", "control"]
    assert table["median"].tolist()[3:] == [3, 3, 3.5]
    assert set(table["comparisons"]) == {4}
    with pytest.raises(dw.InputError, match="control must be one of"):
        study.compare("win_rate", control="mine")
    with pytest.raises(dw.InputError, match="a measure must be one of"):
        study.compare("path")


def test_runs_that_share_a_seed_give_no_verdict(study):
    runs = {key: replace(run, settings={"seed": 1}) for key, run in study.runs.items()}
    assert replace(study, runs=runs).summary["reason"][1] == "runs of better share a seed"


def test_an_infinite_value_is_kept_and_drawn(study):
    def slow(run):
        never = run.path.parent.name == "arm-1" and run.settings["seed"] > 3
        return np.inf if never else run.settings["seed"] + 9 * (run.path.parent.name == "arm-0")

    better = study.compare(slow).iloc[1]
    assert better["verdict"] == "cannot tell"
    assert better[["runs", "censored", "high"]].tolist() == [5, 2, np.inf]
    assert not better["difference"] < 0
    ax = reports.plot_seeds(study, slow, ax=Figure().subplots())
    assert ax.collections[3].get_offsets()[:, 0].tolist() == [1, 1]


def test_an_unfair_comparison_is_warned_of(tmp_path, real):
    helped = {"words": 50, "known_words": 50, "gradients": True, "random_legal_win_rate": 0.6}
    study = write_study(tmp_path, {"a": [0.5], "b": [0.6]}, real, b=helped)
    assert replace(study, results=study.results.assign(games=[1000, 1020])).warnings == [
        "The arms played different numbers of games: a 1,000, b 1,020.",
        "The arms were tested on different numbers of words: a 60, b 50.",
        "b plays in hard mode, where a player of random legal words wins 60.0%.",
        "Trained with gradients: b.",
    ]
    assert "too few seeds" in " ".join(str(study).split())


def test_the_plots_show_each_seed_and_the_games_played(study, real):
    dots = reports.plot_seeds(study, ax=Figure().subplots()).collections[::2]
    shown = [one.get_offsets()[:, 0].compressed().tolist() for one in dots]
    assert shown == [[rate for rate in rates if rate] for rates in RATES.values()]
    line = reports.plot_curves(study, ax=Figure().subplots()).lines[0]
    assert np.array_equal(line.get_xydata(), real.tests[["games", "win_rate"]])
    assert study.curves.query("arm == 'noisy'")["seed"].unique().tolist() == [1, 3, 4, 5]


def test_the_page_links_each_run(tmp_path, real):
    study = write_study(tmp_path / "a #1?", {"a": [0.5]}, real)
    page = dw.write_report(study.path, tmp_path / "page.html")
    assert real.prior in text(page)
    (link,) = re.findall(r'<a href="([^"#?]*)"', page.read_text("utf-8"))
    assert (tmp_path / unquote(link)).samefile(study.results["path"][0])
    assert main(["report", str(study.path), "--runs"]) == 0
    (link,) = re.findall(r'<a href="([^"]*)"', study.report.read_text("utf-8"))
    assert "the champion wins" in text(study.path / link)
    with pytest.raises(dw.InputError, match="is a study: name it alone"):
        dw.write_report([study.path, real])


def test_a_study_with_nothing_done_yet(tmp_path, real):
    study = write_study(tmp_path, {"a": [None], "b": [None]}, real)
    assert (len(study.results), len(study.curves), len(study.summary)) == (0, 0, 2)
    assert "2 of 2 runs have not finished" in text(dw.write_report(tmp_path))


SAMPLE = Path(__file__).parent / "samples" / "study-1"


def test_a_study_of_format_1_loads_and_goes_on(tmp_path, capsys):
    folder = shutil.copytree(SAMPLE, tmp_path / "study")
    before = reports.load_study(folder / "out").results
    assert before[["arm", "seed", "games"]].to_numpy().tolist() == [["a", 1, 16], ["b", 1, 16]]
    arguments = "study", folder / "study.toml", "--out", folder / "out", "--seeds", "2"
    assert main(list(map(str, arguments))) == 0
    assert "2 of 4 runs are done already" in capsys.readouterr().err
    after = reports.load_study(folder / "out").results
    assert after[after["seed"] == 1].reset_index(drop=True).equals(before)


def test_an_arm_of_format_1_from_another_place_is_refused(tmp_path):
    folder = shutil.copytree(SAMPLE / "out", tmp_path / "out")
    shutil.copytree(folder / "a", folder / "b", dirs_exist_ok=True)
    with pytest.raises(dw.InputError, match="is not of arm 'b' on seed 1"):
        reports.load_study(folder)


def test_a_result_of_format_1_on_a_part_of_the_list_is_blocked_then_scored_again(tmp_path):
    arms = {"whole": TINY, "part": TINY | {"shards": {1: 1}}}
    right = dw.run_study(arms, tmp_path, 2, verbose=False).results
    for path in tmp_path.glob("part/*.json"):
        values = json.loads(path.read_text()) | {"win_rate": 1.0, "words": 21, "code": "old"}
        first = json.loads((SAMPLE / "out" / "a" / "seed-1.json").read_text())
        path.write_text(json.dumps({name: values[name] for name in first}))
    assert "tested on different words" in dw.load_study(tmp_path).summary["reason"][1]
    again = dw.run_study(arms, tmp_path, 2, verbose=False)
    assert (again.results.equals(right), again.code_versions) == (True, 2)


@pytest.mark.parametrize(
    ("file", "key", "value", "message"),
    [
        ("study.json", "format_version", 3, "newer than this release"),
        ("study.json", "folders", {"a": "../a", "b": "b"}, r"study\.json: damaged"),
        ("study.json", "measures", ["wins"], "no measure 'wins'"),
        ("a/seed-1.json", "generation", 7, "no longer ends at generation 7"),
    ],
)
def test_damage_is_named(tmp_path, file, key, value, message):
    path = shutil.copytree(SAMPLE / "out", tmp_path / "out") / file
    path.write_text(json.dumps(json.loads(path.read_text()) | {key: value}))
    with pytest.raises(dw.InputError, match=message):
        reports.load_study(tmp_path / "out")


@pytest.mark.parametrize("file", ["study.json", "arm-0/seed-1.json"])
def test_no_cut_or_mistyped_record_gives_a_traceback(tmp_path, real, file):
    path = write_study(tmp_path / "out", {"a": [0.5]}, real).path / file
    values = json.loads(whole := path.read_text())
    texts = [whole[:end] for end in np.random.default_rng(0).integers(len(whole) - 2, size=20)]
    texts += [json.dumps(values | {key: odd}) for key in values for odd in ([[]], {"a": 1})]
    for damaged in *texts, "[" * 100_000, "[]", "null":
        path.write_text(damaged)
        with pytest.raises(dw.InputError, match=path.name):
            reports.load_study(tmp_path / "out")
