"""The report: one HTML file that needs no network. Its words are in the templates."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from deap_wordle.disk import StrPath, write_text
from deap_wordle.errors import InputError
from deap_wordle.evolution.presets import PRESETS
from deap_wordle.reports.champion import champion_games
from deap_wordle.reports.figures import draw, palette
from deap_wordle.reports.joining import (
    Runs,
    differing_settings,
    gather_runs,
    group_runs,
    shown_settings,
)
from deap_wordle.reports.loading import Run, other_network
from deap_wordle.reports.plots import (
    plot_childless,
    plot_diversity,
    plot_exposure,
    plot_fitness,
    plot_genes,
    plot_grid,
    plot_guesses,
    plot_habits,
    plot_learning,
    plot_lineages,
    plot_tail_lengths,
    plot_win_rate,
)
from deap_wordle.reports.statistics import (
    HABIT_LEVEL,
    RECOVERED,
    ancestry,
    habit_onsets,
    line_of_descent,
    operator_success,
    shard_effects,
)
from deap_wordle.reports.text import templates
from deap_wordle.runs.folder import REPORT
from deap_wordle.typing import Function, Values

_SIGNATURE = b'<meta name="generator" content="deap-wordle">'
_MILESTONES = 10  # rows of the champion's descent
_TEST_GAMES = 512  # of the fixed test with the own opener, at most


def write_page(
    folders: Runs,
    out: StrPath | None = None,
    *,
    reload: int = 0,
    engine: Function = map,
    **code: Any,
) -> tuple[Path, bool]:
    """The page's path, and whether all its runs have ended. Until then it may `reload` itself.

    `engine` is a `map` for the solvers' games. `code` is a user's `network` and `marking`.
    """
    runs = gather_runs(folders, **code)
    ended = all(run.finished for run in runs)
    reload = 0 if ended else reload
    if len(runs) == 1:
        path = check_path(out) if out else runs[0].path / REPORT
        render(path, "run.html", _run_contents(runs[0], engine), reload)
    else:
        path = check_path(out or "comparison.html")
        render(path, "comparison.html", _comparison_contents(runs), reload)
    return path, ended


def check_path(out: StrPath) -> Path:
    """Where a page is to go. It may replace an earlier report, but no other file."""
    path = Path(out)
    if not path.parent.is_dir():
        raise InputError(f"{path}: there is no folder {path.parent}")
    if not _may_write(path):
        raise InputError(f"{path} exists and is not a report: choose another name")
    return path


def _may_write(path: Path) -> bool:
    if not path.is_file():
        return not os.path.lexists(path)
    with open(path, "rb") as file:
        return _SIGNATURE in file.read(256)


def render(path: Path, template: str, contents: Values, reload: int) -> None:
    """Write a template, filled with the `contents`."""
    page = templates().get_template(template).render(contents, reload=reload)
    # Drawing takes a while, and meanwhile another file may have come to be there.
    write_text(path, page, replace=path.name == REPORT or _may_write(path))


def _run_contents(run: Run, engine: Function) -> Values:
    contents = {"run": run, "settings": shown_settings(run), "prior": describe_prior(run)}
    if run.generations.empty:
        return contents
    played = champion_games(run)
    players = played.beside_solvers(engine) if played else ()
    plots = _curves([run])
    onsets = habit_onsets(run).to_dict("records")
    if onsets:
        plots["habits"] = draw(plot_habits, run)
    if len(run.genes) > 1:
        plots["genes"] = draw(plot_genes, run, left=0.3)
    if played:
        plots["guesses"] = draw(plot_guesses, run)
        contents.update(players=list(players)[::-1], samples=played.samples())
    shards = shard_effects(run)
    shocks = shards[shards["generations_to_recover"].fillna(1) > 0].sort_values("wins_kept")
    return dict(
        contents,
        plots=plots,
        played=played,
        tests=run.tests.to_dict("records"),
        learned=_what_was_learned(run),
        onsets=onsets,
        level=HABIT_LEVEL,
        shards=shards.to_dict("records"),
        shocks=shocks.to_dict("records"),
        recovered=RECOVERED,
        sizes=run.scores.groupby("generation")["selected"].sum().tolist(),
        pedigree=_pedigree_contents(run) if _has_pedigree(run) else None,
    )


def _what_was_learned(run: Run) -> str | None:
    """What the fixed test shows: more "wins", fewer "guesses", or "nothing" beyond its noise."""
    if len(run.tests) < 2:
        return None
    ends = run.tests.iloc[[0, -1]]
    wins = ends["win_rate"].to_numpy()
    guesses = ends["mean_guesses"].to_numpy()
    games = min(run.settings.get("words", _TEST_GAMES), _TEST_GAMES)
    noise = 2 * np.sqrt((wins * (1 - wins)).sum() / games)  # two standard errors
    if wins[1] - wins[0] > noise:
        return "wins"
    # The lengths of games have a deviation of about one guess.
    sooner = (guesses[0] - guesses[1]) * np.sqrt(games * wins.min() / 2) > 2
    return "guesses" if sooner and wins[0] - wins[1] <= noise else "nothing"


def _pedigree_contents(run: Run) -> Values:
    line = [] if run.champion_id is None else line_of_descent(run).to_dict("records")
    return {
        "lineages": draw(plot_lineages, run),
        "grid": draw(plot_grid, run) if run.search == "grid" else None,
        "latest": ancestry(run).iloc[-1],
        "operators": operator_success(run).to_dict("records"),
        "line": line,
        "milestones": line[: -1 : len(line) // _MILESTONES + 1] + line[-1:],
    }


def _comparison_contents(runs: list[Run]) -> Values:
    groups = group_runs(runs)
    return {
        "runs": runs,
        "groups": groups,
        "colours": palette(len(groups)),
        "played": {label: list(map(champion_games, group)) for label, group in groups.items()},
        "plots": _curves(runs),
    } | design_contents({label: members[0] for label, members in groups.items()})


def _curves(runs: list[Run]) -> Values:
    """The curves that apply to any of the runs. A comparison has one key for all its plots."""
    plots = {
        "fitness": plot_fitness,
        "win_rate": plot_win_rate,
        "exposure": plot_exposure,
        "tails": plot_tail_lengths,
    }
    if any(run.generations["diversity"].any() for run in runs):  # trees have no distance
        plots["diversity"] = plot_diversity
    if any(map(_has_pedigree, runs)):
        plots["childless"] = plot_childless
    if any(len(run.tests) for run in runs):
        plots["learning"] = plot_learning
    return {name: draw(plot, runs, legend=len(runs) == 1) for name, plot in plots.items()}


def design_contents(firsts: dict[str, Run]) -> Values:
    """The priors of some groups and the settings that differ among them, from a run of each."""
    priors: dict[str, list[str]] = {}
    for name, run in firsts.items():
        priors.setdefault(describe_prior(run), []).append(name)
    differing = differing_settings(list(firsts.values()))
    return {"priors": priors, "firsts": firsts, "differing": differing}


def describe_prior(run: Run) -> str:
    """What was designed into a run: its preset's prior, and each setting that changes that."""
    settings, preset, network = run.settings, PRESETS.get(run.preset or ""), other_network(run)
    encoding = settings.get("encoding")
    if network:
        text = f"The {network.name} network. {run.prior or 'Its class says what is designed.'}"
    elif preset is None:
        text = "The record does not say what was designed."
    elif encoding not in (None, preset.encoding):
        text = f"The {run.preset} preset, but the {encoding} encoding says what is designed."
    else:
        text = f"The {run.preset} preset. {run.prior}"
    if settings.get("injection") == "spelled" or settings.get("inject") == "inject_spelled":
        text += " The tails of new words are spelled too, which is a designed prior."
    if settings.get("start_words") == "all":
        text += " There are no shards, so all the words are first words."
    if "from_model" in settings or "from_model_sha256" in settings:
        text += " It started from a saved model, with all that was designed into that."
    return text


def _has_pedigree(run: Run) -> bool:
    """Whether a run's individuals have parents. Most strategies draw each one afresh."""
    return run.search == "grid" or bool(run.individuals["parent"].count())
