"""Time and peak memory of loading a million individuals and computing every statistic.

    python benchmarks/lineage.py [--quick] [--population N]

The pedigree is synthetic, in a run folder of format 1 with full-length floats. It is measured
in a fresh process, so the peak includes Python and pandas, and not the making of the tables.
"""

import argparse
import json
import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from math import ceil, isqrt
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
import pandas as pd

import deap_wordle as dw

SECONDS, MEGABYTES = 30, 1000  # the targets
GENERATION_COLUMNS = """generation vocabulary exposure_mean fitness_max fitness_median fitness_mean
    fitness_min win_rate_max win_rate_median win_rate_mean classic_score_max classic_score_mean
    childless_share offspring_sd offspring_max effective_parents diversity tail_length wins_kept
    new_word_share old_tail_length new_tail_length seconds""".split()  # noqa: SIM905
INDIVIDUAL_COLUMNS = """id generation parent mate operator island cell row column vocabulary
    exposure win_rate classic_score fitness""".split()  # noqa: SIM905
SCORE_COLUMNS = ["generation", "cell", "id", "exposure", "fitness", "win_rate"]
STATISTICS = (
    "ancestry",
    "lineage_shares",
    "offspring_counts",
    "line_of_descent",
    "operator_success",
    "shard_effects",
)


def write_run(path: Path, individuals: int, size: int) -> None:
    """A run in which every cell is bred anew from two nearby ones, with a shard every 20."""
    rng, count = np.random.default_rng(0), ceil(individuals / size)
    ids = np.arange(count * size)
    generation, cell = np.divmod(ids, size)
    row, column = np.divmod(cell, isqrt(size))
    words = 50 + generation // 20 * 50
    table = pd.DataFrame({"id": ids, "generation": generation, "cell": cell, "island": 0})
    table = table.assign(row=row, column=column, vocabulary=words, exposure=words)
    for link in "parent", "mate":
        near = (cell + rng.integers(-24, 25, len(ids))) % size
        table[link] = pd.Series((generation - 1) * size + near, dtype="Int64").mask(ids < size)
    operators = rng.choice(["mutation", "crossover+mutation"], len(ids))
    table["operator"] = np.where(ids < size, "founder", operators)
    table["mate"] = table["mate"].mask(operators == "mutation")
    table[["win_rate", "classic_score", "fitness"]] = rng.random((len(ids), 3))
    summary = pd.DataFrame({name: rng.random(count) for name in GENERATION_COLUMNS})
    summary = summary.assign(generation=range(count), vocabulary=words[::size], offspring_max=2)

    table.to_csv(path / "individuals.csv", columns=INDIVIDUAL_COLUMNS, index=False)
    table.to_csv(path / "scores.csv", columns=SCORE_COLUMNS, index=False)
    summary.to_csv(path / "generations.csv", index=False)
    run = {"seed": 0, "population": size, "weights": [1.0]}
    (path / "run.json").write_text(json.dumps({"format_version": 1, "versions": {}, "run": run}))
    progress = {"generation": count - 1, "generations": count - 1, "finished": True}
    (path / "progress.json").write_text(json.dumps(progress | {"champion_id": int(ids[-1])}))


def measure(path: Path) -> tuple[int, dict[str, float], float]:
    """The individuals, the seconds of each step, and the process's peak in megabytes."""
    started = perf_counter()
    run = dw.load_run(path)
    seconds, kept = {"load_run": perf_counter() - started}, []
    for name in STATISTICS:
        started = perf_counter()
        kept.append(getattr(dw.reports, name)(run))
        seconds[name] = perf_counter() - started
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return len(run.individuals), seconds, peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--quick", action="store_true", help="20,000 individuals")
    parser.add_argument("--population", type=int, default=1024)
    args = parser.parse_args()
    fresh_process = partial(ProcessPoolExecutor, 1, get_context("spawn"))
    with TemporaryDirectory() as name:
        with fresh_process() as pool:
            wanted = 20_000 if args.quick else 1_000_000
            pool.submit(write_run, Path(name), wanted, args.population).result()
        with fresh_process() as pool:
            individuals, seconds, peak = pool.submit(measure, Path(name)).result()
    print(f"{individuals:,} individuals, in a population of {args.population:,}")
    for step, taken in seconds.items():
        print(f"{step:18}{taken:8.2f} s")
    total = sum(seconds.values())
    print(f"{'total':18}{total:8.2f} s   (target: under {SECONDS})")
    print(f"{'peak memory':18}{peak:8.0f} MB  (target: under {MEGABYTES:,})")
    return int(total >= SECONDS or peak >= MEGABYTES)


if __name__ == "__main__":
    sys.exit(main())
