"""One tiny run, made in either of two ways: by the command, or by a script with a `Recorder`."""

import csv
import re
import signal
import sys
from contextlib import contextmanager
from unittest import mock

import pytest

import deap_wordle as dw
from deap_wordle.cli import runs
from deap_wordle.cli.main import main
from deap_wordle.runs import recorder, tables
from deap_wordle.runs.folder import holds_run, read_progress
from deap_wordle.runs.settings_file import TomlFile
from tests.runs import own_operators
from tests.runs.own_operators import GENERATIONS

PROGRAM = [sys.executable, "-m", "deap_wordle"]
WORDS = dw.bundled_words()[::17][:120]


def read_settings(path):
    """The settings in a file."""
    file = TomlFile(path)
    return file.settings(file.table)


def no_report():
    """The report takes longer than a tiny run."""
    return mock.patch.object(
        runs, "_write_report", lambda folder, _: (folder / "report.html").touch()
    )


def command(*words):
    """The exit status of a command line, run in this process."""
    with no_report():
        try:
            return main(list(map(str, words)))
        except SystemExit as stop:
            return stop.code


def train_line(folder, generations=GENERATIONS, **settings):
    words = folder.parent / "words.txt"
    if not words.exists():
        words.write_text("\n".join(WORDS))
    tiny = {"out": folder, "words": words, "seed": 1, "population": 8, "games": 16, "islands": 1}
    tiny |= {"generations": generations, "shards": "2:80,5:120", "migration_interval": 3}
    return ["train", *(f"--{k.replace('_', '-')}={v}" for k, v in (tiny | settings).items())]


class Command:
    def __init__(self, words=WORDS, **settings):
        self.words, self.settings = words, settings

    def line(self, folder, generations=GENERATIONS, **changes):
        (words := folder.with_name(f"words-{len(self.words)}.txt")).write_text(
            "\n".join(self.words)
        )
        return train_line(folder, generations, words=words, **self.settings | changes)

    def run(self, folder, generations=GENERATIONS, islands=1):
        """Start the run or go on with it, and return the exit status."""
        if holds_run(folder):
            return command("resume", folder, "--generations", generations)
        return command(*self.line(folder, generations, islands=islands))

    def run_with_another_seed(self, folder):
        settings = folder / "settings.toml"
        settings.write_text(settings.read_text().replace("seed = 1", "seed = 2"))
        return self.run(folder)

    def resume_line(self, folder):
        return [*PROGRAM, "resume", str(folder)]


class Script:
    def run(self, folder, generations=GENERATIONS, **options):
        try:
            own_operators.evolve(folder, generations, **options)
        except SystemExit as stop:
            return stop.code
        except dw.InputError as error:
            print(error, file=sys.stderr)
            return 2
        return 0

    def run_with_another_seed(self, folder):
        return self.run(folder, toolbox=own_operators.make_toolbox(seed=2))

    def resume_line(self, folder):
        return [sys.executable, own_operators.__file__, str(folder), "builtin"]


SMALL = Command(WORDS[:16], population=4, games=4, start_words=8, shards="2:12,5:16")
WAYS = {"command": Command(), "small": SMALL, "script": Script()}
both_ways = pytest.mark.parametrize("way", ["small", "script"], indirect=True)


@contextmanager
def at_generation(number, action):
    """Call `action` once the tables have that generation, and before any checkpoint of it."""
    add_rows = tables.add_rows

    def add_and_act(folder, rows, added, *more):
        rows = add_rows(folder, rows, added, *more)
        if number in [row["generation"] for row in added.get(tables.GENERATIONS, ())]:
            action()
        return rows

    with mock.patch.object(tables, "add_rows", add_and_act):
        yield


def interrupted_at(number, signum=signal.SIGINT):
    return at_generation(number, lambda: signal.raise_signal(signum))


def checkpoints_every(seconds):
    return mock.patch.multiple(recorder, _SHORTEST_GAP=seconds, _WORK_PER_SAVE=0)


def table(folder, name):
    with open(folder / f"{name}.csv", encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file)
        return [{k: v for k, v in row.items() if not k.endswith("seconds")} for row in rows]


def outcome(folder):
    """All that one seed decides: the champion, the progress and the tables, timings aside."""
    rows = {file.stem: table(folder, file.stem) for file in folder.glob("*.csv")}
    progress = read_progress(folder)
    return rows | {"champion": (folder / "champion.npz").read_bytes(), "progress": progress}


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.name != ".lock"}


def error_line(capsys):
    """The one line of a refusal, which printed nothing else."""
    out, err = capsys.readouterr()
    err = re.sub(r"(?m)^.* generations, .* left.*\n", "", err)  # the progress bar
    assert (out, len(err.splitlines())) == ("", 1), err
    return err
