"""The evaluator against JAX, the matrix limit and a git revision, on one thread of an idle machine.

The contenders take turns, and each one's best round counts. JAX takes part if it is installed.
"""

import io
import json
import os
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import contenders
import numpy as np
import pandas as pd
from common import (
    QUICK,
    environment,
    machine,
    make_parser,
    markdown,
    ratios,
    time_train,
    word_list,
)
from threadpoolctl import threadpool_limits
from workloads import attention_workloads, best_time, workloads

import deap_wordle as dw

HERE = Path(__file__).parent
# A node's products before it scores the words. The one-hot input needs none.
NODE_PRODUCTS = 128 * 64 + 64 * 256 + 256 * 128 + 128 * 64
NETWORKS = {"published": workloads, "attention": attention_workloads}
SQUARE = np.ones((768, 768), np.float32)  # its product measures the core's matrix rate


def operations(genomes: Sequence[dw.Model], games: dw.Games) -> int:
    """The floating-point operations of one dense forward pass for each distinct board."""
    nodes = 0
    for outcome in dw.play_population(genomes, games):
        for turn in range(6):
            boards = np.hstack([outcome.guesses[:, :turn], outcome.codes[:, :turn]])
            nodes += len(np.unique(boards[outcome.turns > turn], axis=0)) if turn else 1
    words = len(genomes[0].words)
    if genomes[0].network.name == "published":
        return 2 * nodes * (NODE_PRODUCTS + 64 * words)
    return 2 * nodes * 3 * words * np.count_nonzero(genomes[0].embeddings().any(1))


def evaluator_table(words: list[str], network: str, quick: bool) -> str:
    makers = {"ours": contenders.ours} | ({"JAX": contenders.with_jax} if find_spec("jax") else {})
    rows, rates = [], []
    for workload, kind, genomes, games in NETWORKS[network](words, quick):
        runners = {name: make(genomes, games) for name, make in makers.items()}
        turns = {name: np.array(run()) for name, run in runners.items()}
        for name, theirs in turns.items():
            if (differ := (theirs != turns["ours"]).mean()) > 0.01:
                sys.exit(f"{name} played {differ:.1%} of the games differently: {workload}")
        runners["rate"] = lambda: SQUARE @ SQUARE
        rounds = [
            {n: best_time(r, 1) for n, r in runners.items()} for _ in range(1 if quick else 9)
        ]
        seconds = pd.DataFrame(rounds).min().to_dict()
        rates.append(2 * len(SQUARE) ** 3 / seconds.pop("rate"))
        own = seconds.pop("ours")
        row = {"workload": workload, "genome": kind}
        row["games a second"] = f"{turns['ours'].size / own:,.0f}"
        row |= {f"against {name}": f"{theirs / own:.2f}" for name, theirs in seconds.items()}
        row["share of the limit"] = f"{operations(genomes, games) / rates[-1] / own:.0%}"
        rows.append(row)
    return f"{np.median(rates) / 1e9:.0f} GFLOP/s\n\n{markdown(pd.DataFrame(rows))}"


def workload_gains(sides: Sequence[Path], listed: Path, quick: bool) -> dict[str, list[float]]:
    """The first side's time over the second's, in pairs so close that drift meets both alike."""
    command = [sys.executable, HERE / "workloads.py", listed, *["--quick"] * quick]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}

    def seconds(process: Any, workload: str) -> float:
        print(workload, file=process.stdin, flush=True)
        return float(process.stdout.readline())

    with ExitStack() as stack:
        theirs, ours = (
            stack.enter_context(subprocess.Popen(command, env=environment(side), **pipes))
            for side in sides
        )
        names, _ = (json.loads(process.stdout.readline()) for process in (theirs, ours))
        pairs = range(1 if quick else 11)
        return {
            name: [seconds(theirs, name) / seconds(ours, name) for _ in pairs] for name in names
        }


def revision_table(
    words: list[str], revision: str, presets: list[str], rounds: int, quick: bool
) -> str:
    """The same work under this checkout and under `revision`, each in a process of its own."""
    command = ["git", "archive", "--format=zip", revision, "deap_wordle"]
    archive = subprocess.run(command, cwd=HERE.parent, capture_output=True, check=False)
    if archive.returncode:
        sys.exit(archive.stderr.decode().strip())
    with tempfile.TemporaryDirectory() as name:
        zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(other := Path(name))
        (listed := other / "list.txt").write_text("\n".join(words))
        sides = other, HERE.parent
        gains = workload_gains(sides, listed, quick)
        trained = [train_row(words, sides, preset, rounds, quick) for preset in presets]
    table = pd.Series(gains).map(ratios).rename_axis("workload")
    tables = table.reset_index(name=f"against {revision}"), pd.DataFrame(trained)
    return "\n".join(map(markdown, tables))


def train_row(
    words: list[str], sides: Sequence[Path], preset: str, rounds: int, quick: bool
) -> dict[str, object]:
    """A preset's default `train` on both sides at once: they share one core, and so its drift."""
    train, shares = partial(time_train, words, preset=preset, **(QUICK if quick else {})), []
    for _ in range(rounds):
        with ThreadPoolExecutor(2) as pool:
            theirs, ours = pool.map(train, sides)
        shares.append(ours.processor_seconds / theirs.processor_seconds)
    return {
        "preset": preset,
        "processor seconds": f"{ours.processor_seconds:.0f}",
        "over the revision's": ratios(shares),
        "peak MB": f"{ours.megabytes:.0f}",
        "folder MB": f"{ours.folder_megabytes:.1f}",
        "same champion": theirs.champion == ours.champion,
    }


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--network", choices=NETWORKS, default="published")
    parser.add_argument("--against", metavar="REVISION", help="compare with this one instead")
    parser.add_argument("--rounds", type=int, default=3, help="of its whole train")
    parser.add_argument("--presets", nargs="+", default=["tuned", "symmetric"], help="to train")
    args = parser.parse_args()
    if hasattr(os, "sched_setaffinity"):  # JAX has no dependable switch for its threads
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    print(machine(), end="\n\n")
    if args.against:
        print(revision_table(word_list(args), args.against, args.presets, args.rounds, args.quick))
        return
    with threadpool_limits(1):
        print(evaluator_table(word_list(args), args.network, args.quick))


if __name__ == "__main__":
    main()
