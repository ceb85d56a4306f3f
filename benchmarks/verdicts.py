"""How often a study gives a false verdict on identical arms, and finds a real gain, by simulation.

python benchmarks/verdicts.py [--trials N]
"""

import argparse

import numpy as np
import pandas as pd

from deap_wordle.studies.intervals import UNCLEAR, paired_difference

SEEDS, COMPARISONS = (3, 5, 10), (1, 2, 6, 20)
DATA = {
    "normal": lambda rng, shape: rng.normal(size=shape),
    "wins of 50": lambda rng, shape: rng.binomial(50, 0.9, shape) / 50,
    "three values": lambda rng, shape: rng.integers(3, size=shape),
    "two humps": lambda rng, shape: rng.choice([0.87, 0.98], shape) + rng.normal(0, 0.003, shape),
    "skewed": lambda rng, shape: rng.lognormal(size=shape),
}


def verdict_rates(pairs: np.ndarray) -> dict[int, float]:
    """For each number of comparisons, the share of `pairs` (trials, 2, seeds) with a verdict."""
    found = [paired_difference(*pair) for pair in pairs]
    p_values = np.array([one.p_value for one in found if one.verdict != UNCLEAR])
    return {count: np.sum(count * p_values < 0.05) / len(pairs) for count in COMPARISONS}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--trials", type=int, default=50_000)
    parser.add_argument("--quick", action="store_true", help="few trials, to check that it runs")
    args = parser.parse_args()
    rng, trials, false, found = np.random.default_rng(0), 20 if args.quick else args.trials, {}, {}
    for seeds in SEEDS:
        for name, draw in DATA.items():
            rates = verdict_rates(draw(rng, (trials, 2, seeds)))
            # As if the comparisons were independent. A shared control makes false ones coincide.
            false[seeds, name] = {count: 1 - (1 - rate) ** count for count, rate in rates.items()}
        gains = rng.normal(2.5, 1, (trials, seeds))
        found[seeds] = verdict_rates(np.stack([gains, 0 * gains], axis=1))
    for title, table in (
        ("Studies with a false verdict", false),
        ("Gains of 2.5 deviations that are found", found),
    ):
        print(f"{title}, in percent, by seeds and comparisons")
        print((100 * pd.DataFrame(table).T).round(1), end="\n\n")


if __name__ == "__main__":
    main()
