import os
import subprocess
import sys

import pytest

from deap_wordle.runs.fingerprints import Walk, fingerprint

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


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def load(old="", new=""):
        assert any(old in text for text in FILES.values())
        for name, text in FILES.items():
            (tmp_path / f"{name}.py").write_text(text.replace(old, new))
            sys.modules.pop(name, None)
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
        ("77", "78", ""),
        ("0.25", "0.3", ""),
        ("88", "89", "helpers.used"),
        ("99", "98", "late"),
    ],
)
def test_a_change_shows_under_its_name(load, old, new, name):
    before, after = Walk().by_name(load()), Walk().by_name(load(old, new))
    assert next(key for key in before if before[key] != after[key]) == name
    assert before[""] != after[""]


@pytest.mark.parametrize(
    ("old", "new"),
    [("About.", "More."), ("def arm", "# why\n\ndef arm"), ("100", "1"), ("101", "1")],
)
def test_what_it_does_not_use_does_not_count(load, old, new):
    assert fingerprint(load()) == fingerprint(load(old, new))


def test_another_process_agrees(load, tmp_path):
    code = "import script, deap_wordle.runs.fingerprints as f; print(f.fingerprint(script.arm))"
    here, env = fingerprint(load()), os.environ | {"PYTHONHASHSEED": "7"}
    there = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=env, text=True)
    assert there.strip() == here


def test_an_ignored_part_counts_by_its_type(load):
    def digest(*change):
        return fingerprint(load(*change), lambda name, value: name == "by" or type(value) is set)

    assert digest() == digest("44", "45") == digest('"d"', '"e"')
    assert digest() not in (digest("44", "4.4"), digest("33", "34"))
