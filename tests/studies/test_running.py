"""Running a study: what is missing, what has changed, failures, workers and bad input."""

import json
import linecache
import os
import random
import re
import runpy
import shutil
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import deap_wordle as dw
from deap_wordle import StudyError, run_study
from tests.studies.folders import ARMS, TINY, WORDS, assert_same, evolve, noting, prose

ROOT = Path(__file__).parents[2]


def test_each_result_is_an_ordinary_run(unbroken):
    assert unbroken.report.exists()
    results = unbroken.results
    assert results[["arm", "seed"]].to_numpy().tolist() == [[a, s] for a in ARMS for s in (1, 2)]
    for result in results.itertuples():
        run = dw.load_run(result.path)
        card = dw.evaluate_model(run.champion)
        assert (run.label, run.settings["seed"], run.finished) == (result.arm, result.seed, True)
        assert result.win_rate == card.own_opener.win_rate
        assert result.random_opener_win_rate == card.random_opener.win_rate
        assert result.games == 3 * 4 * 8
    assert dw.join_runs(results["path"])["group"].unique().tolist() == list(ARMS)
    assert len(unbroken.curves) == sum(len(r.tests) for r in unbroken.runs.values()) > 0


def test_identical_arms_never_differ(copy):
    study = run_study({"settings": TINY, "b": TINY}, copy, 2, measures=["win_rate", "fitness"])
    assert study.comparisons["verdict"].tolist() == ["control", "cannot tell"] * 2
    assert "b from settings in last mean fitness: they are equal on every seed" in prose(study)
    assert "Comparisons made: 2." in str(study)


def test_only_what_is_missing_runs(copy, unbroken):
    shutil.rmtree(copy / "function" / "seed-1")
    run_study({"function": ARMS["function"], "new": TINY}, copy, [1, 3], map=noting(done := []))
    assert done == [("function", 1), ("new", 1), ("function", 3), ("new", 3)]
    assert_same(run_study(ARMS, copy, 2, map=noting(done)), unbroken)
    assert len(done) == 4


@pytest.mark.parametrize(
    ("name", "arm", "change"),
    [
        ("settings", TINY | {"generations": 3}, "generations was 2 and is now 3"),
        ("settings", TINY | {"shard_every": 1}, "shard_every was None and is now 1"),
        ("settings", TINY | {"words": ["aaaaa", *WORDS[1:]]}, "the word list is not the same"),
        ("settings", evolve, ""),
        ("function", TINY, ""),
        ("function", lambda seed, recorder: evolve(seed, recorder, sigma=1), ".*its function"),
    ],
)
def test_a_changed_arm_is_refused_by_name(copy, name, arm, change):
    before = (copy / "study.json").read_bytes()
    with pytest.raises(dw.InputError, match=f"arm '{name}' has changed since it ran: {change}"):
        run_study({"first": TINY} | ARMS | {name: arm}, copy, 2)
    assert (copy / "study.json").read_bytes() == before
    assert not (copy / "first").exists()


def test_an_arm_carries_its_lists_and_its_model(tmp_path, unbroken):
    start = shutil.copy(unbroken.runs["settings", 1].path / "champion.npz", tmp_path)
    (guesses := tmp_path / "guesses.txt").write_text("aahed\nzymic\n")
    lists = {"guesses": guesses, "order": WORDS[::-1], "hard": True}
    arms = {"lists": TINY | lists, "model": TINY | {"from": start, "words": None}}

    def without_the_files(function, tasks):
        guesses.write_text("aahed\nzymes\n")
        shutil.copy(unbroken.runs["settings", 2].path / "champion.npz", start)
        return map(function, tasks)

    study = run_study(arms, tmp_path / "study", 1, map=without_the_files)
    champion = study.runs["lists", 1].champion
    assert champion.guess_only == {"aahed", "zymic"}
    assert [word for word in champion.words if word in WORDS] == WORDS[::-1]
    assert study.results["words"].tolist() == [len(WORDS)] * 2
    assert "lists plays in hard mode" in study.warnings[0]
    for name, change in ("lists", "guesses are"), ("model", "starting model is"):
        with pytest.raises(dw.InputError, match=f"'{name}' has changed .* {change} not the"):
            run_study({name: arms[name]}, tmp_path / "study", 1)


SCRIPT = """
from pathlib import Path
import deap_wordle as dw
from tests.studies.folders import evolve

def never_stop(generation):
    return generation.number > 99

def afterwards():
    return 1

def arm(seed, recorder):
    words, sigma = Path("words.txt").read_text().split(), float(Path("sigma.txt").read_text())
    evolve(seed, recorder, words=words, sigma=sigma, callback=never_stop)
    afterwards()

dw.run_study({"mine": arm}, "study", 1)
"""


def test_a_function_changes_with_its_helpers_and_the_files_that_it_reads(tmp_path, monkeypatch):
    def run_with(**changed):
        for name, text in (files | changed).items():
            Path(f"{name}.txt").write_text(text)
        linecache.clearcache()
        runpy.run_path("script.txt")

    monkeypatch.chdir(tmp_path)
    files = {"script": SCRIPT, "words": "\n".join(WORDS), "sigma": "0.3"}
    run_with()
    run_with(script="# Only a comment.\n" + SCRIPT)
    for changed, cause in [
        ({"script": SCRIPT.replace("> 99", "> 98")}, "never_stop"),
        ({"script": SCRIPT.replace("return 1", "return 2")}, "afterwards"),
        ({"words": "\n".join(["aaaaa", *WORDS[1:]])}, "the word list is not the same"),
        ({"sigma": "3"}, "toolbox.mutate"),
        ({"sigma": "three"}, r"it now fails \(ValueError"),
    ]:
        with pytest.raises(dw.InputError, match=f"'mine' has changed since it ran: .*{cause}"):
            run_with(**changed)


def test_runs_of_other_code_are_kept_with_a_warning(copy, monkeypatch):
    for module in "arms", "results":
        monkeypatch.setattr(f"deap_wordle.studies.{module}.package_digest", lambda: "later")
    shutil.rmtree(copy / "settings" / "seed-1")
    assert "Other code of deap-wordle than today's made 1 of" in prose(run_study(ARMS, copy, 1))


def test_a_failing_arm_loses_no_other_and_can_be_changed(copy, unbroken):
    arms = {
        "raises": partial(evolve, callback=lambda generation: 1 / (1 - generation.number) < 0),
        "exits": lambda seed, recorder: sys.exit("no luck"),
        "forgets": lambda seed, recorder: None,
        "takes less": lambda seed: None,
    }
    shutil.rmtree(copy / "function")
    with pytest.raises(StudyError, match=r"4 of the runs failed.*'raises'.*ZeroDivision") as raised:
        run_study(arms | ARMS, copy, 1)
    study = raised.value.study
    assert study.results["arm"].tolist() == list(ARMS)
    assert "in evolve" in Path(study.failures["details"][0]).read_text()
    assert "exits failed on seed 1: SystemExit: no luck" in str(study)
    assert "pass recorder= to its loop" in study.failures["error"][2]
    assert "takes 1 positional argument" in study.failures["error"][3]
    begun = dw.load_run(copy / "raises" / "seed-1").scores
    again = run_study({"raises": evolve}, copy, 1).runs["raises", 1]
    assert dw.load_run(copy / "raises.failed-1" / "seed-1").scores.equals(begun)
    assert again.scores.equals(unbroken.runs["function", 1].scores)


@pytest.mark.parametrize(
    "moves",
    [
        {"function": "settings"},
        {"function/seed-1": "settings/seed-1"},
        {"settings/seed-2": "settings/seed-1"},
        {"settings/seed-2.json": "settings/seed-1.json"},
        {"function/seed-1.json": "settings/seed-1.json"},
        {"settings/seed-2": "settings/seed-1", "settings/seed-2.json": "settings/seed-1.json"},
    ],
)
def test_a_file_or_folder_from_another_place_is_refused(copy, moves):
    for source, target in moves.items():
        (copy / target).rename(copy / "gone" if (copy / target).is_dir() else copy / "gone.json")
        (shutil.copytree if (copy / source).is_dir() else shutil.copy)(copy / source, copy / target)
    for read in partial(dw.load_study, copy), partial(run_study, ARMS, copy, 2):
        with pytest.raises(
            dw.InputError, match=r"seed-1\.json is not the result of arm 'settings' on seed 1"
        ):
            read()


def test_an_arm_of_the_same_name_from_another_study_is_refused(copy, tmp_path):
    other = run_study({"settings": TINY | {"cxpb": 0}}, tmp_path / "other", 1).path
    shutil.rmtree(copy / "settings")
    shutil.copytree(other / "settings", copy / "settings")
    with pytest.raises(dw.InputError, match="cxpb was 0"):
        run_study(ARMS, copy, 2)


def test_threads_do_not_share_the_global_generators(tmp_path):
    def draws(seed, recorder):
        time.sleep(0.02)  # in which another thread would seed them
        evolve(seed, recorder, sigma=random.random() + np.random.random())  # noqa: NPY002

    arms = {"draws": draws}
    with ThreadPoolExecutor(4) as pool:
        threaded = run_study(arms, tmp_path / "threads", 2, map=pool.map)
    assert_same(threaded, run_study(arms, tmp_path / "alone", 2))


def test_workers_without_our_disk_send_their_runs_back(copy, unbroken):
    def elsewhere(function, tasks):
        replies = [function(replace(task, sign=copy / "absent")) for task in reversed(tasks)]
        assert not (copy / "function").exists()
        return replies

    shutil.rmtree(copy / "function")
    (copy / "settings" / "seed-2.json").unlink()
    (copy / "settings" / "seed-2" / "stale").touch()
    with pytest.raises(StudyError, match="2 of the runs failed") as raised:
        run_study(ARMS | {"bad": lambda seed, recorder: 1 / 0}, copy, 2, map=elsewhere)
    assert_same(raised.value.study, unbroken)
    assert not (copy / "settings" / "seed-2" / "stale").exists()


def test_two_workers_give_the_same_results_though_an_arm_crashes_them(tmp_path, unbroken):
    crashes = {"crashes": lambda seed, recorder: os._exit(3)}
    with pytest.raises(StudyError, match=r"2 of the runs failed.*killed 3 workers") as raised:
        run_study(ARMS | crashes, tmp_path, 2, workers=2)
    assert_same(raised.value.study, unbroken)


KILLED = """
import os, sys
import deap_wordle as dw
from tests.studies.folders import ARMS

def record(self, state, *others, record=dw.Recorder.record):
    stop = record(self, state, *others)
    if state.generation == 1 and self.folder.match("function/seed-2"):
        os.kill(os.getpid(), int(sys.argv[2]))
    return stop

dw.Recorder.record = record
dw.run_study(ARMS, sys.argv[1], 2)
"""


@pytest.mark.parametrize(("number", "status"), [(signal.SIGKILL, -9), (signal.SIGTERM, 143)])
def test_a_killed_study_goes_on_to_the_same_results(copy, unbroken, number, status):
    shutil.rmtree(copy / "function" / "seed-2")
    command = [sys.executable, "-c", KILLED, copy, str(int(number))]
    ended = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=300)
    assert ended.returncode == status, ended.stderr
    assert ended.stderr.endswith("The study is saved. To go on, run it again.\n") == (status > 0)
    assert "1 of the runs have not finished" in str(dw.load_study(copy))
    assert_same(run_study(ARMS, copy, 2, map=noting(done := [])), unbroken)
    assert done == [("function", 2)]


def test_a_study_writes_only_to_its_own_folder(tmp_path):
    def replaced(function, tasks):
        with pytest.raises(dw.InputError, match="another process"):
            run_study(ARMS, tmp_path / "study", 1)
        shutil.rmtree(tmp_path / "study")
        (tmp_path / "study").mkdir()
        return map(function, tasks)

    with pytest.raises(dw.InputError, match="removed or replaced"):
        run_study(ARMS, tmp_path / "study", 1, map=replaced)
    assert list((tmp_path / "study").iterdir()) == []
    with pytest.raises(dw.InputError, match="holds study and is not a study"):
        run_study(ARMS, tmp_path, 1)


def test_any_name_gets_a_folder_of_its_own(tmp_path):
    names = ["../up", "Up", "単語", "study.json", "CON"]
    run_study(dict.fromkeys(names, TINY), tmp_path, 1, map=lambda *_: [])
    folders = json.loads((tmp_path / "study.json").read_text())["folders"]
    assert list(folders.values()) == ["up", "up-2", "arm", "study-json", "con-2"]


@pytest.mark.parametrize(
    ("arms", "options", "message"),
    [
        ({}, {}, "needs arms"),
        ({"a": {"injecton": "raw"}}, {}, "arm 'a': unknown setting 'injecton'; did you mean"),
        ({"a": TINY, "b": {"games": 0}}, {}, "arm 'b': games must be"),
        ({"a": {"seed": 1}}, {}, "cannot set seed"),
        ({"a": {"words": "absent.txt"}}, {}, "arm 'a': absent.txt"),
        ({"a\nb": TINY}, {}, "one line"),
        (
            {"a": partial(evolve, sigma=threading.Lock())},
            {"map": map},
            "'a': a function .* cannot be sent",
        ),
        (ARMS, {"seeds": [1, 1]}, "seed 1 is given twice"),
        (ARMS, {"seeds": range(10**18)}, "the number of seeds"),
        (ARMS, {"seeds": 2.5}, "whole number"),
        (ARMS, {"measures": "wins"}, "a measure must be one of"),
        (ARMS, {"measures": "games_to_target"}, "need the study's target"),
        (ARMS, {"measures": "win_rate.other"}, "or test_words"),
        (ARMS, {"measures": {"games": len}}, "a column games already"),
        (ARMS, {"measures": [3]}, "must be one of .*, not '3'"),
        (ARMS, {"target": 95}, "target must be a number from 0 to 1"),
        (ARMS, {"holdout": 1}, "does not split"),
        (ARMS, {"holdout": 0.1}, "arm 'function': a function chooses its own words"),
        ({"a": TINY}, {"holdout": 0.001}, "does not split"),
        ({"a": TINY | {"target": 0.9}}, {}, "it is the whole study's"),
        (ARMS, {"test_words": ["a/words.txt", "b/words.txt"]}, "a name of its own"),
        (ARMS, {"test_words": "absent.txt"}, "absent.txt"),
        (ARMS, {"test_words": {"short": ["four"]}}, "'four' is not five letters"),
        (TINY, {"sweep": {"games": 8}}, "needs a list of values"),
        (TINY, {"sweep": {"cxpb": [1, 1.0]}}, "the value 1.0 twice"),
        (TINY, {"sweep": {"games": range(1, 99), "population": range(2, 99)}}, "the limit is"),
        (TINY, {"sweep": {"seed": [1, 2]}}, "cannot set seed"),
        (ARMS, {"map": map, "workers": 2}, "either map="),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(tmp_path, arms, options, message):
    with pytest.raises(dw.InputError, match=message):
        run_study(arms, tmp_path / "study", **options)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
def test_the_example_gives_a_verdict_and_a_plot(tmp_path, monkeypatch, capsys):
    example = ROOT / "docs" / "examples" / "is_my_mutation_better.py"
    assert len(example.read_text().splitlines()) <= 20
    monkeypatch.chdir(tmp_path)
    study = runpy.run_path(str(example), run_name="__main__")["study"]
    sys.modules["matplotlib.pyplot"].close()
    assert study.summary["runs"].tolist() == [5, 5]
    wins = study.curves.groupby("generation")["win_rate"].mean()
    assert wins.iloc[-1] > wins.iloc[0] + 0.05
    assert re.search(r"mine is \w+ than stock|cannot tell mine from stock", capsys.readouterr().out)
    assert Path("seeds.png").read_bytes().startswith(b"\x89PNG")
