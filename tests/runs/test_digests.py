import linecache
import os
import subprocess
import sys

import pytest

from deap_wordle.runs.digests import changed_code, code_digests, digest

SCRIPT = '''
import functools, threading
from dataclasses import dataclass
import numpy as np
from deap import tools
import deap_wordle as dw
import helpers

WORDS, TAGS, LOCK = ["cigar", "rebut"], {"a", "b", "c", "d"}, threading.Lock()
STEPS, RNG, UNUSED = np.array([1.0, 2.0]), np.random.default_rng(5), 100

@dataclass
class Mutation:
    sigma: float
    def __call__(self, one):
        return self.sigma * self.twice
    @property
    def twice(self):
        return 22

@functools.cache
def cached():
    return 33

def scaled(by):
    return lambda x: x * by

def recurse(n):
    return n and recurse(n - 1)

OPERATORS = [Mutation(0.5), scaled(44), functools.partial(dw.mutate_tied, sigma=55)]
PENALISED = tools.DeltaPenalty(lambda one: 66, -123)(dw.evaluate_games)

def arm(seed, recorder, rate=0.25):
    """About."""
    from late import thing
    with LOCK:
        steps = [step + 77 for step in STEPS if step in {"p", "q", "r"}]
    return WORDS, TAGS, RNG, OPERATORS, PENALISED, cached(), recurse(3), helpers.used(), steps
'''
FILES = {
    "script": SCRIPT,
    "helpers": "def used():\n    return 88\ndef spare():\n    return 101\n",
    "late": "thing = 99\n",
}


def names_changed(saved, now):
    return [phrase.split()[0] for phrase in changed_code(saved, now)]


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def load(old="", new=""):
        assert any(old in text for text in FILES.values())
        for name, text in FILES.items():
            (tmp_path / f"{name}.py").write_text(text.replace(old, new))
            sys.modules.pop(name, None)
        linecache.clearcache()
        return __import__("script").arm

    yield load
    for name in FILES:
        sys.modules.pop(name, None)


@pytest.mark.parametrize(
    ("old", "new", "name"),
    [
        ("rebut", "awake", "WORDS"),
        ('"d"', '"e"', "TAGS"),
        ("2.0", "2.5", "STEPS"),
        ("rng(5)", "rng(6)", "RNG"),
        ("(0.5)", "(0.6)", "OPERATORS"),
        ("sigma * self", "sigma + self", "OPERATORS"),
        ("22", "23", "OPERATORS"),
        ("33", "34", "cached"),
        ("44", "45", "by"),
        ("55", "56", "OPERATORS"),
        ("mutate_tied", "mutate_sparse", "OPERATORS"),
        ("66", "67", "PENALISED"),
        ("-123", "-124", "PENALISED"),
        ("n - 1", "n - 2", "recurse"),
        ("77", "78", "arm"),
        ("0.25", "0.3", "arm"),
        ("88", "89", "helpers.used"),
        ("99", "98", "late"),
    ],
)
def test_a_change_shows_under_its_name(load, old, new, name):
    changed = names_changed(code_digests({"arm": load()}), code_digests({"arm": load(old, new)}))
    assert (changed[0], changed[-1]) == (name, "arm")


@pytest.mark.parametrize(
    ("old", "new"),
    [("About.", "More."), ("def arm", "# why\n\ndef arm"), ("100", "1"), ("101", "1")],
)
def test_what_it_does_not_use_does_not_count(load, old, new):
    assert digest(load()) == digest(load(old, new))


def test_another_process_agrees(load, tmp_path):
    code = "import script, deap_wordle.runs.digests as f; print(f.digest(script.arm))"
    here, env = digest(load()), os.environ | {"PYTHONHASHSEED": "7"}
    there = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=env, text=True)
    assert there.strip() == here


def test_a_global_that_shares_its_name_with_an_attribute_does_not_count(load):
    arm = load("with LOCK:", "with recorder.UNUSED:")
    before = digest(arm)
    arm.__globals__["UNUSED"] += 1
    assert digest(arm) == before


def test_saving_the_file_while_it_runs_changes_nothing(load, tmp_path):
    before = digest(arm := load())
    (tmp_path / "script.py").write_text("# a new first line\n" + SCRIPT.replace("77", "78"))
    assert digest(arm) == before


def compiled(file, *change):
    names = {}
    text = "def helper(): return 1\ndef arm(): return helper() + 2".replace(*change or ("", ""))
    exec(compile(text, file, "exec"), names)
    return code_digests({"arm": names["arm"]})


@pytest.mark.parametrize("file", ["<stdin>", "elsewhere.py"])
def test_an_edit_shows_without_source_too(file):
    assert changed_code(compiled(file), compiled(file)) == []
    assert names_changed(compiled(file), compiled(file, "1", "3")) == ["helper", "arm"]
    assert names_changed(compiled(file), compiled(file, "2", "3")) == ["arm"]


def test_a_host_that_lacks_the_file_is_not_taken_for_an_edit(tmp_path):
    (file := tmp_path / "arm.py").write_text(
        "def helper(): return 1\ndef arm(): return helper() + 2"
    )
    here, there = compiled(str(file)), compiled("elsewhere.py", "def helper", "\ndef helper")
    assert here != there and changed_code(here, there) == []
