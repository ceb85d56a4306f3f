"""The evaluator against other ways to play the same games, on one thread of an idle machine.

The contenders take turns, and each one's best round counts. JAX takes part if it is installed.
"""

import os
import sys
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from time import perf_counter

import contenders
import numpy as np
import pandas as pd
from common import breed, machine, make_parser, markdown, word_list

import deap_wordle as dw
from deap_wordle.policy.blas import one_thread
from deap_wordle.policy.games import fresh_games, opened_games
from deap_wordle.policy.play import play
from deap_wordle.runs.settings import Settings

# A node's products before it scores the words. The one-hot input needs none.
NODE_PRODUCTS = 128 * 64 + 64 * 256 + 256 * 128 + 128 * 64
SQUARE = np.ones((768, 768), np.float32)  # its product measures the core's matrix rate


def workloads(words: list[str], quick: bool) -> Iterator[tuple[str, str, list[dw.Model], dw.Games]]:
    rng, answers, size = np.random.default_rng(0), np.arange(len(words)), 2 if quick else 64
    tuned = breed(words, Settings(generations=2 if quick else 20, population=16))[0]
    dense = dw.init_he_normal(dw.individual_class(), words, rng=rng)
    for kind, genome, mutate in (
        ("tuned", tuned, dw.mutate_tied),
        ("dense", dense, dw.mutate_sparse),
    ):
        yield "all words, own opener", kind, [genome], fresh_games(answers)
        yield "all words, random openers", kind, [genome], opened_games(answers, len(words), rng)
        for known in min(50, len(words)), len(words):
            parent = dw.Model(genome.weights, genome.tails[:known], genome.words[:known])
            children = [mutate(parent.copy(), rng=rng)[0] for _ in range(size)]
            yield f"a generation at {known:,} words", kind, children, dw.sample_games(known, rng)


def operations(genomes: Sequence[dw.Model], games: dw.Games) -> int:
    """The floating-point operations of one dense forward pass for each distinct grid."""
    nodes = 0
    for genome in genomes:
        outcome = play(genome, games)
        for turn in range(6):
            grids = np.hstack([outcome.guesses[:, :turn], outcome.codes[:, :turn]])
            nodes += len(np.unique(grids[outcome.turns > turn], axis=0)) if turn else 1
    return 2 * nodes * (NODE_PRODUCTS + 64 * len(genomes[0].words))


def best_seconds(runners: dict[str, contenders.Contender], rounds: int) -> dict[str, float]:
    best = dict.fromkeys(runners, np.inf)
    for number in range(rounds):
        for name, run in runners.items():
            if number < 2 or best[name] < 1:  # two rounds tell enough of the very slow
                started = perf_counter()
                run()
                best[name] = min(best[name], perf_counter() - started)
    return best


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--sketch", type=Path, help="a script with an evaluator to compare with")
    args = parser.parse_args()
    if hasattr(os, "sched_setaffinity"):  # JAX has no dependable switch for its threads
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    makers = {"ours": contenders.ours, "one at a time": contenders.one_at_a_time}
    if find_spec("jax"):
        makers["JAX"] = contenders.with_jax
    if args.sketch:
        makers["the sketch"] = contenders.from_sketch(args.sketch)

    rows, rates = [], []
    for workload, kind, genomes, games in workloads(word_list(args), args.quick):
        runners = {name: make(genomes, games) for name, make in makers.items()}
        with one_thread():
            turns = {name: np.array(run()) for name, run in runners.items()}
            for name, theirs in turns.items():
                if (differ := (theirs != turns["ours"]).mean()) > 0.01:
                    sys.exit(f"{name} played {differ:.1%} of the games differently: {workload}")
            seconds = best_seconds(
                runners | {"rate": lambda: SQUARE @ SQUARE}, 1 if args.quick else 9
            )
        rates.append(2 * len(SQUARE) ** 3 / seconds.pop("rate"))
        own = seconds.pop("ours")
        row = {
            "workload": workload,
            "genome": kind,
            "games a second": f"{turns['ours'].size / own:,.0f}",
        }
        row |= {f"against {name}": f"{theirs / own:.2f}" for name, theirs in seconds.items()}
        rows.append(
            row | {"share of the limit": f"{operations(genomes, games) / rates[-1] / own:.0%}"}
        )
    print(f"{machine()}, {np.median(rates) / 1e9:.0f} GFLOP/s\n\n{markdown(pd.DataFrame(rows))}")


if __name__ == "__main__":
    main()
