"""A study of ten equal runs, on two workers against one. Keep the machine idle.

Each time is of the whole command, from starting Python to the written page. That fixed cost
weighs more on shorter runs: `--generations 80 --population 64` gives default ones.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from common import machine, make_parser, markdown, time_command, word_list

import deap_wordle as dw


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--generations", type=int, default=30)
    parser.add_argument("--population", type=int, default=32)
    args = parser.parse_args()
    generations, population = (1, 4) if args.quick else (args.generations, args.population)
    rows, results = [], []
    with TemporaryDirectory() as name:
        file = Path(name, "study.toml")
        Path(name, "words.txt").write_text("\n".join(word_list(args)))
        file.write_text(
            f'words = "words.txt"\ngenerations = {generations}\npopulation = {population}\n'
            f"seeds = {1 if args.quick else 5}\n[arms.a]\n[arms.b]\n"
        )
        for workers in 1, 2:
            out = Path(name, str(workers))
            cost = time_command(
                "-m", "deap_wordle", "study", file, "--out", out, "--workers", workers
            )
            runs = dw.load_study(out).results
            rows.append((workers, cost.seconds, runs["seconds"].median()))
            results.append(runs.drop(columns=["path", "seconds", "cpu_seconds"]))
    table = pd.DataFrame(rows, columns=["workers", "seconds", "seconds in one run's loop"])
    table["speed-up"] = table["seconds"].iloc[0] / table["seconds"]
    print(machine(), markdown(table.round(2).astype(object)), sep="\n\n")
    print("The same results:", results[0].equals(results[1]))


if __name__ == "__main__":
    main()
