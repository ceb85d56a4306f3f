"""The figures and tables that the pages show. The words around them are in the templates."""

from math import ceil
from typing import Any

from deap_wordle.reports import curves
from deap_wordle.reports.champion import REPLAYS, SUSPECTS, Trial
from deap_wordle.reports.descent import line_of_descent, operator_success
from deap_wordle.reports.figures import draw
from deap_wordle.reports.joining import differing_settings, group_runs
from deap_wordle.reports.lineages import ancestry
from deap_wordle.reports.loading import Run
from deap_wordle.reports.pictures import plot_grid, plot_lineages, plot_tallies
from deap_wordle.reports.shards import shard_effects
from deap_wordle.reports.style import palette

_CURVES = {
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
    last = len(run.generations) - 1
    contents: dict[str, Any] = {"run": run, "last": last, "trial": None}
    if last < 0:
        return contents
    every = max(ceil((last + 1) / _ERAS), 5)
    plots = {name: draw(plot, run) for name, plot in _CURVES.items()}
    plots |= {"lineages": draw(plot_lineages, run), "grid": draw(plot_grid, run)}
    if last > every:
        plots["eras"] = draw(plot_lineages, run, every=every)
    unevenness = run.scores.groupby("generation")["exposure"].std()
    if unevenness.max() > 0:
        plots["spread"] = draw(plot_grid, run, value="exposure", generation=unevenness.idxmax())
    if run.champion is not None:
        contents["trial"] = trial = Trial.of(run.champion)
        plots["guesses"] = draw(plot_tallies, trial.tallies())
    return contents | {
        "plots": plots,
        "every": every,
        "replays": REPLAYS,
        "suspects": SUSPECTS,
        "latest": run.generations.join(ancestry(run).drop(columns="generation")).iloc[-1],
        "shards": shard_effects(run).to_dict("records"),
        "operators": operator_success(run).to_dict("records"),
        "descent": [] if run.champion_id is None else line_of_descent(run).to_dict("records"),
    }


def comparison_contents(runs: list[Run]) -> dict[str, Any]:
    """The values for the page that compares several runs."""
    grouped = group_runs(runs)
    groups = [
        {"label": label, "colour": colour, "results": [_result(run) for run in members]}
        for (label, members), colour in zip(grouped.items(), palette(len(grouped)), strict=True)
    ]
    # The page has one key for all its plots, since the names may be long.
    plots = {name: draw(plot, runs, legend=False) for name, plot in _CURVES.items()}
    return {"runs": runs, "groups": groups, "plots": plots, "differing": differing_settings(runs)}


def _result(run: Run) -> dict[str, Any]:
    result: dict[str, Any] = {"run": run, "last": len(run.generations) - 1}
    if (model := run.champion) is not None:
        own, forced = Trial.of(model).tallies().values()
        result |= {"own": own, "forced": forced, "words": len(model.words)}
        result["gradients"] = model.traits.gradients
    return result
