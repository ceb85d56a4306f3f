"""The tables and plots of expansion shock in docs/results.md, from finished studies.

    deap-wordle study benchmarks/studies/shock-tuned.toml --out results/shock-tuned
    python benchmarks/shock.py results/shock-* results/published --images docs/images

A study without shards is set beside the published run's start.
"""

import argparse
from pathlib import Path

import pandas as pd
import seaborn as sns
from common import markdown
from scipy import stats

import deap_wordle as dw

CELL = ["study", "spread", "injection"]
COMPARED = ["wins kept", "score kept", "childless after", "diversity kept", "own opener"]
PLOTS = {
    "fitness": ("classic_score_mean", "mean published score"),
    "childless": ("childless_share", "childless parents"),
}
PUBLISHED = {0: (0.076, 0.152), 20: (0.140, 0.165)}  # mean and best, 1,024 genomes on 50 words
WINDOW = 10  # generations on each side of the first shard


def effects(run: dw.Run) -> dict[str, float]:
    """What the first shard did to one run."""
    table, first = run.generations, dw.reports.shard_effects(run)["generation"].iloc[0]
    score, childless = table.classic_score_mean, 100 * table.childless_share.astype(float)
    if run.settings.get("selection") == "roulette":  # every occupant is a first parent
        mates = run.individuals.groupby("generation").mate.nunique()
        childless = 100 - 100 * mates / run.settings["population"]
    end = min(first + WINDOW - 1, len(table) - 1)
    return {
        "score kept": 100 * score[first] / score[first - 1],
        # Row g + 1 tells how generation g bred, so a shard in g first shows there.
        "childless before": childless.loc[first - WINDOW + 1 : first].max(),
        "childless after": childless.loc[first + 1 : first + WINDOW].max(),
        "diversity kept": 100 * table.diversity[end] / table.diversity[first - 1],
    }


def gather(studies: list[dw.Study]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row for each run, and one for each generation of each."""
    runs, generations = [], []
    for study in studies:
        for result in study.results.itertuples():
            run = study.runs[result.arm, result.seed]
            labels = {name: run.settings[name] for name in ("spread", "injection", "seed")}
            labels["study"] = study.path.name.removeprefix("shock-")
            at_shards = {
                "tail ratio": result.tail_ratio,
                "wins kept": 100 * result.wins_kept,
                "guesses on new words": 100 * result.new_word_share,
            }
            wins = {
                "own opener": 100 * result.win_rate,
                "random opener": 100 * result.random_opener_win_rate,
            }
            runs.append(labels | at_shards | effects(run) | wins)
            generations.append(run.generations.assign(**labels))
    return pd.DataFrame(runs), pd.concat(generations, ignore_index=True)


def interval(values: "pd.Series[float]") -> str:
    """The mean over seeds, and the half-width of its 95% confidence interval (Student's t)."""
    if values.count() < 2:
        return f"{values.mean():.1f}" if values.count() else ""
    half = stats.t.ppf(0.975, values.count() - 1) * values.sem()
    return f"{values.mean():.1f} ± {half:.1f}"


def print_tables(runs: pd.DataFrame) -> None:
    runs = runs.set_index([*CELL, "seed"])
    raw = runs.xs("raw", level="injection").reindex(runs.index.droplevel("injection"))
    gains = (runs - raw.to_numpy()).drop("raw", level="injection")[[*COMPARED, "random opener"]]
    for title, table in {
        "Mean over seeds, with 95% confidence intervals": runs,
        "Each injection less raw, on paired seeds; not corrected for their number": gains,
    }.items():
        cells = table.groupby(CELL, sort=False).agg(interval).reset_index()
        print(title, markdown(cells), sep="\n\n")


def plot(generations: pd.DataFrame, column: str, label: str, path: Path) -> None:
    sns.set_theme(style="ticks", palette="colorblind")
    shown = generations[generations.groupby("study")[column].transform("count") > 0]
    grid = sns.relplot(
        shown, x="generation", y=column, hue="injection", style="injection", row="study",
        col="spread", kind="line", errorbar=("pi", 100), height=2.4, aspect=1.8,
        facet_kws={"sharey": "row", "sharex": "row"},
    )  # fmt: skip
    grid.set_axis_labels("generation", label).set_titles("{row_name}, {col_name} shards")
    for (study, _), ax in grid.axes_dict.items():
        if not any(len(line.get_xdata()) for line in ax.lines):
            ax.text(0.5, 0.5, "not run", ha="center", transform=ax.transAxes)
        words = shown[shown.study == study].groupby("generation").vocabulary.max()
        for shard in words.index[words.diff() > 0]:
            ax.axvline(shard, color="0.85", zorder=0)
    grid.savefig(path, dpi=90)


def published_start(study: dw.Study) -> pd.DataFrame:
    """Our mean and best fitness, as the mean and range over seeds, beside the published ones."""
    table, rows = dw.join_runs(study.runs.values()), []
    for generation, published in PUBLISHED.items():
        row: dict[str, object] = {"generation": generation}
        for name, key, theirs in zip(("mean", "best"), ("mean", "max"), published, strict=True):
            ours = table[f"fitness_{key}"][table.generation == generation]
            row[f"published {name}"] = f"{theirs:.3f}"
            row[f"our {name}"] = f"{ours.mean():.3f} ({ours.min():.3f} to {ours.max():.3f})"
        rows.append(row)
    return pd.DataFrame(rows)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folders", nargs="+", type=Path, metavar="DIR")
    parser.add_argument("--images", type=Path, metavar="DIR", help="where to draw shock-*.png")
    args, shocked = parser.parse_args(), []
    for study in map(dw.load_study, args.folders):
        for warning in study.warnings:
            print(f"{study.path.name}: {warning}\n")
        if any(len(dw.reports.shard_effects(run)) for run in study.runs.values()):
            shocked.append(study)
        else:
            print("The published start", markdown(published_start(study)), sep="\n\n")
    if shocked:
        runs, generations = gather(shocked)
        print_tables(runs)
        for name, (column, label) in PLOTS.items() if args.images else ():
            plot(generations, column, label, args.images / f"shock-{name}.png")


if __name__ == "__main__":
    main()
