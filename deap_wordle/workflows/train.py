"""Training and resuming, from settings to a finished run folder."""

import inspect
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from deap_wordle.errors import InputError
from deap_wordle.evolution.algorithms import ea_curriculum
from deap_wordle.evolution.assembly import check_memory, make_toolbox
from deap_wordle.evolution.generation import Generation
from deap_wordle.evolution.searches.registry import make_search
from deap_wordle.evolution.settings import Settings
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.evolution.workers import has_workers
from deap_wordle.parallel.hosts import Host, place_workers, read_hosts
from deap_wordle.parallel.pool import run_with_workers
from deap_wordle.policy.scorecard import Scorecard
from deap_wordle.runs.description import Description
from deap_wordle.runs.folder import CHAMPION, REPORT, WORKERS, read_champion, read_progress
from deap_wordle.runs.recorder import Recorder, is_finished
from deap_wordle.runs.settings_file import Inputs, describe_settings, read_run
from deap_wordle.workflows.evaluate import score_sample
from deap_wordle.workflows.inputs import read_inputs
from deap_wordle.workflows.progress import notify, progress_bar

#: Each host imports these once, before it forks its workers.
PRELOAD = "deap_wordle.evolution.assembly", "deap_wordle.evolution.loop"


def train(settings: Settings, *, quiet: bool = False, inputs: Inputs | None = None) -> Path:
    """Breed a new run in `settings.out`, which it returns. With `inputs`, no file is read."""
    if settings.out is None:
        raise InputError("train needs a folder for the run: give --out DIR")
    say = _ignore if quiet else notify
    inputs = inputs or read_inputs(settings, say)
    full = inputs.complete(settings)
    toolbox, hosts = toolbox_for(full, inputs), _hosts(full)
    inputs.check_room(settings.out)  # before the lock's file is made, and again once it is held
    for note in settings.notes():
        say(note)
    recorder = Recorder.of_settings(settings.out, full, inputs, say)
    with recorder.locked():
        inputs.check_room(settings.out)
        _evolve(full, inputs, toolbox, recorder, hosts, quiet)
    return settings.out


def resume(path: Path, *, quiet: bool = False, **changes: Any) -> Path:
    """Go on with the run in a folder. `changes` may be `generations`, `workers` and `hosts`."""
    say = _ignore if quiet else notify
    full, inputs = read_run(path, **changes)
    toolbox, recorder = toolbox_for(full, inputs), Recorder.of_settings(path, full, inputs, say)
    with recorder.locked():
        if is_finished(path, describe_settings(full, inputs, toolbox)):
            say(
                f"The run has finished its {full.generations} generations: nothing more to do. "
                "To extend it, give --generations a larger total."
            )
        else:
            _evolve(full, inputs, toolbox, recorder, _hosts(full), quiet)
    return path


def describe_run(full: Settings, inputs: Inputs) -> Description:
    """The run that `train` would record, for settings in full."""
    return describe_settings(full, inputs, toolbox_for(full, inputs))


def toolbox_for(full: Any, inputs: Inputs) -> Toolbox:
    """The toolbox for `Settings` in full. It raises an error if they cannot run together."""
    taken = inspect.signature(make_toolbox).parameters.keys() - {"game"}
    options = {name: value for name, value in full.essential().items() if name in taken}
    options |= {"guesses": inputs.guesses, "order": inputs.order or full.order}
    toolbox = make_toolbox(inputs.words, rules=inputs.rules, **options)
    check_memory(full.population, len(toolbox.words), toolbox.network)
    _strategy(full, toolbox)  # it may refuse the genes or the population
    if full.islands > 1 and full.search != "grid":
        raise InputError(f"the search {full.search} has no islands: set islands to 1, or use grid")
    if full.islands > full.population // 2:
        raise InputError(f"{full.islands} islands need a population of at least {2 * full.islands}")
    if inputs.from_model is not None:
        toolbox.from_model(inputs.from_model)  # it may refuse the network
    return toolbox


def _strategy(full: Any, toolbox: Toolbox) -> Any:
    arguments = full.search_arguments(full.search)
    return make_search(full.search, toolbox, full.population, full.generations, **arguments)


def _hosts(settings: Settings) -> list[Host] | None:
    hosts = read_hosts(settings.hosts) if settings.hosts else None
    place_workers(settings.workers, hosts)  # refuses a bad count before any file is made
    return hosts


def _evolve(
    full: Any,
    inputs: Inputs,
    toolbox: Toolbox,
    recorder: Recorder,
    hosts: list[Host] | None,
    quiet: bool,
) -> None:
    say, total = _ignore if quiet else notify, full.generations
    saved = read_progress(recorder.folder, if_damaged_none=True)
    done = saved.generation if saved else 0

    def job(parallel_map: Callable[..., Any]) -> Any:
        toolbox.register("map", parallel_map)
        if inputs.from_model is None:
            founders = toolbox.population(n=full.population)
        else:
            founders = [toolbox.from_model(inputs.from_model) for _ in range(full.population)]
        if has_workers(toolbox.map) and not quiet:  # they are still starting, so this time is free
            import_module("deap_wordle.reports.page")
        with progress_bar(
            inputs.rules.game, total, "generations", initial=done, delay=0, disable=quiet
        ) as bar:
            return ea_curriculum(
                founders,
                toolbox,
                total,
                verbose=False,
                curriculum=full.curriculum(),
                strategy=_strategy(full, toolbox),
                islands=full.islands,
                migration_interval=full.migration_interval,
                callback=lambda generation: _show(generation, bar),
                recorder=recorder,
            )

    roster = recorder.folder / WORKERS
    roster.unlink(missing_ok=True)  # a killed run leaves its own behind
    _, logbook = run_with_workers(
        job, workers=full.workers, hosts=hosts, roster=roster, notify=say, preload=PRELOAD
    )
    reached = logbook[-1]["vocabulary"]
    if reached < len(toolbox.words):
        say(f"The schedule reached {reached:,} of {len(toolbox.words):,} words.")


def _show(generation: Generation, bar: Any) -> None:
    words, wins = generation.record["vocabulary"], generation.record["win_rate_median"]
    bar.set_postfix_str(f"{words:,} words, median win rate {wins:.1%}", refresh=False)
    bar.update(generation.number - bar.n)


def _ignore(message: str) -> None:
    """A quiet run's `notify`."""


def conclude(folder: Path) -> Scorecard:
    """Write a finished run's report, if it has none, and score its champion."""
    champion = read_champion(folder)
    if not (folder / REPORT).exists():
        notify(f"The champion is saved in {folder / CHAMPION}. Writing the report.")
        _write_report(folder)
    return score_sample(champion)


def _write_report(folder: Path) -> None:
    from deap_wordle.reports.page import write_page  # pandas and Matplotlib are slow to load

    write_page(folder)
