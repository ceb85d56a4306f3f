"""How the time and memory of `polish` grow with ten times the words.

The words are made up, each letter drawn as often as it stands there in the bundled list. One
briefly evolved champion is taught each list, and then polished in a process of its own.
"""

import argparse
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np

import deap_wordle as dw


def made_up_words(count: int) -> list[str]:
    """So many distinct words."""
    letters, rng = np.array([list(word) for word in dw.bundled_words()]), np.random.default_rng(0)
    words: dict[str, None] = {}
    while len(words) < count:
        drawn = np.take_along_axis(letters, rng.integers(len(letters), size=(count, 5)), 0)
        words |= dict.fromkeys(map("".join, drawn))
    return list(words)[:count]


def measure(model: dw.Model, steps: int) -> tuple[float, float]:
    """The seconds that `polish` takes, and this process's peak megabytes."""
    started = time.perf_counter()
    dw.polish(model, steps=steps, seed=1)
    seconds = time.perf_counter() - started
    per_megabyte = 1e6 if sys.platform == "darwin" else 1e6 / 1024
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / per_megabyte


def main() -> None:
    """Print a row for each size."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=2315, help="the shorter list, up to 5000")
    parser.add_argument("--steps", type=int, default=100, help="100 make one round of validation")
    parser.add_argument("--quick", action="store_true", help="tiny sizes, to check that it runs")
    args = parser.parse_args()
    size, steps, generations = (12, 2, 1) if args.quick else (args.size, args.steps, 15)
    words = made_up_words(10 * size)
    toolbox = dw.make_toolbox(words[: min(size, 500)], seed=1, start_words="all")
    population, _ = dw.ea_curriculum(toolbox.population(n=16), toolbox, generations, verbose=False)
    champion = dw.choose_champion(population)

    print("| words | steps | seconds | against the first | peak MB |\n|---|---|---|---|---|")
    times = []
    for count in size, 10 * size:
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            seconds, peak = pool.submit(measure, dw.teach(champion, words[:count]), steps).result()
        times.append(seconds)
        print(f"| {count:,} | {steps} | {seconds:.1f} | {seconds / times[0]:.1f} | {peak:.0f} |")


if __name__ == "__main__":
    main()
