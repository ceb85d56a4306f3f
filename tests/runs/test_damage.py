"""A damaged file is never read as whole, and a sound one is never called damaged."""

import io
import json
import os
import random
import re
import shutil
import zipfile
import zlib
from pathlib import Path
from unittest import mock

import numpy as np
import pytest

import deap_wordle as dw
from deap_wordle.evolution.state import State
from deap_wordle.runs.checkpoint import load_checkpoint
from tests.runs import own_operators
from tests.runs.ways import (
    GENERATIONS,
    WAYS,
    both_ways,
    command,
    contents,
    error_line,
    outcome,
)

SAMPLES = Path(__file__).parents[1] / "samples" / "format-1"
COMMAND, SCRIPT = WAYS["small"], WAYS["script"]
TOOLBOX = own_operators.make_toolbox()
TRIALS = int(os.environ.get("FUZZ_TRIALS", 30))
ODD_VALUES = [None, True, -1, 0, 2**70, 1.5, "", "x", [], [[]], {}, {"a": {}}]


@pytest.fixture
def copy(tmp_path, capsys):
    def of(source):
        capsys.readouterr()
        return shutil.copytree(source, tmp_path / "run")

    return of


def cut_at_a_line_end(path):
    lines = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join(lines[:-1]))


@pytest.mark.parametrize("name", ["scores", "fittest.tests"])
def test_every_reader_sees_a_table_cut_at_a_line_end(unbroken, copy, tmp_path, capsys, name):
    cut_at_a_line_end((run := copy(unbroken(COMMAND))) / f"{name}.csv")
    lines = [("export", run, "--out", tmp_path / "out.csv"), ("report", run)]
    before = contents(run)
    for line in lines + [("resume", run)] * (name != "fittest.tests"):
        assert command(*line) == 2
        assert re.search(rf"{name}\.csv: cut off at line \d+.*restore", error_line(capsys))
    assert contents(run) == before and not (tmp_path / "out.csv").exists()


@pytest.mark.parametrize("name", ["scores", "individuals"])
def test_so_does_every_reader_of_format_1(copy, name):
    cut_at_a_line_end((run := copy(SAMPLES / "tuned")) / f"{name}.csv")
    with pytest.raises(dw.InputError, match="restore it from a copy"):
        dw.load_run(run)
    assert command("resume", run, "--generations", 4) == 2


def test_a_table_of_another_run_is_refused(unbroken, copy, tmp_path, capsys):
    other = tmp_path / "other"
    assert command(*COMMAND.line(other, seed=2)) == 0
    run = copy(unbroken(COMMAND))
    for path in sorted(run.glob("*.csv")):
        own = path.read_bytes()
        shutil.copy(other / path.name, path)
        if path.name == "individuals.csv":
            with pytest.raises(dw.InputError, match=r"\.csv.*restore it from a copy"):
                dw.load_run(run)
        assert COMMAND.run(run, GENERATIONS + 1) == 2
        assert path.name in error_line(capsys)
        path.write_bytes(own)
    shutil.copy(unbroken(SCRIPT) / "individuals.attributes.csv", run)
    with pytest.raises(dw.InputError, match=r"attributes\.csv: it comes from another run"):
        dw.load_run(run)


def test_tables_saved_with_other_line_ends_and_a_mark_are_the_same(unbroken, copy):
    before = dw.load_run(run := copy(unbroken(COMMAND)))
    for path in run.glob("*.csv"):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert dw.load_run(run).individuals.equals(before.individuals)
    assert COMMAND.run(run, GENERATIONS + 1) == 0
    assert dw.load_run(run).shards.equals(before.shards)


@pytest.mark.parametrize("name", ["champion.npz", "progress.json"])
@both_ways
def test_a_cut_result_is_rebuilt_as_the_message_says(way, unbroken, copy, name):
    run = copy(unbroken(way))
    (run / name).write_bytes((run / name).read_bytes()[:40])
    remedy = "deap-wordle resume" if way is COMMAND else "run the script again"
    with pytest.raises(dw.InputError, match=f"{name}.*damaged.*to rebuild it.*{remedy}"):
        assert dw.load_run(run).champion
    assert way.run(run) == 0
    assert outcome(run) == outcome(unbroken(way))


def test_evaluate_says_how_to_rebuild_a_champion(copy, capsys):
    ((run := copy(SAMPLES / "tuned")) / "champion.npz").write_bytes(b"PK")
    for model in run, run / "champion.npz":
        assert command("evaluate", model) == 2
        assert "deap-wordle resume" in error_line(capsys)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (MemoryError(), "out of memory"),
        (zlib.error("Error -4 while decompressing data"), "out of memory"),
    ],
)
def test_a_system_fault_sets_no_checkpoint_aside(unbroken, copy, capsys, fault, message):
    before = contents(run := copy(unbroken(COMMAND)))
    with mock.patch.object(zipfile.ZipFile, "read", side_effect=fault):
        assert COMMAND.run(run, GENERATIONS + 1) == 1
    assert message in error_line(capsys)
    assert contents(run) == before


@pytest.mark.parametrize("name", ["run.json", "progress.json"])
@pytest.mark.parametrize("inside", ["[" * 10**5, "9" * 5000], ids=len)
def test_monstrous_json_gets_one_line(copy, name, inside):
    path = copy(SAMPLES / "tuned") / name
    path.write_text(path.read_text().replace("{", f'{{"a": {inside}, ', 2))
    with pytest.raises(dw.InputError, match=f"{name}.*damaged"):
        dw.load_run(path.parent)


def with_member(path, name, change):
    """Rewrite one member of an archive, so that its checksum is right."""
    with zipfile.ZipFile(path) as archive:
        members = {member: archive.read(member) for member in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for member, data in members.items():
            archive.writestr(member, change(data) if member == name else data)


def read_checkpoint(path):
    fresh = State(ngen=1, population=[TOOLBOX.individual()], history=((0, 8),))
    return load_checkpoint(path.parent, fresh, TOOLBOX, pytest.fail)


READERS = {"champion.npz": dw.load_model, "checkpoint.npz": read_checkpoint}


def scrambled(data, rng):
    start = rng.randrange(len(data))
    end = start + rng.choice([0, 1, 1, 5, len(data)])
    odd = [
        b"",
        b"\n",
        b",",
        b'"',
        b"-",
        b"\0",
        b"\xff",
        b"\r",
        b"9" * 30,
        b"1e999",
        b"nan",
        b"True",
    ]
    return (
        data[:start] + rng.choice([*odd, rng.randbytes(1), data[start // 2 : start]]) + data[end:]
    )


def with_an_odd_value(value, rng):
    if not value or not isinstance(value, dict | list) or rng.random() < 0.05:
        return rng.choice(ODD_VALUES)
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    value[key] = with_an_odd_value(value[key], rng)
    return value


def fuzz(path, change, read, trials):
    """The number of changed files that were refused. Any other error fails the test."""
    whole, rng, refused = path.read_bytes(), random.Random(path.name), 0
    for _ in range(trials):
        change(rng)
        try:
            read()
        except dw.InputError as error:
            assert path.parent.name in str(error) and len(str(error).splitlines()) == 1
            refused += 1
        path.write_bytes(whole)
    return refused


@pytest.mark.parametrize(
    "name",
    [
        *("run.json", "progress.json", "vocabulary.txt", "generations.csv"),
        "individuals.attributes.csv",
    ],
)
def test_fuzzed_text_is_read_or_refused(unbroken, copy, name):
    path = copy(unbroken(SCRIPT)) / name

    def change(rng):
        if name.endswith(".json") and rng.random() < 0.7:
            path.write_text(json.dumps(with_an_odd_value(json.loads(path.read_text()), rng)))
        else:
            path.write_bytes(scrambled(path.read_bytes(), rng))

    assert fuzz(path, change, lambda: dw.load_run(path.parent), TRIALS // 4) > 0


@pytest.mark.parametrize("name", READERS)
def test_fuzzed_archives_are_read_or_refused(unbroken, copy, name):
    path = copy(unbroken(SCRIPT)) / name
    path.with_name("checkpoint.previous.npz").unlink(missing_ok=True)
    with zipfile.ZipFile(path) as archive:
        members = archive.namelist()

    def odd_state(data, rng):
        state, out = json.loads(np.load(io.BytesIO(data)).tobytes()), io.BytesIO()
        np.save(out, np.frombuffer(json.dumps(with_an_odd_value(state, rng)).encode(), np.uint8))
        return out.getvalue()

    def change(rng):
        if (kind := rng.randrange(3)) == 0:
            path.write_bytes(scrambled(path.read_bytes(), rng))
        elif kind == 1 and "state.npy" in members:
            with_member(path, "state.npy", lambda data: odd_state(data, rng))
        else:
            with_member(path, rng.choice(members), lambda d: scrambled(d[:128], rng) + d[128:])

    assert fuzz(path, change, lambda: READERS[name](path), TRIALS) > TRIALS // 3
