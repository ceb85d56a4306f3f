"""What `teach` keeps and gains under each injection.

Each seed trains without 500 of the words (a quarter of a small list), and is then taught those.
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from common import QUICK, make_parser, over_seeds, scores, train_arguments, word_list

import deap_wordle as dw


def one_seed(words: list[str], seed: int, sizes: dict[str, int]) -> list[dict[str, object]]:
    order = np.random.default_rng(seed).permutation(words).tolist()
    count = min(500, len(words) // 4)
    old, new = order[count:], order[:count]
    with TemporaryDirectory() as folder:
        arguments = train_arguments(old, Path(folder), seed=seed, **sizes)
        command = [sys.executable, "-m", "deap_wordle", *arguments]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        champion = dw.load_model(Path(folder, "run", "champion.npz"))
    rows = {"before, old words": scores(champion)}
    for injection in "raw", "median", "calibrated":
        taught = dw.teach(champion, new, injection=injection)
        rows[f"`{injection}`, old words"] = scores(taught, old)
        rows[f"`{injection}`, new words"] = scores(taught, new)
    return [{"injection": name} | row for name, row in rows.items()]


def main() -> None:
    args = make_parser(__doc__, seeds=5).parse_args()
    words, sizes = word_list(args), QUICK if args.quick else {}
    rows = [row for seed in range(1, args.seeds + 1) for row in one_seed(words, seed, sizes)]
    print(over_seeds(pd.DataFrame(rows), "injection"))


if __name__ == "__main__":
    main()
