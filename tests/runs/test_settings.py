import random
import re
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from deap_wordle.errors import InputError
from deap_wordle.evolution.presets import PRESETS
from deap_wordle.evolution.settings import SETTINGS, Settings
from deap_wordle.runs.settings_file import TomlFile, gather_settings, write_settings
from tests.runs.ways import read_settings

TEXT = '# été\npreset = "classic"\nshard_every = 3\ncxpb = 0.5\n'


@pytest.fixture
def config(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "run.toml").write_bytes(text.encode(encoding))
        return tmp_path / "run.toml"

    return write


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((TEXT, encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        (TEXT.replace("\n", "\r\n"), "utf-8"),
        (TEXT.replace("\n", "\r"), "utf-8"),
        (TEXT.replace(" ", "\xa0"), "utf-8"),
        ('Preset = " Classic"\n\n  shard-every = 3.0\nCXPB = "0.5" # half', "utf-8"),
    ],
)
def test_files_as_people_save_them(config, text, encoding):
    values = read_settings(config(text, encoding))
    assert values == {"preset": "classic", "shard_every": 3, "cxpb": 0.5}
    assert type(values["shard_every"]) is int


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("populaton = 8", "did you mean 'population'"),
        ("color_credit = 1", "did you mean 'colour_credit'"),
        ("[train]\ngames = 3", "top of the file"),
        ("seed = 2", "give each setting once"),
        ("SEED = 2", "seed is set twice"),
        ("preset = tuned", "straight quotes"),
        ("preset = “tuned”", "straight quotes"),
        ("games: 3", "key = value"),
        ('preset = "best"', "tuned, symmetric, attention, classic"),
        ("population = 1", "at least 2"),
        ("population = true", "whole number"),
        ("population = 8.5", "whole number"),
        ('generations = "1,000"', "'1,000'"),
        ("generations = 1_000_001", "1,000,000"),
        ("cxpb = nan", "from 0 to 1"),
        ("colour_credit = 1" + "0" * 400, "colour_credit"),
        ('skip_invalid = "no"', "true or false"),
        ("column = [1, 2]", "must be a name"),
        ('start_words = "most"', "'all'"),
        ('shards = "10"', "10:100"),
        ('shards = "5:60,5:70"', "twice"),
        ('shards = "5:70,6:60"', "more words"),
        (r'words = "C:\Users\ann.txt"', "single quotes"),
        (r'words = "lists\new.txt"', "single quotes"),
        ("games = [1,", "Invalid value"),
        pytest.param("games = 0x" + "f" * 5000, "4300", id="hexadecimal"),
        ("out = 3", "must be a path"),
    ],
)
def test_a_mistake_names_the_file_the_line_and_the_cause(config, line, message):
    with pytest.raises(InputError, match=rf"run\.toml, line 3: .*{re.escape(message)}"):
        read_settings(config(f"seed = 1\n\n{line}\n"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n", "empty"),
        ("\0\1\2", "not a text"),
        ("#" * 10**6 + "\n", "limit"),
        ("a = " + "[" * 5000, "nested too deeply"),
        ("a = " + "9" * 5000, "too long"),
        ("a." * 20_000 + "a = 1", "too long"),
    ],
    ids=["empty", "binary", "huge", "deep", "long", "dotted"],
)
def test_a_file_that_cannot_be_settings(config, text, message):
    with pytest.raises(InputError, match=rf"run\.toml: .*{message}"):
        read_settings(config(text))


@settings(
    derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(
    st.sampled_from(sorted(SETTINGS)),
    st.sampled_from(["[]", "{}", "{a = 1}", "2020-01-01", "inf", "-1", "1e99", "true", '""'])
    | st.text("019.e-\"':,[]{}= a"),
)
def test_any_value_is_taken_or_refused_in_one_line(config, name, value):
    try:
        gather_settings(config(f"{name} = {value}"), {})
    except InputError as error:
        assert re.fullmatch(r".*run\.toml, line 1: .*", str(error))


def test_paths_start_from_the_file_but_those_of_flags_do_not(config, tmp_path):
    path = config('words = "a b.txt"\nout = "run"\nhosts = "~/hosts"')
    found = gather_settings(path, {"out": "here"})
    assert (found.words, found.out) == (tmp_path / "a b.txt", Path("here"))
    assert found.hosts == Path.home() / "hosts"


def test_flags_override_the_file(config):
    found = gather_settings(config(TEXT), {"cxpb": "0", "shards": "4:60", "start_words": "ALL"})
    assert found == Settings(preset="classic", cxpb=0, shards={4: 60}, start_words="all")
    found = gather_settings(config("[shards]\n4 = 60"), {"shard_size": "9"})
    assert found == Settings(shard_size=9)


@pytest.mark.parametrize("preset", PRESETS)
def test_written_settings_hold_when_the_presets_change(tmp_path, monkeypatch, preset):
    full = Settings(preset=preset, shards={3: 60}, out=Path("run"), workers=3).in_full()
    write_settings(tmp_path / "settings.toml", full)
    later = replace(PRESETS[preset], settings={"injection": "raw", "cxpb": 0.123}, island_size=2)
    monkeypatch.setitem(PRESETS, preset, later)
    found = gather_settings(tmp_path / "settings.toml", {}).in_full()
    assert (found.essential(), found.words) == (full.essential(), tmp_path / "vocabulary.txt")


def test_the_manual_lists_every_setting():
    page = (Path(__file__).parents[2] / "docs" / "commands.md").read_text(encoding="utf-8")
    page = page[page.index("## Settings") : page.index("## Limits")]
    assert [name for name in SETTINGS if f"`{name}`" not in page] == []


@pytest.mark.parametrize(
    ("arms", "line"),
    [
        ("[arms.a]\ngames = 2\n[arms.b]\n# was: {games = 3}\ngames = 0", 6),
        ("[arms]\na = {games = 2}\n'b' = {seed = 1, games = 0}", 4),
        ("arms.a.games = 2\narms.b.seed = 1\narms.b.games = 0", 4),
    ],
)
def test_a_mistake_in_an_inner_table_names_its_own_line(config, arms, line):
    file = TomlFile(config(f"games = 1\n{arms}"))
    assert file.settings(file.table["arms"]["a"], "arms", "a") == {"games": 2}
    with pytest.raises(InputError, match=f"line {line}: games must"):
        file.settings(file.table["arms"]["b"], "arms", "b")


@pytest.mark.parametrize("depth", [300, 600, 990])
def test_a_deep_value_is_refused(config, depth):
    with pytest.raises(InputError, match=r"run\.toml"):
        read_settings(config("games = " + "[" * depth + "]" * depth))


def test_names_that_are_not_plain_settings(config, tmp_path):
    values = read_settings(config('from = "old"\norder = "File"\nlabel = "Raw Tails"'))
    assert values == {"from_model": tmp_path / "old", "order": "file", "label": "Raw Tails"}
    assert read_settings(config('order = "File.txt"')) == {"order": tmp_path / "File.txt"}


def test_a_damaged_file_gives_settings_or_a_one_line_error(config):
    rng = random.Random(0)
    pieces = [
        *"[]{},.:=\"'#\\\n\t -+09é",
        "",
        '"""',
        "\\n",
        "inf",
        "9" * 5000,
        "[" * 2000,
        "0x" + "f" * 5000,
    ]
    for _ in range(200):
        text = TEXT + 'words = "a.txt"\nseed = 3\nskip_invalid = true\ncolumn = 2\n'
        text += rng.choice(['shards = "4:60"', "[shards]\n4 = 60", "games = 5"])
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(text) + 1)
            text = text[:at] + rng.choice(pieces) + text[at + rng.choice([0, 1, 5]) :]
        try:
            assert isinstance(gather_settings(config(text), {}), Settings)
        except InputError as error:
            assert re.fullmatch(r".*run\.toml(, line [1-9]\d*)?: .+", str(error))
