"""Expansion shock: three injections, two presets and two reaches, on paired seeds.

Every run grows from 50 to 250 words in four shards. Runs with one seed and preset are identical
until the first shard. Finished runs are kept in --out, so the same command resumes.
"""

from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
from common import breed, make_parser, markdown, run_jobs, scores, word_list
from deap import tools
from scipy import stats

from deap_wordle.runs.settings import Settings
from deap_wordle.workflows.train import run_loop, toolbox_for

PRESETS = ("classic", "tuned")
SPREADS = ("spatial", "global")
INJECTIONS = ("raw", "median", "calibrated")
CELL = ["preset", "spread", "injection"]
PUBLISHED = {0: (0.076, 0.152), 20: (0.140, 0.165)}  # mean and best, 1,024 genomes on 50 words


def job_name(*parts: object) -> str:
    return "-".join(map(str, parts))


def one_run(words: list[str], settings: Settings) -> dict[str, Any]:
    champion, _, logbook = breed(words, settings)
    return {"logbook": list(logbook), "champion": scores(champion)}


def roulette_run(words: list[str], settings: Settings) -> list[dict[str, Any]]:
    toolbox = toolbox_for(settings, words)
    toolbox.register("select", roulette)
    return list(run_loop(settings, toolbox)[1])


def roulette(individuals: list[Any], k: int) -> Any:
    """Parents in proportion to fitness. DEAP's wheel picks no one if no one has scored."""
    return tools.selRoulette(individuals, k) or tools.selRandom(individuals, k)


def effects(run: pd.DataFrame, shards: list[int]) -> dict[str, float]:
    """One run's measures. `run` is its logbook, indexed by generation."""
    first, second = shards[:2]
    at_shards = run.loc[shards]
    # Row g + 1 tells how generation g bred, so a shard in g first shows there.
    before, after = slice(2 * first - second + 1, first), slice(first + 1, second)
    score, childless = run.classic_score_mean, 100 * run.childless_share
    return {
        "tail ratio": (at_shards.new_tail_length / at_shards.old_tail_length).mean(),
        "wins kept": 100 * at_shards.wins_kept.mean(),
        "guesses on new words": 100 * at_shards.new_word_share.mean(),
        "score kept": 100 * score.loc[first] / score.loc[first - 1],
        "childless before": childless.loc[before].max(),
        "childless after": childless.loc[after].max(),
        "diversity kept": 100 * run.diversity.loc[second - 1] / run.diversity.loc[first - 1],
    }


def interval(values: "pd.Series[float]") -> str:
    """The mean over seeds, and the half-width of its 95% confidence interval (Student's t)."""
    half = stats.t.ppf(0.975, values.count() - 1) * values.sem()
    return f"{values.mean():.1f} ± {half:.1f}"


def plot(generations: pd.DataFrame, column: str, label: str, shards: list[int], path: Path) -> None:
    sns.set_theme(style="ticks", palette="colorblind")
    grid = sns.relplot(
        generations, x="gen", y=column, hue="injection", style="injection", row="preset",
        col="spread", kind="line", errorbar=("pi", 100), height=2.6, aspect=1.7,
        facet_kws={"sharey": "row"},
    )  # fmt: skip
    grid.set_axis_labels("generation", label).set_titles("{row_name} preset, {col_name} shards")
    for ax, shard in product(grid.axes.flat, shards):
        ax.axvline(shard, color="0.85", zorder=0)
    grid.savefig(path, dpi=90)


def published_start(words: list[str], args: Any) -> pd.DataFrame:
    """`classic` on 50 words for 20 generations and three seeds, beside the published table."""
    size = 4 if args.quick else 1024
    jobs = {
        f"published-{seed}": (
            words,
            Settings(preset="classic", seed=seed, population=size, generations=20, shards={}),
        )
        for seed in range(1, min(args.seeds, 3) + 1)
    }
    logs = [
        run["logbook"] for run in run_jobs(one_run, jobs, args.out / "jobs", args.jobs).values()
    ]
    rows = []
    for generation, published in PUBLISHED.items():
        row: dict[str, object] = {"generation": generation}
        for name, key, theirs in zip(("mean", "best"), ("mean", "max"), published, strict=True):
            ours = [log[generation][f"fitness_{key}"] for log in logs]
            row[f"published {name}"] = f"{theirs:.3f}"
            row[f"our {name}"] = f"{np.mean(ours):.3f} ({min(ours):.3f} to {max(ours):.3f})"
        rows.append(row)
    return pd.DataFrame(rows)


def under_roulette(
    words: list[str], study: dict[tuple[Any, ...], Settings], shards: list[int], args: Any
) -> pd.DataFrame:
    """The first shard of each `classic` run again, with a selection that feels a crash."""
    keys = [key for key in study if key[0] == "classic"]
    jobs = {
        job_name("roulette", *key): (words, replace(study[key], generations=shards[1]))
        for key in keys
    }
    logs = run_jobs(roulette_run, jobs, args.out / "jobs", args.jobs).values()
    rows = [
        dict(zip(CELL, key, strict=False)) | effects(pd.DataFrame(log).set_index("gen"), shards[:2])
        for key, log in zip(keys, logs, strict=True)
    ]
    shown = ["score kept", "childless before", "childless after", "diversity kept"]
    return pd.DataFrame(rows).groupby(CELL, sort=False)[shown].agg(interval).reset_index()


def main() -> None:
    parser = make_parser(__doc__, resumable="shock")
    parser.add_argument("--genomes", type=int, default=100, help="for classic; tuned has 64")
    parser.add_argument("--presets", nargs="+", choices=PRESETS, default=PRESETS)
    args = parser.parse_args()
    words = word_list(args)
    first, every, size = (2, 2, 10) if args.quick else (20, 10, 50)
    shards = {first + every * k: size * (k + 2) for k in range(4)}
    population = (
        {"classic": 4, "tuned": 4} if args.quick else {"classic": args.genomes, "tuned": 64}
    )

    study = {
        (preset, spread, injection, seed): Settings(
            preset=preset, spread=spread, injection=injection, seed=seed, islands=1,
            population=population[preset], generations=first + 4 * every, start_words=size,
            shards=shards,
        )
        for preset, spread, injection, seed in product(
            args.presets, SPREADS, INJECTIONS, range(1, args.seeds + 1)
        )
    }  # fmt: skip
    jobs = {job_name(*key): (words, settings) for key, settings in study.items()}
    results = run_jobs(one_run, jobs, args.out / "jobs", args.jobs).values()
    logs, rows = [], []
    for key, result in zip(study, results, strict=True):
        labels, log = dict(zip([*CELL, "seed"], key, strict=True)), pd.DataFrame(result["logbook"])
        log = log.reindex(columns=log.columns.union(["wins_kept"], sort=False))
        logs.append(log.assign(**labels))
        final = {name: result["champion"][name] for name in ("own opener", "random opener")}
        rows.append(labels | effects(log.set_index("gen"), list(shards)) | final)
    generations, runs = pd.concat(logs, ignore_index=True), pd.DataFrame(rows)
    generations.to_csv(args.out / "generations.csv", index=False)
    runs.to_csv(args.out / "runs.csv", index=False)
    plot(
        generations,
        "classic_score_mean",
        "mean published score",
        list(shards),
        args.out / "shock-fitness.png",
    )
    plot(
        generations,
        "childless_share",
        "childless parents",
        list(shards),
        args.out / "shock-childless.png",
    )

    runs = runs.set_index([*CELL, "seed"])
    gains = runs - runs.xs("raw", level="injection")  # aligned on the seed, so the pairs hold
    gains = gains.reorder_levels([*CELL, "seed"]).drop("raw", level="injection")
    compared = [
        "wins kept",
        "score kept",
        "childless after",
        "diversity kept",
        "own opener",
        "random opener",
    ]
    tables = {
        "Mean over seeds, with 95% confidence intervals": runs,
        "Each cure less raw, on paired seeds": gains[compared],
    }
    for title, table in tables.items():
        print(
            title, markdown(table.groupby(CELL, sort=False).agg(interval).reset_index()), sep="\n\n"
        )
    if "classic" in args.presets:
        print("Roulette", markdown(under_roulette(words, study, list(shards), args)), sep="\n\n")
        print("The published start", markdown(published_start(words, args)), sep="\n\n")


if __name__ == "__main__":
    main()
