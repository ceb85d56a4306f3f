"""How whole runs scale with workers and with words. Run it on an idle machine."""

import sys
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import pandas as pd
from common import QUICK, invent_words, machine, make_parser, markdown, time_train, word_list


def workers_table(words: list[str], workers: int, rounds: int, settings: dict[str, Any]) -> str:
    """One worker and many take turns at the whole `train` command: a row for each round.

    The control is as many separate runs side by side, which shows what the cores can give.
    """
    rows = []
    for _ in range(rounds):
        alone, many = (time_train(words, workers=n, **settings) for n in (1, workers))
        if alone.champion != many.champion:
            sys.exit("the number of workers changed the champion")
        with ThreadPoolExecutor(workers) as pool:
            apart = list(pool.map(lambda _: time_train(words, **settings), range(workers)))
        rows.append(
            {
                "1 worker, s": alone.seconds,
                f"{workers} workers, s": many.seconds,
                "speed-up": alone.seconds / many.seconds,
                "in the loop": alone.loop_seconds / many.loop_seconds,
                "control": sum(alone.seconds / run.seconds for run in apart),
                "peak MB": alone.megabytes,
                "folder MB": alone.folder_megabytes,
            }
        )
    return markdown(pd.DataFrame(rows).round(2))


def words_table(words: list[str], sizes: dict[str, int]) -> str:
    lists = words, invent_words(words, 10 * len(words))
    runs = [time_train(listed, **sizes) for listed in lists]
    rows = (
        {
            "words": f"{len(listed):,}",
            "time": f"{run.seconds:.1f} s",
            "ratio": f"{run.seconds / runs[0].seconds:.1f}",
            "peak MB": f"{run.megabytes:.0f}",
        }
        for listed, run in zip(lists, runs, strict=True)
    )
    return markdown(pd.DataFrame(rows))


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--rounds", type=int, default=3, help="of one worker against many")
    parser.add_argument("--preset", default="attention", help="of that comparison")
    parser.add_argument("--population", type=int, help="of that comparison")
    parser.add_argument("--only", choices=["workers", "words"])
    args = parser.parse_args()
    words, sizes = word_list(args), QUICK if args.quick else {}
    print(machine(), end="\n\n")
    if args.only in (None, "workers"):
        rounds, settings = 1 if args.quick else args.rounds, sizes | {"preset": args.preset}
        settings |= {"population": args.population} if args.population else {}
        print(workers_table(words, args.workers, rounds, settings))
    if args.only in (None, "words"):
        print(words_table(words, {"generations": 30} | sizes))


if __name__ == "__main__":
    main()
