"""Which changes a resume refuses, and which runs are alike."""

import json
import re
from dataclasses import replace
from functools import partial, wraps
from pathlib import Path

import numpy as np
import pytest
from deap import cma, tools

import deap_wordle as dw
from deap_wordle.runs.description import Description
from tests.own_networks import Common
from tests.runs.ways import WORDS

SAMPLES = Path(__file__).parents[1] / "samples" / "format-1"


def loop(recorder, change=lambda toolbox: None, ngen=0, words=WORDS[:8], **options):
    toolbox = dw.make_toolbox(words, games=2, **options)
    founders = change(toolbox) or toolbox.population(n=2)
    dw.ea_curriculum(founders, toolbox, ngen, verbose=False, recorder=recorder)


def record(folder, *change, label=None, **options):
    loop(dw.Recorder(folder, label=label), *change, **options)
    return Description.read(folder)


def describe_call(function):
    """The run that `function` would record."""
    recorder, found = dw.Recorder("unused"), []
    recorder.recording = lambda fresh, toolbox: (
        found.append(recorder.describe(fresh, toolbox)) or 1 / 0
    )
    with pytest.raises(ZeroDivisionError):
        function(recorder)
    return found[0]


def logged(function):
    @wraps(function)
    def wrapper(*args, **keywords):
        return function(*args, **keywords)

    return wrapper


@pytest.mark.parametrize(
    ("change", "name"),
    [
        (lambda t: t.decorate("mutate", tools.History().decorator), "decFunc"),
        (lambda t: t.decorate("evaluate", tools.DeltaPenalty(bool, 0)), "DeltaPenalty"),
        (lambda t: t.decorate("mate", logged), "logged"),
    ],
)
def test_a_decorator_is_a_changed_operator(tmp_path, change, name):
    record(tmp_path / "plain")
    with pytest.raises(dw.InputError, match=f"decorators was None and is now .'{name}"):
        record(tmp_path / "plain", change)
    record(tmp_path / "decorated", change)
    assert record(tmp_path / "decorated", change, ngen=1).generations == 1


def test_a_newer_description_is_refused(tmp_path):
    record(tmp_path)
    about = tmp_path / "run.json"
    about.write_text(json.dumps(json.loads(about.read_text()) | {"format_version": 99}))
    with pytest.raises(dw.InputError, match="upgrade"):
        dw.load_run(tmp_path)


def scaled(factor):
    def change(toolbox):
        seed = toolbox.seed
        rng = np.random.default_rng(seed)
        toolbox.register("mutate", lambda one: (toolbox, seed, rng, factor) and (one,))

    return change


def own_alias(value):
    return lambda toolbox: toolbox.register("helper", max, value)


def from_model(name):
    return lambda toolbox: [toolbox.from_model(dw.load_model(SAMPLES / name)) for _ in range(2)]


def edit_a_founder(toolbox):
    founders = toolbox.population(n=2)
    founders[1].weights[0] += 1
    return founders


def own_founders(toolbox):
    rng = np.random.default_rng(toolbox.seed)
    toolbox.register("individual", lambda: toolbox.from_genes(rng.uniform(size=97)))


ARMS = {
    "plain": {},
    "its own founders": {"change": own_founders},
    "a closure": {"change": scaled(1)},
    "another closure": {"change": scaled(2)},
    "a lambda": {"change": lambda t: t.register("mutate", lambda one: (one,))},
    "another lambda": {"change": lambda t: t.register("mutate", lambda one: [one])},
    "an alias": {"change": own_alias(1)},
    "a model": {"change": from_model("model.npz")},
    "another model": {"change": from_model("polished.npz")},
    "other words": {"words": WORDS[1:9]},
    "in the file's order": {"order": "file"},
}


def test_runs_are_alike_only_if_they_differ_in_seed_alone():
    def design(**options):
        return describe_call(partial(loop, **options)).design

    designs = {name: {design(seed=seed, **arm) for seed in (1, 2)} for name, arm in ARMS.items()}
    assert [name for name, found in designs.items() if len(found) > 1 or None in found] == []
    edited = design(change=edit_a_founder, seed=1)
    assert len({edited}.union(*designs.values())) == len(ARMS) + 1


def test_a_label_may_be_changed_when_a_run_goes_on(tmp_path):
    assert (record(tmp_path, label="Mine é").label, record(tmp_path, ngen=1).label) == (
        "Mine é",
    ) * 2
    assert record(tmp_path, ngen=2, label="=other").label == "=other"
    with pytest.raises(dw.InputError, match="label must be one line"):
        dw.Recorder(tmp_path, label="a\nb")


def marked(grey, rare=None):
    def marking(guesses, answers, rng):
        if (answers == rare).all(1).any():  # no trial row is like this
            return np.zeros_like(guesses)
        return np.where(guesses == answers, 0, grey)

    return {"encoding": None, "network": Common(9), "rules": dw.Rules(marking=marking)}


def script(folder, *, encoding="tied", network=None, rules=None, **options):
    """A function that records a tiny run. Each option is a function that makes it afresh."""

    def run(recorder=None):
        toolbox = dw.make_toolbox(
            WORDS[:8], games=2, encoding=encoding, network=network, rules=rules
        )
        made = {name: make() for name, make in options.items()}
        made["recorder"] = recorder or dw.Recorder(folder)
        dw.ea_curriculum(toolbox.population(n=2), toolbox, 0, verbose=False, **made)

    return run


def cma_with(sigma=1.0, **keywords):
    return {"strategy": lambda: cma.Strategy([0.0] * 97, sigma, **{"lambda_": 4} | keywords)}


def teaching(kind, *args, **keywords):
    return {"curriculum": lambda: kind(*args, **keywords)}


class Paced(dw.Schedule):
    def __init__(self, pace):
        super().__init__(every=pace)


class Listed(dw.Curriculum):
    def __init__(self, sizes, gap=1):
        self.sizes, self._gap = sizes, gap


class Repeated(dw.Encoding):
    def __init__(self, size):
        self.names = [f"gene_{number}" for number in range(size)]

    def decode(self, genes):
        return np.resize(genes, 150_272)


@pytest.mark.parametrize(
    ("first", "second", "change"),
    [
        (cma_with(), cma_with(lambda_=6), "search.lambda_ was 4 and is now 6"),
        (cma_with(), cma_with(mu=3), "search.mu was 2 and is now 3"),
        (cma_with(), cma_with(2.0), "search.sigma was 1.0 and is now 2.0"),
        (cma_with(), cma_with(weights="equal"), "search.mueff was"),
        ({"encoding": Repeated(3)}, {"encoding": Repeated(4)}, "encoding's size or arguments"),
        ({}, {"encoding": Repeated(3)}, "encoding was 'tied' and is now 'Repeated'"),
        ({}, teaching(Paced, 2), "curriculum was 'Schedule' and is now 'Paced'"),
        (teaching(Paced, 2), teaching(Paced, 3), "schedule.every was 2 and is now 3"),
        (teaching(Listed, [1]), teaching(Listed, [2]), "curriculum.sizes was [1]"),
        (teaching(Listed, [1]), teaching(Listed, [1], 2), "curriculum.gap was 1"),
        (teaching(dw.Replay, 1), teaching(dw.Replay, 2), "curriculum.strength was 1"),
        (teaching(dw.Replay, 1), teaching(dw.Replay, 1, {1: 8}), "curriculum.schedule.shards"),
        (
            marked(2),
            marked(2) | {"rules": dw.Rules(marking="counts")},
            "marking was 'marking' and is now 'counts'",
        ),
        (marked(2), marked(1), "the marking's colours are not the same"),
        (marked(2), marked(2, rare=25), "the marking is not the same"),
        ({}, {"rules": dw.Rules(turns=4)}, "turns was 6 and is now 4"),
        (
            {"encoding": None, "network": Common(9)},
            {"encoding": None, "network": Common(8)},
            "network.width was 9 and is now 8",
        ),
    ],
)
def test_resume_design_and_diff_agree_on_a_change(tmp_path, first, second, change):
    describe_call(script(tmp_path, **first)).write(tmp_path, [])
    saved = replace(
        Description.read(tmp_path), words=list(dw.make_toolbox(WORDS[:8]).words), generations=0
    )
    same, other = (describe_call(script(tmp_path, **options)) for options in (first, second))
    assert (saved.diff(same), saved.design) == ([], same.design)
    assert change in saved.diff(other)[0] and saved.design != other.design
    with pytest.raises(dw.InputError, match=f"other settings: .*{re.escape(change)}"):
        script(tmp_path, **second)()


def test_a_value_that_only_the_code_reaches_shows_in_diff_and_design(tmp_path):
    def arm(recorder):
        toolbox, sigma = dw.make_toolbox(WORDS[:8], games=2), float(file.read_text())
        toolbox.register("mutate", lambda one: dw.mutate_tied(one, sigma=(sigma, sigma)))
        dw.ea_curriculum(toolbox.population(n=2), toolbox, 0, verbose=False, recorder=recorder)

    (file := tmp_path / "sigma").write_text("1")
    arm(dw.Recorder(tmp_path / "run"))
    saved = Description.read(tmp_path / "run")
    assert saved.diff(describe_call(arm)) == []
    file.write_text("2")
    assert saved.diff(now := describe_call(arm)) == [
        "sigma is not the same",
        "toolbox.mutate is not the same",
    ]
    assert saved.design != now.design
    assert saved.diff(replace(saved, generations=1, founders="other")) == [
        "generations was 0 and is now 1",
        "its founders are not the same",
    ]


def test_edited_code_gets_a_note_whether_the_run_has_finished_or_not(tmp_path, capsys):
    first = record(tmp_path, scaled(1), ngen=1)
    record(tmp_path, scaled(1), ngen=1)
    assert capsys.readouterr().err == ""
    assert record(tmp_path, scaled(2), ngen=1).design == first.design
    assert "its saved result, although factor" in capsys.readouterr().err
    assert record(tmp_path, scaled(2), ngen=2).design is None
    assert "may differ from an unbroken one: factor" in capsys.readouterr().err
