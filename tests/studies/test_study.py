"""A study's tables and words, on results of our choosing."""

import re

import numpy as np
import pytest
from scipy import stats

import deap_wordle as dw
from tests.studies.folders import prose, write_study

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")

# The seeds differ far more than the arms do, so only pairing can find the gain.
RATES = {
    "stock": [0.2, 0.9, 0.5, 0.7, 0.3],
    "better": [0.25, 0.94, 0.56, 0.75, 0.35],
    "noisy": [0.4, None, 0.3, 0.9, 0.2],
}


@pytest.fixture(scope="module")
def study(run, tmp_path_factory):
    return write_study(tmp_path_factory.mktemp("study"), RATES, run)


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
    words = prose(study)
    assert "better is higher than stock in wins with the own opener, by 5.0 points." in words
    assert re.search("cannot tell noisy from stock .* on 1 of 5 seeds, only one of them", words)
    assert "Comparisons made: 2." in words
    assert study.warnings == ["1 of the runs have not finished, and are left out."]


def test_a_difference_stands_beside_the_means_that_give_it(study):
    (section,) = study.verdict_tables()
    assert list(section.table) == ["mean", "control's mean", "difference", "interval", "verdict"]
    assert section.table.iloc[:, :3].to_numpy().tolist() == [
        ["57.0%", "52.0%", "+5.0"],
        ["45.0%", "42.5%", "+2.5"],  # of the four seeds that both have
    ]
    table = study.table()
    assert table.loc["better", ["mean", "random opener", "game"]].tolist() == [
        "57.0",
        "28.5",
        "wordle",
    ]
    assert table.loc["stock", "mean"] == "52.0"
    assert not set("%_") & set(table.to_latex())


def test_an_open_difference_is_given_with_its_interval(tmp_path, run):
    study = write_study(tmp_path, {"a": [0.1, 0.5, 0.3], "b": [0.2, 0.3, 0.6]}, run)
    assert re.search(r"anywhere from -\d+\.\d to \+\d+\.\d points", prose(study))
    study.runs["b", 2].settings["seed"] = 1
    assert study.compare("win_rate")["reason"][1] == "runs of b share a seed: pass its seed on"


def test_any_measure_against_any_control(study):
    table = study.compare(["win_rate", lambda run: run.settings["seed"]], control="better")
    assert table["verdict"].tolist()[:2] == ["lower", "control"]
    assert table["median"].tolist()[3:] == [3, 3, 3.5]
    assert set(table["comparisons"]) == {4}
    with pytest.raises(dw.InputError, match="control must be one of"):
        study.compare("win_rate", control="mine")
    with pytest.raises(dw.InputError, match="a measure must be one of"):
        study.compare("path")


def test_an_infinite_value_is_kept(study):
    def slow(run):
        never = run.path.parent.name == "arm-1" and run.settings["seed"] > 3
        return np.inf if never else run.settings["seed"] + 9 * (run.path.parent.name == "arm-0")

    better = study.compare(slow).iloc[1]
    assert better["verdict"] == "cannot tell"
    assert better[["runs", "censored", "high"]].tolist() == [5, 2, np.inf]
    assert not better["difference"] < 0
    assert "(3 of 5 reached)" in study.table(slow).loc["better", "mean"]
    with pytest.raises(dw.InputError, match="must give one number or None, not a DataFrame"):
        study.compare(lambda run: run.tests)


def test_an_unfair_comparison_is_warned_of(tmp_path, run):
    helped = {"words": 50, "known_words": 50, "gradients": True, "random_legal_win_rate": 0.6}
    study = write_study(tmp_path, {"a": [0.5], "b": [0.6]}, run, b=helped | {"games": 99})
    assert study.warnings == [
        "The arms played different numbers of games: a (96), b (99).",
        "b plays in hard mode, where random legal words win 60.0%.",
        "b was trained with gradients.",
    ]
    assert "too few seeds" in prose(study)


def test_a_study_with_nothing_done_yet(tmp_path, run):
    study = write_study(tmp_path, {"a": [None], "b": [None]}, run)
    assert (len(study.results), len(study.curves), len(study.summary)) == (0, 0, 2)
    assert "2 of the runs have not finished" in str(study)
    assert "2 of the runs have not finished" in dw.write_report(tmp_path).read_text("utf-8")
