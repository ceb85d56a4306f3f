"""The evaluator's workloads. As a script, it lists them, then times each one that it is asked for.

It then uses only names that the last release had, so that `speed.py --against` can run it there.
"""

import json
import sys
from collections.abc import Callable, Iterator
from copy import deepcopy
from functools import partial
from time import perf_counter
from typing import Any

import numpy as np

import deap_wordle as dw


def workloads(words: list[str], quick: bool) -> Iterator[tuple[str, str, list[dw.Model], dw.Games]]:
    """Each one's name, its kind of genome, the genomes and their games."""
    rng, answers, size = np.random.default_rng(0), np.arange(len(words)), 2 if quick else 64
    toolbox = dw.make_toolbox(words, start_words="all")
    bred, _ = dw.ea_curriculum(toolbox.population(n=16), toolbox, 1 if quick else 10, verbose=False)
    tuned = max(bred, key=lambda one: one.fitness)
    dense = dw.init_he_normal(dw.individual_class(), words, rng=rng)
    others = (answers + rng.integers(1, len(words), len(words))) % len(words)
    for kind, genome, mutate in (
        ("tuned", tuned, dw.mutate_tied),
        ("dense", dense, dw.mutate_sparse),
    ):
        yield "all words, own opener", kind, [genome], dw.Games(answers, others[:, None][:, :0])
        yield "all words, random openers", kind, [genome], dw.Games(answers, others[:, None])
        for known in min(50, len(words)), len(words):
            parent = dw.Model(genome.copy().weights, genome.tails[:known], genome.words[:known])
            children = [mutate(deepcopy(parent), rng=rng)[0] for _ in range(size)]
            yield f"a generation at {known:,} words", kind, children, dw.sample_games(known, rng)


def attention_workloads(
    words: list[str], quick: bool
) -> Iterator[tuple[str, str, list[dw.Model], dw.Games]]:
    """The same for the attention network: a generation of its preset, early and late in a run."""
    rng, size = np.random.default_rng(0), 4 if quick else 64
    toolbox = dw.make_toolbox(words, preset="attention", start_words="all")
    for name, ngen in ("the founders", 0), ("generation 30", 1 if quick else 30):
        options = {"strategy": dw.make_search("es", toolbox, size, ngen), "verbose": False}
        genomes, _ = dw.ea_curriculum(toolbox.population(n=size), toolbox, ngen, **options)
        yield name, "attention", genomes, toolbox.games(len(words), rng)


def best_time(run: Callable[..., Any], rounds: int, *arguments: Any) -> float:
    times = []
    for _ in range(rounds):
        started = perf_counter()
        run(*arguments)
        times.append(perf_counter() - started)
    return min(times)


def whole_generation(words: list[str], known: int, quick: bool) -> float:
    """The median time of a generation of the loop, with its breeding and its measures."""
    toolbox, ends = dw.make_toolbox(words, start_words=known), []
    population, ngen = toolbox.population(n=4 if quick else 64), 2 if quick else 6
    options = {"schedule": {}, "callback": lambda _: ends.append(perf_counter())}
    dw.ea_curriculum(population, toolbox, ngen, verbose=False, **options)
    return float(np.median(np.diff(ends)[ngen // 3 :]))


if __name__ == "__main__":
    listed, brief = dw.read_words(sys.argv[1], column=1), "--quick" in sys.argv
    timers = {
        f"{name}, {kind}": partial(
            best_time, dw.play_population, 2, *parts
        )  # the first warms the cache
        for name, kind, *parts in workloads(listed, brief)
    }
    for count in min(50, len(listed)), len(listed):
        timers[f"breeding too, at {count:,} words"] = partial(
            whole_generation, listed, count, brief
        )
    print(json.dumps(list(timers)), flush=True)
    for line in sys.stdin:
        print(timers[line.strip()](), flush=True)
