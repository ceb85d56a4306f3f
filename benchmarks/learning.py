"""How well the default learns, beside its controls.

Each control scores as many genomes on as many games as the default. Finished runs are kept in
--out, so the same command resumes. `--cost` times whole commands instead: keep the machine idle.
"""

import json
import tempfile
from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import players
from common import (
    QUICK,
    breed,
    machine,
    make_parser,
    markdown,
    run_jobs,
    scores,
    spread,
    time_command,
    train_arguments,
    word_list,
)

import deap_wordle as dw
from deap_wordle.policy.games import fresh_games, opened_games
from deap_wordle.runs.settings import Settings
from deap_wordle.runs.settings_file import read_settings
from deap_wordle.workflows.train import toolbox_for

LONG_RUN = Path(__file__).parents[1] / "docs" / "examples" / "long-run.toml"
SHORT_RUN = {"generations": 10, "population": 32, "games": 64}
Rows = dict[str, dict[str, float | None]]


def evolved(words: list[str], settings: Settings, **changes: Any) -> Rows:
    return {"": scores(breed(words, replace(settings, **changes))[0])}


def classic(words: list[str], settings: Settings) -> Rows:
    """On the default's sample of games, since three a word would spend the budget at once."""
    return evolved(words, settings, preset="classic", games=settings.in_full().games)


def long_run(words: list[str], settings: Settings) -> Rows:
    recipe = read_settings(LONG_RUN)
    small = QUICK if settings.generations == QUICK["generations"] else {}
    return evolved(words, settings, **recipe | small)


def random_search(words: list[str], settings: Settings, *, generations: int | None = None) -> Rows:
    """Fresh draws of the tied values, with every word's tail wired from the start."""
    toolbox = toolbox_for(replace(settings, start_words="all"), words)
    best: list[dw.Genome] = []
    for _ in range((settings.generations if generations is None else generations) + 1):
        drawn = toolbox.population(n=settings.population)
        for individual in drawn:
            individual.fitness.values = toolbox.evaluate(individual)
        best = sorted(best + drawn, key=lambda one: one.fitness, reverse=True)[:16]
    rows = {"": scores(dw.choose_champion(best, seed=settings.seed))}
    if generations == 0:
        rows[", the median one"] = scores(
            sorted(drawn, key=lambda one: one.fitness)[len(drawn) // 2]
        )
    return rows


def held_out(words: list[str], settings: Settings, *, gradients: bool = False) -> Rows:
    """Train without 500 of the words (a quarter of a small list), then teach those."""
    order = np.random.default_rng(settings.seed).permutation(words).tolist()
    count = min(500, len(words) // 4)
    old, new = order[count:], order[:count]
    champion = breed(old, settings)[0]
    if gradients:
        _polish(champion, settings)
    rows = {", before: old words": scores(champion)}
    for injection in "raw", "median", "calibrated":
        taught = dw.teach(champion, new, injection=injection)
        rows[f", {injection}: old words"] = scores(taught, old)
        rows[f", {injection}: new words"] = scores(taught, new)
    return rows


def polished(words: list[str], settings: Settings) -> Rows:
    return {"": scores(_polish(breed(words, settings)[0], settings))}


def _polish(champion: dw.Genome, settings: Settings) -> dw.Model:
    small = {"steps": 2} if settings.generations == QUICK["generations"] else {}
    return dw.polish(champion, seed=settings.seed, **small)[0]


def no_network(make: Callable[..., players.Player], words: list[str], settings: Settings) -> Rows:
    table, rng = players.feedback_table(words), np.random.default_rng(settings.seed)
    player, answers = make(table, rng), np.arange(len(words))
    forced = [opened_games(answers, len(words), rng, turns=turns) for turns in (1, 2)]
    own, one, two = (
        players.play(player, table, games) for games in (fresh_games(answers), *forced)
    )
    rates = {"own opener": own, "random opener": one, "two random": two}
    return {
        "": {k: 100 * (v < 7).mean() for k, v in rates.items()} | {"guesses": own[own < 7].mean()}
    }


ARMS: dict[str, Callable[[list[str], Settings], Rows]] = {
    "default": evolved,
    "founders": partial(random_search, generations=0),
    "random-search": random_search,
    "classic": classic,
    "no-curriculum": partial(evolved, start_words="all"),
    "no-crossover": partial(evolved, cxpb=0.0),
    "no-colour-credit": partial(evolved, colour_credit=0.0),
    "random-consistent": partial(no_network, players.random_consistent),
    "greedy-entropy": partial(no_network, players.greedy_entropy),
    "long-run": long_run,
    "teach": held_out,
}
GRADIENT_ARMS = {"polish": polished, "polish-teach": partial(held_out, gradients=True)}


def run_arm(arm: str, words: list[str], settings: Settings) -> Rows:
    return (ARMS | GRADIENT_ARMS)[arm](words, settings)


def learning_tables(words: list[str], args: Namespace) -> None:
    keys = [(arm, seed) for arm in args.arms for seed in range(1, args.seeds + 1)]
    sizes: dict[str, Any] = QUICK if args.quick else {}
    jobs = {f"{arm}-{seed}": (arm, words, Settings(seed=seed, **sizes)) for arm, seed in keys}
    results = run_jobs(run_arm, jobs, args.out / "jobs", args.jobs).values()
    runs = pd.DataFrame(
        {"player": arm + detail, "seed": seed, "gradients": arm in GRADIENT_ARMS} | row
        for (arm, seed), rows in zip(keys, results, strict=True)
        for detail, row in rows.items()
    ).astype({"guesses": float})
    runs.to_csv(args.out / "runs.csv", index=False)
    for gradients, group in runs.groupby("gradients"):
        table = group.drop(columns=["seed", "gradients"]).groupby("player", sort=False).agg(spread)
        kind = "With gradients" if gradients else "No gradients"
        title = f"{kind}, {len(words):,} words: median (least to most) of {args.seeds} seeds"
        print(title, markdown(table.reset_index()), sep="\n\n")


def cost_table(words: list[str], args: Namespace) -> None:
    """Whole commands, one after another, against the sketch's if its path is given."""
    short = [
        ("short run, 2 workers", SHORT_RUN | {"seed": s, "workers": 2})
        for s in range(1, args.seeds + 1)
    ]
    rows = []
    for name, settings in [("default", {"seed": 1}), *short]:
        with tempfile.TemporaryDirectory() as folder:
            sized = settings | (QUICK if args.quick else {})
            cost = time_command("-m", "deap_wordle", *train_arguments(words, Path(folder), **sized))
            rows.append({"command": name, "seconds": cost.seconds, "peak MB": cost.megabytes})
            rows[-1] |= scores(dw.load_model(Path(folder, "run", "champion.npz")))
            if args.sketch and name == "default":
                sketch = time_command(args.sketch, Path(folder, "list.txt"))
                print("The sketch:", json.dumps(sketch.output.splitlines()[-3:-1]))
                rows.append(
                    {"command": "sketch", "seconds": sketch.seconds, "peak MB": sketch.megabytes}
                )
    runs = pd.DataFrame(rows).drop(columns=["two random", "guesses"])
    if args.sketch:
        runs.insert(2, "times as fast as the sketch", sketch.seconds / runs.seconds)
    print(
        machine(),
        markdown(runs.groupby("command", sort=False).agg(spread).reset_index()),
        sep="\n\n",
    )


def main() -> None:
    parser = make_parser(__doc__, resumable="learning")
    parser.add_argument("--arms", nargs="+", choices=ARMS | GRADIENT_ARMS, default=list(ARMS))
    parser.add_argument(
        "--without",
        type=Path,
        metavar="FILE",
        help="draw as many words as FILE has from --words, none of them in FILE",
    )
    parser.add_argument("--cost", action="store_true", help="measure time and memory instead")
    parser.add_argument("--sketch", type=Path, help="a script to compare with, given the list")
    args = parser.parse_args()
    words = word_list(args)
    if args.without:
        excluded = set(dw.read_words(args.without))
        others = [word for word in words if word not in excluded]
        words = np.random.default_rng(0).permutation(others)[: len(excluded)].tolist()
    (cost_table if args.cost else learning_tables)(words, args)


if __name__ == "__main__":
    main()
