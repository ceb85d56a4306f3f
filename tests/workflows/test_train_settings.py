"""Each setting of `train` reaches the run, is kept, and holds through a resume."""

import unicodedata
from dataclasses import replace

import pytest

import deap_wordle as dw
from deap_wordle.evolution.presets import PRESETS
from deap_wordle.policy.network import NETWORKS
from tests.runs.ways import (
    WORDS,
    command,
    error_line,
    interrupted_at,
    outcome,
    read_settings,
    table,
)

SPANISH = ["niño", "caña", "leña", "mesa", "casa", "baño", "piña", "sopa"]
FOUR_LETTERS = dw.bundled_words(4)


@pytest.fixture
def train(tmp_path):
    def run(name, *flags, words=WORDS[:12], status=0):
        (tmp_path / "words.txt").write_text("\n".join(words or ()), "utf-8")
        tiny = "--population", 4, "--generations", 2, "--games", 8, "--injection", "median"
        listed = ("--words", tmp_path / "words.txt") if words else ()
        assert command("train", "--out", tmp_path / name, *listed, *tiny, *flags) == status
        return tmp_path / name

    return run


@pytest.fixture
def any_rules(monkeypatch):
    """A preset that takes its rules from the list, on a small network."""
    monkeypatch.setitem(NETWORKS, "tiles", "tests.own_networks:Tiles")
    settings = {"length": "auto", "alphabet": "auto", "search": "es", "sigma": 0.25, "replay": 3}
    preset = replace(
        PRESETS["symmetric"],
        network="tiles",
        encoding="direct",
        settings=settings | {"injection": "median"},
    )
    monkeypatch.setitem(PRESETS, "any", preset)
    return "--preset", "any"


def test_a_run_keeps_its_rules_and_its_letters(train, any_rules, tmp_path):
    typed = [unicodedata.normalize("NFD", word.upper()) for word in SPANISH]
    flags = *any_rules, "--turns", 3, "--start-words", 4
    with interrupted_at(0):
        run = train("run", *flags, words=typed, status=130)
    moved = run.rename(tmp_path / "moved")
    assert command("resume", moved) == 0
    assert command("train", "--config", moved / "settings.toml", "--out", run) == 0
    assert outcome(moved) == outcome(run) == outcome(train("whole", *flags, words=SPANISH))
    loaded = dw.load_run(moved)
    assert loaded.champion.rules == dw.Rules(4, "".join(SPANISH), 3)
    assert sorted(loaded.champion.words) == sorted(SPANISH)
    assert [loaded.settings[name] for name in ("length", "turns", "network")] == [4, 3, "tiles"]

    onward = dw.load_run(train("onward", *any_rules, "--from", moved, words=SPANISH[:3]))
    assert onward.champion.rules == loaded.champion.rules


def test_a_length_picks_the_bundled_list(train, any_rules):
    run = train("run", *any_rules, "--length", 4, "--shards", "9:60", words=None)
    assert (run / "vocabulary.txt").read_text().split() == FOUR_LETTERS


def test_accents_fold_into_the_usual_alphabet(train):
    run = train("run", "--fold-accents", words=["éclat", "crème", "ÉLÈVE"])
    assert command("resume", run, "--generations", 3) == 0
    assert sorted(dw.load_run(run).champion.words) == ["creme", "eclat", "eleve"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--length", 4], "attention"),
        (["--length", 13], "from 3 to 12"),
        (["--alphabet", "z-a"], "not a range"),
        (["--turns", 1], "from 2 to 20"),
        (["--replay", -1], "replay must be"),
        (["--test-every", 0], "test_every must be"),
        (["--search", "es", "--sigma", 0], "sigma must be"),
        (["--preset", "any", "--from", "bundled"], "the model's network is published"),
    ],
)
def test_what_cannot_run_is_refused_first(train, any_rules, capsys, flags, message):
    assert not train("run", *flags, words=None, status=2).exists()
    assert message in error_line(capsys)


@pytest.mark.parametrize(
    ("flags", "search", "replay"),
    [
        ([], lambda t: dw.EvolutionStrategy(7, 4, 2, sigma=0.25), 3),
        (["--replay", 0], lambda t: dw.make_search("es", t, 4, 2), 0),
        (
            ["--rate", 2, "--decay", 0.5, "--replay", 900],
            lambda t: dw.EvolutionStrategy(7, 4, 2, sigma=0.25, rate=2, decay=0.5),
            900,
        ),
        (["--search", "cma", "--sigma", 3], lambda t: dw.make_search("cma", t, 4, 2, sigma=3), 3),
    ],
)
def test_a_search_and_replay_run_as_in_a_script(train, any_rules, tmp_path, flags, search, replay):
    run = train("run", *any_rules, *flags, words=FOUR_LETTERS[:40])
    toolbox = dw.make_toolbox(FOUR_LETTERS[:40], preset="any", games=8)
    options = {"strategy": search(toolbox), "curriculum": dw.Replay(replay) if replay else None}
    recorder = dw.Recorder(tmp_path / "script")
    dw.ea_curriculum(toolbox.population(n=4), toolbox, 2, recorder=recorder, **options)
    assert table(run, "scores") == table(tmp_path / "script", "scores")
    assert dw.load_run(run).champion == dw.load_run(tmp_path / "script").champion


def test_the_fixed_test_keeps_its_spacing(train):
    assert command("resume", run := train("run", "--test-every", 2), "--generations", 5) == 0
    assert dw.load_run(run).tests["generation"].tolist() == [0, 2, 4, 5]


def test_a_setting_that_the_search_ignores_gets_a_note(train, capsys):
    plain = train("plain", "--search", "es")
    assert "ignores" not in capsys.readouterr().err
    assert not {"spread", "cxpb", "selection"} & read_settings(plain / "settings.toml").keys()
    run = train("run", "--search", "es", "--cxpb", 1, "--spread", "spatial")
    assert "The search es ignores cxpb, spread." in capsys.readouterr().err
    assert dw.load_run(run).design == dw.load_run(plain).design
    train("grid", "--sigma", 2)
    assert "The search grid ignores sigma." in capsys.readouterr().err


def test_so_it_does_in_a_script():
    toolbox = dw.make_toolbox(WORDS[:5], games=2, selection="roulette")
    with pytest.warns(UserWarning, match="ignores selection") as caught:
        dw.make_search("es", toolbox, 2, 0)
    assert caught[0].filename == __file__
