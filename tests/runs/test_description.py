"""Which changes a resume refuses, and which runs are alike."""

import json
import re
import shutil
from contextlib import nullcontext
from dataclasses import replace
from functools import partial, wraps
from pathlib import Path

import numpy as np
import pytest
from deap import cma, tools

import deap_wordle as dw
from deap_wordle.evolution.presets import PRESETS
from deap_wordle.runs import introspection
from deap_wordle.runs.description import Description
from deap_wordle.runs.folder import RunFolder
from deap_wordle.runs.older_formats import descriptions
from deap_wordle.runs.recorder import describe_call
from tests.own_networks import Common
from tests.runs.ways import WORDS, command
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
        (teaching(Listed, [1]), teaching(Listed, [2]), "curriculum.sizes was '[1]'"),
        (teaching(Listed, [1]), teaching(Listed, [1], 2), "curriculum.gap was 1"),
        (teaching(dw.Replay, 1), teaching(dw.Replay, 2), "curriculum.strength was 1"),
        (teaching(dw.Replay, 1), teaching(dw.Replay, 1, {1: 8}), "curriculum.schedule.shards"),
        ({}, {"rules": dw.Rules(turns=4)}, "turns was 6 and is now 4"),
        (
            {"encoding": None, "network": Common(9)},
            {"encoding": None, "network": Common(8)},
            "network.width was 9 and is now 8",
        ),
    ],
)
def test_resume_design_and_diff_agree_on_a_change(tmp_path, first, second, change):
    script(tmp_path, **first)()
    saved = Description.read(RunFolder(tmp_path))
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
    saved = Description.read(RunFolder(tmp_path / "run"))
    assert saved.diff(describe_call(arm)) == []
    file.write_text("2")
    assert saved.diff(now := describe_call(arm)) == [
        "toolbox.mutate, or something that it uses, is not the same"
    ]
    assert saved.design != now.design
    assert saved.diff(replace(saved, generations=1, founders="other")) == [
        "generations was 0 and is now 1",
        "its founders are not the same",
    ]
    assert describe_call(lambda recorder: None) is None


def test_edited_code_gets_a_note_whether_the_run_has_finished_or_not(tmp_path, capsys):
    first = record(tmp_path, scaled(1), ngen=1)
    record(tmp_path, scaled(1), ngen=1)
    assert capsys.readouterr().err == ""
    assert record(tmp_path, scaled(2), ngen=1).design == first.design
    assert "its saved result, although toolbox.mutate" in capsys.readouterr().err
    assert record(tmp_path, scaled(2), ngen=2).design is None
    assert "may differ from an unbroken one: toolbox.mutate" in capsys.readouterr().err


def test_an_older_run_matches_a_schedule_and_no_other_curriculum():
    saved = Description.read(RunFolder(SAMPLES.parent / "format-2" / "plain_cma-script"))

    def changes(curriculum):
        toolbox, strategy = scripts.small_toolbox(1), cma.Strategy([0.0] * 97, 1.0)
        options = {"strategy": strategy, "curriculum": curriculum}
        loop = partial(dw.ea_curriculum, toolbox.population(n=8), toolbox, saved.generations)
        return saved.diff(describe_call(lambda recorder: loop(recorder=recorder, **options)))

    assert changes(type("Mine", (dw.Schedule,), {})(shards=scripts.SHARDS)) == []
    assert "curriculum was 'Schedule' and is now 'Replay'" in changes(dw.Replay(1, scripts.SHARDS))


def test_an_older_run_of_train_shares_its_design_with_a_new_one(tmp_path):
    old = SAMPLES.parent / "format-2" / "es-plain"
    assert command("train", "--config", old / "settings.toml", "--out", tmp_path, "--seed", 9) == 0
    assert dw.load_run(tmp_path).design == dw.load_run(old).design
