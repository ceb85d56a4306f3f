"""What the benchmarks share: arguments, timed commands and tables."""

import argparse
import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

import deap_wordle as dw

QUICK = {"generations": 3, "population": 8, "games": 16}  # settings under --quick


def make_parser(about: str | None, *, seeds: int | None = None) -> argparse.ArgumentParser:
    """The common flags. A benchmark that takes `--seeds` gives their default number."""
    parser = argparse.ArgumentParser(
        description=about, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--words", type=Path, help="a word list (default: the bundled one)")
    parser.add_argument("--quick", action="store_true", help="tiny sizes, to check that it runs")
    if seeds:
        parser.add_argument("--seeds", type=int, default=seeds, help="run seeds 1 to this")
    return parser


def word_list(args: argparse.Namespace) -> list[str]:
    """The list that the flags ask for."""
    try:
        words = dw.read_words(args.words) if args.words else dw.bundled_words()
    except dw.InputError as error:
        sys.exit(str(error))
    return words[:: max(len(words) // 120, 1)] if args.quick else words


def invent_words(words: list[str], count: int) -> list[str]:
    """The list, then made-up words that join the start of one word to the end of another."""
    rng, found = np.random.default_rng(0), dict.fromkeys(words)
    while len(found) < count:
        first, second = rng.integers(len(words), size=2)
        cut = rng.integers(1, 5)
        found[words[first][:cut] + words[second][cut:]] = None
    return list(found)


def scores(model: dw.Model, answers: Sequence[str] | None = None) -> dict[str, float | None]:
    """Win rates in percent, and mean guesses per win with the own opener."""
    card = dw.evaluate_model(model, answers)
    return {
        "own opener": 100 * card.own_opener.win_rate,
        "random opener": 100 * card.random_opener.win_rate,
        "two random guesses": 100 * card.two_random_guesses.win_rate,
        "mean guesses": card.own_opener.mean_guesses,
    }


def over_seeds(runs: pd.DataFrame, by: str) -> str:
    """A table with a row for each value of the column `by`."""
    numbers = runs.set_index(by).astype(float)
    return markdown(numbers.groupby(by, sort=False).agg(_spread).reset_index())


def _spread(values: "pd.Series[float]") -> str:
    """The median over seeds, with the least and the most."""
    digits = 2 if values.name == "mean guesses" else 1
    low, middle, high = (f"{value:.{digits}f}" for value in values.quantile([0, 0.5, 1]))
    return "" if values.isna().all() else middle if low == high else f"{middle} ({low} to {high})"


def markdown(table: pd.DataFrame) -> str:
    """A table as the docs hold it."""
    rows = [table.columns, ["---"] * table.shape[1], *table.to_numpy()]
    return "".join(f"| {' | '.join(map(str, row))} |\n" for row in rows)


class Cost(NamedTuple):
    """What a command took, and what it printed."""

    seconds: float
    megabytes: float  # the peak of its largest process
    processor_seconds: float
    output: str


def environment(package: Path | None) -> dict[str, str]:
    """For a Python with BLAS on one thread, and `package` first on its path."""
    env = os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    return env | ({"PYTHONPATH": str(package)} if package else {})


def time_command(*arguments: object, package: Path | None = None) -> Cost:
    """Run such a Python with these arguments."""
    env = environment(package)
    with tempfile.TemporaryFile("w+") as output:
        started = time.perf_counter()
        command = [sys.executable, *map(str, arguments)]
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        with subprocess.Popen(command, env=env, **streams) as process:
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        output.seek(0)
        if status:
            sys.exit(output.read())
        per_megabyte = 1e6 if sys.platform == "darwin" else 1e6 / 1024
        busy = usage.ru_utime + usage.ru_stime
        return Cost(seconds, usage.ru_maxrss / per_megabyte, busy, output.read())


def train_arguments(words: Iterable[str], folder: Path, **settings: object) -> list[str]:
    """The arguments of a `train` on these words, into `folder / "run"`."""
    (folder / "list.txt").write_text("\n".join(words))
    settings |= {"words": folder / "list.txt", "column": 1, "out": folder / "run"}
    return ["train", *(f"--{name.replace('_', '-')}={value}" for name, value in settings.items())]


def time_train(words: Iterable[str], package: Path | None = None, **settings: object) -> "Trained":
    """A whole `train` command, from its start-up to its report."""
    with tempfile.TemporaryDirectory() as name:
        arguments = train_arguments(words, folder := Path(name), **settings)
        cost = time_command("-P", "-m", "deap_wordle", *arguments, package=package)
        size = sum(file.stat().st_size for file in (folder / "run").iterdir()) / 1e6
        began, ended = (folder / "run" / name for name in ("run.json", "progress.json"))
        loop = ended.stat().st_mtime - began.stat().st_mtime  # with its tests and checkpoints
        return Trained(*cost[:3], loop, size, dw.load_model(folder / "run" / "champion.npz"))


class Trained(NamedTuple):
    """What a `train` took, and what it made."""

    seconds: float
    megabytes: float
    processor_seconds: float
    loop_seconds: float
    folder_megabytes: float
    champion: dw.Model


def ratios(values: Sequence[float]) -> str:
    """The median of some rounds' ratios, with the least and the most."""
    return f"{np.median(values):.2f} ({min(values):.2f} to {max(values):.2f})"


def machine() -> str:
    """What the figures were measured on."""
    versions = f"Python {platform.python_version()}, NumPy {np.__version__}"
    return f"{platform.machine()}, {os.cpu_count()} cores, {versions}"
