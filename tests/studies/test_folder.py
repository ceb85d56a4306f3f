"""Studies of older formats, and damaged files."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import deap_wordle as dw
from deap_wordle.cli.main import main
from tests.studies.folders import ARMS, OTHER, TINY, noting, write_study

SAMPLE = Path(__file__).parent / "samples" / "study-1"


def test_a_study_of_format_1_loads_and_goes_on(tmp_path, capsys):
    folder = shutil.copytree(SAMPLE, tmp_path / "study")
    before = dw.load_study(folder / "out").results
    assert before[["arm", "seed", "games"]].to_numpy().tolist() == [["a", 1, 16], ["b", 1, 16]]
    arguments = "study", folder / "study.toml", "--out", folder / "out", "--seeds", "2"
    assert main(list(map(str, arguments))) == 0
    assert "2 of 4 runs are done already" in capsys.readouterr().err
    after = dw.load_study(folder / "out").results
    assert after[after["seed"] == 1].reset_index(drop=True).equals(before)
    assert json.loads((folder / "out" / "study.json").read_text())["format_version"] == 3


def test_an_arm_of_format_1_from_another_place_is_refused(tmp_path):
    folder = shutil.copytree(SAMPLE / "out", tmp_path / "out")
    shutil.copytree(folder / "a", folder / "b", dirs_exist_ok=True)
    with pytest.raises(dw.InputError, match="is not the result of arm 'b' on seed 1"):
        dw.load_study(folder)


def as_older(path, **changes):
    """Write a result as format 1 did, with the fields that format 2 added in `changes`."""
    stored = json.loads(path.read_text())
    values = stored["values"] | {"generation": 2, "code": "old"}
    first = json.loads((SAMPLE / "out" / "a" / "seed-1.json").read_text())
    path.write_text(json.dumps({name: values[name] for name in first} | changes))


def test_a_result_of_format_1_on_a_part_of_the_list_is_blocked_then_scored_again(copy):
    right = dw.load_study(copy).results
    for path in copy.glob("*/*.json"):
        as_older(path, win_rate=1.0, words=21)
    assert "tested on different words" in dw.load_study(copy).summary["reason"][1]
    again = dw.run_study(ARMS, copy, 2, map=noting(trained := []))
    assert (again.results.equals(right), trained) == (True, [])
    assert json.loads(path.read_text())["code"] == "old"


def test_scores_of_format_2_from_two_tasks_give_no_verdict_until_they_are_scored_again(copy):
    arms = ARMS | {"attention": TINY | {"preset": "attention", "generations": 2, "population": 2}}
    options = {"test_words": {"other": OTHER}, "measures": "win_rate.other"}
    right = dw.run_study(arms, copy, 1, **options).results
    for path in copy.glob("*/seed-1.json"):
        tested_on = json.loads(path.read_text())["tested_on"]
        other = {"answers": tested_on["win_rate.other"], "win_rate": len(path.parent.name) / 10}
        as_older(path, answers=tested_on["win_rate"], others={"other": other}, owner="0", own={})
    older = dw.load_study(copy).comparisons
    assert older["median"].tolist() == [0.8, 0.8, 0.9]
    assert older["difference"].notna().tolist() == [False, True, False]
    assert "run an older study again" in older["reason"][2]
    assert dw.run_study(arms, copy, 1, **options).results.equals(right)


@pytest.mark.parametrize(
    ("file", "key", "value", "message"),
    [
        ("study.json", "format_version", 4, "newer than this release"),
        ("study.json", "folders", {"a": "../a", "b": "b"}, r"study\.json: damaged"),
        ("a/seed-1.json", "generation", 7, "or the run was extended"),
    ],
)
def test_damage_is_named(tmp_path, file, key, value, message):
    path = shutil.copytree(SAMPLE / "out", tmp_path / "out") / file
    path.write_text(json.dumps(json.loads(path.read_text()) | {key: value}))
    with pytest.raises(dw.InputError, match=message):
        dw.load_study(tmp_path / "out")


@pytest.mark.parametrize("file", ["study.json", "arm-0/seed-1.json"])
def test_no_cut_or_mistyped_record_gives_a_traceback(tmp_path, run, file):
    path = write_study(tmp_path / "out", {"a": [0.5]}, run).path / file
    values = json.loads(whole := path.read_text())
    texts = [whole[:end] for end in np.random.default_rng(0).integers(len(whole) - 2, size=5)]
    texts += [json.dumps(values | {key: odd}) for key in values for odd in ([[]], {"z": "x"})]
    for damaged in *texts, "[" * 100_000, "[]", "null":
        path.write_text(damaged)
        with pytest.raises(dw.InputError, match=path.stem):
            dw.load_study(tmp_path / "out")
