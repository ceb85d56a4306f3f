"""The tables of docs/results.md, from the folder of a finished study.

deap-wordle study benchmarks/studies/results.toml --out results/default
python benchmarks/results.py results/default [--losses]
"""

import argparse
from collections import Counter
from pathlib import Path

import pandas as pd
from common import markdown, over_seeds

import deap_wordle as dw

RATES = {
    "own opener": "win_rate",
    "random opener": "random_opener_win_rate",
    "two random guesses": "two_random_win_rate",
}


def why_lost(model: dw.Model, answer: str) -> str:
    """The first cause that fits a game lost with the own opener."""
    grid = dw.play_game(model, answer)
    guesses = [guess for guess, _ in grid]
    greens = [(t, i) for t, (_, colours) in enumerate(grid) for i in range(5) if colours[i] == "G"]
    misfits = [
        guess
        for turn, guess in enumerate(guesses)
        if any(dw.feedback(earlier, guess) != colours for earlier, colours in grid[:turn])
    ]
    if any(later[i] != answer[i] for t, i in greens for later in guesses[t + 1 :]):
        return "a green ignored"
    if sum(colours.count("G") >= 3 for _, colours in grid) >= 3 and not misfits:
        return "a family, every guess consistent"
    if any(sorted(guess) == sorted(answer) for guess in misfits):
        return "an anagram twin"
    if misfits and any(len(set(word)) < 5 for word in (answer, *misfits)):
        return "an inconsistent guess, with repeated letters"
    return "another inconsistent guess" if misfits else "too few letters found"


def losses(models: list[dw.Model]) -> pd.DataFrame:
    causes: Counter[str] = Counter()
    for model in models:
        answers = [word for word in model.words if word not in model.guess_only]
        turns = zip(answers, dw.play_games(model, answers), strict=True)
        causes.update(why_lost(model, answer) for answer, taken in turns if taken > 6)
    return pd.DataFrame(causes.most_common(), columns=["cause", "games lost"])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--losses", action="store_true", help="say why the control loses games")
    args = parser.parse_args()
    study = dw.load_study(args.folder)
    runs = study.results.assign(**{name: 100 * study.results[key] for name, key in RATES.items()})
    runs["mean guesses"] = runs["mean_guesses"]
    print(over_seeds(runs[["arm", *RATES, "mean guesses"]], "arm"), study, sep="\n")
    if args.losses:
        control = [run.champion for (arm, _), run in study.runs.items() if arm == study.arms[0]]
        print("", markdown(losses(control)), sep="\n")


if __name__ == "__main__":
    main()
