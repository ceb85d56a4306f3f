"""Which changes a resume refuses, and which runs are alike."""

import json
import shutil
from contextlib import nullcontext
from functools import wraps
from pathlib import Path

import numpy as np
import pytest
from deap import tools

import deap_wordle as dw
from deap_wordle.evolution.presets import PRESETS
from deap_wordle.runs import introspection
from deap_wordle.runs.older_formats import descriptions
from deap_wordle.runs.recorder import describe_call
from tests.runs.ways import WORDS
from tests.samples import scripts

SAMPLES = Path(__file__).parents[1] / "samples" / "format-1"


def record(folder, change=lambda toolbox: None, ngen=0, label=None, words=WORDS[:8], **options):
    toolbox = dw.make_toolbox(words, games=2, **options)
    founders = change(toolbox) or toolbox.population(n=2)
    recorder = dw.Recorder(folder, label=label)
    dw.ea_curriculum(founders, toolbox, ngen, verbose=False, recorder=recorder)
    return dw.load_run(folder)


def logged(function):
    @wraps(function)
    def wrapper(*args, **keywords):
        return function(*args, **keywords)

    return wrapper


@pytest.mark.parametrize(
    ("change", "name"),
    [
        (lambda t: t.decorate("mutate", tools.History().decorator), "History.decorator"),
        (lambda t: t.decorate("evaluate", tools.DeltaPenalty(bool, 0)), "DeltaPenalty"),
        (lambda t: t.decorate("mate", logged), "logged"),
        (lambda t: t.register("mate", logged(dw.mate_blend)), "logged"),
    ],
)
def test_a_decorator_is_a_changed_operator(tmp_path, change, name):
    record(tmp_path / "plain")
    with pytest.raises(dw.InputError, match=f"decorators was None and is now '{name}'"):
        record(tmp_path / "plain", change)
    record(tmp_path / "decorated", change)
    assert len(record(tmp_path / "decorated", change, ngen=1).generations) == 2


@pytest.mark.parametrize("preset", PRESETS)
def test_a_description_holds_public_names_and_no_positions(preset):
    toolbox = dw.make_toolbox(WORDS[:8], preset=preset)
    now = describe_call(lambda r: dw.ea_curriculum(toolbox.population(n=1), toolbox, 1, recorder=r))
    operators = now.operators
    described = {k: v for k, v in now.settings.items() if k.split(".")[0] in operators}
    assert {described[alias] for alias in operators} <= set(dir(dw))
    parts = [part for name in described for part in name.split(".")]
    assert not [part for part in parts if part.isdigit() or part in ("rng", "seed")]


def test_a_new_parameter_or_setting_refuses_no_older_run(tmp_path, monkeypatch):
    def mutate(sigma, individual):
        return (individual,)

    record(tmp_path, lambda t: t.register("mutate", mutate, 0.5))
    assert dw.load_run(tmp_path).settings["mutate.sigma"] == 0.5

    def mutate(sigma, individual, rate=1):  # noqa: F811  (as a later release has it)
        return (individual,)

    monkeypatch.setitem(descriptions.BEFORE, "later", "as ever")
    earlier = introspection.describe_toolbox
    monkeypatch.setattr(
        introspection, "describe_toolbox", lambda t: earlier(t) | {"later": "as ever"}
    )
    with pytest.raises(dw.InputError, match=r"mutate\.rate was 1 and is now 2"):
        record(tmp_path, lambda t: t.register("mutate", mutate, 0.5, rate=2))
    run = record(tmp_path, lambda t: t.register("mutate", mutate, 0.5, rate=1), ngen=1)
    assert (run.settings["later"], run.design) == ("as ever", None)  # its code changed on the way


def test_a_newer_description_is_refused(tmp_path):
    about = record(tmp_path).path / "run.json"
    about.write_text(json.dumps(json.loads(about.read_text()) | {"description_version": 99}))
    with pytest.raises(dw.InputError, match="upgrade"):
        dw.load_run(tmp_path)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda t: t.register("mutate", scripts.counted_mutation, step=2), r"mutate\.step was 1"),
        (lambda t: t.decorate("mutate", logged), None),
        (lambda t: t.decorate("mutate", tools.History().decorator), "mutate was 'counted"),
    ],
)
def test_a_change_to_a_format_1_script(tmp_path, change, message):
    run = shutil.copytree(SAMPLES / "tuned-script", tmp_path / "run")
    change(toolbox := scripts.tuned_toolbox())
    # That format kept only a name, so a decorator that keeps the name may have been there.
    with pytest.raises(dw.InputError, match=message) if message else nullcontext():
        scripts.tuned(run, 4, toolbox)
    assert len(dw.load_run(run).generations) == (4 if message else 5)


def test_format_1_runs_read_in_todays_terms():
    runs = {path.parent.name: dw.load_run(path.parent) for path in SAMPLES.glob("[ct]*/run.json")}
    assert {
        name: (run.preset, run.generations["games"].iloc[-1]) for name, run in runs.items()
    } == {
        "tuned": ("tuned", 4 * 4 * 16),
        "tuned-script": ("tuned", 4 * 3 * 16),
        "classic": ("classic-1", 3 * (20 + 20 + 25 + 25)),
        "classic-script": ("classic-1", 3 * (20 + 20 + 25 + 25)),
    }
    assert runs["tuned"].design and runs["tuned-script"].design is None
    assert runs["tuned"].tests.empty and runs["tuned"].settings["search"] == "grid"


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


ARMS = {
    "plain": {},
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


def test_runs_are_alike_only_if_they_differ_in_seed_alone(tmp_path):
    designs = {
        name: {record(tmp_path / f"{name}{seed}", seed=seed, **arm).design for seed in (1, 2)}
        for name, arm in ARMS.items()
    }
    assert [name for name, found in designs.items() if len(found) > 1 or None in found] == []
    edited = record(tmp_path / "edited", edit_a_founder, seed=1).design
    assert len({edited}.union(*designs.values())) == len(ARMS) + 1


def test_a_label_may_be_changed_and_has_no_bearing_on_likeness(tmp_path):
    first = record(tmp_path, label="Mine é")
    assert (first.label, record(tmp_path).label) == ("Mine é", "Mine é")
    second = record(tmp_path, label="=other")
    assert (second.label, second.design) == ("=other", first.design)
    with pytest.raises(dw.InputError, match="label must be one line"):
        dw.Recorder(tmp_path, label="a\nb")
