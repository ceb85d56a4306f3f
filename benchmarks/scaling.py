"""How the whole `train` command scales with workers and with words. Run it on an idle machine."""

import json
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from common import QUICK, machine, make_parser, markdown, time_command, train_arguments, word_list

import deap_wordle as dw
from deap_wordle.runs.settings import Settings

# Runs `train`, then prints the origin's traffic and the time spent on checkpoints.
PROBE = """
import dataclasses, json, sys, time
from deap_wordle.cli.main import main
from deap_wordle.parallel.pool import last_usage
from deap_wordle.runs.recorder import Recorder

save, spent = Recorder._save, []
def timed(self):
    started = time.perf_counter()
    save(self)
    spent.append(time.perf_counter() - started)
Recorder._save = timed
status = main(sys.argv[1:])
print(json.dumps(dataclasses.asdict(last_usage()) | {"saving": sum(spent)}))
sys.exit(status)
"""


def train(words: list[str], **settings: Any) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        cost = time_command("-c", PROBE, *train_arguments(words, Path(folder), **settings))
        champion = dw.load_model(Path(folder, "run", "champion.npz"))
    usage = json.loads(next(line for line in cost.output.splitlines() if line.startswith("{")))
    return usage | {"seconds": cost.seconds, "megabytes": cost.megabytes, "champion": champion}


def workers_table(
    words: list[str], workers: int, rounds: int, sizes: dict[str, int]
) -> pd.DataFrame:
    """One worker and many take turns. A row shows the round with the median speed-up."""
    generations, rows = Settings(**sizes).generations + 1, []
    for islands in 2 if sizes else Settings().in_full().islands, 1:
        pairs = [
            [train(words, islands=islands, workers=n, **sizes) for n in (1, workers)]
            for _ in range(rounds)
        ]
        if any(alone["champion"] != many["champion"] for alone, many in pairs):
            sys.exit("the number of workers changed the champion")
        gains = np.array([alone["seconds"] / many["seconds"] for alone, many in pairs])
        middle = gains.argsort()[(rounds - 1) // 2]
        alone, many = pairs[middle]
        own = many["job_seconds"] - many["task_seconds"] - many["waiting_seconds"]
        traffic = many["bytes_sent"] + many["bytes_received"]
        rows.append(
            {
                "islands": islands,
                "1 worker": f"{alone['seconds']:.1f} s",
                f"{workers} workers": f"{many['seconds']:.1f} s",
                "speed-up": f"{gains[middle]:.2f} ({gains.min():.2f} to {gains.max():.2f})",
                "MB a generation": f"{traffic / generations / 1e6:.1f}",
                "origin's own share of the loop": f"{own / many['job_seconds']:.0%}",
                "outside the loop": f"{many['seconds'] - many['job_seconds']:.1f} s",
                "checkpoints, 1 worker": f"{alone['saving'] / alone['seconds']:.1%}",
                f"checkpoints, {workers} workers": f"{many['saving'] / many['seconds']:.1%}",
            }
        )
    return pd.DataFrame(rows)


def invent_words(words: list[str], count: int) -> list[str]:
    """The list, then made-up words that join the start of one word to the end of another."""
    rng, found = np.random.default_rng(0), dict.fromkeys(words)
    while len(found) < count:
        first, second = rng.integers(len(words), size=2)
        cut = rng.integers(1, 5)
        found[words[first][:cut] + words[second][cut:]] = None
    return list(found)


def words_table(words: list[str], sizes: dict[str, int]) -> pd.DataFrame:
    lists = words, invent_words(words, 10 * len(words))
    runs = [train(listed, **sizes) for listed in lists]
    return pd.DataFrame(
        {
            "words": f"{len(listed):,}",
            "time": f"{run['seconds']:.1f} s",
            "ratio": f"{run['seconds'] / runs[0]['seconds']:.1f}",
            "peak MB": f"{run['megabytes']:.0f}",
        }
        for listed, run in zip(lists, runs, strict=True)
    )


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--only", choices=["workers", "words"])
    args = parser.parse_args()
    words, sizes = word_list(args), QUICK if args.quick else {}
    print(machine(), end="\n\n")
    if args.only != "words":
        print(markdown(workers_table(words, args.workers, 1 if args.quick else 5, sizes)))
    if args.only != "workers":
        print(markdown(words_table(words, sizes)))


if __name__ == "__main__":
    main()
