"""The model `general` on lists that it never saw, beside the baseline solvers.

python benchmarks/transfer.py [LIST...]

The five-digit primes always come last. On a long list the solvers play a sample.
"""

import argparse
from collections.abc import Iterator
from math import isqrt
from pathlib import Path

import pandas as pd
from common import markdown

import deap_wordle as dw


def primes(digits: int) -> list[str]:
    numbers = range(10 ** (digits - 1), 10**digits)
    return [str(n) for n in numbers if all(n % d for d in range(2, isqrt(n) + 1))]


def lists(paths: list[Path], digits: int) -> Iterator[tuple[str, list[str]]]:
    for path in paths:
        yield path.stem, dw.read_words(path, rules="auto")
    yield "primes", primes(digits)


def row(name: str, words: list[str]) -> dict[str, str]:
    """Each player's percent won with its own opener / a random one, and its guesses per win."""
    card = dw.evaluate_model(dw.adapt("general", words), baselines=True)
    cells = {"list": name, "words": f"{len(words):,}"}
    for player, tallies in {"general": card.tallies, **card.baselines}.items():
        own, forced = tallies["own_opener"], tallies["random_opener"]
        rates = f"{100 * own.win_rate:.2f} / {100 * forced.win_rate:.2f}"
        cells[player] = f"{rates} in {own.mean_guesses:.2f}"
    return cells


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("lists", type=Path, nargs="*", metavar="LIST")
    parser.add_argument("--quick", action="store_true", help="three-digit primes")
    args = parser.parse_args()
    rows = [row(*listed) for listed in lists(args.lists, 3 if args.quick else 5)]
    print(markdown(pd.DataFrame(rows)))
