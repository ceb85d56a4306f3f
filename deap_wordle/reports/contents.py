"""The figures and tables that the pages show. The words around them are in the templates."""

from collections.abc import Callable
from functools import partial
from math import ceil
from typing import Any

from deap_wordle.reports import curves
from deap_wordle.reports.champion import REPLAYS, SUSPECTS, Trial
from deap_wordle.reports.descent import line_of_descent, operator_success
from deap_wordle.reports.discoveries import (
    HABIT_LEVEL,
    HABITS,
    habit_onsets,
    plot_genes,
    plot_habits,
    plot_learning,
)
from deap_wordle.reports.figures import Image, draw
from deap_wordle.reports.joining import differing_settings, group_runs, shown_settings
from deap_wordle.reports.lineages import ancestry
from deap_wordle.reports.loading import Run
from deap_wordle.reports.pedigree import has_pedigree
from deap_wordle.reports.pictures import plot_grid, plot_lineages, plot_tallies
from deap_wordle.reports.priors import describe_prior
from deap_wordle.reports.shards import RECOVERED, shard_effects
from deap_wordle.reports.style import LONGEST_NAME, palette

_CURVES: dict[str, Callable[..., Any]] = {
    "learning": plot_learning,
    "effort": partial(plot_learning, column="win_rate", x="games"),
    "probes": partial(plot_learning, column="probes"),
    "fitness": curves.plot_fitness,
    "win_rate": curves.plot_win_rate,
    "childless": curves.plot_childless,
    "diversity": curves.plot_diversity,
    "exposure": curves.plot_exposure,
    "tails": curves.plot_tail_lengths,
}
_ERAS = 5


def run_contents(run: Run) -> dict[str, Any]:
    """The values for the page of one run."""
    last, bred = len(run.generations) - 1, has_pedigree(run)
    contents: dict[str, Any] = {
        "run": run,
        "last": last,
        "bred": bred,
        "sizes": run.scores["generation"].value_counts().tolist(),
        "settings": shown_settings(run),
        "prior": describe_prior(run),
    }
    if last < 0:
        return contents | {"trial": None}
    plots = {name: draw(plot, run) for name, plot in _curves([run]).items()}
    if len(run.tests):
        plots["habits"] = draw(plot_habits, run)
    if len(run.genes):
        longest = min(max(map(len, run.genes.columns)), LONGEST_NAME)
        plots["genes"] = draw(plot_genes, run, left=0.03 + 0.0125 * longest)
    if trial := _trial(run):
        plots["guesses"] = draw(plot_tallies, trial.tallies())
    onsets = habit_onsets(run).replace({"habit": HABITS}).to_dict("records")
    contents |= {"trial": trial, "replays": REPLAYS, "suspects": SUSPECTS, "plots": plots}
    contents |= {"onsets": onsets, "level": HABIT_LEVEL}
    contents |= {"shards": shard_effects(run).to_dict("records"), "recovered": RECOVERED}
    contents["tests"] = run.tests.to_dict("records")
    return contents | (_pedigree_contents(run, plots) if bred else {})


def _pedigree_contents(run: Run, plots: dict[str, Image]) -> dict[str, Any]:
    every = max(ceil(len(run.generations) / _ERAS), 5)
    plots = plots | {"lineages": draw(plot_lineages, run)}
    if run.search == "grid":
        plots["grid"] = draw(plot_grid, run)
    if len(run.generations) - 1 > every:
        plots["eras"] = draw(plot_lineages, run, every=every)
    unevenness = run.scores.groupby("generation")["exposure"].std()
    if unevenness.max() > 0:
        plots["spread"] = draw(plot_grid, run, value="exposure", generation=unevenness.idxmax())
    return {
        "plots": plots,
        "every": every,
        "latest": ancestry(run).iloc[-1],
        "operators": operator_success(run).to_dict("records"),
        "descent": [] if run.champion_id is None else line_of_descent(run).to_dict("records"),
    }


def _curves(runs: list[Run]) -> dict[str, Callable[..., Any]]:
    """The curves that apply to any of the runs."""
    tested = [run for run in runs if len(run.tests)]
    several = len(runs) > 1
    applies = {
        "learning": bool(tested),
        "effort": several and tested and not any(run.effort["games"].hasnans for run in runs),
        "probes": several and any(run.tests["probes"].notna().any() for run in tested),
        "childless": any(map(has_pedigree, runs)),
    }
    return {name: plot for name, plot in _CURVES.items() if applies.get(name, True)}


def comparison_contents(runs: list[Run]) -> dict[str, Any]:
    """The values for the page that compares several runs."""
    grouped = group_runs(runs)
    groups = [
        {"label": label, "colour": colour, "results": [_result(run) for run in members]}
        for (label, members), colour in zip(grouped.items(), palette(len(grouped)), strict=True)
    ]
    firsts = {label: members[0] for label, members in grouped.items()}
    return {
        "runs": runs,
        "groups": groups,
        # The page has one key for all its plots, since the names may be long.
        "plots": {name: draw(plot, runs, legend=False) for name, plot in _curves(runs).items()},
        "unbred": [label for label, run in firsts.items() if not has_pedigree(run)],
    } | design_contents(firsts)


def design_contents(firsts: dict[str, Run]) -> dict[str, Any]:
    """The priors of some groups and the settings that differ among them, from a run of each."""
    priors: dict[str, list[str]] = {}
    for name, run in firsts.items():
        priors.setdefault(describe_prior(run), []).append(name)
    differing = differing_settings(list(firsts.values()))
    return {"priors": priors, "firsts": firsts, "differing": differing}


def _trial(run: Run) -> Trial | None:
    model = run.champion
    return Trial.of(model) if model and model.network.can_play else None


def _result(run: Run) -> dict[str, Any]:
    result: dict[str, Any] = {"run": run, "last": len(run.generations) - 1}
    if trial := _trial(run):
        own, forced = trial.tallies().values()
        result |= {"own": own, "forced": forced, "words": len(trial.model.answers)}
        result |= {"gradients": trial.model.traits.gradients, "hard_card": trial.hard_card}
    return result
